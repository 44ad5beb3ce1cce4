"""A priority queue of pairs of state and action: a heap, in which a pair stands at most once.

Each place has four children, which lie together in one entry: a long queue waits mostly for memory.
"""

from typing import Annotated, NamedTuple

import numpy as np

from engine.arrays import Floats, Index, Indices, Integers, Reals
from engine.core.agent import Agent
from engine.core.recording import keep_old_row
from engine.core.rng import draw, other_half
from engine.jit.marks import compiled, unsigned


class Queued:
    """What the queue keeps for each state, by action."""

    priority: Reals
    """0 for a pair that is not in the queue."""
    place: Indices


class Places:
    """Four places of the heap, as a further list in `agent.entries`. Place p is in entry p // 4."""

    urgency: Annotated[Floats, (np.float64, 4)]
    luck: Annotated[Integers, (np.uint32, 4)]
    """Breaks ties."""
    pair: Annotated[Integers, (np.uint32, 4)]
    """Its state times the width of a row, plus its action."""


_TOP = 3
"""The first place. The children of place p fill entry p - 2."""


class QueueStatus:
    """What the queue keeps for the run."""

    queued: Index


class _Item(NamedTuple):
    """What stands in a place."""

    urgency: float
    luck: int
    pair: int


@compiled
def _goes_before(one: _Item, other: _Item) -> bool:
    return (one.urgency > other.urgency) | (
        (one.urgency == other.urgency) & (one.luck > other.luck)
    )


@compiled
def _at(agent: Agent, place: int) -> _Item:
    places: Places = agent.entries[unsigned(place >> 2)]
    slot = unsigned(place & 3)
    return _Item(places.urgency[slot], places.luck[slot], places.pair[slot])


@compiled
def _pair_of(agent: Agent, item: _Item) -> tuple[int, int]:
    width = unsigned(len(agent.rows[0].q))
    return unsigned(item.pair // width), unsigned(item.pair % width)


@compiled
def _put(agent: Agent, place: int, item: _Item) -> None:
    places: Places = agent.entries[unsigned(place >> 2)]
    slot = unsigned(place & 3)
    places.urgency[slot], places.luck[slot], places.pair[slot] = item
    s, a = _pair_of(agent, item)
    agent.rows[s].place[a] = place


@compiled
def _rise(agent: Agent, place: int, item: _Item) -> None:
    """Put an item in a place that is free, or as far above that as it belongs."""
    while place > _TOP and _goes_before(item, _at(agent, (place >> 2) + 2)):
        _put(agent, place, _at(agent, (place >> 2) + 2))
        place = (place >> 2) + 2
    _put(agent, place, item)


@compiled
def _first_of(agent: Agent, one: int, other: int, last: int) -> int:
    """Of two places, where the second may be past the last."""
    return one + (other - one) * (
        (other <= last) & _goes_before(_at(agent, other), _at(agent, one))
    )


@compiled
def enqueue(agent: Agent, s: int, a: int, priority: float) -> None:
    """A pair that is there already keeps the higher of its two priorities."""
    row: Queued = agent.rows[s]
    if priority <= row.priority[a]:
        return
    place = int(row.place[a])
    if not row.priority[a]:
        place = int(_TOP + agent.own_status.queued)
        agent.own_status.queued += 1
    keep_old_row(agent, s)
    row.priority[a] = priority
    luck = unsigned(other_half(draw(agent.status)))
    _rise(agent, place, _Item(priority, luck, unsigned(s * len(row.priority) + a)))


@compiled
def dequeue(agent: Agent) -> tuple[int, int]:
    """The pair with the highest priority. Its gap sinks to the bottom, where the last pair fills it."""
    s, a = _pair_of(agent, _at(agent, _TOP))
    agent.own_status.queued -= 1
    last, gap = int(_TOP + agent.own_status.queued) - 1, _TOP
    while 4 * (gap - 2) <= last:
        child = 4 * (gap - 2)
        left, right = (
            _first_of(agent, child, child + 1, last),
            _first_of(agent, child + 2, child + 3, last),
        )
        child = _first_of(agent, left, right, last)
        _put(agent, gap, _at(agent, child))
        gap = child
    _rise(agent, gap, _at(agent, last + 1))
    keep_old_row(agent, s)
    agent.rows[s].priority[a] = 0.0
    return s, a


def requeue(agent: Agent) -> None:
    """Build the heap anew from the rows, after an edit has wiped some."""
    priorities = agent.rows["priority"].ravel()
    agent.own_status.queued = np.count_nonzero(priorities)
    for place, pair in enumerate(np.flatnonzero(priorities).tolist(), _TOP):
        _rise(agent, place, _Item(priorities[pair], 0, pair))
