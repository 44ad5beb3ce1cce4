"""The distinct moves of a recording: what a world makes of them, and the world that they imply."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Integers, Records
from engine.core.records import NO_STATE
from engine.files.schema import world_from
from engine.mdp.table import Branch, Mdp
from engine.worlds.graph import check_transition_count
from engine.worlds.world import World


class Moves(NamedTuple):
    """Steps, grouped by their state, action, next state and ending."""

    firsts: Integers
    """For each group, its first step."""
    groups: Integers
    """For each step, its group."""
    counts: Integers


def moves_of(steps: Records) -> Moves:
    key = np.zeros(len(steps), np.int64)
    for name in "state", "own_action", "next_state", "terminated":
        part = np.where(steps[name] == NO_STATE, 0, steps[name].astype(np.int64) + 1)
        key = key * (part.max() + 1) + part
    _, firsts, groups, counts = np.unique(key, True, True, True)
    return Moves(firsts, groups, counts)


def ways_to(mdp: Mdp, state: int, action: int, next_state: int) -> list[Branch]:
    """The outcomes of an action that lead there. Any that ends will do for a state with no actions."""
    count = int(mdp.action_counts[state])
    branches = mdp.branches(state, min(action, count - 1)) if count else []
    is_nowhere = next_state == NO_STATE
    ways = [b for b in branches if b.next_state == next_state]
    # An outcome that ends without a place of its own has the state that it left for one.
    return ways or [b for b in branches if b.ends and (is_nowhere or b.next_state == state)]


def ends_in(mdp: Mdp, steps: Records, columns: Integers) -> Flags:
    """For each step, whether the world ends the episode with it."""
    moves = moves_of(steps)
    ends = []
    for state, own, after, reward in steps[moves.firsts][
        ["state", "own_action", "next_state", "reward"]
    ].tolist():
        ways = ways_to(mdp, state, columns[state, own], after)
        if ways:
            ends.append(min(ways, key=lambda way: abs(way.reward - reward)).ends)
        else:
            ends.append(after == NO_STATE or not mdp.live[after])
    return np.array(ends)[moves.groups]


def implied_world(
    steps: Records, states: Sequence[str], actions: Sequence[str]
) -> tuple[World, Integers]:
    """The graph that the steps imply, and `Recording.columns`. A state has the actions taken in it."""
    moves = moves_of(steps)
    check_transition_count(len(moves.firsts))
    taken = np.zeros((len(states), len(actions)), np.int64)
    np.add.at(taken, (steps["state"], steps["own_action"]), 1)
    acting = np.asarray(taken.any(axis=1))
    rewards = np.bincount(moves.groups, steps["reward"]) / moves.counts
    listed = steps[moves.firsts][["state", "own_action", "next_state", "terminated"]].tolist()
    transitions = [
        {
            "from": states[state],
            "action": actions[own],
            "to": None if after == NO_STATE or (ends and acting[after]) else states[after],
            "probability": count / taken[state, own],
            "reward": reward,
        }
        for (state, own, after, ends), count, reward in zip(
            listed, moves.counts, rewards, strict=True
        )
    ]
    begins = np.append(True, (steps["terminated"] | steps["truncated"])[:-1])
    starts = Counter(steps["state"][begins].tolist())
    episodes = math.fsum(starts.values())
    world = world_from(
        {
            "name": "Implied model",
            "states": list(states),
            "start": {states[state]: count / episodes for state, count in starts.items()},
            "terminal": [states[state] for state in np.flatnonzero(~acting).tolist()],
            "transitions": transitions,
        }
    )
    taken_first = np.argsort(taken == 0, axis=1, kind="stable")
    return world, np.argsort(taken_first, axis=1)
