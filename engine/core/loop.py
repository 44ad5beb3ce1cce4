"""The loop. A single step, a run at full speed and ten thousand runs all go through it."""

from collections.abc import Callable
from functools import cache
from importlib import import_module

from engine.core import rules
from engine.core.acting import place
from engine.core.fixed_point import COUNT
from engine.core.recording import close_window, empty, is_noticed
from engine.core.rng import seed_generator
from engine.core.rules import action_count
from engine.core.state import (
    RECORDS_KEPT,
    Memory,
    Model,
    Parameters,
    Probe,
    Row,
    Sim,
    Status,
    Traits,
)
from engine.core.stopping import NEVER, StopAt
from engine.core.totals import Totals, add_to_totals
from engine.core.updating import Rule
from engine.core.variants import Variant
from engine.jit.marks import EntryPoint, compiled

Driver = Callable[[Sim, Rule, bool], None]
Loop = Callable[[Memory, Model, Parameters, Probe, StopAt, Totals], bool]


@compiled
def forget(sim: Sim, state: int) -> None:
    """Take a state's estimates back to their initial value. A policy that was given stays."""
    row: Row = sim.rows[state]
    initial = sim.parameters.initial
    row.v, row.visits = initial, 0
    for action in range(len(row.q)):
        row.q[action] = initial
        if sim.traits.double:
            row.twins[0, action] = row.twins[1, action] = initial
        if sim.traits.simulates:
            row.choices[action] = 0
    for column in range(row.updates.shape[1]):
        row.updates[0, column] = row.updates[-1, column] = 0
        if sim.traits.first_visit:
            row.pending[column] = False
    if not sim.traits.follows_policy:
        row.ties, row.best = action_count(row), 0
        for action in range(len(row.greedy)):
            row.greedy[action] = action < row.ties


@compiled
def begin(sim: Sim, by_steps: bool) -> None:
    """Forget everything but a policy that was given, and become the run of the agent's index."""
    status = sim.status
    for state in range(len(sim.rows)):
        forget(sim, state)
    for state in range(len(sim.memory.reward_sums)):
        sim.memory.reward_sums[state] = 0.0
        for slot in range(sim.memory.successors.shape[1]):
            sim.memory.successors[state, slot, COUNT] = 0
    status.ticks = status.steps = status.episodes = status.truncations = 0
    status.cursor = status.evaluations = status.bins = status.probe_visits = (
        status.probe_choices
    ) = 0
    status.busy = status.held = status.improving = status.settled = status.stalled = False
    status.escapes = status.changed_at = status.changed_at_step = 0
    status.total_reward = status.window_reward = 0.0
    status.bin_width = NEVER if by_steps else 1
    empty(sim.bin)
    seed_generator(status, sim.parameters.seed, status.run)
    place(sim)


@compiled
def has_arrived(status: Status, stop_at: StopAt) -> bool:
    """A count of steps or episodes includes the updates that follow the last move."""
    reached = status.steps >= stop_at.steps or status.episodes >= stop_at.episodes
    return (reached and not status.busy) or (stop_at.until_settled and status.settled)


@compiled
def clear_stretch(status: Status, stop_at: StopAt, stop: int) -> tuple[int, bool]:
    """How many ticks are sure to pass no limit, and whether anyone could see their records."""
    count = min(
        stop - status.ticks, stop_at.steps - status.steps, stop_at.episodes - status.episodes
    )
    if stop_at.step_window:
        count = min(count, (status.bins + 1) * stop_at.step_window - status.steps)
    if stop_at.until_settled or stop_at.watching or count < 1:
        count = 1
    if stop_at.last_run >= 0:
        return count, False
    return (count - RECORDS_KEPT, False) if count > RECORDS_KEPT else (count, True)


@compiled
def is_plain(sim: Sim) -> bool:
    model, p = sim.model, sim.parameters
    certain = model.certain and not model.noisy and len(model.starts) == 1
    return (
        certain and not (p.alpha_decay or p.epsilon_decay or model.endless) and sim.probe.state < 0
    )


@compiled
def repeat(tick: Driver, sim: Sim, rule: Rule, count: int, recording: bool) -> None:
    for _ in range(count):
        tick(sim, rule, recording)
        sim.status.ticks += 1


@cache
def loop_for(variant: Variant) -> Loop:
    """The loop, with a driver, a rule and the number of actions built in."""
    driver = import_module(f"engine.core.drivers.{variant.method.driver.value}")
    tick, restart, rule = driver.tick, driver.restart, getattr(rules, variant.method.rule)
    # A plain tuple is frozen into the code, so that the compiler drops what a trait rules out.
    traits = tuple(variant.traits)

    def loop(
        memory: Memory,
        model: Model,
        parameters: Parameters,
        probe: Probe,
        stop_at: StopAt,
        totals: Totals,
    ) -> bool:
        """Work towards `stop_at` as far as its effort allows. Returns whether it has arrived."""
        status: Status = memory.status[0]
        bin, rows, own = memory.open_bin[0], memory.rows, Traits(*traits)
        sim = Sim(status, rows, bin, memory, model, parameters, probe, own, False)
        plain_sim = Sim(status, rows, bin, memory, model, parameters, probe, own, True)
        if stop_at.restart:
            restart(sim, rule)
        effort, fresh = stop_at.effort, stop_at.begin
        while True:
            if fresh:
                begin(sim, stop_at.step_window > 0)
            stop = min(stop_at.ticks, status.ticks + effort)
            effort += status.ticks
            while status.ticks < stop and not has_arrived(status, stop_at):
                count, recording = clear_stretch(status, stop_at, stop)
                # The same code either way. With constants for the usual case it is a sixth faster.
                if not recording and is_plain(sim):
                    repeat(tick, plain_sim, rule, count, False)
                else:
                    repeat(tick, sim, rule, count, recording)
                if stop_at.step_window and status.steps == (status.bins + 1) * stop_at.step_window:
                    close_window(sim, stop_at.step_window)
                if stop_at.watching and is_noticed(sim, stop_at.watch):
                    return True
            effort -= status.ticks
            done = status.ticks >= stop_at.ticks or has_arrived(status, stop_at)
            if not done or stop_at.last_run < 0:
                return done
            add_to_totals(sim, totals, status.steps >= stop_at.steps)
            if status.run == stop_at.last_run:
                return True
            status.run += 1
            fresh = True

    return EntryPoint(loop, variant.name)
