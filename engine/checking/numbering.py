"""What another program's labels for states and actions mean in a world."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import permutations
from typing import NamedTuple

import numpy as np

from engine.arrays import Integers
from engine.checking.recorded_moves import ways_to
from engine.core.records import NO_STATE
from engine.errors import InputError
from engine.worlds.grid import Grid
from engine.worlds.moves import DIRECTIONS
from engine.worlds.world import World, compile_world

LACKING = -1
_MOST_ACTIONS_REORDERED = 4
_COMPASS_NAMES = {"up": "north", "right": "east", "down": "south", "left": "west"}
_DIRECTION_NAMED = {
    other: name for name, point in _COMPASS_NAMES.items() for other in (point, point[0], name[0])
} | {direction.sign: direction.name for direction in DIRECTIONS}


class StateNumbers(NamedTuple):
    """One way to read some labels."""

    numbers: list[int]
    """For each label its state, NO_STATE for a blank, or LACKING."""
    remark: str = ""


def whole_number(label: str) -> int | None:
    """3, or 3.0 as a table of floats has it."""
    with suppress(ValueError):
        if (value := float(label)).is_integer():
            return int(value)
    return None


def _named(world: World, label: str) -> int:
    if not isinstance(world, Grid):
        return world.dynamics.numbers.get(label, LACKING)
    with suppress(InputError):
        return world.state_named(label)
    return LACKING


def state_readings(world: World, labels: Sequence[str]) -> list[StateNumbers]:
    """As names, as numbers from 0, and as numbers from 1."""

    def counted_from(first: int) -> list[int]:
        numbers = [whole_number(label) for label in labels]
        known = range(first, first + world.state_count)
        return [n - first if n is not None and n in known else LACKING for n in numbers]

    readings = [
        StateNumbers([_named(world, label) for label in labels]),
        StateNumbers(counted_from(0)),
        StateNumbers(counted_from(1), "Its states are taken to count from 1."),
    ]
    for reading in readings:
        if "" in labels:
            reading.numbers[labels.index("")] = NO_STATE
    return readings


def action_named(world: World, state: int, label: str) -> int:
    """LACKING if the state has no such action. A blank will do for an only action."""
    names = world.action_names(state)
    if isinstance(world, Grid):
        tidy = re.sub(r"[\s_]", "-", label.lower())
        label = _DIRECTION_NAMED.get(tidy, tidy)
    if not label and len(names) == 1:
        return 0
    return names.index(label) if label in names else LACKING


def action_order(world: World, moves: Integers) -> tuple[list[int], int]:
    """The world's number for each of the program's actions, and how many moves that leaves impossible.

    Each row of `moves` is a state, an action and a next state. Programs number a grid's directions
    in any order, so the one that suits the moves best is taken, and TD Lab's own among equals.
    """
    mdp = compile_world(world)
    actions = range(mdp.width)
    may_differ = isinstance(world, Grid) and mdp.width <= _MOST_ACTIONS_REORDERED
    misfits = np.zeros((mdp.width, mdp.width), int)
    for state, own, after in moves.tolist():
        for action in actions if may_differ else [own]:
            misfits[own, action] += not ways_to(mdp, state, action, after)
    orders = [list(order) for order in permutations(actions)] if may_differ else [list(actions)]
    best = min(orders, key=lambda order: misfits[actions, order].sum())
    return best, int(misfits[actions, best].sum())
