"""Forming a target, and moving an estimate towards it. Equations are Sutton and Barto's."""

import math

from engine.core.acting import has_given_steps
from engine.core.agent import Agent
from engine.core.recording import keep_old_row, record_target, record_update
from engine.core.schedules import is_counting, step_size
from engine.core.values import q, set_q, set_v, v
from engine.jit.marks import compiled


@compiled
def _unless_nan(recorded: float, own: float) -> float:
    return own if math.isnan(recorded) else recorded


@compiled
def td_target(agent: Agent, r: float, future: float) -> float:
    """R + γ × what the future is taken to be worth."""
    if has_given_steps(agent):
        future = _unless_nan(agent.environment.given[agent.status.steps - 1].future, future)
    record_target(agent, future)
    return r + agent.parameters.gamma * future


@compiled
def count_update(agent: Agent, s: int, a: int, table: int) -> float:
    """Note that an estimate is about to be updated. Returns its step size."""
    keep_old_row(agent, s)
    counts = agent.rows[s].updates
    if is_counting(agent):
        counts[table, a] += 1
    return step_size(agent, counts[table, a])


@compiled
def td_update(agent: Agent, s: int, a: int, old: float, target: float, table: int) -> float:
    """old + α (target − old), equation 2.4, for the caller to store. A recording's own numbers win."""
    alpha = count_update(agent, s, a, table)
    if has_given_steps(agent):
        old = _unless_nan(agent.environment.given[agent.status.steps - 1].old, old)
    new = old + alpha * (target - old)
    record_update(agent, table, old, target, alpha, new)
    if has_given_steps(agent):
        return _unless_nan(agent.environment.given[agent.status.steps - 1].claimed, new)
    return new


@compiled
def update_q(agent: Agent, s: int, a: int, target: float) -> None:
    """Q(s, a) ← Q(s, a) + α [target − Q(s, a)]"""
    set_q(agent, s, a, td_update(agent, s, a, q(agent, s, a), target, 0))


@compiled
def update_v(agent: Agent, s: int, target: float) -> None:
    """V(s) ← V(s) + α [target − V(s)]"""
    set_v(agent, s, td_update(agent, s, 0, v(agent, s), target, 0))
