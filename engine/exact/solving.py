"""The exact questions that can be asked of a table."""

from functools import lru_cache

import numpy as np

from engine.arrays import Flags, Floats, frozen
from engine.exact.problem import Problem, problem_of
from engine.exact.searches import lasting, routes_to
from engine.exact.solution import Solution, chances_of
from engine.exact.undiscounted import best_totals
from engine.mdp.table import Mdp

_problem = lru_cache(maxsize=2)(problem_of)


def _solved(mdp: Mdp, gamma: float, problem: Problem) -> Solution:
    # Adding 0 turns -0.0 into 0.0.
    return Solution(mdp, gamma, frozen(best_totals(problem)[:-1] + 0.0))


@lru_cache(maxsize=3)
def best_policy(mdp: Mdp, gamma: float, epsilon: float) -> Solution:
    """The values of the best policy that explores with chance epsilon."""
    problem = _problem(mdp, gamma)
    return _solved(mdp, gamma, problem.exploring(epsilon) if epsilon else problem)


def evaluate_chances(mdp: Mdp, gamma: float, chances: Floats) -> Solution:
    """The values of the policy that gives each action in each state these chances."""
    return _solved(mdp, gamma, _problem(mdp, gamma).following(chances))


def evaluate(mdp: Mdp, gamma: float, greedy: Flags, epsilon: float) -> Solution:
    """The values of the policy that is ε-greedy about some actions."""
    return evaluate_chances(mdp, gamma, chances_of(mdp.available, greedy, epsilon))


def greedy_return(mdp: Mdp, gamma: float, greedy: Flags) -> float:
    """What taking only these actions is worth from the start."""
    on_the_way = greedy & mdp.reached_by(greedy)[:, None]
    return evaluate(mdp, gamma, on_the_way, 0.0).start_return


def fewest_steps(mdp: Mdp) -> int:
    """The fewest steps in which an episode can end, with luck. 0 if none can."""
    problem = _problem(mdp, 1.0)
    distance = routes_to(problem, problem.allowed, (problem.ending > 0).any(axis=1)).distance
    return int(distance[mdp.starts].max()) + 1


def most_direct(solution: Solution) -> Flags:
    """Of the best actions, those that bring the end nearer, in the states that have any."""
    problem = _problem(solution.mdp, 1.0)
    best = np.vstack([solution.greedy, problem.allowed[-1]])
    exits = best & (problem.ending > 0)
    direct = (routes_to(problem, best, exits.any(axis=1)).progress | exits)[:-1]
    return np.where(direct.any(axis=1, keepdims=True), direct, solution.greedy)


def free_loops(mdp: Mdp, chances: Floats | None) -> Flags | None:
    """The states from which an agent can go on for ever and be paid exactly 0 on every step.

    None if every loop loses, which is when the Bellman equation at γ = 1 has just one solution.
    `chances` are those of a fixed policy, if there is one.
    """
    problem = _problem(mdp, 1.0)
    problem = problem if chances is None else problem.following(chances)
    endless = lasting(problem, problem.allowed)
    if not (problem.reward[:-1][endless[:-1]] >= 0).any():
        return None
    return np.asarray(
        lasting(problem, problem.allowed & (problem.reward_probability == 0))[:-1].any(axis=1)
    )
