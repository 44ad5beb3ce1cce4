"""The states of a run that an animation or a worksheet shows. Each takes a run of its own to move."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.core.records import UPDATING, Tick
from engine.core.stopping import StopAt
from engine.errors import InputError
from engine.runs.run import Run
from engine.runs.state import RunState

MOST_FRAMES = 150
_LONGEST_WAIT = 200_000


def _moments(run: Run, ticks: list[int]) -> Iterator[tuple[float, RunState]]:
    for done, tick in enumerate(ticks):
        run.go_to(StopAt(ticks=tick))
        yield done / len(ticks), run.run_state


def _as_a_beginning(frames: Iterator[tuple[float, RunState]]) -> Iterator[tuple[float, RunState]]:
    """The first frame forgets its last tick, which belongs to the episode before."""
    share, first = next(frames)
    yield share, replace(first, records=first.records[:0])
    yield from frames


def episode_frames(run: Run) -> Iterator[tuple[float, RunState]]:
    """The episode of the last tick, from its start to its end, with the share that is done."""
    records = run.records
    before = int(records[-1].episode) - 1 if len(records) else 0
    if run.task.mdp.can_end or run.settings.algorithm.sweeps:
        run.go_to(StopAt(episodes=before))
        first = run.ticks
        run.proceed(StopAt(episodes=before + 1))
    else:
        first = run.ticks
        run.advance(ticks=MOST_FRAMES - 1)
    ticks = np.unique(np.linspace(first, run.ticks, MOST_FRAMES).astype(int)).tolist()
    return _as_a_beginning(_moments(run, ticks))


def run_frames(run: Run) -> Iterator[tuple[float, RunState]]:
    """The whole run so far. Most is learned early, so the frames start close and spread out."""
    last = run.furthest.ticks
    if not last:
        raise InputError("Nothing has happened yet. Run first, then export.")
    return _moments(
        run, np.unique((np.linspace(0, 1, MOST_FRAMES // 2) ** 2 * last).astype(int)).tolist()
    )


def next_updates(run: Run, count: int) -> list[RunState]:
    """The states just after each of the next updates that can be worked out by hand."""
    found, last = list[RunState](), run.ticks + _LONGEST_WAIT
    while len(found) < count and run.ticks < last and not run.is_stopped:
        run.advance(ticks=1)
        kind = run.records[-1].kind
        if kind in (Tick.REFIT, Tick.SIMULATE):
            raise InputError(f"{run.settings.algorithm.title} has no updates to work out by hand.")
        if kind in UPDATING and run.run_state.record is not None:
            found.append(run.run_state)
    if run.is_stopped and not found:
        raise InputError(
            "The run has no more updates to make. Go back to before those that you want."
        )
    if not found:
        raise InputError("The next update is too far off. Finish this episode first.")
    return found
