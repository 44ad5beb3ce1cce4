"""One tick of a method, with the end of an episode and the start of the next."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from engine.core.acting import act, choose_ahead, choose_next, hold, is_driven, start_episode
from engine.core.agent import Agent
from engine.core.episode_log import log_episode
from engine.core.recording import open_record, record_next_action
from engine.core.records import NO_ACTION
from engine.jit.marks import compiled

Hook = Callable[[Agent], None]
Ticker = Callable[[Agent, int], tuple[int, bool]]
LateUpdate = Callable[[Agent], bool]


@compiled
def nothing(agent: Agent) -> None:
    """For a hook that a method has no use for."""


@compiled
def no_late_update(agent: Agent) -> bool:
    return False


class Algorithm(NamedTuple):
    """The compiled part of a method. `Method` says what all but the last are."""

    step: Hook
    end_episode: Hook
    late_update: LateUpdate
    waits: bool
    can_diverge: bool
    updates_many: bool
    learns_q: bool
    chooses_first: bool
    takes_turns: bool
    """Whether many runs go together. Each `step` must then begin with `act`."""


class Ticking(NamedTuple):
    """A method, ready for the loop."""

    prepare: Hook
    """Does ahead of time what part of the next tick it can. Shorter pieces of work overlap better."""
    tick: Ticker
    """Makes one tick and, up to a number in all, the late updates that follow it.

    Returns how many it made, and whether the last finished an episode.
    """
    restart: Hook
    """Cuts the episode short, as the agent's cell was built over."""


@compiled
def _next_episode(agent: Agent) -> None:
    status = agent.status
    log_episode(agent, status.discounted, status.rewards)
    start_episode(agent)


@compiled
def _awaits_next_key(agent: Agent) -> bool:
    """While the user drives, A′ is not known until the next key. So the move is made, and held."""
    status = agent.status
    if agent.mode.plain or status.held or not is_driven(status):
        return False
    move = act(agent)
    hold(agent, move)
    if move.terminated or status.truncated:
        return False
    choose_next(agent)  # This draw is part of every saved run.
    status.action = NO_ACTION
    record_next_action(agent, NO_ACTION)
    return True


@compiled
def _never(agent: Agent) -> bool:
    return False


@cache
def ticking(algorithm: Algorithm) -> Ticking:
    step, end_episode, late_update = algorithm.step, algorithm.end_episode, algorithm.late_update
    waits, updates_late = algorithm.waits, late_update is not no_late_update
    can_diverge = algorithm.can_diverge
    pauses = _awaits_next_key if algorithm.chooses_first and not updates_late else _never

    @compiled
    def close(agent: Agent) -> None:
        end_episode(agent)
        if waits:
            agent.status.updating = True

    @compiled
    def tick(agent: Agent, most: int) -> tuple[int, bool]:
        status, made = agent.status, 0
        if can_diverge and status.diverged:
            return most, False
        open_record(agent)
        if not (updates_late and status.updating):
            made = 1
            if not pauses(agent):
                step(agent)
                if status.over:
                    close(agent)
        while updates_late and status.updating and made < most:
            status.updating = late_update(agent)
            made += 1
        status.ticks += made
        finished = status.over and not (updates_late and status.updating)
        if finished:
            _next_episode(agent)
        return made, finished

    @compiled
    def restart(agent: Agent) -> None:
        status = agent.status
        status.held = False
        if not status.length:
            start_episode(agent)
            return
        if not status.over:
            status.over = status.truncated = True
            close(agent)
        if not status.updating:
            _next_episode(agent)

    return Ticking(nothing if algorithm.chooses_first else choose_ahead, tick, restart)
