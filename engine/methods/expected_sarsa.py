"""Expected SARSA: TD control towards the mean over the next actions. Sutton and Barto, section 6.6."""

from engine.core.acting import act
from engine.core.agent import Agent
from engine.core.updating import td_target, update_q
from engine.jit.marks import compiled
from engine.methods.common.backups import to_the_mean_action
from engine.methods.common.control import Control
from engine.methods.common.target_policy import (
    TargetSettings,
    target_epsilon_of,
    target_policy,
    target_policys_q,
)
from engine.methods.common.working import Working, target_policy_rule
from engine.notation.equations import UpdateRule


@compiled
def step(agent: Agent) -> None:
    s, a, r, s_next, terminated = act(agent)
    expected_next = 0.0 if terminated else target_policy(agent, s_next, agent.own).expected_q()
    update_q(agent, s, a, td_target(agent, r, expected_next))


# From here on, how it is shown and listed. None of it bears on the update.


class _ExpectedWorking(Working):
    """An update whose target needs the target policy's ε or temperature."""

    def rules(self) -> list[str]:
        return [*super().rules(), *([] if self.terminated else [target_policy_rule(self.record)])]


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
    gist="learns from the mean next action",
    is_common=True,
    colour="#13a07a",
    step=step,
    one_step=True,
    converges_to=target_policys_q,
    own_settings=(TargetSettings,),
    typed_settings=("epsilon",),
    own_parameters=lambda mdp, settings, policy: target_epsilon_of(settings),
    equation=UpdateRule("Q($s, $a)", future="Σ_{a} π(a|$s2) Q($s2, a)"),
    pseudocode=PSEUDOCODE,
    diagram=to_the_mean_action(Working.target_chances),
    working=_ExpectedWorking,
)
