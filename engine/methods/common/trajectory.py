"""For the methods that finish an episode first, and then update along it, one tick an update."""

from typing import Any

from engine.arrays import Index, Real
from engine.core.acting import act, choose_next
from engine.core.agent import Agent
from engine.core.recording import record_next_action, record_subject, record_target
from engine.core.records import NO_ACTION, NO_STATE, Move
from engine.core.updating import update_q, update_v
from engine.core.values import q, v
from engine.errors import InputError
from engine.jit.marks import compiled, unsigned
from engine.mdp.table import Mdp
from engine.methods.common.working import Working

LONGEST_TRAJECTORY = 5_000_000


class Remembered:
    """One step of the trajectory. After the last comes one that holds only where the episode ended."""

    reward: Real
    future: Real
    target: Real
    state: Index
    action: Index


def trajectory_needed(mdp: Mdp, settings: Any, in_use: int) -> int:
    if settings.max_steps > LONGEST_TRAJECTORY:
        raise InputError(
            f"{settings.algorithm.title} remembers the whole episode, so max_steps must be at most "
            f"{LONGEST_TRAJECTORY:,}, not {settings.max_steps:,}."
        )
    return int(settings.max_steps) + 2


@compiled
def act_and_remember(agent: Agent) -> Move:
    move, status = act(agent), agent.status
    step: Remembered = agent.entries[status.length - 1]
    step.state, step.action, step.reward = move.state, move.action, move.reward
    status.entries = status.length + 1
    if agent.mode.learns_q and not move.terminated:
        choose_next(agent)
    return move


@compiled
def remember_step(agent: Agent) -> None:
    act_and_remember(agent)


@compiled
def close_trajectory(agent: Agent) -> None:
    status = agent.status
    end: Remembered = agent.entries[status.length]
    end.state = status.state if status.truncated else unsigned(NO_STATE)
    end.action = status.action


@compiled
def estimate_at(agent: Agent, t: int) -> float:
    """Q(S_t, A_t) or V(S_t). A terminal state is worth 0."""
    step: Remembered = agent.entries[t]
    if step.state == NO_STATE:
        return 0.0
    return q(agent, step.state, step.action) if agent.mode.learns_q else v(agent, step.state)


@compiled
def set_target(agent: Agent, t: int, future: float) -> float:
    """R + γ × the future, as step t's target. Returns it."""
    step: Remembered = agent.entries[t]
    step.future, step.target = future, step.reward + agent.parameters.gamma * future
    return step.target


@compiled
def update_next(agent: Agent) -> bool:
    """Move the next step's estimate towards its target. Returns whether any step is left."""
    status = agent.status
    step: Remembered = agent.entries[status.cursor]
    after: Remembered = agent.entries[status.cursor + 1]
    move = Move(step.state, step.action, step.reward, after.state, after.state == NO_STATE)
    record_subject(agent, status.steps - status.length + status.cursor + 1, move)
    record_next_action(agent, after.action if agent.mode.learns_q else unsigned(NO_ACTION))
    record_target(agent, step.future)
    if agent.mode.learns_q:
        update_q(agent, step.state, step.action, step.target)
    else:
        update_v(agent, step.state, step.target)
    status.cursor += 1
    return status.cursor < status.length


class LateWorking(Working):
    """An update that was made once its episode was over."""

    waits_for = "the episode to end"

    def remark_on_target(self) -> str:
        return "The bootstrap term is the estimate as it stood before this episode's updates."

    def rules(self) -> list[str]:
        return [
            *super().rules(),
            "But all targets of an episode use the estimates as they stood before its updates.",
        ]


WITH_TRAJECTORY: dict[str, Any] = {
    "waits": True,
    "entry_fields": (Remembered,),
    "entries_needed": trajectory_needed,
}
"""The fields of a `Method` that remembers an episode, and learns from it afterwards."""
