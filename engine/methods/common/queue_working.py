"""The ticks of prioritized sweeping, worked out."""

import numpy as np

from engine.methods.common.backups import rooted, to_the_best_action
from engine.methods.common.planning_working import PlanningWorking
from engine.methods.common.working import Highlight, Working
from engine.notation.diagrams import Node, Shape, Value
from engine.notation.equations import Sum, mean_sum, rounding_of
from engine.notation.symbols import Piece, Role
from engine.wording import counted, in_full, signed

_LISTED = 3
"""How many of the first in the queue are named."""


class QueueWorking(PlanningWorking):
    """A real step, which only queues its pair, or the update of the first pair in the queue."""

    @property
    def is_expected(self) -> bool:
        """Whether it is an update over several outcomes."""
        return self.is_imagined and len(self.outcomes) > 1

    @property
    def place(self) -> str:
        return super().place.replace(" of ", " of up to ")

    def heading(self) -> str:
        if not self.is_expected:
            return super().heading()
        pair = self.pair_name(self.state, int(self.record.action))
        return f"Imagined step {self.place}: {pair}, over its {len(self.outcomes)} outcomes"

    def sums(self) -> list[Sum]:
        if self.is_imagined:
            return super().sums()
        record, f = self.record, rounding_of(self.record)
        gap = [
            f.piece(record.target, Role.TARGET),
            Piece(" − "),
            f.piece(record.old, Role.OLD, True),
        ]
        size = f.piece(abs(record.target - record.old), Role.ERROR)
        return [
            Sum(
                "priority",
                Role.ERROR,
                [Piece("|"), *gap, Piece("|"), f.equals(record.target, record.old), size],
            )
        ]

    def _queue(self) -> str:
        priorities = self.after.by_action("priority")
        queued = np.argwhere(priorities)
        if not len(queued):
            return "The queue is empty."
        first = queued[np.argsort(-priorities[*queued.T], kind="stable")[:_LISTED]].tolist()
        listed = "; ".join(
            f"{self.pair_name(s, a)} ({signed(priorities[s, a], 3)})" for s, a in first
        )
        more = "; …" if len(queued) > _LISTED else "."
        return f"The queue has {counted(len(queued), 'pair')}: {listed}{more}"

    def remark(self) -> str:
        if self.is_imagined:
            priority = signed(self.before.rows[self.state].priority[self.record.action], 3)
            return f"It was first in the queue, at {priority}. {self._queue()}"
        if abs(self.record.target - self.record.old) > self.after.settings.theta:
            return f"A real step only queues its pair, by the size of its TD error. {self._queue()}"
        return f"Its TD error is not above θ, so it is not queued. {self._queue()}"

    def highlights(self, diagram: Node) -> list[Highlight]:
        if not self.is_expected:
            return super().highlights(diagram)
        ahead = [
            Highlight(Role.FUTURE, int(seen.next_state))
            for seen in self.outcomes
            if not seen.terminated
        ]
        return [*ahead, Highlight(Role.OLD, self.state, (int(self.record.action),))]

    def question(self) -> str:
        if not self.is_expected:
            return super().question()
        ways = [
            f"{'the end' if seen.terminated else self.names.state_name(int(seen.next_state))} "
            f"{counted(seen.count, 'time')}, with a mean reward of {in_full(seen.mean_reward)}"
            for seen in self.outcomes
        ]
        pair = self.pair_name(self.state, int(self.record.action))
        return f"Imagined, over all its outcomes: {pair} has led to {', and to '.join(ways)}"

    def states_read(self) -> set[int]:
        ahead = {int(seen.next_state) for seen in self.outcomes if not seen.terminated}
        return super().states_read() | (ahead if self.is_expected else set())


def over_the_outcomes(work: Working) -> Node:
    """The backup diagram. With one outcome it is Q-learning's."""
    assert isinstance(work, QueueWorking)
    if not work.is_expected:
        return to_the_best_action(work)
    tries, branches, chances, bests = sum(seen.count for seen in work.outcomes), [], [], []
    for seen in work.outcomes:
        chances.append(float(seen.count / tries))
        bests.append(0.0 if seen.terminated else max(work.values_in(int(seen.next_state))))
        branch = Node(
            Shape.TERMINAL, Role.FUTURE, name="the end", edge=f"p {signed(chances[-1], 3)}"
        )
        if not seen.terminated:
            name, best = work.names.state_name(int(seen.next_state)), Value("max Q", bests[-1])
            branch = branch._replace(shape=Shape.STATE, name=name, values=(best,))
        branches.append(branch)
    record, f = work.record, rounding_of(work.record)
    rewards = [float(seen.mean_reward) for seen in work.outcomes]
    sums = (
        mean_sum(chances, rewards, float(record.reward), f, Role.REWARD)._replace(name="reward"),
        mean_sum(chances, bests, float(record.future), f, Role.FUTURE)._replace(name="max Q"),
    )
    return rooted(work, branches[0])._replace(
        children=tuple(branches), joined="Σ", written_out=sums
    )
