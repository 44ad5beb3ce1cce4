"""Rollout: a tick simulates random play after one action; after the last, the agent moves."""

import math

from engine.core.acting import act, discount_further, ends, sample
from engine.core.drivers import online
from engine.core.recording import record_move, record_update
from engine.core.records import Tick
from engine.core.rng import below, draw
from engine.core.rules import action_count
from engine.core.state import Row, Sim
from engine.core.updating import Rule, find_greedy, replacement, state_value
from engine.jit.marks import compiled


@compiled
def tick(sim: Sim, rule: Rule, recording: bool) -> None:
    status = sim.status
    state, action = status.state, status.cursor
    if action == action_count(sim.rows[state]):
        status.cursor = 0
        move = act(sim)
        sim.rows[state].choices[move.action] += 1
        record_move(sim, move)
        online.finish_if_over(sim, move)
        return
    row: Row = sim.rows[state]
    old = row.q[action]
    mean, row.spread[action] = _simulate_many(sim, state, action)
    row.q[action] = mean
    record_update(sim, Tick.SIMULATE, state, action, replacement(old, mean, 1.0))
    status.cursor += 1
    if status.cursor == action_count(sim.rows[state]):
        find_greedy(sim, state, 0.0)
        row.v = state_value(sim, rule, state, 1.0)
        row.updates[0, 0] += 1


@compiled
def restart(sim: Sim, rule: Rule) -> None:
    sim.status.cursor = 0
    online.restart(sim, rule)


@compiled
def _simulate(sim: Sim, state: int, action: int) -> float:
    """The return of one action followed by random play, up to the horizon."""
    total, discount = 0.0, 1.0
    for _ in range(sim.parameters.horizon):
        index, reward, state = sample(sim, state, action)
        total += discount * reward
        discount = discount_further(discount, sim.parameters.gamma)
        if ends(sim.model.outcomes[index]):
            break
        action = below(draw(sim.status), action_count(sim.rows[state]))
    return total


@compiled
def _simulate_many(sim: Sim, state: int, action: int) -> tuple[float, float]:
    """The mean return and its standard error, by Welford's method."""
    count = sim.parameters.simulations
    mean = squares = 0.0
    for n in range(1, count + 1):
        result = _simulate(sim, state, action)
        gap = result - mean
        mean += gap / n
        squares += gap * (result - mean)
    return mean, math.sqrt(squares / (count - 1) / count)
