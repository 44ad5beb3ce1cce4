"""The parts of a task that need the solver, and the truth that goes with it.

The solver is imported only where it is needed, since scipy takes longer to load than most runs do.
"""

from engine import exact
from engine.arrays import Flags
from engine.exact.solution import Solution, chances_of
from engine.exact.truth import Truth
from engine.mdp.table import Mdp
from engine.settings.conditions import lasting_epsilon
from engine.settings.methods import Seeks
from engine.settings.options import Settings
from engine.tasks.task import Task, check_task
from engine.worlds.policies import stated_policy
from engine.worlds.world import World, compile_world


def task_for(world: World, settings: Settings, policy: Flags | None = None) -> Task:
    """Takes resolved settings. A policy that was stored with a run is used as it is."""
    mdp, method = compile_world(world), settings.algorithm
    check_task(mdp, settings)
    if method.follows_policy and policy is None:
        if settings.policy == "optimal":
            policy = exact.best_policy(mdp, settings.gamma, 0.0).greedy
        else:
            policy = stated_policy(world, mdp, str(settings.policy))
    task = Task(mdp, settings, policy)
    if method.sweeps and settings.gamma == 1:
        task = task._replace(exact=_sought(task)[0].values)
        if settings.escape_loops:
            chances = (
                None if policy is None else chances_of(mdp.available, policy, settings.epsilon)
            )
            task = task._replace(resting=exact.free_loops(mdp, chances))
    return task


def _optimal(mdp: Mdp, settings: Settings) -> Solution:
    return exact.best_policy(mdp, settings.gamma, 0.0)


def _sought(task: Task) -> tuple[Solution, str]:
    mdp, settings = task.mdp, task.settings
    method, epsilon = settings.algorithm, lasting_epsilon(settings)
    if task.policy is not None:
        soft = settings.epsilon and settings.policy != "random"
        title = f"vπ of the {settings.policy} policy" + f" with ε = {settings.epsilon:g}" * bool(
            soft
        )
        return exact.evaluate(mdp, settings.gamma, task.policy, settings.epsilon), title
    if method.seeks is Seeks.BASE:
        title = "vπ of the random base policy"
        return exact.evaluate(mdp, settings.gamma, mdp.available, 0.0), title
    if method.seeks is Seeks.SOFT and epsilon:
        title = f"q of the best ε-greedy policy, ε = {epsilon:g}"
        return exact.best_policy(mdp, settings.gamma, epsilon), title
    return _optimal(mdp, settings), f"{'q' if method.learns_q else 'v'}*, the optimal values"


def truth_for(task: Task) -> Truth:
    solution, title = _sought(task)
    optimal = _optimal(task.mdp, task.settings)
    return Truth(solution, optimal, task.settings.algorithm.learns_q, title)
