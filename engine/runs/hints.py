"""One sentence for each place where students get stuck."""

import math
from collections.abc import Iterator

import numpy as np

import engine
from engine.exact.truth import Truth
from engine.learning.conditions import lasting_epsilon
from engine.learning.task import episode_count
from engine.runs.moment import Moment
from engine.settings.methods import Driver, Seeks
from engine.worlds.grid import Grid, Kind
from engine.worlds.mdp import Mdp
from engine.worlds.paths import Ending, likeliest_route
from engine.worlds.world import World

_FAINT = 1e-3


def is_goal_cut_off(world: World, mdp: Mdp) -> bool:
    if not isinstance(world, Grid):
        return False
    goals = world.kinds.ravel() == Kind.GOAL
    landings = mdp.outcomes["landing"][mdp.reachable[mdp.pairs // mdp.width]]
    return bool(goals.any() and not goals[landings].any())


def is_optimal(greedy_return: float, truth: Truth) -> bool:
    best = truth.optimal.mdp.start_value(truth.optimal.values)
    return math.isclose(greedy_return, best, rel_tol=1e-9, abs_tol=1e-300)


def _prefers_a_hole(grid: Grid, truth: Truth) -> bool:
    """On ice the best route may graze a hole, so it counts only if the move aims at it."""
    *_, last, end = truth.route.states
    ends = truth.optimal.mdp.total(truth.optimal.mdp.outcomes["landing"] == end)[last]
    aims = ends[truth.optimal.greedy[last]].min() > 0.5
    return bool(aims and grid.kinds.flat[end] == Kind.HOLE and (grid.kinds == Kind.GOAL).any())


def world_hints(world: World, truth: Truth) -> Iterator[str]:
    """What is amiss before any learning."""
    optimal = truth.optimal
    mdp, gamma = optimal.mdp, optimal.gamma
    if is_goal_cut_off(world, mdp):
        never = "" if mdp.can_end else ", so no episode can end"
        yield f"The goal cannot be reached from a start{never}: open a way to it."
    elif not mdp.can_end:
        cure = ": draw a goal, or set γ below 1" if optimal.start_value is None else ""
        yield f"Nothing ends an episode here, so the curve shows reward per step{cure}."
    elif gamma < 1 and gamma ** ((steps := engine.fewest_steps(mdp)) - 1) < _FAINT:
        yield (
            f"γ = {gamma:g} is too small for the goal to matter at the start, {steps} steps away: "
            "raise it."
        )
    elif isinstance(world, Grid) and _prefers_a_hole(world, truth):
        yield "Jumping into a hole beats reaching the goal: make holes cost more, or steps less."
    choosing = mdp.reachable & (mdp.action_counts > 1) & np.isfinite(optimal.values)
    indifferent = (optimal.greedy == mdp.available).all(axis=1)[choosing]
    if indifferent.size and indifferent.mean() > 0.9:
        yield "Every action is equally good, as nothing rewards haste: lower γ or charge for a step."


def learning_hints(moment: Moment, truth: Truth, greedy_return: float) -> Iterator[str]:
    agent, mdp, settings, method = moment.agent, moment.mdp, moment.settings, moment.method
    if agent.steps and not moment.values.any() and not (agent.rewards or agent.total_reward):
        yield "No reward has been seen yet, so every value is still 0."
    if method.driver is Driver.ROLLOUT and agent.truncated:
        yield (
            "The simulated returns are too noisy or short-sighted to find the way, and episodes "
            "are being cut: rollout needs a small, safe maze, or more simulations."
        )
    elif agent.truncated and mdp.can_end and moment.recently_cut:
        yield (
            f"Episodes are being cut short: {agent.truncated:,} so far, by an edit or by the "
            f"limit of {settings.max_steps:,} steps."
        )
    if not (method.learns_q and agent.episodes and mdp.can_end):
        return
    if is_optimal(greedy_return, truth):
        exploring = " It earns less than that while it explores." * bool(settings.epsilon)
        yield f"Its greedy policy is now an optimal one.{exploring}"
        return
    if method.seeks is Seeks.SOFT and lasting_epsilon(settings) and math.isfinite(greedy_return):
        yield (
            f"{method.title} seeks the best policy for an agent that keeps exploring, which may "
            "be a safer one than the optimal policy."
        )
    elif agent.episodes < episode_count(mdp, settings.but(episodes=None)):
        yield "It is still learning: its greedy policy is not yet an optimal one."
    if mdp.is_certain and likeliest_route(mdp, moment.greedy).ending is not Ending.ENDS:
        yield "The greedy path loops; exploring and learning get the agent out."
