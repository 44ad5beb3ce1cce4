"""The loop. A single step, a run at full speed and ten thousand runs all go through it."""

from functools import cache
from typing import NamedTuple

from engine.arrays import Records
from engine.core.acting import start_episode
from engine.core.agent import Agent, Inputs, Mode, in_lane
from engine.core.rng import seed_generator
from engine.core.schedules import settled_alpha
from engine.core.state import RECORDS_KEPT
from engine.core.stopping import StopAt
from engine.core.stretches import run_alone, run_together
from engine.core.ticking import Algorithm, ticking
from engine.core.totals import Totals, add_to_totals
from engine.jit.marks import EntryPoint, by_reference, compiled, copy_item


class Blank(NamedTuple):
    """A run's memory before it has begun."""

    status: Records
    rows: Records
    open_bin: Records


class Work(NamedTuple):
    """What one call of the loop is to do, on the way to where the runs stop."""

    effort: int = 0
    """The most ticks to spend, over all runs."""
    first_run: int = -1
    """First begin afresh, with this run in the first lane and the next ones in the others."""
    last_run: int = -1
    """Go on through the runs up to this one, adding each to the totals."""
    restart: bool = False
    """First cut the episode short."""


@compiled
def begin(agent: Agent, blank: Blank, run: int) -> None:
    memory = agent.inputs.memory
    copy_item(memory.status, agent.lane, blank.status, 0)
    copy_item(memory.open_bin, agent.lane, blank.open_bin, 0)
    for s in range(len(blank.rows)):
        copy_item(agent.rows, s, blank.rows, s)
    agent.status.run = run
    seed_generator(agent.status, agent.parameters.seed, run)
    start_episode(agent)


@compiled
def _resume(agent: Agent) -> None:
    """The settings may have changed since the last call."""
    agent.status.alpha = settled_alpha(agent)


Loop = EntryPoint[[Inputs, Blank, StopAt, Work, Totals], bool]


@cache
def loop_for(algorithm: Algorithm, name: str) -> Loop:
    """The loop with a method built in. The name must tell it from any other."""
    prepare, tick, restart = ticking(algorithm)
    learns_q, takes_turns = algorithm.learns_q, algorithm.takes_turns
    caches_greedy = not algorithm.updates_many

    def loop(given: Inputs, blank: Blank, stop_at: StopAt, work: Work, totals: Totals) -> bool:
        """Work towards `stop_at` as far as the effort allows. Returns whether it has arrived."""
        inputs, room = by_reference(given), len(given.memory.status)
        mode = Mode(
            learns_q, watched=room == 1, caches_greedy=room == 1, recording=False, plain=False
        )
        if work.restart:
            in_lane(inputs, 0, mode, restart)
        effort, next_run = work.effort, work.first_run
        while True:
            run = inputs.memory.status[0].run if next_run < 0 else next_run
            lanes = max(min(room, work.last_run - run + 1), 1)
            for lane in range(lanes):
                if next_run >= 0:
                    in_lane(inputs, lane, mode, begin, blank, run + lane)
                in_lane(inputs, lane, mode, _resume)
            if takes_turns and room > 1:
                effort = run_together(prepare, tick, inputs, learns_q, stop_at, effort, lanes)
            else:
                to_record = RECORDS_KEPT if work.last_run < 0 else 0
                effort = run_alone(
                    tick, inputs, learns_q, caches_greedy, stop_at, effort, to_record
                )
            if effort < 0 or work.last_run < 0:
                return effort >= 0
            for lane in range(lanes):
                in_lane(inputs, lane, mode, add_to_totals, totals, stop_at.steps)
            next_run = run + lanes
            if next_run > work.last_run:
                return True

    return EntryPoint(loop, name)
