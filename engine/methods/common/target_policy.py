"""The policy that an expected target averages over. It need not be the one that the agent acts by."""

from typing import Any

from engine.arrays import Flags
from engine.core.agent import Agent
from engine.core.policies import Policy, behaviour
from engine.core.recording import record_target_policy
from engine.exact.solution import Solution
from engine.jit.marks import compiled
from engine.mdp.table import Mdp
from engine.methods.common.limits import best_exploring_q, on_policy_q
from engine.methods.common.settings import setting
from engine.validation import Chance

_SAME_AS_BEHAVIOUR = -1.0


@compiled
def target_policy(agent: Agent, s: int, target_epsilon: float) -> Policy:
    policy = Policy(agent, s, target_epsilon, 0.0)
    if target_epsilon == _SAME_AS_BEHAVIOUR:
        policy = behaviour(agent, s)
    record_target_policy(agent, policy.epsilon, policy.temperature)
    return policy


class TargetSettings:
    """With a target policy that is not the behaviour, the method is off-policy."""

    target_epsilon: Chance | None = setting(
        None,
        "Target epsilon",
        "The exploration that the target assumes. At 0 it learns the optimal values.",
        symbol="target ε",
        blank="as it acts",
    )


def target_epsilon_of(settings: TargetSettings) -> float:
    """As `target_policy` takes it."""
    return _SAME_AS_BEHAVIOUR if settings.target_epsilon is None else float(settings.target_epsilon)


def target_policys_q(mdp: Mdp, settings: Any, policy: Flags | None) -> tuple[Solution, str]:
    if settings.target_epsilon is None:
        return on_policy_q(mdp, settings, policy)
    return best_exploring_q(mdp, settings, settings.target_epsilon)
