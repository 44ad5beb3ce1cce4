"""The states of a run that an animation shows. Each takes a run of its own to move."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.core.stopping import StopAt
from engine.errors import InputError
from engine.runs.run import Run
from engine.runs.state import RunState

MOST_FRAMES = 150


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
