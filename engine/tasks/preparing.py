"""The parts of a task that need the solver, and the truth that goes with it.

The solver is imported only where it is needed, since scipy takes longer to load than most runs do.
"""

from engine import exact
from engine.arrays import Flags
from engine.exact.truth import Truth
from engine.settings.options import Settings
from engine.tasks.given import given_steps, initial_table
from engine.tasks.task import Task
from engine.worlds.policies import stated_policy
from engine.worlds.world import World, compile_world


def task_for(world: World, settings: Settings, policy: Flags | None = None) -> Task:
    """Takes resolved settings. A policy that was stored with a run is used as it is."""
    mdp, method = compile_world(world), settings.algorithm
    given = given_steps(world, mdp, settings)
    if given is None or mdp.can_end:
        method.check(mdp, settings)
    if method.follows_policy and policy is None:
        if settings.policy == "optimal":
            policy = exact.best_policy(mdp, settings.gamma, 0.0).greedy
        else:
            policy = stated_policy(world, mdp, str(settings.policy))
    own = method.own_parameters(mdp, settings, policy)
    return Task(mdp, settings, policy, own, initial_table(world, mdp, method), given)


def truth_for(task: Task) -> Truth:
    mdp, settings, method = task.mdp, task.settings, task.settings.algorithm
    solution, title = method.converges_to(mdp, settings, task.policy)
    return Truth(solution, exact.best_policy(mdp, settings.gamma, 0.0), method.learns_q, title)
