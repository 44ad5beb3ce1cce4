"""One sentence for each place where students get stuck."""

import math
from collections.abc import Iterator

import numpy as np

from engine import exact
from engine.exact.truth import Truth
from engine.mdp.table import Mdp
from engine.runs.state import RunState
from engine.wording import counted, signed
from engine.worlds.grid import Grid, Kind
from engine.worlds.world import World

_FAINT = 1e-3
_MOST_ANSWERS = 5


def is_goal_cut_off(world: World, mdp: Mdp) -> bool:
    if not isinstance(world, Grid):
        return False
    goals = world.kinds.ravel() == Kind.GOAL
    landings = mdp.outcomes["landing"][mdp.reachable[mdp.pairs // mdp.width]]
    return bool(goals.any() and not goals[landings].any())


def _prefers_a_hole(grid: Grid, truth: Truth) -> bool:
    """On ice the best route may graze a hole, so it counts only if the move aims at it."""
    *_, last, end = truth.routes[0].states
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
        end = "draw a goal" if isinstance(world, Grid) else "mark a terminal state"
        cure = f": {end}, or set γ below 1" if optimal.start_value is None else ""
        yield f"Nothing ends an episode here, so the curve shows reward per step{cure}."
    elif gamma < 1 and gamma ** ((steps := exact.fewest_steps(mdp)) - 1) < _FAINT:
        yield (
            f"γ = {gamma:g} is too small for the goal to matter at the start, {steps} steps away: "
            "raise it."
        )
    elif isinstance(world, Grid) and _prefers_a_hole(world, truth):
        yield "Jumping into a hole beats reaching the goal: make holes cost more, or steps less."
    if optimal.start_return == math.inf and mdp.can_end:
        yield "A loop pays for ever, so the start is worth +∞: set γ below 1, or charge for a step."
    elif optimal.start_return == -math.inf and mdp.can_end and not is_goal_cut_off(world, mdp):
        yield "An episode may never end, so the start is worth −∞: set γ below 1, or open a way out."
    elif gamma == 1 and mdp.can_end:
        yield from _indifference(truth)


def _indifference(truth: Truth) -> Iterator[str]:
    optimal, mdp = truth.optimal, truth.optimal.mdp
    choosing = mdp.reachable & (mdp.action_counts > 1)
    indifferent = (optimal.greedy == mdp.available).all(axis=1) & np.isfinite(optimal.values)
    count, total = int(indifferent[choosing].sum()), int(choosing.sum())
    # Where the actions of a state all do the same, as in a jump cell, haste has nothing to do with it.
    if count > 0.9 * total and exact.free_loops(mdp, None) is not None:
        where = "Every" if count == total else f"In {count:,} of {total:,} states every"
        yield f"{where} action is equally good, as nothing rewards haste: lower γ or charge for a step."


def learning_hints(run_state: RunState) -> Iterator[str]:
    status, settings = run_state.status, run_state.settings
    unpaid = status.steps and not (status.rewards or status.total_reward or run_state.method.sweeps)
    if unpaid and not run_state.raw_estimates[run_state.mdp.live].any():
        yield "No reward has been seen yet, so every value is still 0."
    if status.truncations and run_state.mdp.can_end and run_state.recently_truncated:
        yield (
            f"Episodes are being cut short: {status.truncations:,} so far, by an edit or by the "
            f"limit of {settings.max_steps:,} steps."
        )


def _answers(run_state: RunState) -> str:
    """The estimates that were updated, if they are few."""
    world, of_actions, estimates = (
        run_state.world,
        run_state.method.learns_q,
        run_state.raw_estimates,
    )
    updated = np.argwhere(run_state.updates[:, : estimates.shape[1]] > 0)
    if not 0 < len(updated) <= _MOST_ANSWERS:
        return "It has had all the given steps."
    answers = []
    for state, action in updated.tolist():
        name = world.state_name(state)
        estimate = f"Q({name}, {world.action_names(state)[action]})" if of_actions else f"V({name})"
        answers.append(f"{estimate} = {signed(estimates[state, action], 6)}")
    return f"After the given steps, {' and '.join(answers)}."


def left_out_hint(run_state: RunState) -> str:
    """For a run whose steps are given."""
    given, episodes = run_state.task.given, run_state.world.episodes
    if given is None or episodes is None or len(given) == len(episodes.steps):
        return ""
    steps = counted(len(episodes.steps) - len(given), "step")
    return f"{run_state.method.title} leaves out {steps} with no next action: add that, or the step after it."


def given_hint(run_state: RunState) -> str:
    """Likewise."""
    assert run_state.task.given is not None
    hint = f"It learns from {counted(len(run_state.task.given), 'given step')}."
    if run_state.status.exhausted:
        hint = _answers(run_state)
    return f"{hint} {left_out_hint(run_state)}".strip()
