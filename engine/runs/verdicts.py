"""Whether a run has reached the exact answer. Every such claim is made here, from a measured gap."""

import math
from typing import NamedTuple

import numpy as np

from engine import exact
from engine.exact.solution import why_not_finite
from engine.exact.truth import Truth
from engine.mdp.table import Happened
from engine.runs.state import ValueTables
from engine.settings.methods import Driver
from engine.wording import number, signed
from engine.worlds.world import World

TOLERANCE = 0.1
"""For the methods that sample: the gap that is allowed at the start, as a share of the exact value."""
SWEEP_TOLERANCE = 1e-6
"""For sweeps: the gap that is allowed in every state, as a share of its exact value, or of 1."""
_ROUNDING = 1e-9


class Verdict(NamedTuple):
    """Whether a run has converged, and that as a sentence."""

    converged: bool
    sentence: str


def is_same_return(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=_ROUNDING, abs_tol=1e-300)


def no_answer(start_value: float) -> str:
    """Why there is nothing to reach, where the start's value is not finite."""
    has = "The start's value is" if math.isnan(start_value) else "The start has"
    return f"{has} {why_not_finite(start_value)}."


def _slack(true: float) -> float:
    return TOLERANCE * abs(true) or _ROUNDING


def _of_sweeps(world: World, tables: ValueTables, truth: Truth, still: bool) -> Verdict:
    (states,) = np.nonzero(tables.mdp.live & np.isfinite(truth.values))
    values, true = tables.values[states], truth.values[states]
    gaps = np.abs(values - true) / np.maximum(np.abs(true), 1.0)
    worst = int(gaps.argmax())
    if gaps[worst] <= SWEEP_TOLERANCE:
        which = "every value" if len(states) == tables.mdp.live.sum() else "every finite value"
        return Verdict(True, f"Settled: {which} is exact to one part in a million.")
    gap = (
        f"{world.state_name(int(states[worst]))} has {signed(values[worst], 7)}, "
        f"and is truly worth {signed(true[worst], 7)}"
    )
    if still and tables.settings.gamma == 1 and not tables.settings.escape_loops:
        return Verdict(False, f"The sweeps have stalled: {gap}. Escaping free loops is turned off.")
    return Verdict(False, f"Not settled: {gap}.")


def _of_prediction(tables: ValueTables, truth: Truth) -> Verdict:
    estimate, true = tables.mdp.start_value(tables.values), truth.solution.start_return
    near = abs(estimate - true) <= _slack(true)
    how = f"within {TOLERANCE:.0%} of" if near else f"more than {TOLERANCE:.0%} off"
    return Verdict(
        near, f"The start's estimate, {signed(estimate)}, is {how} its true value, {signed(true)}."
    )


def _of_control(tables: ValueTables, truth: Truth, worth: float) -> Verdict:
    mdp, best, sought = tables.mdp, truth.optimal.start_return, truth.sought_return
    if is_same_return(worth, best):
        return Verdict(True, f"Its greedy policy is an optimal one, and returns {signed(best)}.")
    taken = tables.greedy & mdp.reached_by(tables.greedy)[:, None]
    if mdp.can_end and not mdp.total(mdp.where(Happened.ENDED))[taken].any():
        return Verdict(
            False, f"Its greedy policy never arrives. An optimal one returns {signed(best)}."
        )
    if worth == -math.inf:
        stuck = "Its greedy policy can get stuck for ever"
        return Verdict(False, f"{stuck}. An optimal one returns {signed(best)}.")
    opening, goal = f"Its greedy policy returns {signed(worth)}", f"the optimal {signed(best)}"
    if not is_same_return(sought, best):
        seeks = f"the best policy for an agent that keeps exploring. The optimum is {signed(best)}"
        if is_same_return(worth, sought):
            return Verdict(True, f"{opening}, as does {seeks}.")
        goal = f"the {signed(sought)} of {seeks}"
    near = worth >= sought - _slack(sought)
    how = f"within {TOLERANCE:.0%} of" if near else f"more than {TOLERANCE:.0%} short of"
    return Verdict(near, f"{opening}, {'above' if worth > sought else how} {goal}.")


def _why_rollout_errs(world: World, tables: ValueTables, truth: Truth) -> str:
    """From the state in which it has chosen wrongly most often."""
    solution, settings = truth.solution, tables.settings
    mistakes = tables.choices * ~solution.greedy * (tables.updates[:, :1] > 0)
    if not mistakes.any():
        return "Random play values its choices alike, though some are slower."
    state, action = map(int, np.unravel_index(mistakes.argmax(), mistakes.shape))
    best = int(solution.greedy[state].argmax())
    true, error = solution.q[state], math.hypot(*tables.standard_errors[state, [best, action]])
    name, lead = world.state_name(state), float(true[best] - true[action])
    simulated = float(tables.q[state, best])
    if abs(simulated - true[best]) > 4 * error:
        return (
            f"Simulations stop after {settings.horizon:,} steps, too soon for random play: at {name} "
            f"they give {signed(simulated)} for a true {signed(true[best])}."
        )
    needed = settings.simulations * (2 * error / lead) ** 2
    return (
        f"At {name} the best action leads by {signed(lead, 2)}, with a standard error of "
        f"{signed(error, 2)}: telling them apart takes about {number(float(f'{needed:.1e}'))} simulations."
    )


def _of_rollout(world: World, tables: ValueTables, truth: Truth) -> Verdict:
    """It keeps no policy, so it is judged by how often it has chosen each action, where it has been."""
    mdp, sought = tables.mdp, truth.sought_return
    has_been = tables.choices.any(axis=1, keepdims=True)
    counts = np.where(has_been, tables.choices, exact.most_direct(truth.solution))
    chances = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    worth = exact.evaluate_chances(mdp, tables.settings.gamma, chances).start_return
    opening = f"Its choices so far return {signed(worth)}"
    goal = f"the {signed(sought)} that exact simulations would give"
    if worth >= sought - _slack(sought):
        return Verdict(True, f"{opening}, no more than {TOLERANCE:.0%} short of {goal}.")
    return Verdict(False, f"{opening}, short of {goal}. {_why_rollout_errs(world, tables, truth)}")


def verdict_on(
    world: World, tables: ValueTables, truth: Truth, still: bool = False, worth: float | None = None
) -> Verdict:
    """`still` says that the last sweep changed nothing. `worth` is the greedy return, if it is known."""
    method = tables.method
    worth_of_start = truth.optimal.start_return if method.learns_q else truth.solution.start_return
    if not math.isfinite(worth_of_start):
        return Verdict(False, no_answer(worth_of_start))
    if method.sweeps:
        return _of_sweeps(world, tables, truth, still)
    if method.driver is Driver.ROLLOUT:
        return _of_rollout(world, tables, truth)
    if not method.learns_q:
        return _of_prediction(tables, truth)
    if worth is None:
        worth = exact.greedy_return(tables.mdp, tables.settings.gamma, tables.greedy)
    return _of_control(tables, truth, worth)
