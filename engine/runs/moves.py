"""The moves that a run has made, as episodes that other runs can be given."""

from engine.core.records import MOVING, NO_ACTION, NO_STATE
from engine.core.state import RECORDS_KEPT
from engine.core.stopping import StopAt
from engine.errors import InputError
from engine.runs.run import Run
from engine.worlds.given import Episodes, Step

MOST_MOVES = 20_000


def episodes_so_far(run: Run) -> Episodes:
    """It moves the run about."""
    world, last = run.world, run.ticks
    if run.settings.algorithm.sweeps or not 0 < run.steps <= MOST_MOVES:
        raise InputError(
            f"That takes a run that has made from 1 to {MOST_MOVES:,} moves. Step, or go back."
        )
    episodes: dict[int, list[Step]] = {}
    run.go_to(StopAt(ticks=0))
    while (before := run.ticks) < last:
        run.proceed(StopAt(ticks=min(before + RECORDS_KEPT, last)))
        for r in run.records[before - run.ticks :]:
            if r.kind not in MOVING:
                continue
            ended, names = r.next_state == NO_STATE, run.world.action_names
            after = int(r.landing if ended else r.next_state)
            then = None if r.next_action == NO_ACTION else names(after)[r.next_action]
            next_state = None if ended and after == r.state else world.key_of(after)
            step = Step(
                world.key_of(r.state),
                names(r.state)[r.action],
                float(r.reward),
                next_state,
                bool(ended),
                then,
            )
            episodes.setdefault(int(r.episode), []).append(step)
    return Episodes.of(episodes.values())
