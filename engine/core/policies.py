"""Policies. Each is the policy in one state, and has `choose`, `probability` and `expected_q`."""

from typing import NamedTuple

from engine.core.action_sets import SET_WIDTH, any_of, member, size
from engine.core.agent import Agent, Reader
from engine.core.exponential import exp_of_negative
from engine.core.rng import below, comes_up, fraction
from engine.core.schedules import exploration
from engine.core.state import Row
from engine.core.values import (
    action_count,
    best_on_grid,
    choice_count,
    is_narrow,
    keeps_greedy,
    max_q,
    mean_q,
    q,
)
from engine.jit.marks import compiled, unsigned, with_compiled_methods


@compiled
def _is_greedy(row: Row, a: int) -> bool:
    return bool(row.greedy[a // SET_WIDTH] >> a % SET_WIDTH & 1)


@compiled
def _any_greedy(row: Row, bits: int) -> int:
    n, which = int(below(bits, row.ties)), 0
    while which < len(row.greedy) - 1 and n >= size(row.greedy[which]):
        n -= int(size(row.greedy[which]))
        which += 1
    return unsigned(which * SET_WIDTH + member(row.greedy[which], n))


@with_compiled_methods
class EpsilonGreedy(NamedTuple):
    """With chance ε it takes any action, and otherwise any greedy one.

    For a method that learns Q the greedy actions are the best by Q. For the others they are given.
    """

    agent: Reader
    state: int
    epsilon: float

    def choose(self, bits: int) -> int:
        """One draw decides both whether to explore and which action to take."""
        agent, s = self.agent, self.state
        row: Row = agent.rows[s]
        explores = comes_up(bits, self.epsilon)
        if not agent.mode.caches_greedy and is_narrow(agent):
            # With no branch for the processor to guess wrong, the runs that take turns overlap.
            greedy = int(row.greedy[0])
            if not keeps_greedy(agent):
                greedy = best_on_grid(agent, s, row.q)[1]
            return any_of(greedy | ((1 << action_count(agent, s)) - 1) * explores, bits)
        if explores:
            return below(bits, action_count(agent, s))
        return unsigned(row.best) if row.ties == 1 else _any_greedy(row, bits)

    def probability(self, a: int) -> float:
        """π(a|s)"""
        agent, s = self.agent, self.state
        row: Row = agent.rows[s]
        if keeps_greedy(agent):
            greedy_share = 1 / row.ties if _is_greedy(row, a) else 0.0
        else:
            greedy = best_on_grid(agent, s, row.q)[1]
            greedy_share = (greedy >> a & 1) / size(greedy)
        if not self.epsilon:
            return greedy_share
        return (1 - self.epsilon) * greedy_share + self.epsilon * (1 / action_count(agent, s))

    def expected_q(self) -> float:
        """Σ_a π(a|s) Q(s, a)"""
        agent, s = self.agent, self.state
        row: Row = agent.rows[s]
        if agent.mode.learns_q:
            exploiting = (1.0 - self.epsilon) * max_q(agent, s)
        else:
            total = 0.0
            for a in range(choice_count(agent, s)):
                total += row.q[a] if _is_greedy(row, a) else 0.0
            exploiting = (1.0 - self.epsilon) * total / row.ties
        return exploiting + self.epsilon * mean_q(agent, s) if self.epsilon else exploiting


@with_compiled_methods
class Softmax(NamedTuple):
    """It takes each action with a chance in proportion to exp(Q / temperature)."""

    agent: Reader
    state: int
    temperature: float

    def weight(self, a: int) -> float:
        """Taking off the best value changes no chance, and keeps this from overflowing."""
        behind = q(self.agent, self.state, a) - max_q(self.agent, self.state)
        return exp_of_negative(behind / self.temperature)

    def total(self) -> float:
        total = 0.0
        for a in range(action_count(self.agent, self.state)):
            total += self.weight(a)
        return total

    def choose(self, bits: int) -> int:
        point, so_far, last = (
            fraction(bits) * self.total(),
            0.0,
            action_count(self.agent, self.state) - 1,
        )
        for a in range(last):
            so_far += self.weight(a)
            if point < so_far:
                return unsigned(a)
        return unsigned(max(last, 0))

    def probability(self, a: int) -> float:
        return self.weight(a) / self.total()

    def expected_q(self) -> float:
        weighted = total = 0.0
        for a in range(action_count(self.agent, self.state)):
            weight = self.weight(a)
            weighted, total = weighted + weight * q(self.agent, self.state, a), total + weight
        return weighted / total if total else 0.0


@with_compiled_methods
class Policy(NamedTuple):
    """Softmax if it has a temperature, and else ε-greedy."""

    agent: Reader
    state: int
    epsilon: float
    temperature: float

    def is_softmax(self) -> bool:
        return self.agent.mode.learns_q and not self.agent.mode.plain and self.temperature > 0

    def choose(self, bits: int) -> int:
        if self.is_softmax():
            return Softmax(self.agent, self.state, self.temperature).choose(bits)
        return EpsilonGreedy(self.agent, self.state, self.epsilon).choose(bits)

    def has_explored(self, bits: int, a: int) -> bool:
        """Whether the choice that those bits made was one to explore."""
        if self.is_softmax():
            return q(self.agent, self.state, a) < max_q(self.agent, self.state)
        return comes_up(bits, self.epsilon)

    def probability(self, a: int) -> float:
        if self.is_softmax():
            return Softmax(self.agent, self.state, self.temperature).probability(a)
        return EpsilonGreedy(self.agent, self.state, self.epsilon).probability(a)

    def expected_q(self) -> float:
        if self.is_softmax():
            return Softmax(self.agent, self.state, self.temperature).expected_q()
        return EpsilonGreedy(self.agent, self.state, self.epsilon).expected_q()


@compiled
def behaviour(agent: Agent, s: int) -> Policy:
    """The policy that the agent acts by."""
    return Policy(agent, s, exploration(agent, s), agent.parameters.temperature)
