"""The ticks of the n-step methods, worked out: the steps that wait, and a return term by term."""

from functools import cached_property

import numpy as np

from engine.arrays import Records
from engine.core.records import Tick
from engine.methods.common.backups import from_the_root, next_actions, rooted
from engine.methods.common.working import Chain, Working
from engine.notation.diagrams import Node, Shape, Value
from engine.notation.equations import Line, Sum, UpdateRule, rounding_of, update_sums
from engine.notation.symbols import Piece, Role, Rounding
from engine.wording import counted, signed

_MOST_TERMS = 8
_MOST_DRAWN = 3
"""Of the steps in a backup diagram."""


class WaitingWorking(Working):
    """A move that joins the queue, or the update of the oldest step there."""

    target_name = "return"
    error_name = "error"

    @cached_property
    def steps(self) -> Records:
        """Those that wait and, first, the one that this tick updated."""
        entries = self.after.entries
        assert entries is not None
        if self.record.kind == Tick.MOVE:
            return np.compress(~entries["is_updated"], entries)
        return np.compress(entries["step"] >= self.record.step, entries)

    @property
    def used(self) -> int:
        """How many of the steps have a share in the return."""
        return len(self.steps)

    @property
    def chain(self) -> Chain:
        last = self.steps[self.used - 1 if self.updates else -1]
        return Chain(int(self.steps[0].step), int(last.step))

    def heading(self) -> str:
        if not self.updates:
            return super().heading()
        pair = self.pair_name(self.state, int(self.record.action))
        return f"Update for step {self.record.step:,}: {pair}, by {counted(self.used, 'reward')}"

    def remark(self) -> str:
        n, count = self.after.settings.n, len(self.steps)
        if self.updates:
            return super().remark()
        if self.terminated or self.record.truncated:
            return f"The episode is over, with {counted(count, 'step')} to update, oldest first."
        first = f"Step {self.steps[0].step:,}"
        if count >= n:
            return f"{first} now has its {counted(count, 'reward')}, and is updated next."
        return f"{first} waits for {counted(n - count, 'more reward')}."

    def remark_on_target(self) -> str:
        if self.record.truncated:
            return "The episode was cut short. That is not an end, so the return bootstraps."
        return ""

    def rules(self) -> list[str]:
        n = self.after.settings.n
        return [*super().rules(), f"A return has n = {n:,} steps, or as many as are left."]


class ReturnWorking(WaitingWorking):
    """Its target is a sum of discounted rewards, and then one estimate."""

    def _term(self, power: int, piece: Piece) -> Line:
        discount = self.after.settings.gamma**power
        if discount == 1:
            return [piece]
        return [Piece(signed(discount, 5), Role.PLAIN, discount), Piece(" × "), piece]

    def _reward_terms(self, f: Rounding) -> Line:
        rewards, pieces = self.steps["reward"].tolist(), []
        for power, reward in enumerate(rewards):
            if power < _MOST_TERMS - 1 or power == len(rewards) - 1:
                pieces += [
                    Piece(" + "),
                    *self._term(power, f.piece(reward, Role.REWARD, power > 0)),
                ]
            elif power == _MOST_TERMS - 1:
                pieces.append(Piece(" + …"))
        return pieces[1:]

    def sums(self) -> list[Sum]:
        record = self.record
        if not self.updates:
            so_far = self._reward_terms(Rounding(self.steps["reward"].tolist()))
            return [
                Sum(
                    "return so far",
                    Role.TARGET,
                    so_far if self.terminated else [*so_far, Piece(" + …")],
                )
            ]
        f, rewards = rounding_of(record), self.steps["reward"].tolist()
        terms = self._reward_terms(f)
        terms += [
            Piece(" + "),
            *self._term(len(rewards), f.piece(record.future, Role.FUTURE, True)),
        ]
        terms += [
            f.equals(*rewards, record.future, record.target),
            f.piece(record.target, Role.TARGET),
        ]
        _, *rest = update_sums(record, self.target_name, self.error_name)
        return [Sum(self.target_name, Role.TARGET, terms), *rest]


def _last_state(work: ReturnWorking) -> Node:
    """Where the return stops, with the estimate that it leans on."""
    record = work.record
    if work.terminated:
        return Node(Shape.TERMINAL, Role.FUTURE, name="the end")
    if work.of_actions:
        return next_actions(work, [int(record.next_action)], "Q", work.next_values())
    name = work.names.state_name(int(record.next_state))
    return Node(Shape.STATE, Role.FUTURE, name=name, values=(Value("V", float(record.future)),))


def along_the_steps(work: Working) -> Node:
    """The backup diagram of an n-step return. Of a long one, the middle is left out."""
    assert isinstance(work, ReturnWorking)
    if not work.updates:
        return from_the_root(work, lambda: Node(Shape.MORE, Role.FUTURE))
    steps = work.steps
    node = _last_state(work)._replace(edge=f"reward {signed(steps[-1].reward)}")
    if len(steps) > _MOST_DRAWN:
        more = Node(Shape.MORE, Role.REWARD, (node,), name=counted(len(steps) - 2, "more step"))
        node = more._replace(edge=f"reward {signed(steps[0].reward)}")
    else:
        for step in reversed(steps[:-1]):
            action = Node(Shape.ACTION, Role.REWARD, (node,))
            name, reward = work.names.state_name(int(step.next_state)), signed(step.reward)
            node = Node(Shape.STATE, Role.REWARD, (action,), name=name, edge=f"reward {reward}")
    return rooted(work, node)


def n_step_rule(estimate: str, future: str) -> UpdateRule:
    """The equation of a method whose target is an n-step return."""
    terms = (
        ("$r", Role.REWARD),
        (" + … + γⁿ⁻¹ ", Role.PLAIN),
        ("$rn", Role.REWARD),
        (" + γⁿ ", Role.PLAIN),
        (future, Role.FUTURE),
    )
    return UpdateRule(estimate, target="$gn", terms=terms)
