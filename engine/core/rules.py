"""What each method takes the future to be worth. Its target is R + γ times that.

Equation numbers are those of Sutton and Barto, Reinforcement Learning: An Introduction, 2nd ed.
"""

from typing import NamedTuple

from engine.core.rng import below
from engine.core.state import GRAPH_WIDTH, Row
from engine.jit.marks import compiled


class Ahead(NamedTuple):
    """What a rule may look at."""

    row: Row
    """The estimates at S'."""
    action: int
    """A', for a method that chooses first."""
    epsilon: float
    """The exploration of the target policy."""
    table: int
    """Which of the twins is being updated."""
    luck: int
    """Random bits with which to break a tie among the twins' actions."""
    later: float
    """The return that followed S', once the episode is over."""


@compiled
def has_one_action(row: Row) -> bool:
    """On a grid, whether the state is an exit."""
    return row.actions == 1


@compiled
def choice_count(row: Row) -> int:
    """The actions of a state that has a choice. On a grid the compiler knows this, and unrolls loops."""
    return len(row.q) if len(row.q) < GRAPH_WIDTH else row.actions


@compiled
def action_count(row: Row) -> int:
    return 1 if has_one_action(row) else choice_count(row)


@compiled
def sarsa(ahead: Ahead) -> float:
    """Q(S', A'): equation 6.7."""
    return float(ahead.row.q[ahead.action])


@compiled
def q_learning(ahead: Ahead) -> float:
    """max_a Q(S', a): equation 6.8."""
    return ahead.row.v


@compiled
def expected_sarsa(ahead: Ahead) -> float:
    """Σ_a π(a|S') Q(S', a), for an ε-greedy π: equation 6.9."""
    return (1.0 - ahead.epsilon) * ahead.row.v + ahead.epsilon * mean_value(ahead)


@compiled
def double_q(ahead: Ahead) -> float:
    """Q2(S', argmax_a Q1(S', a)), or the other way round: equation 6.10."""
    own, other = ahead.row.twins[ahead.table], ahead.row.twins[1 - ahead.table]
    if has_one_action(ahead.row):
        return float(other[0])
    best, ties = own[0], 0
    for a in range(choice_count(ahead.row)):
        best = max(best, own[a])
    for a in range(choice_count(ahead.row)):
        ties += own[a] == best
    # Counting down to the chosen tie needs no branch that the processor could guess wrong.
    to_pass, choice = int(below(ahead.luck, ties)), 0
    for a in range(choice_count(ahead.row) - 1):
        to_pass -= own[a] == best
        choice += to_pass >= 0
    return float(other[choice])


@compiled
def td(ahead: Ahead) -> float:
    """V(S'): equation 6.2."""
    return ahead.row.v


@compiled
def monte_carlo(ahead: Ahead) -> float:
    """The return from S' on, so that the target is the whole return G: equation 6.1."""
    return ahead.later


@compiled
def mean_value(ahead: Ahead) -> float:
    """Σ_a π(a|s) q(s, a), for the random π."""
    if has_one_action(ahead.row):
        return float(ahead.row.q[0])
    total = 0.0
    for a in range(choice_count(ahead.row)):
        total += ahead.row.q[a]
    return total / choice_count(ahead.row)


@compiled
def policy_value(ahead: Ahead) -> float:
    """Σ_a π(a|s) q(s, a), where q is one step of the model: equation 4.5."""
    row, total = ahead.row, 0.0
    for a in range(choice_count(row)):
        total += row.q[a] if row.greedy[a] else 0.0
    return (1.0 - ahead.epsilon) * total / row.ties + ahead.epsilon * mean_value(ahead)


@compiled
def best_value(ahead: Ahead) -> float:
    """max_a q(s, a), where q is one step of the model: equation 4.10."""
    best = ahead.row.q[0]
    if not has_one_action(ahead.row):
        for a in range(1, choice_count(ahead.row)):
            best = max(best, ahead.row.q[a])
    return float(best)
