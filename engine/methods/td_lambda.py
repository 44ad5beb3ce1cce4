"""TD(λ): one TD error moves every state that was visited lately. Sutton and Barto, section 12.2."""

from engine.core.acting import act
from engine.core.agent import Agent
from engine.core.updating import td_target
from engine.core.values import v
from engine.jit.marks import compiled
from engine.methods.common.backups import to_next_state
from engine.methods.common.eligibility import update_with_traces
from engine.methods.common.method import Chapter
from engine.methods.common.traces import (
    WITH_TRACES,
    TracedPrediction,
    TraceRule,
    TraceSettings,
    TraceWorking,
    raised,
)


@compiled
def step(agent: Agent) -> None:
    s, _, r, s_next, terminated = act(agent)
    v_next = 0.0 if terminated else v(agent, s_next)
    update_with_traces(agent, s, 0, td_target(agent, r, v_next))


def _pseudocode(settings: TraceSettings) -> str:
    return f"""
        for each episode, from a start S, with every z(s) = 0:
          until S is terminal:
            choose A by the policy  # choose
            take A; see R and S′  # act
            δ ← R + γ V(S′) − V(S)  # update
            {raised(settings, "z(S)")}  # update
            for all s:  # update
              V(s) ← V(s) + α δ z(s)  # update
              z(s) ← γ λ z(s)  # update
            S ← S′
    """


TD_LAMBDA = TracedPrediction(
    name="td-lambda",
    title="TD(λ)",
    summary="Passes each TD error back to the states that led to it, less the longer ago they were.",
    gist="one error moves all recent states",
    chapter=Chapter.TRACES,
    colour="#5b4bc4",
    step=step,
    defaults={"alpha": 0.1},
    passes=1.0,
    equation=TraceRule("V($s)", future="V($s2)"),
    pseudocode=_pseudocode,
    diagram=to_next_state,
    working=TraceWorking,
    **WITH_TRACES,
)
