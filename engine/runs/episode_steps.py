"""The moves of one episode, each with the tick that made it."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Integers, Records
from engine.core.records import MOVING
from engine.core.state import RECORDS_KEPT
from engine.core.stopping import StopAt
from engine.runs.run import Run

REACH = 2000
"""Of a long episode, the ticks that are listed on each side of the present."""


class EpisodeSteps(NamedTuple):
    """The moves of an episode within a stretch of ticks."""

    episode: int
    since: int
    until: int
    """The stretch is from after tick `since` up to and including this one."""
    ticks: Integers
    moves: Records
    has_start: bool
    """Whether the stretch goes back to the episode's start."""

    @classmethod
    def latest(cls, records: Records, ticks: int) -> "EpisodeSteps":
        """From a run's latest records, which end at that tick. There must be some."""
        episode = int(records["episode"][-1])
        own = records["episode"] == episode
        kept = own & np.isin(records["kind"], MOVING)
        since, has_start = ticks - int(own.sum()), not own[0] or ticks == len(records)
        numbers = np.arange(ticks - len(records), ticks) + 1
        return cls(episode, since, ticks, numbers[kept], np.compress(kept, records), has_start)

    def joined(self, other: "EpisodeSteps") -> "EpisodeSteps | None":
        """None unless they are of the same episode, with no gap between them."""
        first, second = sorted((self, other), key=lambda steps: (steps.since, not steps.has_start))
        if first.episode != second.episode or first.until < second.since:
            return None
        if first.until >= second.until:
            return first
        later = second.ticks > first.until
        moves = np.concatenate([part.view(np.uint8) for part in (first.moves, second.moves[later])])
        return first._replace(
            until=second.until,
            ticks=np.append(first.ticks, second.ticks[later]),
            moves=moves.view(first.moves.dtype),
        )

    def around(self, ticks: int) -> "EpisodeSteps":
        """Without what lies more than REACH before this tick."""
        if self.since >= ticks - REACH:
            return self
        first = int(np.searchsorted(self.ticks, ticks - REACH, side="right"))
        return self._replace(
            since=ticks - REACH, ticks=self.ticks[first:], moves=self.moves[first:], has_start=False
        )


def replayed_steps(run: Run) -> EpisodeSteps:
    """The episode of the last tick, as far as the run has ever come. It moves the run about."""
    present, last = run.ticks, min(run.ticks + REACH, run.furthest.ticks)
    steps = EpisodeSteps.latest(run.records, present)
    run.go_to(StopAt(episodes=steps.episode - 1))
    has_start = run.ticks >= present - REACH
    if not has_start:
        run.go_to(StopAt(ticks=present - REACH))
    steps = EpisodeSteps(
        steps.episode, run.ticks, run.ticks, steps.ticks[:0], steps.moves[:0], has_start
    )
    while run.ticks < last and run.episodes < steps.episode:
        run.proceed(StopAt(ticks=min(run.ticks + RECORDS_KEPT, last), episodes=steps.episode))
        steps = steps.joined(EpisodeSteps.latest(run.records, run.ticks)) or steps
    return steps.around(present)
