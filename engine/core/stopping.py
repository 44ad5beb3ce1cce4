"""Where a run is to stop."""

from typing import NamedTuple

import numpy as np

from engine.core.state import Status
from engine.jit.marks import compiled

NEVER = 2**62


class Watch(NamedTuple):
    """Kinds of tick to stop after. The defaults match none."""

    happened: int = 0
    explored: bool = False
    landing: int = -1
    error: float = np.inf
    """A TD error larger than this, of either sign."""


class StopAt(NamedTuple):
    """A run stops at the first of these that it meets. The counts are totals for the run."""

    ticks: int = NEVER
    steps: int = NEVER
    episodes: int = NEVER
    until_settled: bool = False
    watching: bool = False
    watch: Watch = Watch()


@compiled
def has_arrived(status: Status, stop_at: StopAt) -> bool:
    """A count of steps or episodes includes the updates that follow the last move.

    A run that has diverged, or has no given steps left, is as far as it will come.
    """
    counted = status.steps >= stop_at.steps or status.episodes >= stop_at.episodes
    return (
        status.ticks >= stop_at.ticks
        or status.diverged
        or status.exhausted
        or (counted and not status.updating)
        or (stop_at.until_settled and status.settled)
    )
