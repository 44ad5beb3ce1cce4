"""The policy that an expected target averages over. It need not be the one that the agent acts by."""

from typing import Any

from engine.arrays import Flags
from engine.core.agent import Agent
from engine.core.policies import EpsilonGreedy
from engine.core.recording import record_target_policy
from engine.core.schedules import exploration
from engine.exact.solution import Solution
from engine.jit.marks import compiled
from engine.mdp.table import Mdp
from engine.methods.common.limits import best_exploring_q, on_policy_q
from engine.methods.common.settings import setting
from engine.validation import Chance

_SAME_AS_BEHAVIOUR = -1.0


@compiled
def target_policy(agent: Agent, s: int, target_epsilon: float) -> EpsilonGreedy:
    epsilon = exploration(agent, s) if target_epsilon == _SAME_AS_BEHAVIOUR else target_epsilon
    record_target_policy(agent, epsilon)
    return EpsilonGreedy(agent, s, epsilon)


class TargetSettings:
    """With a target policy that is not the behaviour, the method is off-policy."""

    target_epsilon: Chance | None = setting(
        None,
        "Target epsilon",
        "The exploration that the target assumes. At 0 it learns the optimal values.",
        symbol="target ε",
        blank="same as ε",
    )


def target_epsilon_of(settings: TargetSettings) -> float:
    """As `target_policy` takes it."""
    return _SAME_AS_BEHAVIOUR if settings.target_epsilon is None else float(settings.target_epsilon)


def target_policys_q(mdp: Mdp, settings: Any, policy: Flags | None) -> tuple[Solution, str]:
    if settings.target_epsilon is None:
        return on_policy_q(mdp, settings, policy)
    return best_exploring_q(mdp, settings, settings.target_epsilon)
