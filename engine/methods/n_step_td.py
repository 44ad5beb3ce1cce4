"""n-step TD prediction: n real rewards, and then an estimate. Sutton and Barto, section 7.1."""

from engine.core.agent import Agent
from engine.core.updating import update_v
from engine.core.values import v
from engine.jit.marks import compiled
from engine.methods.common.method import Chapter
from engine.methods.common.prediction import Prediction
from engine.methods.common.waiting import (
    WITH_WAITING,
    Reach,
    StepSettings,
    act_and_wait,
    has_terminated,
    is_due,
    n_step_return,
    take_oldest,
)
from engine.methods.common.waiting_working import ReturnWorking, along_the_steps, n_step_rule


@compiled
def step(agent: Agent) -> None:
    act_and_wait(agent)


@compiled
def update(agent: Agent) -> bool:
    v_last = 0.0 if has_terminated(agent) else v(agent, agent.status.state)
    g = n_step_return(agent, v_last)
    s, _ = take_oldest(agent)
    update_v(agent, s, g)
    return is_due(agent)


PSEUDOCODE = """
for each episode, from a start S:
  until S is terminal:
    choose A by the policy  # choose
    take A; see R and S′; this step waits  # act
    while n steps wait, or at the end any do:  # update
      G ← their discounted rewards + γⁿ V(S′)  # update
      for the oldest: V(s) ← V(s) + α [G − V(s)]  # update
    S ← S′
"""

N_STEP_TD = Prediction(
    name="n-step-td",
    title="n-step TD",
    summary="Moves a state's value towards the next n rewards plus the value found after them.",
    gist="values a policy by n rewards at a time",
    chapter=Chapter.N_STEP,
    colour="#7d5fd6",
    step=step,
    late_update=update,
    own_settings=(StepSettings,),
    own_parameters=lambda mdp, settings, policy: Reach(settings.n),
    typed_settings=("n",),
    defaults={"alpha": 0.1},
    passes=1.0,
    equation=n_step_rule("V($s)", future="V($sn)"),
    pseudocode=PSEUDOCODE,
    diagram=along_the_steps,
    working=ReturnWorking,
    **WITH_WAITING,
)
