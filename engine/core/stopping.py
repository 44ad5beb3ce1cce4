"""Where a run is to stop."""

from typing import NamedTuple

import numpy as np

NEVER = 2**62


class Watch(NamedTuple):
    """Kinds of tick to stop after. The defaults match none."""

    happened: int = 0
    explored: bool = False
    landing: int = -1
    error: float = np.inf
    """A TD error larger than this, of either sign."""


class StopAt(NamedTuple):
    """What one call of the loop is to do. The limits are totals for the run."""

    ticks: int = NEVER
    steps: int = NEVER
    episodes: int = NEVER
    effort: int = 0
    """The most ticks to spend in this call, over all runs."""
    until_settled: bool = False
    watching: bool = False
    watch: Watch = Watch()
    begin: bool = False
    """First start afresh, as the run whose index the agent holds."""
    restart: bool = False
    """First cut the episode short, as the agent's cell was built over."""
    step_window: int = 0
    """Close a bin after every so many steps, not after episodes: for continuing tasks."""
    last_run: int = -1
    """Go on through the runs up to this index, adding each to the totals."""
