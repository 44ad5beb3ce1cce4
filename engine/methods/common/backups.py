"""The backup diagrams of sampled updates, for a method to choose from. Each has this step's numbers."""

from collections.abc import Callable, Collection

from engine.core.records import NO_ACTION
from engine.methods.common.working import Diagram, Working
from engine.notation.diagrams import Node, Shape, Value, chain
from engine.notation.equations import max_sum, mean_sum, rounding_of
from engine.notation.symbols import Role
from engine.wording import signed


def rooted(work: Working, after: Node) -> Node:
    """What is updated and, for V, the action that was taken, above all that came after."""
    state, own = work.names.state_name(work.state), (Value(work.symbol, work.old_value),)
    if work.record.action == NO_ACTION:
        return Node(Shape.STATE, Role.OLD, (after,), name=state, values=own)
    action = work.names.action_names(work.state)[work.record.action]
    if work.of_actions:
        return Node(Shape.ACTION, Role.OLD, (after,), name=f"{state}, {action}", values=own)
    taken = Node(Shape.ACTION, Role.REWARD, (after,), name=action)
    return Node(Shape.STATE, Role.OLD, (taken,), name=state, values=own)


def from_the_root(work: Working, ahead: Callable[[], Node]) -> Node:
    """`ahead` is the part from S′ on, unless the episode ended there."""
    if work.record.action == NO_ACTION:
        return rooted(work, chain(Role.FUTURE, Shape.ACTION, Shape.STATE))
    after = Node(Shape.TERMINAL, Role.FUTURE, name="the end") if work.terminated else ahead()
    return rooted(work, after._replace(edge=f"reward {signed(work.record.reward)}"))


def _next_state(work: Working) -> Node:
    return Node(Shape.STATE, Role.FUTURE, name=work.names.state_name(int(work.record.next_state)))


def _future(work: Working, symbol: str) -> tuple[Value, ...]:
    return (Value(symbol, float(work.record.future)),) if work.updates else ()


def to_next_state(work: Working) -> Node:
    return from_the_root(work, lambda: _next_state(work)._replace(values=_future(work, "V")))


def to_the_end(work: Working) -> Node:
    end = Node(Shape.TERMINAL, Role.FUTURE, name="the end")
    rest = Node(Shape.MORE, Role.FUTURE, (end,), values=_future(work, "return"))
    onward = (Node(Shape.ACTION, Role.FUTURE, (rest,)),)
    return from_the_root(work, lambda: _next_state(work)._replace(children=onward))


def next_actions(work: Working, used: Collection[int], symbol: str, values: list[float]) -> Node:
    """S′ with all its actions, of which the target used some."""
    names = work.names.action_names(int(work.record.next_state))
    actions = tuple(
        Node(
            Shape.ACTION,
            Role.FUTURE if a in used else None,
            name=name,
            values=(Value(symbol, value),),
        )
        for a, (name, value) in enumerate(zip(names, values, strict=True))
    )
    return _next_state(work)._replace(children=actions)


def to_the_chosen_action(work: Working) -> Node:
    def ahead() -> Node:
        chosen, values = int(work.record.next_action), work.next_values()
        if work.updates:
            # After an episode, the target rests on the value from before that episode's updates.
            values[chosen] = float(work.record.future)
        return next_actions(work, [chosen], "Q", values)

    return from_the_root(work, ahead)


def to_the_best_action(work: Working) -> Node:
    def ahead() -> Node:
        values = work.next_values()
        best = [a for a, value in enumerate(values) if value == max(values)]
        node = next_actions(work, best, "Q", values)
        return node._replace(
            joined="max", written_out=(max_sum(values, rounding_of(work.record), Role.FUTURE),)
        )

    return from_the_root(work, ahead)


def to_the_mean_action(chances_in: Callable[[Working, int], list[float]]) -> Diagram:
    """Over the policy whose chances in a state this function gives."""

    def ahead(work: Working) -> Node:
        values, chances = work.next_values(), chances_in(work, int(work.record.next_state))
        node = next_actions(work, [a for a, chance in enumerate(chances) if chance], "Q", values)
        weighted = tuple(
            action._replace(edge=f"π {signed(chance, 3)}")
            for action, chance in zip(node.children, chances, strict=True)
        )
        mean = mean_sum(
            chances, values, float(work.record.future), rounding_of(work.record), Role.FUTURE
        )
        return node._replace(children=weighted, joined="Σ", written_out=(mean,))

    return lambda work: from_the_root(work, lambda: ahead(work))
