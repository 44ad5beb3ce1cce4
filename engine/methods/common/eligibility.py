"""Eligibility traces, by which one TD error moves every estimate that was used lately.

The pairs whose traces are not 0 are listed in `agent.entries`, so a step's work does not grow with the
world. Tiny values still break ties, so a trace is kept until it is about to underflow. But long before
that it is too faint to move most estimates, and goes to a second list, which a step can usually skip.
"""

import math

from engine.arrays import Index, Real, Reals
from engine.core.acting import NEGLIGIBLE
from engine.core.agent import Agent
from engine.core.recording import keep_old_row, record_update
from engine.core.schedules import step_size
from engine.core.updating import count_update
from engine.core.values import q, set_q, set_v, v
from engine.jit.marks import compiled, unsigned
from engine.methods.common.verdicts import DIVERGED

FAINT = 2.0**-60
_ROUNDING = 2.0**-54
"""A change that is this small a share of a number leaves it as it is."""
_SMALLEST_FADING = 1e-50


class Traces:
    """What it keeps for each state."""

    z: Reals
    """By action, or 0 once it is faint. A method that learns V uses the first alone, as `a` below."""


class Eligible:
    """A pair whose trace is in its row."""

    state: Index
    action: Index


class Faint:
    """The second list. Its pair may have a new trace by now, beside which this one is lost in rounding."""

    faint_z: Real
    """It is yet to be multiplied by `fading`."""
    faint_state: Index
    faint_action: Index


class TraceStatus:
    """What it keeps for the run."""

    eligible: Index
    faint: Index
    """This and the last are the lengths of the two lists."""
    fading: Real
    least: Real
    """The size of the smallest estimate that has a faint trace."""


@compiled
def _estimate(agent: Agent, s: int, a: int) -> float:
    return q(agent, s, a) if agent.mode.learns_q else v(agent, s)


@compiled
def _move(agent: Agent, s: int, a: int, alpha: float, delta: float, z: float) -> None:
    """By α δ z. Where α decays by visits, each estimate has its own."""
    if not agent.mode.plain and agent.parameters.alpha_decay:
        alpha = step_size(agent, agent.rows[s].updates[0, a])
    new = _estimate(agent, s, a) + alpha * delta * z
    if agent.mode.learns_q:
        set_q(agent, s, a, new)
    else:
        set_v(agent, s, new)


@compiled
def update_with_traces(agent: Agent, s: int, a: int, target: float) -> None:
    """Raise the trace of (s, a), move every estimate by its TD error, and let the traces decay."""
    old, alpha = _estimate(agent, s, a), count_update(agent, s, a, table=0)
    delta, decay = target - old, agent.parameters.gamma * agent.own.lambda_
    _raise_trace(agent, s, a)
    _update_faint(agent, delta, decay)
    _update_eligible(agent, delta, decay)
    agent.status.entries = max(agent.own_status.eligible, agent.own_status.faint)
    new = _estimate(agent, s, a)
    record_update(agent, table=0, old=old, target=target, alpha=alpha, new=new)
    agent.status.diverged = abs(new) > DIVERGED


@compiled
def _raise_trace(agent: Agent, s: int, a: int) -> None:
    z = agent.rows[s].z
    # The place after the last is written either way, which spares a branch that is hard to guess.
    pair: Eligible = agent.entries[agent.own_status.eligible]
    pair.state, pair.action = s, a
    agent.own_status.eligible += z[a] == 0
    z[a] = 1.0 if agent.own.replacing else z[a] + 1.0


@compiled
def _update_eligible(agent: Agent, delta: float, decay: float) -> None:
    """A pair whose trace has become faint gives its place to the last, which has had its turn."""
    status: TraceStatus = agent.own_status
    alpha, index = step_size(agent, 1), status.eligible
    while index:
        index = unsigned(index - 1)
        pair: Eligible = agent.entries[index]
        s, a = pair.state, pair.action
        z = agent.rows[s].z[a]
        _move(agent, s, a, alpha, delta, z)
        agent.rows[s].z[a] = z = z * decay
        if z > FAINT or (z > NEGLIGIBLE and status.faint == len(agent.entries)):
            continue
        _unlist(agent, index)
        if z > NEGLIGIBLE:
            _add_faint(agent, s, a, z / status.fading)


@compiled
def _unlist(agent: Agent, index: int) -> None:
    agent.own_status.eligible -= 1
    pair: Eligible = agent.entries[index]
    last: Eligible = agent.entries[agent.own_status.eligible]
    agent.rows[pair.state].z[pair.action] = 0.0
    pair.state, pair.action = last.state, last.action


@compiled
def _add_faint(agent: Agent, s: int, a: int, z: float) -> None:
    status: TraceStatus = agent.own_status
    trace: Faint = agent.entries[status.faint]
    trace.faint_state, trace.faint_action, trace.faint_z = s, a, z
    status.faint += 1
    status.least = min(status.least, abs(_estimate(agent, s, a)))


@compiled
def _update_faint(agent: Agent, delta: float, decay: float) -> None:
    """The list is gone through only if it could change an estimate, or `fading` is getting too small."""
    status: TraceStatus = agent.own_status
    alpha, count, fading = step_size(agent, 1), status.faint, status.fading
    if (
        not count
        or fading < _SMALLEST_FADING
        or abs(alpha * delta) * FAINT > status.least * _ROUNDING
    ):
        status.faint, status.fading, status.least = 0, 1.0, math.inf
        for index in range(count):
            trace: Faint = agent.entries[index]
            s, a, z = trace.faint_state, trace.faint_action, trace.faint_z * fading
            if z > NEGLIGIBLE:
                _move(agent, s, a, alpha, delta, z)
                _add_faint(agent, s, a, z)
    status.fading *= decay


@compiled
def clear_traces(agent: Agent) -> None:
    for index in range(agent.own_status.eligible):
        s, a = agent.entries[index].state, agent.entries[index].action
        keep_old_row(agent, s)
        agent.rows[s].z[a] = 0.0
    agent.status.entries = agent.own_status.eligible = agent.own_status.faint = 0


def drop_wiped(agent: Agent) -> None:
    """An edit can wipe a state's traces, whose pairs are then taken off the list."""
    for index in reversed(range(agent.own_status.eligible)):
        pair: Eligible = agent.entries[index]
        if not agent.rows[pair.state].z[pair.action]:
            _unlist(agent, index)
