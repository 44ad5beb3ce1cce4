"""The model that a planning method learns: what has followed each state and action, and how often.

`agent.entries` lists the outcomes that have been seen. Entry 0 is not used, so that 0 can mean none.
"""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Count, Flag, Index, Indices, Real, Records, Small, Smalls
from engine.core.agent import Agent
from engine.core.recording import keep_old_row
from engine.core.records import Move
from engine.core.rng import below, draw, fraction
from engine.errors import InputError
from engine.jit.marks import compiled, unsigned
from engine.mdp.table import Mdp

MOST_OUTCOMES = 8_000_000


class Seen:
    """An outcome of a state and action. Those that differ only in their rewards count as one."""

    reward: Real
    """The latest."""
    mean_reward: Real
    count: Count
    state: Index
    next_state: Index
    sibling: Index
    """Another outcome of the same pair. They form a ring."""
    also_into: Index
    """Another outcome that leads to the same state, or 0."""
    action: Small
    terminated: Flag


class Known:
    """What the model keeps for each state."""

    latest: Indices
    """By action, the outcome that was seen last, or 0."""
    into: Index
    """An outcome that leads here, or 0."""
    tried: Smalls
    tried_count: Small
    """How many of `tried` are actions that have been taken here."""


class Visited:
    """A second list in the same entries: the states in which the agent has acted."""

    visited: Index


class ModelStatus:
    """What the model keeps for the run."""

    visited_count: Index


@compiled
def _link(agent: Agent, index: int) -> None:
    """Make a new outcome known to its pair, and to the state that it leads to."""
    seen: Seen = agent.entries[index]
    row: Known = agent.rows[seen.state]
    if not row.tried_count:
        agent.entries[agent.own_status.visited_count].visited = seen.state
        agent.own_status.visited_count += 1
    if row.latest[seen.action]:
        other: Seen = agent.entries[row.latest[seen.action]]
        seen.sibling, other.sibling = other.sibling, index
    else:
        seen.sibling = index
        row.tried[row.tried_count] = seen.action
        row.tried_count += 1
    if not seen.terminated:
        there: Known = agent.rows[seen.next_state]
        seen.also_into, there.into = there.into, index


@compiled
def _outcome_of(agent: Agent, move: Move) -> int:
    """Its entry, which is made if it is new."""
    first = index = agent.rows[move.state].latest[move.action]
    while index:
        seen: Seen = agent.entries[index]
        if seen.terminated == move.terminated and seen.next_state == move.next_state:
            return unsigned(index)
        index = unsigned(0 if seen.sibling == first else seen.sibling)
    index = unsigned(max(agent.status.entries, 1))
    agent.status.entries = index + 1
    seen = agent.entries[index]
    seen.state, seen.action = move.state, move.action
    seen.next_state, seen.terminated = move.next_state, move.terminated
    seen.count, seen.mean_reward = 0, 0.0
    _link(agent, index)
    return index


@compiled
def remember(agent: Agent, move: Move) -> None:
    """Model(S, A) ← R, S′. Both kinds of model are kept, so that a run can change between them."""
    keep_old_row(agent, move.state)
    index = agent.rows[move.state].latest[move.action] = _outcome_of(agent, move)
    seen: Seen = agent.entries[index]
    seen.reward = move.reward
    seen.count += 1
    seen.mean_reward += (move.reward - seen.mean_reward) / seen.count


@compiled
def any_visited(agent: Agent, bits: int) -> int:
    return unsigned(agent.entries[below(bits, agent.own_status.visited_count)].visited)


@compiled
def times_tried(agent: Agent, latest: int) -> int:
    """The pair of an outcome."""
    total, index = agent.entries[latest].count, agent.entries[latest].sibling
    while index != latest:
        total, index = total + agent.entries[index].count, agent.entries[index].sibling
    return int(total)


@compiled
def recall(agent: Agent, s: int, a: int) -> Move:
    """R, S′ ← Model(S, A), for a pair that has been tried."""
    latest = agent.rows[s].latest[a]
    seen: Seen = agent.entries[latest]
    if not agent.own.counts:
        return Move(s, a, seen.reward, seen.next_state, seen.terminated)
    if seen.sibling != latest:
        left = int(fraction(draw(agent.status)) * times_tried(agent, latest))
        while left >= seen.count:
            left -= seen.count
            seen = agent.entries[seen.sibling]
    return Move(s, a, seen.mean_reward, seen.next_state, seen.terminated)


def outcomes_needed(mdp: Mdp, settings: object, in_use: int) -> int:
    if mdp.most_next_states > MOST_OUTCOMES:
        raise InputError(
            f"A model of this world would have more than {MOST_OUTCOMES:,} outcomes. "
            "Use fewer starts, fewer moves or a smaller world."
        )
    return in_use + mdp.most_next_states + 1


def outcomes_of(rows: Records, entries: Records, state: int, action: int) -> Iterator[Seen]:
    """All that have been seen, the latest first."""
    first = index = rows[state].latest[action]
    while index:
        yield entries[index]
        index = 0 if entries[index].sibling == first else entries[index].sibling


def mend(agent: Agent) -> bool:
    """Where an edit has wiped a state's row, forget its outcomes. Returns whether any row was wiped."""
    rows, status = agent.rows, agent.status
    seen = agent.entries[1 : status.entries]
    latest = rows["latest"][seen["state"], seen["action"]]
    if latest.all() and (seen["terminated"] | (rows["into"][seen["next_state"]] > 0)).all():
        return False
    is_latest = latest == np.arange(1, len(seen) + 1)
    order = np.argsort(is_latest, kind="stable")
    kept = seen[order[latest[order] > 0]]
    status.entries, agent.own_status.visited_count = len(kept) + 1, 0
    rows["latest"] = rows["into"] = rows["tried_count"] = 0
    for field in Seen.__annotations__:
        agent.entries[field][1 : status.entries] = kept[field]
    for index, outcome in enumerate(kept, 1):
        _link(agent, index)
        rows[outcome.state].latest[outcome.action] = index
    return True
