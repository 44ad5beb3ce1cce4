"""For the n-step methods: the last steps wait in a queue, and the oldest is updated once n have passed.

Each update is a tick of its own. The queue is `agent.entries`, from `oldest` to `status.entries`.
"""

from typing import Annotated, Any, NamedTuple

from pydantic import Field

from engine.arrays import Count, Flag, Index, Real
from engine.core.acting import act
from engine.core.agent import Agent
from engine.core.recording import record_discount, record_subject
from engine.core.records import NO_STATE, Move
from engine.jit.marks import compiled, copy_item, unsigned
from engine.methods.common.settings import setting
from engine.validation import Whole

LARGEST_N = 10_000
_SPARE = 64
"""The queue moves along its list, and is moved back when it meets the end."""


class Waiting:
    """A step that has been made. The last four are kept only for the step panel."""

    reward: Real
    state: Index
    action: Index
    next_state: Index
    """NO_STATE where the episode terminated."""
    step: Count
    future: Real
    """What tree backup last took its S′ to be worth."""
    is_updated: Flag


class Queue:
    """What it keeps for the run."""

    oldest: Index


@compiled
def _make_room(agent: Agent) -> None:
    first = agent.own_status.oldest
    agent.status.entries -= first
    agent.own_status.oldest = 0
    for index in range(agent.status.entries):
        copy_item(agent.entries, index, agent.entries, first + index)


@compiled
def is_due(agent: Agent) -> bool:
    """Whether n steps wait or, once the episode is over, any do."""
    waiting = agent.status.entries - agent.own_status.oldest
    return bool(waiting >= agent.own.n or (agent.status.over and waiting > 0))


@compiled
def call_for_update(agent: Agent) -> None:
    agent.status.updating = is_due(agent)


@compiled
def act_and_wait(agent: Agent) -> None:
    """Make a move, which joins the steps that wait."""
    move, status = act(agent), agent.status
    if status.entries == len(agent.entries):
        _make_room(agent)
    step: Waiting = agent.entries[unsigned(status.entries)]
    step.state, step.action, step.reward = move.state, move.action, move.reward
    if agent.mode.watched:
        step.next_state = unsigned(NO_STATE if move.terminated else move.next_state)
        step.step, step.is_updated = status.steps, False
    status.entries += 1
    call_for_update(agent)


@compiled
def has_terminated(agent: Agent) -> bool:
    return agent.status.over and not agent.status.truncated


@compiled
def take_oldest(agent: Agent) -> tuple[int, int]:
    """Take the oldest step off the queue. Returns its S and A."""
    step: Waiting = agent.entries[agent.own_status.oldest]
    agent.own_status.oldest += 1
    if agent.mode.watched:
        step.is_updated = True
    return step.state, step.action


@compiled
def n_step_return(agent: Agent, future: float) -> float:
    """The waiting rewards, each discounted once more than the last, and then what the future is worth."""
    status, rewards, discount = agent.status, 0.0, 1.0
    for index in range(agent.own_status.oldest, unsigned(status.entries)):
        rewards += discount * agent.entries[index].reward
        discount *= agent.parameters.gamma
    # For the record, the steps are one long move.
    first: Waiting = agent.entries[agent.own_status.oldest]
    ended = has_terminated(agent)
    record_subject(agent, first.step, Move(first.state, first.action, rewards, status.state, ended))
    record_discount(agent, discount, future)
    return rewards + discount * future


class StepSettings:
    """How far a return reaches."""

    n: Annotated[Whole, Field(ge=1, le=LARGEST_N)] = setting(
        2,
        "Steps ahead",
        "How many real rewards a return has before it leans on an estimate. 1 gives the one-step method.",
        symbol="n",
        in_view=True,
    )


class Reach(NamedTuple):
    """The same, for compiled code."""

    n: int


WITH_WAITING: dict[str, Any] = {
    "end_episode": call_for_update,
    "status_fields": (Queue,),
    "entry_fields": (Waiting,),
    "entries_needed": lambda mdp, settings, in_use: max(2 * settings.n, in_use) + _SPARE,
    "shows_entries": True,
    "chains_steps": True,
}
"""The fields of a `Method` that the n-step methods have alike."""
