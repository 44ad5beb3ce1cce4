"""The backup diagrams of sampled updates, for a method to choose from."""

from collections.abc import Callable, Collection

from engine.core.records import NO_ACTION
from engine.methods.common.working import Diagram, Working
from engine.notation.diagrams import Node, Shape, chain
from engine.notation.symbols import Role


def _from_the_root(work: Working, ahead: Callable[[], Node]) -> Node:
    """`ahead` is the part from S′ on, unless the episode ended there."""
    ended = work.terminated and work.record.action != NO_ACTION
    after = Node(Shape.TERMINAL, Role.FUTURE) if ended else ahead()
    if work.of_actions:
        return Node(Shape.ACTION, Role.OLD, (after,))
    return Node(Shape.STATE, Role.OLD, (Node(Shape.ACTION, Role.REWARD, (after,)),))


def to_next_state(work: Working) -> Node:
    return _from_the_root(work, lambda: Node(Shape.STATE, Role.FUTURE))


def to_the_end(work: Working) -> Node:
    shapes = Shape.STATE, Shape.ACTION, Shape.MORE, Shape.TERMINAL
    return _from_the_root(work, lambda: chain(Role.FUTURE, *shapes))


def to_next_actions(used: Callable[[Working], Collection[int]], joined: str = "") -> Diagram:
    """To all the actions of S′, of which the target used some."""

    def ahead(work: Working) -> Node:
        chosen = used(work)
        roles = [Role.FUTURE if a in chosen else None for a in every_action(work)]
        return Node(Shape.STATE, Role.FUTURE, tuple(Node(Shape.ACTION, r) for r in roles), joined)

    return lambda work: _from_the_root(work, lambda: ahead(work))


def every_action(work: Working) -> range:
    """Those of S′, as for the next two."""
    return range(work.after.mdp.action_counts[work.record.next_state])


def chosen_action(work: Working) -> list[int]:
    return [int(work.record.next_action)]


def greedy_actions(work: Working) -> list[int]:
    return [a for a in every_action(work) if work.before.greedy[work.record.next_state, a]]
