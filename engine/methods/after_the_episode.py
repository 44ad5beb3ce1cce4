"""TD and SARSA as the Illinois deck has them: finish the episode, then update each of its steps."""

from engine.core.agent import Agent
from engine.jit.marks import compiled
from engine.methods.common.backups import to_next_state, to_the_chosen_action
from engine.methods.common.control import Control
from engine.methods.common.limits import on_policy_q
from engine.methods.common.prediction import Prediction
from engine.methods.common.trajectory import (
    WITH_TRAJECTORY,
    LateWorking,
    close_trajectory,
    estimate_at,
    remember_step,
    set_target,
    update_next,
)
from engine.notation.equations import UpdateRule


@compiled
def take_targets(agent: Agent) -> None:
    """All from the estimates as they stand, before any of the episode's updates."""
    close_trajectory(agent)
    for t in range(agent.status.length):
        set_target(agent, t, future=estimate_at(agent, t + 1))


TD_EPISODIC = Prediction(
    name="td-episodic",
    title="TD, after the episode",
    summary="Finishes the trajectory, then makes the TD update for each of its steps.",
    gist="TD's updates, once the episode is over",
    colour="#3d9c9c",
    step=remember_step,
    end_episode=take_targets,
    late_update=update_next,
    defaults={"alpha": 0.1},
    passes=1.0,
    equation=UpdateRule("V($s)", future="V($s2)"),
    pseudocode="""
        for each episode, from a start S:
          until S is terminal:
            choose A by the policy  # choose
            take A; see R and S′  # act
            S ← S′
          take all targets from the old estimates
          for each step, in order:
            V(S) ← V(S) + α [R + γ V(S′) − V(S)]  # update
    """,
    diagram=to_next_state,
    working=LateWorking,
    **WITH_TRAJECTORY,
)

SARSA_EPISODIC = Control(
    name="sarsa-episodic",
    title="SARSA, after the episode",
    summary="Finishes the trajectory, then makes SARSA's update for each of its steps.",
    gist="SARSA's updates, once the episode is over",
    colour="#2aa9c2",
    step=remember_step,
    end_episode=take_targets,
    late_update=update_next,
    chooses_first=True,
    converges_to=on_policy_q,
    defaults={"alpha": 0.1},
    step_limit=100_000,
    stretch=15,
    stretch_with_chance=15,
    equation=UpdateRule("Q($s, $a)", future="Q($s2, $a2)"),
    pseudocode="""
        for each episode, from a start S:
          choose A ε-greedily from Q  # choose
          until S is terminal:
            take A; see R and S′  # act
            choose A′ ε-greedily from Q  # choose next
            S ← S′; A ← A′
          take all targets from the old estimates
          for each step, in order:
            Q(S, A) ← Q(S, A) + α [R + γ Q(S′, A′) − Q(S, A)]  # update
    """,
    diagram=to_the_chosen_action,
    working=LateWorking,
    **WITH_TRAJECTORY,
)
