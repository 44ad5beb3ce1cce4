"""Monte Carlo: learning from whole returns. Sutton and Barto, sections 5.1, 5.3 and 6.3.

During an episode the steps are only remembered. At its end `take_returns` gives each its return G as
a target. Then each tick calls `update_next`, which makes V(S) ← V(S) + α [G − V(S)], or the same for
Q(S, A), for one step, in order. Prediction tends to vπ, and control to the best ε-greedy policy's q.
"""

from engine.arrays import Marks
from engine.core.agent import Agent
from engine.jit.marks import compiled, unsigned
from engine.methods.common.backups import to_the_end
from engine.methods.common.control import Control
from engine.methods.common.limits import on_policy_q
from engine.methods.common.method import Chapter
from engine.methods.common.prediction import BatchPrediction, Prediction
from engine.methods.common.trajectory import (
    WITH_TRAJECTORY,
    LateWorking,
    Remembered,
    act_and_remember,
    close_trajectory,
    estimate_at,
    remember_step,
    set_target,
    update_next,
)
from engine.methods.common.working import Working
from engine.notation.equations import UpdateRule


@compiled
def take_returns(agent: Agent) -> None:
    """G = R + γ G′, from the last step back. An episode that was cut short ends on an estimate."""
    close_trajectory(agent)
    g = estimate_at(agent, agent.status.length)
    for t in range(agent.status.length - 1, -1, -1):
        g = set_target(agent, t, future=g)


class FirstVisits:
    """What the first-visit methods keep for each state."""

    pending: Marks
    """By action, or at index 0 for V: whether this episode has yet to update it."""


@compiled
def _index(agent: Agent, a: int) -> int:
    return unsigned(a if agent.mode.learns_q else 0)


@compiled
def note_visit(agent: Agent) -> None:
    s, a, _, _, _ = act_and_remember(agent)
    agent.rows[s].pending[_index(agent, a)] = True


@compiled
def update_first_visit(agent: Agent) -> bool:
    """Update the next step, and pass over those that are later visits."""
    status = agent.status
    step: Remembered = agent.entries[status.cursor]
    update_next(agent)
    agent.rows[step.state].pending[_index(agent, step.action)] = False
    while status.cursor < status.length:
        step = agent.entries[status.cursor]
        if agent.rows[step.state].pending[_index(agent, step.action)]:
            return True
        status.cursor += 1
    return False


# From here on, how it is shown and listed. None of it bears on the update.


class _ReturnWorking(LateWorking):
    """An update towards a return."""

    target_name = "return"
    error_name = "error"

    def remark_on_target(self) -> str:
        if self.record.truncated:
            return "The episode was cut short, so this return is completed with an estimate."
        return ""

    def rules(self) -> list[str]:
        if not self.record.truncated:
            return Working.rules(self)
        return [*super().rules(), "Where one is cut short, its last estimate completes the return."]

    def states_read(self) -> set[int]:
        return {self.state}


_PREDICTING = """
for each episode, from a start S:
  until S is terminal:
    choose A by the policy  # choose
    take A; see R and S′  # act
    S ← S′
  work back: G = R + γ G′
  for each {which}, in order:
    V(S) ← V(S) + {step_size} [G − V(S)]  # update
"""

MC_FIRST_VISIT = Prediction(
    name="mc-first-visit",
    title="Monte Carlo, first visit",
    summary="Moves a state's value towards the return that followed its first visit.",
    gist="values a policy by whole returns",
    chapter=Chapter.MONTE_CARLO,
    is_common=True,
    colour="#d95f8e",
    step=note_visit,
    end_episode=take_returns,
    late_update=update_first_visit,
    row_fields=(FirstVisits,),
    defaults={"alpha": 0.02},
    passes=0.1,
    equation=UpdateRule("V($s)", future="$g2", target="$g"),
    pseudocode=_PREDICTING.format(which="first visit", step_size="α"),
    diagram=to_the_end,
    working=_ReturnWorking,
    **WITH_TRAJECTORY,
)

MC_EVERY_VISIT = Prediction(
    name="mc-every-visit",
    title="Monte Carlo, every visit",
    summary="Moves a state's value towards the return that followed each of its visits.",
    gist="counts a state each time it recurs",
    chapter=Chapter.MONTE_CARLO,
    colour="#d6453f",
    step=remember_step,
    end_episode=take_returns,
    late_update=update_next,
    defaults={"alpha": 0.02},
    passes=0.1,
    overlapping_returns=True,
    equation=UpdateRule("V($s)", future="$g2", target="$g"),
    pseudocode=_PREDICTING.format(which="step", step_size="α"),
    diagram=to_the_end,
    working=_ReturnWorking,
    **WITH_TRAJECTORY,
)

BATCH_MC = BatchPrediction(  # Every-visit Monte Carlo with the step size 1/n, which gives the mean.
    name="batch-mc",
    title="Batch Monte Carlo",
    summary="Values each state at the mean of all the returns that have followed it.",
    gist="the mean of all returns so far",
    colour="#b9773c",
    step=remember_step,
    end_episode=take_returns,
    late_update=update_next,
    overlapping_returns=True,
    equation=UpdateRule("V($s)", future="$g2", target="$g", step_size="(1/n)"),
    pseudocode=_PREDICTING.format(which="step", step_size="(1/n)"),
    diagram=to_the_end,
    working=_ReturnWorking,
    **WITH_TRAJECTORY,
)

MC_CONTROL = Control(
    name="mc-control",
    title="Monte Carlo control",
    summary="Moves each action's value towards the whole return that followed its first use.",
    gist="learns to act from whole returns",
    chapter=Chapter.MONTE_CARLO,
    colour="#c4920a",
    step=note_visit,
    end_episode=take_returns,
    late_update=update_first_visit,
    chooses_first=True,  # An episode that is cut short ends on Q(S′, A′).
    converges_to=on_policy_q,
    row_fields=(FirstVisits,),
    defaults={"alpha": 0.005, "exploring_starts": True},
    step_limit=100_000,
    passes=1.5,
    stretch=4,
    stretch_with_chance=20,
    equation=UpdateRule("Q($s, $a)", future="$g2", target="$g"),
    pseudocode="""
        for each episode, from a start S:
          choose A ε-greedily from Q  # choose
          until S is terminal:
            take A; see R and S′  # act
            choose A′ ε-greedily from Q  # choose next
            S ← S′; A ← A′
          work back: G = R + γ G′
          for each first visit, in order:
            Q(S, A) ← Q(S, A) + α [G − Q(S, A)]  # update
    """,
    diagram=to_the_end,
    working=_ReturnWorking,
    **WITH_TRAJECTORY,
)
