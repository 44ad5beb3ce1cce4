"""A task in the form that compiled code takes."""

import numpy as np

from engine.arrays import Flags, Floats, Records
from engine.core.action_sets import as_sets
from engine.core.agent import Environment, Parameters
from engine.core.records import GIVEN_STEP
from engine.core.state import GRAPH_WIDTH
from engine.core.stopping import NEVER
from engine.mdp.table import Mdp
from engine.methods.common.settings import EPSILON
from engine.settings.options import Settings
from engine.tasks.task import Task
from engine.tasks.variants import Variant, layouts_of


def parameters_for(settings: Settings) -> Parameters:
    method = settings.algorithm
    applying = method.settings - EPSILON if settings.is_softmax else method.settings
    schedule = "1/n" if method.averages else settings.alpha_schedule
    explores_less = "epsilon_schedule" in applying and settings.epsilon_schedule != "constant"
    return Parameters(
        gamma=float(settings.gamma),
        alpha=1.0 if schedule == "1/n" else float(settings.alpha),
        alpha_decay={"1/n": 1.0, "decaying": 1 / settings.alpha_halving}.get(schedule, 0.0),
        alpha_hold=settings.alpha_hold if schedule == "settling" else NEVER,
        epsilon=float(settings.epsilon) if "epsilon" in applying else 0.0,
        epsilon_decay=1 / settings.epsilon_halving if explores_less else 0.0,
        by_visits=settings.epsilon_schedule == "visits",
        temperature=float(settings.temperature) if settings.is_softmax else 0.0,
        exploring_starts=settings.starts_at_random,
        max_steps=settings.max_steps,
        seed=settings.seed,
    )


def environment_for(variant: Variant, task: Task) -> Environment:
    mdp = task.mdp
    roaming = task.settings.exploring_starts
    return Environment(
        effects=mdp.effects,
        landings=mdp.landings,
        chances=mdp.chances,
        noises=mdp.noises,
        offsets=mdp.offsets,
        starts=mdp.starts,
        start_limits=np.append(np.cumsum(mdp.start_chances)[:-1], 1.0),
        reachable=np.flatnonzero(mdp.reachable).astype(np.uint32) if roaming else mdp.starts,
        given=np.zeros(0, GIVEN_STEP) if task.given is None else task.given,
        width=mdp.width,
        certain=bool((np.diff(mdp.offsets) == 1).all()),
        noisy=bool(mdp.noises.any()),
        has_exits=variant.width < GRAPH_WIDTH and bool((mdp.action_counts == 1).any()),
        endless=task.settings.alpha_schedule == "settling" and not mdp.can_end,
    )


def set_greedy(rows: Records, greedy: Flags) -> None:
    sets = as_sets(greedy)
    rows["greedy"][:, : sets.shape[1]] = sets
    rows["ties"], rows["best"] = greedy.sum(axis=1), greedy.argmax(axis=1)


def fit_rows(rows: Records, task: Task) -> None:
    """Write what a task dictates: each state's actions, and the policy if one is given."""
    rows["actions"] = task.mdp.action_counts
    if task.policy is not None:
        set_greedy(rows, task.policy & task.mdp.available)


def blank_rows(variant: Variant, task: Task) -> Records:
    """The rows of a run that has not begun."""
    mdp, method = task.mdp, variant.method
    rows = np.zeros(mdp.state_count, layouts_of(variant).row)
    for field in ("q", "v", *(table.field for table in method.estimates)):
        rows[field] = task.settings.initial if "initial" in method.settings else 0.0
    # A wall may yet be rubbed out, and then has every action.
    set_greedy(rows, mdp.available | ~mdp.live[:, None])
    if task.initial is not None:
        _write_initial(rows, task, task.initial)
    fit_rows(rows, task)
    return rows


def _write_initial(rows: Records, task: Task, table: Floats) -> None:
    method, mdp = task.settings.algorithm, task.mdp
    values = np.where(np.isnan(table), task.settings.initial, table)
    if not method.learns_q:
        rows["v"] = values[:, 0]
        return
    for field in ("q", *(own.field for own in method.estimates)):
        rows[field][:, : mdp.width] = values
    find_all_greedy(rows, mdp)


def find_all_greedy(rows: Records, mdp: Mdp) -> None:
    """Bring V and the greedy actions in line with Q."""
    q = np.where(mdp.available | ~mdp.live[:, None], rows["q"][:, : mdp.width], -np.inf)
    best = q.max(axis=1, keepdims=True)
    rows["v"] = best[:, 0]
    # A file may hold anything, and a value that is NaN equals nothing.
    set_greedy(rows, np.where(np.isnan(best), mdp.available, q == best))
