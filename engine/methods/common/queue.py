"""A priority queue of pairs of state and action: a binary heap, in which a pair stands at most once."""

import numpy as np

from engine.arrays import Index, Indices, Real, Reals, Small
from engine.core.agent import Agent
from engine.core.recording import keep_old_row
from engine.core.rng import draw, other_half
from engine.jit.marks import compiled, unsigned


class Queued:
    """What the queue keeps for each state, by action."""

    priority: Reals
    """0 for a pair that is not in the queue."""
    place: Indices


class Place:
    """The heap, as a further list in `agent.entries`. Its places count from 1."""

    urgency: Real
    luck: Index
    """Breaks ties."""
    queued_state: Index
    queued_action: Small


class QueueStatus:
    """What the queue keeps for the run."""

    queued: Index


@compiled
def _goes_before(place: Place, urgency: float, luck: int) -> bool:
    return (place.urgency > urgency) | ((place.urgency == urgency) & (place.luck > luck))


@compiled
def _put(agent: Agent, index: int, urgency: float, luck: int, s: int, a: int) -> None:
    place: Place = agent.entries[index]
    place.urgency, place.luck, place.queued_state, place.queued_action = urgency, luck, s, a
    agent.rows[s].place[a] = index


@compiled
def _move(agent: Agent, index: int, place: Place) -> None:
    _put(agent, index, place.urgency, place.luck, place.queued_state, place.queued_action)


@compiled
def _rise(agent: Agent, index: int, urgency: float, luck: int, s: int, a: int) -> None:
    """Put a pair in a place that is free, or as far above that as it belongs."""
    while index > 1 and not _goes_before(agent.entries[unsigned(index >> 1)], urgency, luck):
        _move(agent, index, agent.entries[unsigned(index >> 1)])
        index = unsigned(index >> 1)
    _put(agent, index, urgency, luck, s, a)


@compiled
def enqueue(agent: Agent, s: int, a: int, priority: float) -> None:
    """A pair that is there already keeps the higher of its two priorities."""
    row: Queued = agent.rows[s]
    if priority <= row.priority[a]:
        return
    index = row.place[a]
    if not row.priority[a]:
        agent.own_status.queued += 1
        index = agent.own_status.queued
    keep_old_row(agent, s)
    row.priority[a] = priority
    _rise(agent, index, priority, unsigned(other_half(draw(agent.status))), s, a)


@compiled
def dequeue(agent: Agent) -> tuple[int, int]:
    """The pair with the highest priority. Its gap sinks to the bottom, where the last pair fills it."""
    heap, count = agent.entries, agent.own_status.queued
    s, a = heap[1].queued_state, heap[1].queued_action
    last: Place = heap[count]
    gap = unsigned(1)
    while 2 * gap < count:
        left: Place = heap[unsigned(2 * gap)]
        right: Place = heap[unsigned(2 * gap + 1)]
        goes_right = (2 * gap + 1 < count) & _goes_before(right, left.urgency, left.luck)
        child = unsigned(2 * gap + goes_right)
        _move(agent, gap, heap[child])
        gap = child
    if count > 1:
        _rise(agent, gap, last.urgency, last.luck, last.queued_state, last.queued_action)
    agent.own_status.queued = count - 1
    keep_old_row(agent, s)
    agent.rows[s].priority[a] = 0.0
    return s, a


def requeue(agent: Agent) -> None:
    """Build the heap anew from the rows, after an edit has wiped some."""
    priorities = agent.rows["priority"]
    agent.own_status.queued = np.count_nonzero(priorities)
    for index, (s, a) in enumerate(np.argwhere(priorities).tolist(), 1):
        _rise(agent, index, priorities[s, a], 0, s, a)
