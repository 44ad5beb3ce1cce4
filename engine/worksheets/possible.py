"""The steps that a method can make in a world, for a worksheet to choose among."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Integers
from engine.core.records import NO_STATE
from engine.mdp.table import Happened
from engine.tasks.task import Task


class Transition(NamedTuple):
    """What makes two steps the same."""

    state: int
    action: int
    next_state: int
    """NO_STATE at an ending."""


class PossibleSteps:
    """Some of a table's outcomes. A step is a place in these arrays, which go by state."""

    def __init__(self, task: Task, least_error: float) -> None:
        mdp, settings = task.mdp, task.settings
        self.task = task
        states, actions = np.divmod(mdp.pairs.astype(np.int64), mdp.width)
        ends, falls = mdp.where(Happened.ENDED), mdp.where(Happened.FELL)
        onward = np.where(ends, NO_STATE, mdp.effects["next_state"]).astype(np.int64)
        kept = mdp.reachable[states] & mdp.available[states, actions] & (mdp.chances > 0)
        if task.policy is not None and not self.explores:
            kept &= task.policy[states, actions]
        if not settings.algorithm.learns_q:
            # V(S) all but cancels out of these steps' errors, whatever the table.
            kept &= (onward != states) | (abs(mdp.outcomes["reward"]) >= least_error)
        self.outcomes = mdp.outcomes[kept]
        self.states: Integers = states[kept]
        self.actions: Integers = actions[kept]
        self.next_states: Integers = onward[kept]
        self.ends: Flags = ends[kept]
        self.falls: Flags = falls[kept]

    @property
    def explores(self) -> bool:
        """Whether the agent ever takes an action that is not greedy."""
        settings = self.task.settings
        return settings.is_softmax or ("epsilon" in settings.in_effect and settings.epsilon > 0)

    @cached_property
    def transitions(self) -> Integers:
        """For each step, a number that it shares with those of the same transition."""
        mdp = self.task.mdp
        onward = np.minimum(self.next_states, mdp.state_count)
        return (self.states * mdp.width + self.actions) * (mdp.state_count + 1) + onward

    def transition(self, step: int) -> Transition:
        return Transition(
            int(self.states[step]), int(self.actions[step]), int(self.next_states[step])
        )

    def out_of(self, state: int) -> range:
        return range(*np.searchsorted(self.states, [state, state + 1]).tolist())
