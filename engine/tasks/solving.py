"""The exact values of a world, under its own suggested settings."""

from engine import exact
from engine.exact.solution import Solution
from engine.settings.options import Settings
from engine.worlds.policies import stated_policy
from engine.worlds.world import World, compile_world


def solve(
    world: World, gamma: float | None = None, policy: str = "optimal", epsilon: float = 0.0
) -> Solution:
    """The exact values of a policy. With epsilon, `optimal` is the best policy that explores so."""
    asked = Settings(gamma=gamma, policy=policy, epsilon=epsilon).over(world.learning)
    mdp = compile_world(world)
    if asked.policy == "optimal":
        return exact.best_policy(mdp, asked.gamma, asked.epsilon)
    return exact.evaluate(
        mdp, asked.gamma, stated_policy(world, mdp, str(asked.policy)), asked.epsilon
    )
