"""What a policy's episodes are like, besides their mean return."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.exact.problem import Problem, problem_of
from engine.exact.undiscounted import best_totals
from engine.mdp.table import Mdp


class Episodes(NamedTuple):
    """Each is a mean over the starts. It is not finite where episodes may never end."""

    value: float
    deviation: float
    """The standard deviation of the return."""
    length: float
    visits: float
    """How often an episode is in any one of the starts."""


def _totals(problem: Problem, amounts: Floats, chances: Floats) -> Floats:
    """By state, the total of an amount that each state and action pays, under a policy."""
    table = np.vstack([amounts, np.zeros(problem.width)])
    paying = replace(problem, reward=table, reward_probability=(table != 0).astype(float))
    return best_totals(paying.following(chances))[:-1]


def episodes_of(mdp: Mdp, gamma: float, chances: Floats) -> Episodes:
    """Under the policy that gives each action in each state these chances."""
    chances = chances * mdp.reachable[:, None]
    whole = problem_of(mdp, 1.0)
    is_start = np.zeros(mdp.available.shape)
    is_start[mdp.starts] = 1 / len(mdp.starts)
    length = mdp.start_value(_totals(whole, np.ones_like(is_start), chances))
    visits = mdp.start_value(_totals(whole, is_start, chances))
    values = _totals(whole.discounted(gamma), mdp.rewards, chances)
    value = mdp.start_value(values)
    if not math.isfinite(value):
        return Episodes(value, math.inf, length, visits)
    # The return's variance is the sum of the TD errors' variances, discounted twice over.
    values = np.where(np.isfinite(values), values, 0.0)
    ahead = np.append(values, (value, 0.0))[mdp.onward]
    errors = mdp.outcomes["reward"] + gamma * ahead - values[mdp.pairs // mdp.width]
    squares = mdp.total(errors**2 + mdp.noises**2)
    variance = mdp.start_value(_totals(whole.discounted(gamma**2), squares, chances))
    return Episodes(value, math.sqrt(variance), length, visits)
