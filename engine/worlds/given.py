"""What a question gives beside its world: the values to begin with, and the episodes to learn from.

Both name their states and actions, so that they outlast edits that number those anew.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from engine.arrays import Byte, Flag, Index, Real, Records, frozen, layout
from engine.core.records import NO_ACTION, NO_STATE
from engine.settings.options import Settings
from engine.worlds.coordinates import Cell

StateKey = Cell | str
"""A grid's cell, or the name of a graph's state."""
InitialValues = Mapping[tuple[StateKey, str], float]
"""By state and action. With no action's name, it is the state's value and that of its other actions."""


class Step(NamedTuple):
    """One given transition."""

    state: StateKey
    action: str
    reward: float
    next_state: StateKey | None
    """None where the episode ended in no state that has a name."""
    terminated: bool = False
    next_action: str | None = None
    """Needed only where an episode is cut short."""


class StoredStep:
    """A step of `Episodes`. Its states and actions are places in their lists of names."""

    reward: Real
    claimed: Real
    old: Real
    """The value that someone's program worked out, and that which it had before. Else NaN."""
    future: Real
    """The bootstrap term that checking found right for it, or NaN."""
    alpha: Real
    """The step size that the program used, or 0 for that of the settings."""
    state: Index
    action: Index
    next_state: Index
    next_action: Index
    table: Byte
    """Of a method with several, the one that the program updated, from 1. Else 0."""
    terminated: Flag
    last: Flag
    """It is the last of its episode."""


STORED_STEP = layout(StoredStep)


@dataclass(frozen=True, eq=False)
class Episodes:
    """At least one step. A recording may have a million, so they are kept in one array."""

    states: tuple[StateKey, ...]
    actions: tuple[str, ...]
    steps: Records
    checked_with: Settings | None = None
    """For a recording, the settings for which its `future`s hold."""

    @classmethod
    def of(cls, episodes: Iterable[Iterable[Step]]) -> "Episodes":
        states: dict[StateKey, int] = {}
        actions: dict[str, int] = {}
        rows = []
        for episode in map(list, episodes):
            for place, step in enumerate(episode, 1):
                state, action = (
                    states.setdefault(step.state, len(states)),
                    actions.setdefault(step.action, len(actions)),
                )
                after, then, last = NO_STATE, NO_ACTION, place == len(episode)
                if step.next_state is not None:
                    after = states.setdefault(step.next_state, len(states))
                if last and step.next_action and not step.terminated:
                    then = actions.setdefault(step.next_action, len(actions))
                rows.append(
                    (
                        step.reward,
                        np.nan,
                        np.nan,
                        np.nan,
                        0.0,
                        state,
                        action,
                        after,
                        then,
                        0,
                        step.terminated,
                        last,
                    )
                )
        return cls(tuple(states), tuple(actions), frozen(np.array(rows, STORED_STEP)))

    def __iter__(self) -> Iterator[list[Step]]:
        episode = []
        for reward, *_, state, action, after, then, _, terminated, last in self.steps.tolist():
            next_state = None if after == NO_STATE else self.states[after]
            next_action = None if then == NO_ACTION else self.actions[then]
            episode.append(
                Step(
                    self.states[state],
                    self.actions[action],
                    reward,
                    next_state,
                    terminated,
                    next_action,
                )
            )
            if last:
                yield episode
                episode = []

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Episodes) or len(self.steps) != len(other.steps):
            return False
        notes = (
            np.array_equal(self.steps[name], other.steps[name], equal_nan=True) for name in NOTES
        )
        return list(self) == list(other) and all(notes)

    def __hash__(self) -> int:
        return len(self.steps)

    @property
    def count(self) -> int:
        return int(self.steps["last"].sum())

    @property
    def longest(self) -> int:
        return int(np.diff(np.flatnonzero(self.steps["last"]), prepend=-1).max())

    def with_state_renamed(self, old: str, new: str) -> "Episodes":
        return replace(self, states=tuple(new if state == old else state for state in self.states))

    def with_action_renamed(self, state: str, old: str, new: str) -> "Episodes":
        """In that state alone."""
        if state not in self.states or old not in self.actions:
            return self
        steps, here = self.steps.copy(), self.states.index(state)
        for where, field in ("state", "action"), ("next_state", "next_action"):
            is_old = np.isin(
                steps[field], [n for n, name in enumerate(self.actions) if name == old]
            )
            steps[field][(steps[where] == here) & is_old] = len(self.actions)
        return replace(self, actions=(*self.actions, new), steps=frozen(steps))


NOTES = {"claimed": np.nan, "old": np.nan, "alpha": 0.0, "table": 0}
"""The fields that only a program's recording fills and that a file keeps, with what they hold otherwise."""
