"""SARSA: on-policy TD control. Sutton and Barto, section 6.4."""

from engine.core.acting import act, choose_next
from engine.core.agent import Agent
from engine.core.updating import td_target, update_q
from engine.core.values import q
from engine.jit.marks import compiled
from engine.methods.common.backups import to_the_chosen_action
from engine.methods.common.control import Control
from engine.methods.common.limits import on_policy_q
from engine.notation.equations import UpdateRule


@compiled
def step(agent: Agent) -> None:
    s, a, r, s_next, terminated = act(agent)
    q_next = 0.0
    if not terminated:
        a_next = choose_next(agent)
        q_next = q(agent, s_next, a_next)
    update_q(agent, s, a, td_target(agent, r, q_next))


PSEUDOCODE = """
for each episode, from a start S:
  choose A ε-greedily from Q  # choose
  until S is terminal:
    take A; see R and S′  # act
    choose A′ ε-greedily from Q  # choose next
    Q(S, A) ← Q(S, A) + α [R + γ Q(S′, A′) − Q(S, A)]  # update
    S ← S′; A ← A′
"""

SARSA = Control(
    name="sarsa",
    title="SARSA",
    summary="Learns from the action it really takes next, so it allows for its own exploring.",
    gist="learns from the action it takes next",
    is_common=True,
    colour="#2f86d6",
    step=step,
    chooses_first=True,
    one_step=True,
    converges_to=on_policy_q,
    fallback_alpha=0.1,
    stretch=10,
    stretch_with_chance=15,
    equation=UpdateRule("Q($s, $a)", future="Q($s2, $a2)"),
    pseudocode=PSEUDOCODE,
    diagram=to_the_chosen_action,
)
