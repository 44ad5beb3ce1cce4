"""Dyna-Q: Q-learning, and then more of it on remembered steps. Sutton and Barto, section 8.2."""

from engine.core.acting import act
from engine.core.agent import Agent
from engine.core.rng import below, draw, other_half
from engine.jit.marks import compiled
from engine.methods.common.backups import to_the_best_action
from engine.methods.common.limits import optimal_q
from engine.methods.common.method import Chapter
from engine.methods.common.model import Known, any_visited, recall, remember
from engine.methods.common.planning import (
    Planner,
    PlanningSettings,
    begin_planning,
    count_planning_step,
    imagine,
    learn,
    planning_of,
    with_a_model,
)
from engine.methods.common.planning_working import PlanningWorking
from engine.notation.equations import UpdateRule


@compiled
def step(agent: Agent) -> None:
    move = act(agent)
    learn(agent, move, bonus=0.0)
    remember(agent, move)
    begin_planning(agent)


@compiled
def plan(agent: Agent) -> bool:
    random_bits = draw(agent.status)
    s = any_visited(agent, random_bits)
    known: Known = agent.rows[s]
    a = known.tried[below(other_half(random_bits), known.tried_count)]
    imagine(agent, recall(agent, s, a), bonus=0.0)
    return count_planning_step(agent)


PSEUDOCODE = """
for each episode, from a start S:
  until S is terminal:
    choose A ε-greedily from Q  # choose
    take A; see R and S′  # act
    Q(S, A) ← Q(S, A) + α [R + γ max_{a} Q(S′, a) − Q(S, A)]  # update
    Model(S, A) ← R, S′  # update
    for each planning step:  # plan
      draw a visited s, and an a tried there  # plan
      r, s′ ← Model(s, a)  # plan
      Q(s, a) ← Q(s, a) + α [r + γ max_{b} Q(s′, b) − Q(s, a)]  # plan
    S ← S′
"""

DYNA_Q = Planner(
    name="dyna-q",
    title="Dyna-Q",
    summary="Learns a model as it goes, and between real steps learns from steps drawn from that.",
    gist="replays steps from a learned model",
    chapter=Chapter.PLANNING,
    colour="#9c4dcc",
    step=step,
    late_update=plan,
    converges_to=optimal_q,
    own_settings=(PlanningSettings,),
    own_parameters=lambda mdp, settings, policy: planning_of(settings),
    typed_settings=("planning_steps", "model"),
    equation=UpdateRule("Q($s, $a)", future="max_{a} Q($s2, a)"),
    pseudocode=PSEUDOCODE,
    diagram=to_the_best_action,
    working=PlanningWorking,
    **with_a_model(),
)
