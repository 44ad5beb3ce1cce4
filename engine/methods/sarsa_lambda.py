"""SARSA(λ): one TD error moves every pair that was taken lately. Sutton and Barto, section 12.7."""

from engine.core.acting import act, choose_next
from engine.core.agent import Agent
from engine.core.updating import td_target
from engine.core.values import q
from engine.jit.marks import compiled
from engine.methods.common.backups import to_the_chosen_action
from engine.methods.common.eligibility import update_with_traces
from engine.methods.common.limits import on_policy_q
from engine.methods.common.method import Chapter
from engine.methods.common.traces import (
    WITH_TRACES,
    TracedControl,
    TraceRule,
    TraceSettings,
    TraceWorking,
    raised,
)


@compiled
def step(agent: Agent) -> None:
    s, a, r, s_next, terminated = act(agent)
    q_next = 0.0
    if not terminated:
        a_next = choose_next(agent)
        q_next = q(agent, s_next, a_next)
    update_with_traces(agent, s, a, td_target(agent, r, q_next))


def _pseudocode(settings: TraceSettings) -> str:
    return f"""
        for each episode, from a start S, with every z(s, a) = 0:
          choose A ε-greedily from Q  # choose
          until S is terminal:
            take A; see R and S′  # act
            choose A′ ε-greedily from Q  # choose next
            δ ← R + γ Q(S′, A′) − Q(S, A)  # update
            {raised(settings, "z(S, A)")}  # update
            for all s, a:  # update
              Q(s, a) ← Q(s, a) + α δ z(s, a)  # update
              z(s, a) ← γ λ z(s, a)  # update
            S ← S′; A ← A′
    """


SARSA_LAMBDA = TracedControl(
    name="sarsa-lambda",
    title="SARSA(λ)",
    summary="Passes each TD error back to the actions that led to it, less the longer ago they were.",
    gist="one error moves all recent actions",
    chapter=Chapter.TRACES,
    colour="#1f5fa8",
    step=step,
    chooses_first=True,
    converges_to=on_policy_q,
    defaults={"alpha": 0.05},
    stretch=10,
    stretch_with_chance=15,
    equation=TraceRule("Q($s, $a)", future="Q($s2, $a2)"),
    pseudocode=_pseudocode,
    diagram=to_the_chosen_action,
    working=TraceWorking,
    **WITH_TRACES,
)
