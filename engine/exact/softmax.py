"""The values that an agent comes to which learns those of its own softmax policy."""

from functools import lru_cache

import numpy as np
from scipy.special import softmax

from engine.arrays import Floats
from engine.exact.solution import Solution
from engine.exact.solving import best_policy, evaluate_chances
from engine.mdp.table import Mdp

_MOST_ROUNDS = 300
_CLOSE = 1e-10
_FARTHEST = 1e300


def softmax_chances(solution: Solution, temperature: float) -> Floats:
    """States by actions. Actions that have no finite value tie."""
    available = solution.mdp.available
    q = np.nan_to_num(solution.q, nan=-_FARTHEST, posinf=_FARTHEST, neginf=-_FARTHEST)
    q = np.where(available, q, -2 * _FARTHEST)
    with np.errstate(over="ignore"):
        behind = (q - q.max(axis=1, keepdims=True)) / temperature
    return np.asarray(softmax(behind, axis=1) * available)


@lru_cache(maxsize=2)
def softmax_fixed_point(mdp: Mdp, gamma: float, temperature: float) -> tuple[Solution, bool]:
    """Values whose softmax policy has those values, and whether they were found to the last digits.

    There can be several. From the optimal values, it goes a share of the way to those of their policy,
    and the share falls whenever that overshoots.
    """
    guess, share, last = best_policy(mdp, gamma, 0.0), 1.0, np.zeros(mdp.state_count)
    for _ in range(_MOST_ROUNDS):
        found = evaluate_chances(mdp, gamma, softmax_chances(guess, temperature))
        finite = np.isfinite(found.values) & np.isfinite(guess.values)
        gap = np.subtract(found.values, guess.values, out=np.zeros(mdp.state_count), where=finite)
        if abs(gap).max() <= _CLOSE * abs(found.values[finite]).max(initial=0.0):
            return found, True
        share = share / 2 if gap @ last < 0 else min(1.2 * share, 1.0)
        guess, last = Solution(mdp, gamma, found.values - (1 - share) * gap), gap
    return found, False
