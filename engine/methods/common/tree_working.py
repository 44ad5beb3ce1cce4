"""An update of tree backup, worked out state by state."""

from functools import cached_property
from typing import NamedTuple

from engine.core.records import NO_ACTION, NO_STATE
from engine.methods.common.backups import from_the_root
from engine.methods.common.waiting_working import WaitingWorking
from engine.methods.common.working import Highlight, Working, target_policy_rule
from engine.notation.diagrams import Node, Shape, Value
from engine.notation.equations import Sum, rounding_of, weighted
from engine.notation.symbols import Piece, Role
from engine.wording import signed

_MOST_SUMS, _MOST_DRAWN = 4, 2
"""Of the levels nearest to the root."""


class Level(NamedTuple):
    """A state on the way, with the target policy there."""

    state: int
    values: list[float]
    chances: list[float]
    followed: int
    """The action that was taken, if the return goes on through it. Else NO_ACTION."""


class TreeWorking(WaitingWorking):
    """The return reaches as far as the first action that the target policy would never take."""

    @cached_property
    def levels(self) -> list[Level]:
        """From S′ on. Level k is where step k of `steps` led."""
        levels = []
        onward = [*self.steps["action"][1:].tolist(), NO_ACTION]
        for state, taken in zip(self.steps["next_state"].tolist(), onward, strict=True):
            if state == NO_STATE:
                break
            values, chances = (
                self.values_in(state),
                self.target_chances(state),
            )
            goes_on = taken < len(chances) and chances[taken] > 0
            levels.append(Level(state, values, chances, taken if goes_on else NO_ACTION))
            if not goes_on:
                break
        return levels

    @property
    def used(self) -> int:
        return 1 + sum(level.followed != NO_ACTION for level in self.levels)

    def level_sum(self, depth: int) -> Sum:
        level, f = self.levels[depth], rounding_of(self.record)
        terms = [[f.piece(value, Role.PLAIN, True)] for value in level.values]
        if level.followed != NO_ACTION:
            step, gamma = self.steps[depth + 1], Piece(f" + {signed(self.record.gamma, 5)} × ")
            reward, future = (
                f.piece(step.reward, Role.REWARD),
                f.piece(step.future, Role.FUTURE, True),
            )
            terms[level.followed] = [Piece("["), reward, gamma, future, Piece("]")]
        worth = float(self.steps[depth].future)
        result = [f.equals(*level.values, worth), f.piece(worth, Role.FUTURE)]
        name = f"at {self.names.state_name(level.state)}"
        return Sum(name, Role.FUTURE, [*weighted(level.chances, terms), *result])

    def remark_on_target(self) -> str:
        if self.used == len(self.steps):
            return super().remark_on_target()
        step = self.steps[self.used]
        pair = self.pair_name(step.state, step.action)
        return f"The target policy would not take {pair}, so the return stops there."

    def highlights(self, diagram: Node) -> list[Highlight]:
        if not self.updates:
            return []
        leaves = [
            Highlight(Role.FUTURE, level.state, actions)
            for level in self.levels
            if (
                actions := tuple(
                    a for a, chance in enumerate(level.chances) if chance and a != level.followed
                )
            )
        ]
        return [*leaves, Highlight(Role.OLD, self.state, (int(self.record.action),))]

    def rules(self) -> list[str]:
        last = "After its last step, the bracket is the mean of Q under π, over all actions."
        return [*super().rules(), last, *([target_policy_rule(self.record)] if self.levels else [])]

    def states_read(self) -> set[int]:
        return {self.state, *(level.state for level in self.levels)}


def _subtree(work: TreeWorking, depth: int) -> Node:
    if depth == len(work.levels):
        return Node(Shape.TERMINAL, Role.FUTURE, name="the end")
    if depth == _MOST_DRAWN:
        return Node(Shape.MORE, Role.FUTURE, name="and so on")
    level, actions = work.levels[depth], []
    for a, name in enumerate(work.names.action_names(level.state)[: len(level.values)]):
        chance = level.chances[a]
        action = Node(
            Shape.ACTION, Role.FUTURE if chance else None, name=name, edge=f"π {signed(chance, 3)}"
        )
        if a == level.followed:
            edge = f"reward {signed(work.steps[depth + 1].reward)}"
            actions.append(
                action._replace(children=(_subtree(work, depth + 1)._replace(edge=edge),))
            )
        else:
            actions.append(action._replace(values=(Value("Q", level.values[a]),)))
    return Node(Shape.STATE, Role.FUTURE, tuple(actions), "Σ", work.names.state_name(level.state))


def down_the_tree(work: Working) -> Node:
    """The backup diagram. Its sums go from the deepest state up."""
    assert isinstance(work, TreeWorking)
    if not work.updates:
        return from_the_root(work, lambda: Node(Shape.MORE, Role.FUTURE))
    depths = reversed(range(min(len(work.levels), _MOST_SUMS)))
    sums = tuple(map(work.level_sum, depths))
    return from_the_root(work, lambda: _subtree(work, 0)._replace(written_out=sums))
