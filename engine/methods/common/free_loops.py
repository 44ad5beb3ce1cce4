"""Freeing sweeps that have stalled at false values.

At γ = 1 a loop that pays nothing gives the Bellman equation many solutions. The true one is the least
that is not negative where the agent can rest, so sweeps that rise from below stop at it.
"""

import math

from engine.core.agent import Agent
from engine.core.recording import record_change
from engine.core.records import NO_ACTION, Tick
from engine.core.values import set_v, v
from engine.jit.marks import compiled
from engine.methods.common.sweeping import SweepStatus

_FALSE = 1e-7
"""A value is a false one if it is off by more than this share of its size, or of 1."""
_PATIENCE = 1000
"""False values can also go round a loop without ever being still. They get this many extra sweeps."""
_FAR = 2.0**30
"""Where an endless loop's rewards cancel, sweeps never lower its values, and its neighbours are drawn
to it. So a second escape lowers the states that are truly worth −∞ by this much more."""


@compiled
def _falsest(agent: Agent) -> int:
    """The state whose value is furthest above its true one, or below the 0 that it can rest at.

    -1 if there is none. Values that are too low in any other way rise by themselves.
    """
    worst, found = _FALSE, -1
    for s in range(len(agent.rows)):
        value, exact = v(agent, s), agent.own.exact[s]
        if agent.rows[s].actions and math.isfinite(exact):
            error = max(value - exact, -value if agent.own.resting[s] else 0.0)
            if error / max(1.0, abs(exact)) > worst:
                worst, found = error / max(1.0, abs(exact)), s
    return found


@compiled
def settle_if(agent: Agent, is_still: bool) -> None:
    """After a sweep. The run has settled if nothing changes any more, unless it has stalled."""
    status = agent.status
    sweep: SweepStatus = agent.own_status
    overdue = status.episodes - status.changed_at == _PATIENCE + len(agent.rows)
    # One escape from still values is sure to work. One from moving values may need that too.
    if len(agent.own.resting) and (is_still or overdue) and sweep.escapes < 2:
        sweep.stalled = _falsest(agent) >= 0
    status.settled = is_still and not sweep.stalled


@compiled
def escape(agent: Agent) -> None:
    """Lower all values alike until none is too high, and raise to 0 those that can rest for nothing."""
    sweep: SweepStatus = agent.own_status
    shown, drop = _falsest(agent), 0.0
    old = v(agent, shown)
    for s in range(len(agent.rows)):
        exact = agent.own.exact[s]
        if agent.rows[s].actions and math.isfinite(exact):
            # In powers of two, so that the solver's last digits have no say in the run.
            while v(agent, s) - drop > exact + _FALSE * max(1.0, abs(exact)):
                drop = max(2 * drop, 1.0)
    for s in range(len(agent.rows)):
        value = max(v(agent, s) - drop, 0.0) if agent.own.resting[s] else v(agent, s) - drop
        if sweep.escapes and agent.own.exact[s] == -math.inf:
            value -= _FAR
        set_v(agent, s, value)
    record_change(agent, Tick.ESCAPE, shown, NO_ACTION, old, v(agent, shown))
    sweep.stalled, sweep.escapes = False, sweep.escapes + 1
