"""The exact values that a method's estimates should be held against."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine import exact
from engine.arrays import Flags, Floats
from engine.exact.solution import Solution
from engine.mdp.routes import Route, likeliest_routes


@dataclass(frozen=True, eq=False)
class Truth:
    """What a method's estimates tend to, beside the optimal values."""

    solution: Solution
    optimal: Solution
    of_actions: bool
    """Whether the method estimates Q rather than V."""
    title: str

    @cached_property
    def values(self) -> Floats:
        """What the value shown in each state should come to: V, or max Q."""
        solution = self.solution
        return np.fmax.reduce(solution.q, axis=1) if self.of_actions else solution.values

    @cached_property
    def judged(self) -> Flags:
        """The states that count in the RMS error: reachable, not terminal, and of finite value."""
        return self.solution.mdp.reachable & np.isfinite(self.solution.values)

    @cached_property
    def table(self) -> Floats:
        """The judged states by actions or, for V, by one column."""
        solution = self.solution
        return (solution.q if self.of_actions else solution.values[:, None])[self.judged]

    @cached_property
    def routes(self) -> list[Route]:
        """An optimal one from each start. Where many actions are equally good, it is the shortest."""
        return likeliest_routes(self.optimal.mdp, exact.most_direct(self.optimal))

    @cached_property
    def sought_return(self) -> float:
        """What the policy that the method seeks returns when it does not explore."""
        solution, best = self.solution, self.optimal.start_return
        if solution is self.optimal or solution.start_value is None:
            return best
        worth = exact.greedy_return(solution.mdp, solution.gamma, exact.most_direct(solution))
        return worth if math.isfinite(worth) else best

    def rms_error(self, estimates: Floats) -> float:
        """Takes Q as states by actions, or V. NaN if there is nothing to judge."""
        counted = np.isfinite(self.table)
        errors = estimates[self.judged].reshape(self.table.shape)[counted] - self.table[counted]
        with np.errstate(over="ignore"):  # Estimates may have diverged.
            return math.sqrt(np.mean(errors**2)) if errors.size else math.nan

    def not_yet_optimal(self, greedy: Flags) -> Flags:
        """The states in which some greedy action is not an optimal one."""
        return np.asarray((greedy & ~self.optimal.greedy).any(axis=1) & self.optimal.mdp.reachable)
