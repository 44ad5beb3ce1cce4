"""Dynamic programming, one state a tick. A sweep over the states counts as an episode."""

import math

from engine.core.acting import ends, falls, pair_index
from engine.core.recording import log_episode, record_update
from engine.core.records import NO_ACTION, Tick
from engine.core.rules import action_count
from engine.core.state import Row, Sim
from engine.core.updating import Rule, find_greedy, replacement, state_value, target_of
from engine.jit.marks import compiled
from engine.mdp.table import Effect

_TIE = 1e-12
_STILL = 1e-13
"""A sweep has changed nothing if no value moved by more than this share of its size, or of 1."""
_FALSE = 1e-7
"""A value is a false one if it is off by more than this share of its size, or of 1."""
_PATIENCE = 1000
"""False values can also go round a loop without ever being still. They get this many extra sweeps."""
_FAR = 2.0**30
"""Where an endless loop's rewards cancel, sweeps never lower its values, and its neighbours are drawn
to it. So a second escape lowers the states that are truly worth −∞ by this much more."""


@compiled
def tick(sim: Sim, rule: Rule, recording: bool) -> None:
    status = sim.status
    if status.stalled:
        _escape(sim)
        return
    if not status.length or not sim.model.action_counts[status.state]:
        _begin_sweep(sim)
    state = status.state
    row: Row = sim.rows[state]
    for action in range(action_count(sim.rows[state])):
        row.q[action] = action_value(sim, state, action)
    old = row.v
    if status.improving:
        target = find_greedy(sim, state, _TIE)
    else:
        target = row.v = state_value(sim, rule, state, sim.parameters.epsilon)
        if sim.parameters.in_place:
            row.previous[0] = row.v
    row.visits += 1
    status.steps += 1
    status.length += 1
    if recording:
        kind = Tick.IMPROVE if status.improving else Tick.BACKUP
        record_update(sim, kind, state, NO_ACTION, replacement(old, row.v, sim.parameters.epsilon))
    if math.isfinite(sim.model.exact[state]):
        status.rewards = max(status.rewards, abs(target - old))
        status.moved |= abs(target - old) > _STILL * max(1.0, abs(target))
    if not _move_to_live(sim, state + 1):
        _end_sweep(sim)


@compiled
def restart(sim: Sim, rule: Rule) -> None:
    """There is no agent to move. A sweep whose next state has gone begins again by itself."""


@compiled
def start_value(sim: Sim, newest: bool) -> float:
    """The mean of the starts' values: the newest, or those that the backups read."""
    total = before = 0.0
    for index in range(len(sim.model.starts)):
        limit = sim.model.start_limits[index]
        row: Row = sim.rows[sim.model.starts[index]]
        total += (limit - before) * (row.v if newest else row.previous[0])
        before = limit
    return total


@compiled
def action_value(sim: Sim, state: int, action: int) -> float:
    """Σ p(s', r | s, a) [r + γ V(s')]."""
    pair, total = pair_index(sim, state, action), 0.0
    for way in range(sim.model.offsets[pair], sim.model.offsets[pair + 1]):
        outcome: Effect = sim.model.outcomes[way]
        future = 0.0
        if not ends(outcome):
            future = (
                start_value(sim, False) if falls(outcome) else sim.rows[outcome.landing].previous[0]
            )
        total += sim.model.chances[way] * target_of(sim, outcome.reward, future)
    return total


@compiled
def _move_to_live(sim: Sim, first: int) -> bool:
    for state in range(first, len(sim.rows)):
        if sim.model.action_counts[state]:
            sim.status.state = state
            return True
    return False


@compiled
def _begin_sweep(sim: Sim) -> None:
    for state in range(len(sim.rows)):
        sim.rows[state].previous[0] = sim.rows[state].v
    _move_to_live(sim, 0)
    sim.status.length, sim.status.rewards, sim.status.moved = 0, 0.0, False


@compiled
def _end_sweep(sim: Sim) -> None:
    status = sim.status
    status.discounted = start_value(sim, True)
    log_episode(sim, False, status.ticks + 1)
    if not sim.traits.improves:
        status.settled = not status.moved
    elif status.improving:
        status.settled, status.improving, status.evaluations = not status.moved, False, 0
    else:
        status.evaluations += 1
        status.improving = (
            not status.moved or status.evaluations >= sim.parameters.evaluation_sweeps
        )
    status.length = 0
    # One escape from still values is sure to work. One from moving values may need that too.
    overdue = status.episodes - status.changed_at == _PATIENCE + len(sim.rows)
    if len(sim.model.resting) and (status.settled or overdue) and status.escapes < 2:
        status.stalled = _falsest(sim) >= 0
        status.settled &= not status.stalled


@compiled
def _falsest(sim: Sim) -> int:
    """The state whose value is furthest above its true one, or below the 0 that it can rest at.

    -1 if there is none. Values that are too low in any other way rise by themselves.
    """
    worst, found = _FALSE, -1
    for state in range(len(sim.rows)):
        value, exact = sim.rows[state].v, sim.model.exact[state]
        if sim.model.action_counts[state] and math.isfinite(exact):
            error = max(value - exact, -value if sim.model.resting[state] else 0.0)
            if error / max(1.0, abs(exact)) > worst:
                worst, found = error / max(1.0, abs(exact)), state
    return found


@compiled
def _escape(sim: Sim) -> None:
    """Lower all values alike until none is too high, and raise to 0 those that can rest for nothing.

    At γ = 1 a loop that pays nothing gives the Bellman equation many solutions. The true one is the
    least that is not negative where the agent can rest, so sweeps that rise from below stop at it.
    """
    status, shown, drop = sim.status, _falsest(sim), 0.0
    old = sim.rows[shown].v
    for state in range(len(sim.rows)):
        exact = sim.model.exact[state]
        if sim.model.action_counts[state] and math.isfinite(exact):
            # In powers of two, so that the solver's last digits have no say in the run.
            while sim.rows[state].v - drop > exact + _FALSE * max(1.0, abs(exact)):
                drop = max(2 * drop, 1.0)
    for state in range(len(sim.rows)):
        row: Row = sim.rows[state]
        row.v = max(row.v - drop, 0.0) if sim.model.resting[state] else row.v - drop
        if status.escapes and sim.model.exact[state] == -math.inf:
            row.v -= _FAR
    record_update(sim, Tick.ESCAPE, shown, NO_ACTION, replacement(old, sim.rows[shown].v, 0.0))
    status.stalled, status.escapes = False, status.escapes + 1
    status.improving, status.evaluations = sim.traits.improves, 0
