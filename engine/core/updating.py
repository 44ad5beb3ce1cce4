"""Forming a target and moving an estimate towards it."""

from collections.abc import Callable
from typing import NamedTuple

from engine.core.acting import Move, decayed, exploration, terminates
from engine.core.records import NO_STATE
from engine.core.rng import NO_LUCK, draw, fraction
from engine.core.rules import Ahead, best_value, choice_count, has_one_action
from engine.core.state import STEPS_AN_EPISODE, Row, Sim
from engine.jit.marks import compiled, unsigned

Rule = Callable[[Ahead], float]


class Update(NamedTuple):
    """The numbers of one update."""

    future: float
    target: float
    alpha: float
    old: float
    new: float
    table: int
    target_epsilon: float


@compiled
def replacement(old: float, new: float, epsilon: float) -> Update:
    """An update that takes its target whole."""
    return Update(0.0, new, 1.0, old, new, 0, epsilon)


@compiled
def state_value(sim: Sim, rule: Rule, state: int, epsilon: float) -> float:
    """Apply a rule that needs no more than the state's own action values."""
    return rule(Ahead(sim.rows[state], 0, epsilon, 0, NO_LUCK, 0.0))


@compiled
def find_greedy(sim: Sim, state: int, tolerance: float) -> float:
    """List the actions whose value is the best in a state, and return that value."""
    row: Row = sim.rows[state]
    if has_one_action(row):
        return float(row.q[0])
    best = state_value(sim, best_value, state, 0.0)
    good_enough = best - tolerance * abs(best) if tolerance else best
    ties = only = 0
    for action in range(choice_count(row)):
        greedy = row.q[action] >= good_enough
        row.greedy[action] = greedy
        ties, only = ties + greedy, only + action * greedy
    row.ties, row.best = ties, only
    return best


@compiled
def column(sim: Sim, action: int) -> int:
    return action if sim.traits.learns_q else unsigned(0)


@compiled
def estimate(sim: Sim, state: int, action: int, table: int) -> float:
    row: Row = sim.rows[state]
    if sim.traits.double:
        return float(row.twins[table, action])
    return float(row.q[action]) if sim.traits.learns_q else row.v


@compiled
def write(sim: Sim, state: int, action: int, table: int, value: float) -> None:
    row: Row = sim.rows[state]
    if sim.traits.double:
        row.twins[table, action] = value
        value = (row.twins[0, action] + row.twins[1, action]) / 2
    if not sim.traits.learns_q:
        row.v = value
    else:
        row.q[action] = value
        row.v = find_greedy(sim, state, 0.0)


@compiled
def settled_alpha(sim: Sim) -> float:
    """α while it is held, and then α × hold / n in the nth episode since the last change."""
    status, p = sim.status, sim.parameters
    before = status.episodes - status.changed_at
    if not sim.plain and sim.model.endless:
        before = (status.steps - status.changed_at_step) // STEPS_AN_EPISODE
    return p.alpha if before < p.alpha_hold else p.alpha * p.alpha_hold / (before + 1)


@compiled
def nudge(
    sim: Sim, state: int, action: int, table: int, target: float
) -> tuple[float, float, float]:
    """new = old + α (target - old): equation 2.4. Returns α, old and new."""
    counts = sim.rows[state].updates
    counts[table, column(sim, action)] += 1
    n = counts[table, column(sim, action)]
    alpha = decayed(sim, settled_alpha(sim), sim.parameters.alpha_decay, n)
    old = estimate(sim, state, action, table)
    new = old + alpha * (target - old)
    write(sim, state, action, table, new)
    return alpha, old, new


@compiled
def target_of(sim: Sim, reward: float, future: float) -> float:
    return reward + sim.parameters.gamma * future


@compiled
def target_exploration(sim: Sim, state: int) -> float:
    epsilon = sim.parameters.target_epsilon
    return exploration(sim, state) if epsilon < 0 else epsilon


@compiled
def foresee(
    sim: Sim, rule: Rule, state: int, action: int, table: int, luck: int, later: float
) -> float:
    """What a rule takes the future from a state to be worth. A terminal state is worth 0."""
    if state == NO_STATE:
        return 0.0
    epsilon = target_exploration(sim, state)
    return rule(Ahead(sim.rows[state], action, epsilon, table, luck, later))


@compiled
def learn(sim: Sim, rule: Rule, move: Move) -> Update:
    """The one-step update. An episode that was cut short still bootstraps."""
    table, luck = 0, NO_LUCK
    if sim.traits.double:
        luck = draw(sim.status)
        table = int(fraction(luck) < 0.5)
    epsilon = 0.0 if terminates(move) else target_exploration(sim, move.next_state)
    future = foresee(sim, rule, move.next_state, move.next_action, table, luck, 0.0)
    target = target_of(sim, move.reward, future)
    alpha, old, new = nudge(sim, move.state, move.action, table, target)
    return Update(future, target, alpha, old, new, table, epsilon)
