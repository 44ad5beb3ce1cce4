"""The exact values that a method's estimates can tend to, each with its name."""

from collections.abc import Callable
from typing import Any

from engine import exact
from engine.arrays import Flags
from engine.exact.solution import Solution
from engine.mdp.table import Mdp

Limit = Callable[[Mdp, Any, Flags | None], tuple[Solution, str]]
"""Takes the table, the settings, and the policy to evaluate if there is one."""


def policy_values(mdp: Mdp, settings: Any, policy: Flags | None) -> tuple[Solution, str]:
    assert policy is not None
    title = f"vπ of the {settings.policy} policy"
    if settings.epsilon and settings.policy != "random":
        title += f" with ε = {settings.epsilon:g}"
    return exact.evaluate(mdp, settings.gamma, policy, settings.epsilon), title


def optimal_v(mdp: Mdp, settings: Any, policy: Flags | None) -> tuple[Solution, str]:
    return exact.best_policy(mdp, settings.gamma, 0.0), "v*, the optimal values"


def optimal_q(mdp: Mdp, settings: Any, policy: Flags | None) -> tuple[Solution, str]:
    return exact.best_policy(mdp, settings.gamma, 0.0), "q*, the optimal values"


def best_exploring_q(mdp: Mdp, settings: Any, epsilon: float) -> tuple[Solution, str]:
    if not epsilon:
        return optimal_q(mdp, settings, None)
    title = f"q of the best ε-greedy policy, ε = {epsilon:g}"
    return exact.best_policy(mdp, settings.gamma, epsilon), title


def on_policy_q(mdp: Mdp, settings: Any, policy: Flags | None) -> tuple[Solution, str]:
    """That of the best policy which explores as the agent does in the long run."""
    if settings.is_softmax:
        solution, is_exact = exact.softmax_fixed_point(mdp, settings.gamma, settings.temperature)
        title = f"q of a policy that is the softmax of its own q, at {settings.temperature:g}"
        return solution, title if is_exact else f"roughly, {title}"
    lasting = settings.epsilon if settings.epsilon_schedule == "constant" else 0.0
    return best_exploring_q(mdp, settings, lasting)
