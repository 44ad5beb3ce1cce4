"""The stretches of a run between changes to its world or settings, each with its own true values."""

import math
from itertools import pairwise
from typing import NamedTuple

from engine.arrays import Floats
from engine.exact.truth import Truth
from engine.runs.events import Clock, Event, History, unpack
from engine.tasks.preparing import task_for, truth_for
from engine.worlds.difference import patched
from engine.worlds.world import compile_world

_MOST_SOLVED = 24
_SHORTEST_SHARE = 0.002
"""A shorter stretch would not be a pixel wide on the curve."""


class TrueValues(NamedTuple):
    """What the curve needs of a truth."""

    optimal_return: float
    own_return: float
    """The start's value under the policy that the method evaluates. Both are NaN if not finite."""
    estimates: Floats
    """States by actions or, for V, by one column."""

    @classmethod
    def of(cls, truth: Truth) -> "TrueValues":
        starts = (solution.start_value for solution in (truth.optimal, truth.solution))
        optimal, own = (math.nan if value is None else value for value in starts)
        return cls(optimal, own, truth.solution.q if truth.of_actions else truth.values[:, None])


class Era(NamedTuple):
    """A stretch of a run in which nothing was changed."""

    opening: Event | None
    """None for the first."""
    since: Clock
    until: Clock


def eras_of(history: History, furthest: Clock) -> list[Era]:
    changes = [event for event in history.events if event.label]
    clocks = [Clock(0, 0, 0), *(event.clock for event in changes), furthest]
    return [
        Era(opening, *span)
        for opening, span in zip([None, *changes], pairwise(clocks), strict=True)
    ]


def worth_solving(history: History, furthest: Clock) -> list[Era]:
    """The longest eras of a run that has several."""
    eras = eras_of(history, furthest)
    eras.sort(key=lambda era: era.since.ticks - era.until.ticks)
    shortest = _SHORTEST_SHARE * furthest.ticks
    longest = [e for e in eras[:_MOST_SOLVED] if e.until.ticks - e.since.ticks > shortest]
    return longest if len(eras) > 1 else []


def solve_era(history: History, era: Era) -> TrueValues:
    world, settings, policy = history.world, history.settings, history.policy
    if era.opening:
        for event in history.events[: history.events.index(era.opening) + 1]:
            world = patched(world, event.changes)
        settings, policy = era.opening.settings, era.opening.policy
    task = task_for(world, settings, unpack(policy, compile_world(world).available.shape))
    return TrueValues.of(truth_for(task))
