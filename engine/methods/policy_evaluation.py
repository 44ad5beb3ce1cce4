"""Iterative policy evaluation. Sutton and Barto, section 4.1."""

from engine.core.agent import Agent
from engine.core.policies import behaviour
from engine.core.recording import record_target_policy
from engine.jit.marks import compiled
from engine.methods.common.dynamic_programming import DynamicProgramming
from engine.methods.common.free_loops import escape, settle_if
from engine.methods.common.limits import policy_values
from engine.methods.common.method import Chapter
from engine.methods.common.settings import GIVEN_POLICY
from engine.methods.common.sweep_working import (
    BellmanRule,
    ExpectationWorking,
    by_kind_of_sweep,
    over_the_policy,
)
from engine.methods.common.sweeping import back_up, ends_sweep, look_ahead


@compiled
def step(agent: Agent) -> None:
    if agent.own_status.stalled:
        escape(agent)
        return
    s = look_ahead(agent)
    policy = behaviour(agent, s)
    record_target_policy(agent, policy.epsilon, policy.temperature)
    back_up(agent, s, policy.expected_q())
    if ends_sweep(agent):
        settle_if(agent, not agent.own_status.moved)


PSEUDOCODE = """
for each sweep k, until V stops changing:
  for each state S:
    V_{k+1}(S) ← Σ_{a} π(a|S) Σ_{s′,r} p(s′, r|S, a) [r + γ V_{k}(s′)]  # update
"""


class _PolicyEvaluation(DynamicProgramming):
    """It is given its policy."""

    common_settings = DynamicProgramming.common_settings | GIVEN_POLICY


POLICY_EVALUATION = _PolicyEvaluation(
    name="policy-evaluation",
    title="Policy evaluation",
    summary="Sweeps the states, backing each up from all that the policy can lead to.",
    gist="values a policy by the true model",
    chapter=Chapter.DYNAMIC_PROGRAMMING,
    colour="#6f9a2e",
    step=step,
    converges_to=policy_values,
    equation=BellmanRule("Σ_{a} π(a|$s)"),
    pseudocode=by_kind_of_sweep(PSEUDOCODE),
    diagram=over_the_policy,
    working=ExpectationWorking,
)
