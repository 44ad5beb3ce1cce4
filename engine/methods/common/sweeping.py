"""Going through the states, one backup a tick. A sweep over them counts as an episode."""

import math
from typing import NamedTuple

from engine.arrays import Count, Flag, Flags, Floats, Real
from engine.core.agent import Agent
from engine.core.episode_log import log_episode
from engine.core.recording import keep_old_row, record_change
from engine.core.records import NO_ACTION, Tick
from engine.core.sampling import ends, falls, pair_index
from engine.core.values import action_count, set_v, v
from engine.jit.marks import compiled
from engine.mdp.table import Effect

_STILL = 1e-13
"""A sweep has changed nothing if no value moved by more than this share of its size, or of 1."""


class SweptRow:
    """What sweeps keep for each state."""

    previous: Real
    """V(s) as the backups of the sweep under way read it."""


class SweepStatus:
    """What sweeps keep for the run."""

    largest_change: Real
    """This and the next are of the sweep under way."""
    moved: Flag
    stalled: Flag
    """The sweeps are held at false values, and the next tick frees them."""
    escapes: Count


class SweepParameters(NamedTuple):
    """What compiled sweeps need of their settings and of the exact answer."""

    in_place: bool
    exact: Floats
    """At γ = 1 the true values, and else 0. Only the finite ones tell whether sweeps have settled."""
    resting: Flags
    """Empty unless sweeps can stall: then the states that can loop for ever for nothing."""


@compiled
def _start_value(agent: Agent, newest: bool) -> float:
    """The mean of the starts' values: the newest, or those that the backups read."""
    world, total, before = agent.environment, 0.0, 0.0
    for index in range(len(world.starts)):
        row = agent.rows[world.starts[index]]
        total += (world.start_limits[index] - before) * (row.v if newest else row.previous)
        before = world.start_limits[index]
    return total


@compiled
def _action_value(agent: Agent, s: int, a: int) -> float:
    """Σ p(s′, r | s, a) [r + γ V(s′)]"""
    world, pair, total = agent.environment, pair_index(agent, s, a), 0.0
    for way in range(world.offsets[pair], world.offsets[pair + 1]):
        effect: Effect = world.effects[way]
        future = 0.0
        if falls(effect):
            future = _start_value(agent, False)
        elif not ends(effect):
            future = agent.rows[effect.next_state].previous
        total += world.chances[way] * (effect.reward + agent.parameters.gamma * future)
    return total


@compiled
def _go_to_live(agent: Agent, first: int) -> bool:
    """To the next state that has actions. Returns whether there is one."""
    for s in range(first, len(agent.rows)):
        if agent.rows[s].actions:
            agent.status.state = s
            return True
    return False


@compiled
def look_ahead(agent: Agent) -> int:
    """Work out q(s, a) from V for each action of the next state, which is returned.

    A sweep whose next state was built over begins again.
    """
    status = agent.status
    if not status.length or not agent.rows[status.state].actions:
        for s in range(len(agent.rows)):
            agent.rows[s].previous = agent.rows[s].v
        _go_to_live(agent, 0)
        status.length = 0
        agent.own_status.largest_change, agent.own_status.moved = 0.0, False
    s = status.state
    keep_old_row(agent, s)
    for a in range(action_count(agent, s)):
        agent.rows[s].q[a] = _action_value(agent, s, a)
    agent.rows[s].visits += 1
    status.steps += 1
    status.length += 1
    return s


@compiled
def note_change(agent: Agent, s: int, old: float, new: float) -> None:
    sweep: SweepStatus = agent.own_status
    if math.isfinite(agent.own.exact[s]):
        sweep.largest_change = max(sweep.largest_change, abs(new - old))
        sweep.moved |= abs(new - old) > _STILL * max(1.0, abs(new))


@compiled
def back_up(agent: Agent, s: int, value: float) -> None:
    old = v(agent, s)
    set_v(agent, s, value)
    if agent.own.in_place:
        agent.rows[s].previous = value
    record_change(agent, Tick.BACKUP, s, NO_ACTION, old, value)
    note_change(agent, s, old, value)


@compiled
def ends_sweep(agent: Agent) -> bool:
    """Go on to the next state or, after the last, log the sweep. Returns whether it is over."""
    if _go_to_live(agent, agent.status.state + 1):
        return False
    log_episode(agent, _start_value(agent, True), agent.own_status.largest_change)
    agent.status.length = 0
    return True
