"""Expected SARSA: TD control towards the mean over the next actions. Sutton and Barto, section 6.6."""

from typing import Any

from engine.arrays import Flags
from engine.core.acting import act
from engine.core.agent import Agent
from engine.core.policies import EpsilonGreedy
from engine.core.recording import record_target_policy
from engine.core.schedules import exploration
from engine.core.updating import td_target, update_q
from engine.exact.solution import Solution
from engine.jit.marks import compiled
from engine.mdp.table import Mdp
from engine.methods.common.backups import to_the_mean_action
from engine.methods.common.control import Control
from engine.methods.common.limits import best_exploring_q, on_policy_q
from engine.methods.common.settings import setting
from engine.methods.common.working import DIGITS, Working
from engine.notation.equations import UpdateRule
from engine.validation import Chance
from engine.wording import signed

_SAME_AS_BEHAVIOUR = -1.0


@compiled
def step(agent: Agent) -> None:
    s, a, r, s_next, terminated = act(agent)
    expected_next = 0.0 if terminated else target_policy(agent, s_next).expected_q()
    update_q(agent, s, a, td_target(agent, r, expected_next))


@compiled
def target_policy(agent: Agent, s: int) -> EpsilonGreedy:
    epsilon = exploration(agent, s) if agent.own == _SAME_AS_BEHAVIOUR else agent.own
    record_target_policy(agent, epsilon)
    return EpsilonGreedy(agent, s, epsilon)


class TargetSettings:
    """With a target policy that is not the behaviour, the method is off-policy."""

    target_epsilon: Chance | None = setting(
        None,
        "Target epsilon",
        "The exploration that the target assumes. 0 gives Q-learning.",
        symbol="target ε",
        blank="same as ε",
    )


def _target_epsilon(mdp: Mdp, settings: TargetSettings, policy: Flags | None) -> float:
    return _SAME_AS_BEHAVIOUR if settings.target_epsilon is None else float(settings.target_epsilon)


def _limit(mdp: Mdp, settings: Any, policy: Flags | None) -> tuple[Solution, str]:
    if settings.target_epsilon is None:
        return on_policy_q(mdp, settings, policy)
    return best_exploring_q(mdp, settings, settings.target_epsilon)


# From here on, how it is shown and listed. None of it bears on the update.


class _ExpectedWorking(Working):
    """An update whose target needs the target policy's ε."""

    def facts(self) -> list[str]:
        return [f"the target's ε is {signed(self.record.target_epsilon, DIGITS)}"]


PSEUDOCODE = """
for each episode, from a start S:
  until S is terminal:
    choose A ε-greedily from Q  # choose
    take A; see R and S′  # act
    Q(S, A) ← Q(S, A) + α [R + γ Σ_{a} π(a|S′) Q(S′, a) − Q(S, A)]  # update
    S ← S′
"""

EXPECTED_SARSA = Control(
    name="expected-sarsa",
    title="Expected SARSA",
    summary="Learns from all next actions, each weighted by its chance of being taken.",
    colour="#13a07a",
    step=step,
    one_step=True,
    converges_to=_limit,
    own_settings=(TargetSettings,),
    typed_settings=("epsilon",),
    own_parameters=_target_epsilon,
    equation=UpdateRule("Q($s, $a)", future="Σ_{a} π(a|$s2) Q($s2, a)"),
    pseudocode=PSEUDOCODE,
    diagram=to_the_mean_action(epsilon=lambda work: work.record.target_epsilon),
    working=_ExpectedWorking,
)
