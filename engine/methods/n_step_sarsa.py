"""n-step SARSA: n real rewards, and then the value of the action chosen. Sutton and Barto, section 7.2."""

from engine.core.acting import choose_next, is_driven
from engine.core.agent import Agent
from engine.core.updating import update_q
from engine.core.values import q
from engine.jit.marks import compiled
from engine.methods.common.control import Control
from engine.methods.common.limits import on_policy_q
from engine.methods.common.method import Chapter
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
    # While the user drives, A′ is not known until the next key, and so an update is put off until then.
    status = agent.status
    if is_due(agent):
        status.updating = update(agent)
        return
    was_driven = not agent.mode.plain and is_driven(status)
    act_and_wait(agent)
    if was_driven and not status.over:
        status.updating = False
    elif not has_terminated(agent):
        choose_next(agent)


@compiled
def update(agent: Agent) -> bool:
    q_last = 0.0 if has_terminated(agent) else q(agent, agent.status.state, choose_next(agent))
    g = n_step_return(agent, q_last)
    s, a = take_oldest(agent)
    update_q(agent, s, a, g)
    return is_due(agent)


PSEUDOCODE = """
for each episode, from a start S:
  choose A ε-greedily from Q  # choose
  until S is terminal:
    take A; see R and S′; this step waits  # act
    choose A′ ε-greedily from Q  # choose next
    while n steps wait, or at the end any do:  # update
      G ← their discounted rewards + γⁿ Q(S′, A′)  # update
      for the oldest: Q(s, a) ← Q(s, a) + α [G − Q(s, a)]  # update
    S ← S′; A ← A′
"""

N_STEP_SARSA = Control(
    name="n-step-sarsa",
    title="n-step SARSA",
    summary="Learns from the next n rewards and the action it then takes, so news travels n steps at once.",
    gist="learns to act from n rewards at a time",
    chapter=Chapter.N_STEP,
    colour="#1aa3c4",
    step=step,
    late_update=update,
    chooses_first=True,
    converges_to=on_policy_q,
    own_settings=(StepSettings,),
    own_parameters=lambda mdp, settings, policy: Reach(settings.n),
    typed_settings=("n",),
    defaults={"alpha": 0.05},
    stretch=10,
    stretch_with_chance=15,
    equation=n_step_rule("Q($s, $a)", future="Q($sn, $an)"),
    pseudocode=PSEUDOCODE,
    diagram=along_the_steps,
    working=ReturnWorking,
    **WITH_WAITING,
)
