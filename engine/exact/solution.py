"""Exact values, and what it means where there is none."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Flags, Floats, frozen
from engine.mdp.table import Mdp

TIE = 1e-10
"""Action values this close, relative to their size, are equal: rounding must not decide a tie."""


def why_not_finite(value: float) -> str:
    if math.isnan(value):
        return "too large to compute: an episode would take over ten billion steps on average"
    if value > 0:
        return "no finite value: a loop within reach pays for ever"
    return "no finite value: the episode may never end, and the rewards never stop"


def best_actions(mdp: Mdp, q: Floats) -> Flags:
    """States by actions: those that are best, up to rounding."""
    q = np.where(mdp.available & ~np.isnan(q), q, -np.inf)
    best = q.max(axis=1, keepdims=True)
    size = np.abs(np.where(np.isfinite(best), best, 0.0))
    size += np.abs(mdp.rewards).max(axis=1, keepdims=True, where=q == best, initial=0.0)
    return np.asarray(mdp.available & (q >= best - TIE * size))


def chances_of(available: Flags, greedy: Flags, epsilon: float) -> Floats:
    """Each action's chance under the ε-greedy policy, for one state or for states by actions."""

    def evenly(actions: Flags) -> Floats:
        return np.asarray(actions / np.maximum(actions.sum(axis=-1, keepdims=True), 1))

    return (1 - epsilon) * evenly(greedy & available) + epsilon * evenly(available)


@dataclass(frozen=True, eq=False)
class Solution:
    """The exact value of every state, and what follows from those."""

    mdp: Mdp
    gamma: float
    values: Floats
    """By state. ±inf where there is no finite value, NaN where it is too large to compute."""

    @cached_property
    def q(self) -> Floats:
        """States by actions, laid out as a run's is."""
        with np.errstate(invalid="ignore"):
            return frozen(padded(self.mdp, self.mdp.look_ahead(self.values, self.gamma)))

    @cached_property
    def greedy(self) -> Flags:
        return frozen(best_actions(self.mdp, self.q))

    @property
    def start_return(self) -> float:
        """The mean value of the starts."""
        return self.mdp.start_value(self.values)

    @property
    def start_value(self) -> float | None:
        """The same, or None if that is not finite."""
        return self.start_return if math.isfinite(self.start_return) else None

    @cached_property
    def reasons(self) -> dict[str, int]:
        """Each reason that a state has no value, with the number of states it holds for."""
        kinds, counts = np.unique(self.values[~np.isfinite(self.values)], return_counts=True)
        return dict(zip(map(why_not_finite, kinds), counts.tolist(), strict=True))


def padded(mdp: Mdp, q: Floats) -> Floats:
    """A table with 0 where nobody acts, and -inf for the actions that a state lacks."""
    return np.where(mdp.available, q, np.where(mdp.live, -np.inf, 0.0)[:, None])
