"""TD(0): one-step TD prediction. Sutton and Barto, section 6.1."""

from engine.core.acting import act
from engine.core.agent import Agent
from engine.core.updating import td_target, update_v
from engine.core.values import v
from engine.jit.marks import compiled
from engine.methods.common.backups import to_next_state
from engine.methods.common.prediction import Prediction
from engine.notation.equations import UpdateRule


@compiled
def step(agent: Agent) -> None:
    s, _, r, s_next, terminated = act(agent)
    v_next = 0.0 if terminated else v(agent, s_next)
    update_v(agent, s, td_target(agent, r, v_next))


PSEUDOCODE = """
for each episode, from a start S:
  until S is terminal:
    choose A by the policy  # choose
    take A; see R and S′  # act
    V(S) ← V(S) + α [R + γ V(S′) − V(S)]  # update
    S ← S′
"""

TD = Prediction(
    name="td",
    title="TD(0)",
    summary="After each step, moves a state's value towards the reward plus the next value.",
    gist="values a policy, step by step",
    is_common=True,
    colour="#5672e0",
    step=step,
    one_step=True,
    defaults={"alpha": 0.1},
    passes=1.0,
    equation=UpdateRule("V($s)", future="V($s2)"),
    pseudocode=PSEUDOCODE,
    diagram=to_next_state,
)
