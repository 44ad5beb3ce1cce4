"""The automatic speed: slow enough to follow at first, and through with any world in half a minute.

The speed rises in proportion to the ticks that are done, so it grows exponentially with time, and is
the same again after a pause or a step back.
"""

import math
from typing import NamedTuple

from engine.core.stopping import StopAt
from engine.runs.run import Run

FIRST_RATE = 3.0
SECONDS = 28.0
_TRIAL_SECONDS = 0.06
_SECONDS_TO_FLAT_OUT = 20.0
"""For a run that is too long to try out."""


class Ramp(NamedTuple):
    """A speed that rises."""

    growth: float = 0.0
    """The ticks a second that each tick adds."""
    most: float = math.inf

    def rate(self, ticks: int) -> float:
        return min(FIRST_RATE + self.growth * ticks, self.most)

    @classmethod
    def through(cls, ticks: int) -> "Ramp":
        """The one that makes this many in SECONDS, unless the first rate would."""
        growth = 1.0
        for _ in range(60):
            growth = math.log1p(growth * ticks / FIRST_RATE) / SECONDS
        return cls(growth)


def ramp_for(run: Run, goal: StopAt) -> Ramp:
    """A copy of the run finds out how many ticks the goal is away."""
    trial = run.fork()
    if trial.proceed(goal, _TRIAL_SECONDS):
        return Ramp.through(trial.ticks)
    fastest = max((trial.ticks - run.ticks) / _TRIAL_SECONDS, 2 * FIRST_RATE)
    return Ramp(math.log(fastest / FIRST_RATE) / _SECONDS_TO_FLAT_OUT)
