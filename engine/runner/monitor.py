"""Samples of a run as it goes: dense at first, then ever further apart, so that they stay few."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.core.stopping import NEVER
from engine.runs.events import Clock
from engine.runs.run import Run
from engine.tasks.task import has_episodes

_SPACING = 50
"""Each sample is 1/50 further from the start than the last."""
_SHORTEST_WINDOW = 100
_ESTIMATES_BYTES = 24 * 10**6


@dataclass(frozen=True, eq=False)
class Sample:
    """How a run stood at one time. If it has the time, the evaluator makes a copy with the last two."""

    clock: Clock
    total_reward: float
    rms_error: float = math.nan
    greedy_return: float = math.nan


class PastEstimates(NamedTuple):
    """All estimates at one time, from which a pinned cell's curve is drawn."""

    clock: Clock
    estimates: Floats


def _after(count: int, spacing: int, least: int = 1) -> int:
    return count + max(least, count // spacing)


class Monitor:
    """Samples come after episodes or, where there are none, after windows of steps. Estimates go by ticks."""

    def __init__(self) -> None:
        self.samples: tuple[Sample, ...] = ()
        self.past_estimates: tuple[PastEstimates, ...] = ()
        self._estimates_spacing = _SPACING

    def next_stop(self, run: Run) -> Clock:
        """A run that stops at whichever of these counts comes first misses nothing."""
        ticks = (
            _after(self.past_estimates[-1].clock.ticks, self._estimates_spacing)
            if self.past_estimates
            else 0
        )
        if not self.samples:
            return Clock(0, 0, 0)
        last = self.samples[-1].clock
        if has_episodes(run.task.mdp, run.settings):
            return Clock(ticks, NEVER, _after(last.episodes, _SPACING))
        return Clock(ticks, _after(last.steps, _SPACING, _SHORTEST_WINDOW), NEVER)

    def observe(self, run: Run) -> Sample | None:
        """Take what is due. Returns the new sample, if there is one."""
        stop, clock = self.next_stop(run), run.clock
        if clock.ticks >= stop.ticks:
            self._keep_estimates(run)
        if clock.steps < stop.steps and clock.episodes < stop.episodes:
            return None
        self.samples += (Sample(clock, float(run.status.total_reward + run.status.rewards)),)
        return self.samples[-1]

    def _keep_estimates(self, run: Run) -> None:
        with np.errstate(over="ignore"):  # Estimates that diverge may become infinite.
            estimates = run.tables.raw_estimates.astype(np.float32)
        self.past_estimates += (PastEstimates(run.clock, estimates),)  # type: ignore[arg-type]
        if (
            len(self.past_estimates) * estimates.nbytes > _ESTIMATES_BYTES
            and len(self.past_estimates) > 2
        ):
            self.past_estimates = self.past_estimates[:-1:2] + self.past_estimates[-1:]
            self._estimates_spacing = max(self._estimates_spacing // 2, 1)

    def forget_after(self, ticks: int) -> None:
        self.samples = tuple(sample for sample in self.samples if sample.clock.ticks <= ticks)
        self.past_estimates = tuple(
            trace for trace in self.past_estimates if trace.clock.ticks <= ticks
        )
