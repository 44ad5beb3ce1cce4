"""Q-learning: off-policy TD control. Sutton and Barto, section 6.5."""

from engine.core.acting import act
from engine.core.agent import Agent
from engine.core.updating import td_target, update_q
from engine.core.values import max_q
from engine.jit.marks import compiled
from engine.methods.common.backups import to_the_best_action
from engine.methods.common.control import Control
from engine.methods.common.limits import optimal_q
from engine.notation.equations import UpdateRule


@compiled
def step(agent: Agent) -> None:
    s, a, r, s_next, terminated = act(agent)  # Choose A ε-greedily, take it, and see R and S′.
    best_next = 0.0 if terminated else max_q(agent, s_next)
    update_q(agent, s, a, td_target(agent, r, best_next))


PSEUDOCODE = """
for each episode, from a start S:
  until S is terminal:
    choose A ε-greedily from Q  # choose
    take A; see R and S′  # act
    Q(S, A) ← Q(S, A) + α [R + γ max_{a} Q(S′, a) − Q(S, A)]  # update
    S ← S′
"""

Q_LEARNING = Control(
    name="q-learning",
    title="Q-learning",
    summary="Learns from the best next action, whichever action it goes on to take.",
    gist="learns from the best next action",
    is_common=True,
    colour="#e2602b",
    step=step,
    one_step=True,
    converges_to=optimal_q,
    equation=UpdateRule("Q($s, $a)", future="max_{a} Q($s2, a)"),
    pseudocode=PSEUDOCODE,
    diagram=to_the_best_action,
)
