"""The loop. A single step, a run at full speed and ten thousand runs all go through it."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from engine.arrays import Records
from engine.core.acting import start_episode
from engine.core.agent import Agent, Inputs, Mode, in_lane
from engine.core.episode_log import close_window
from engine.core.recording import is_noticed
from engine.core.records import NO_ACTION, Why
from engine.core.rng import seed_generator
from engine.core.schedules import settled_alpha
from engine.core.state import RECORDS_KEPT, Status
from engine.core.stopping import StopAt, has_arrived
from engine.core.ticking import Algorithm, Hook, ticking
from engine.core.totals import Totals, add_to_totals
from engine.jit.marks import EntryPoint, by_reference, compiled, copy_item

Tick = Callable[[Agent], bool]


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


@compiled
def _is_plain(inputs: Inputs) -> bool:
    world, p, status = inputs.environment, inputs.parameters, inputs.memory.status[0]
    is_random = not world.certain or world.noisy or len(world.starts) > 1
    decays = p.alpha_decay or p.epsilon_decay or world.endless
    is_driven = status.held or (status.action != NO_ACTION and status.why == Why.DRIVEN.value)
    return not (is_random or world.has_exits or decays or inputs.probe.state >= 0 or is_driven)


@compiled
def _clear_ticks(agent: Agent, stop_at: StopAt) -> int:
    """How many ticks are sure to pass no limit of ticks or steps. It closes a window that is full."""
    status, window = agent.status, agent.inputs.probe.step_window
    if window and status.steps == (status.bins + 1) * window:
        close_window(agent)
    if has_arrived(status, stop_at):
        return 0
    if stop_at.until_settled or stop_at.watching:
        return 1
    steps = min(stop_at.steps, (status.bins + 1) * window) if window else stop_at.steps
    return max(min(stop_at.ticks - status.ticks, steps - status.steps), 1)


@compiled
def _repeat(tick: Tick, inputs: Inputs, mode: Mode, count: int) -> None:
    for _ in range(count):
        in_lane(inputs, 0, mode, tick)


@compiled
def _run_alone(
    tick: Tick, inputs: Inputs, learns_q: bool, stop_at: StopAt, effort: int, recorded: int
) -> int:
    """Returns the effort that is left, or -1 if it ran out. The last `recorded` ticks leave records."""
    status: Status = inputs.memory.status[0]
    general, plain = Mode(learns_q, True, False, False), Mode(learns_q, True, False, True)
    while True:
        count = in_lane(inputs, 0, general, _clear_ticks, stop_at)
        if count == 0:
            return effort
        if effort == 0:
            return -1
        count = min(count, effort, max(stop_at.episodes - status.episodes, 1))
        recording = count <= recorded
        if not recording:
            count -= recorded
        # The same code each way, but with its mode a constant, what is not needed is compiled out.
        if recording:
            _repeat(tick, inputs, Mode(learns_q, True, True, False), count)
        elif _is_plain(inputs):
            _repeat(tick, inputs, plain, count)
        else:
            _repeat(tick, inputs, general, count)
        effort -= count
        if stop_at.watching and in_lane(inputs, 0, general, is_noticed, stop_at.watch):
            return effort


@compiled
def _take_turns(
    prepare: Hook, tick: Tick, inputs: Inputs, mode: Mode, lanes: int, rounds: int, episodes: int
) -> int:
    """A tick for each lane in a set, round after round, or until one has had its episodes."""
    for done in range(1, rounds + 1):
        arrived = False
        for lane in range(len(inputs.memory.status)):
            if lanes >> lane & 1:
                in_lane(inputs, lane, mode, prepare)
        for lane in range(len(inputs.memory.status)):
            if lanes >> lane & 1 and in_lane(inputs, lane, mode, tick):
                arrived |= inputs.memory.status[lane].episodes >= episodes
        if arrived:
            return done
    return rounds


@compiled
def _run_together(
    prepare: Hook,
    tick: Tick,
    inputs: Inputs,
    learns_q: bool,
    stop_at: StopAt,
    effort: int,
    lanes: int,
) -> int:
    """As `_run_alone`. A step waits for the one before it, so a processor has room for several runs."""
    general, plain = Mode(learns_q, False, False, False), Mode(learns_q, False, False, True)
    while True:
        under_way, rounds = 0, -(-effort // lanes)
        for lane in range(lanes):
            count = in_lane(inputs, lane, general, _clear_ticks, stop_at)
            if count:
                under_way, rounds = under_way | 1 << lane, min(rounds, count)
        if not under_way:
            return effort
        if effort == 0:
            return -1
        if _is_plain(inputs):
            rounds = _take_turns(prepare, tick, inputs, plain, under_way, rounds, stop_at.episodes)
        else:
            rounds = _take_turns(
                prepare, tick, inputs, general, under_way, rounds, stop_at.episodes
            )
        effort = max(effort - rounds * lanes, 0)


Loop = EntryPoint[[Inputs, Blank, StopAt, Work, Totals], bool]


@cache
def loop_for(algorithm: Algorithm, name: str) -> Loop:
    """The loop with a method built in. The name must tell it from any other."""
    prepare, tick, restart = ticking(algorithm)
    learns_q, takes_turns = algorithm.learns_q, algorithm.takes_turns

    def loop(given: Inputs, blank: Blank, stop_at: StopAt, work: Work, totals: Totals) -> bool:
        """Work towards `stop_at` as far as the effort allows. Returns whether it has arrived."""
        inputs, room = by_reference(given), len(given.memory.status)
        mode = Mode(learns_q, room == 1, False, False)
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
                effort = _run_together(prepare, tick, inputs, learns_q, stop_at, effort, lanes)
            else:
                recorded = RECORDS_KEPT if work.last_run < 0 else 0
                effort = _run_alone(tick, inputs, learns_q, stop_at, effort, recorded)
            if effort < 0 or work.last_run < 0:
                return effort >= 0
            for lane in range(lanes):
                in_lane(inputs, lane, mode, add_to_totals, totals, stop_at.steps)
            next_run = run + lanes
            if next_run > work.last_run:
                return True

    return EntryPoint(loop, name)
