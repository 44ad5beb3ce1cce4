"""Prioritized sweeping: plan backwards from where values have changed. Sutton and Barto, section 8.4.

With a model of counts, priorities and updates are expected ones, as that section has it.
"""

from typing import Any, NamedTuple

from engine.arrays import Flags
from engine.core.acting import act
from engine.core.agent import Agent
from engine.core.recording import record_error, record_imagined
from engine.core.records import Move
from engine.core.updating import td_target, update_q
from engine.core.values import max_q, q
from engine.errors import InputError
from engine.jit.marks import compiled
from engine.mdp.table import Mdp
from engine.methods.common.learned import Table
from engine.methods.common.limits import optimal_q
from engine.methods.common.method import Chapter
from engine.methods.common.model import Seen, remember, times_tried
from engine.methods.common.planning import (
    Planner,
    PlanningSettings,
    begin_planning,
    count_planning_step,
    planning_of,
    with_a_model,
)
from engine.methods.common.queue import Places, Queued, QueueStatus, dequeue, enqueue, requeue
from engine.methods.common.queue_working import QueueWorking, over_the_outcomes
from engine.methods.common.settings import setting
from engine.notation.equations import UpdateRule
from engine.validation import Spread


@compiled
def step(agent: Agent) -> None:
    move = act(agent)
    remember(agent, move)
    target = target_of(agent, move.state, move.action)
    record_error(agent, q(agent, move.state, move.action), target)
    offer(agent, move.state, move.action, target)
    if agent.own_status.queued:
        begin_planning(agent)


@compiled
def plan(agent: Agent) -> bool:
    s, a = dequeue(agent)
    move, future = expected(agent, s, a)
    record_imagined(agent, move, 0.0)
    update_q(agent, s, a, td_target(agent, move.reward, future))
    index, best = agent.rows[s].into, max_q(agent, s)
    while index:
        before: Seen = agent.entries[index]
        if agent.own.counts:
            offer(agent, before.state, before.action, target_of(agent, before.state, before.action))
        elif agent.rows[before.state].latest[before.action] == index:
            offer(agent, before.state, before.action, before.reward + agent.parameters.gamma * best)
        index = before.also_into
    return count_planning_step(agent) and agent.own_status.queued > 0


@compiled
def offer(agent: Agent, s: int, a: int, target: float) -> None:
    """Queue a pair, if its error is above θ."""
    priority = abs(target - q(agent, s, a))
    if priority > agent.own.theta:
        enqueue(agent, s, a, priority)


@compiled
def target_of(agent: Agent, s: int, a: int) -> float:
    move, future = expected(agent, s, a)
    return move.reward + agent.parameters.gamma * future


@compiled
def _best_after(agent: Agent, seen: Seen) -> float:
    return 0.0 if seen.terminated else max_q(agent, seen.next_state)


@compiled
def expected(agent: Agent, s: int, a: int) -> tuple[Move, float]:
    """By the model: a move with the mean reward, which ends only if all outcomes do, and the mean max Q."""
    latest = agent.rows[s].latest[a]
    seen: Seen = agent.entries[latest]
    if not agent.own.counts:
        return Move(s, a, seen.reward, seen.next_state, seen.terminated), _best_after(agent, seen)
    tries, reward, future, s_next, terminated = (
        times_tried(agent, latest),
        0.0,
        0.0,
        seen.next_state,
        True,
    )
    while True:
        reward += seen.count / tries * seen.mean_reward
        future += seen.count / tries * _best_after(agent, seen)
        if not seen.terminated:
            s_next, terminated = seen.next_state, False
        if seen.sibling == latest:
            return Move(s, a, reward, s_next, terminated), future
        seen = agent.entries[seen.sibling]


class QueueSettings:
    """What is worth planning."""

    theta: Spread = setting(
        0.0001,
        "Threshold",
        "A pair is queued only if its TD error is larger than this.",
        symbol="θ",
        in_view=True,
    )


class Sweeping(NamedTuple):
    """Its settings, for compiled code."""

    planning_steps: int
    counts: bool
    theta: float


def _parameters(mdp: Mdp, settings: Any, policy: Flags | None) -> Sweeping:
    return Sweeping(*planning_of(settings), float(settings.theta))


class _Sweeper(Planner):
    """It has a queue to keep right."""

    def check(self, mdp: Mdp, settings: Any) -> None:
        if not settings.planning_steps:
            raise InputError(
                f"{self.title} learns only by planning, so planning_steps must be at least 1."
            )
        super().check(mdp, settings)

    def mended(self, agent: Agent) -> None:
        requeue(agent)


PSEUDOCODE = """
for each episode, from a start S:
  until S is terminal:
    choose A ε-greedily from Q  # choose
    take A; see R and S′  # act
    Model(S, A) ← R, S′  # act
    queue S, A by its |TD error|, if above θ  # act
    for each planning step, while any is queued:  # plan
      take the first s, a; r, s′ ← Model(s, a)  # plan
      Q(s, a) ← Q(s, a) + α [r + γ max_{b} Q(s′, b) − Q(s, a)]  # plan
      queue likewise each pair that leads to s  # plan
    S ← S′
"""

PRIORITIZED_SWEEPING = _Sweeper(
    name="prioritized-sweeping",
    title="Prioritized sweeping",
    summary="Plans where the error is largest, and then in the states that lead there.",
    gist="replays the largest errors first",
    chapter=Chapter.PLANNING,
    colour="#0e8f8f",
    step=step,
    late_update=plan,
    converges_to=optimal_q,
    stretch_with_chance=10,  # Its expected updates have no noise but the model's.
    overlays=(Table("priority", "priority", "Priority queue"),),
    own_settings=(PlanningSettings, QueueSettings),
    own_parameters=_parameters,
    typed_settings=("planning_steps", "model", "theta"),
    equation=UpdateRule("Q($s, $a)", future="max_{a} Q($s2, a)"),
    pseudocode=PSEUDOCODE,
    diagram=over_the_outcomes,
    working=QueueWorking,
    **with_a_model(rows=(Queued,), status=(QueueStatus,), entries=(Places,)),
)
