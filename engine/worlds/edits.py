"""Edits to a world. Each returns a new one."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Flags, Integers
from engine.errors import InputError
from engine.validation import Chance, Checked
from engine.worlds.base import WorldBase
from engine.worlds.coordinates import Cell
from engine.worlds.grid import Grid, Kind, Rewards, Special, check_size, inner_walls
from engine.worlds.moves import DIRECTIONS, Direction
from engine.worlds.shapes import Side

_World = TypeVar("_World", bound=WorldBase)


class Preset(NamedTuple):
    """A way of making short routes pay."""

    rewards: Rewards
    gamma: float
    goal: Kind | Special


_PAYING_EXIT = Special(kind="exit", reward=1)
STEP_PENALTY = Preset(Rewards(), 1.0, Kind.GOAL)
DISCOUNTED_GOAL = Preset(Rewards(step=0, goal=1, cliff=-1, hole=-1), 0.95, _PAYING_EXIT)
"""Its goal pays on a step of its own, so that a route of T moves is worth exactly γ^T."""


def blank_grid(rows: int, columns: int) -> Grid:
    """An empty room, with a start in one corner and a goal in the opposite one."""
    check_size(rows, columns)
    cells = np.zeros((rows, columns), np.uint16)
    cells[0, -1] = Kind.GOAL
    cells[-1, 0] = Kind.START
    return Grid.of(cells)


def _with(layer: NDArray[Any], cells: Sequence[Cell], value: object) -> NDArray[Any]:
    """A copy of a layer with a value in those of the cells that lie on it."""
    places = np.array(cells, int).reshape(-1, 2)
    rows, columns = places[((places >= 0) & (places < layer.shape[:2])).all(axis=1)].T
    changed = layer.copy()
    changed[rows, columns] = value
    return changed


def with_cells(grid: Grid, cells: Integers, added: Mapping[int, Special] | None = None) -> Grid:
    """Other cells. A special cell's definition goes with the last cell that used it."""
    gone = {key for key in grid.specials if (grid.cells == key).any() and not (cells == key).any()}
    specials = {key: special for key, special in grid.specials.items() if key not in gone}
    specials |= {key: special for key, special in (added or {}).items() if (cells == key).any()}
    return replace(grid, cells=cells, specials=specials)


def free_ids(taken: Collection[int]) -> Iterator[int]:
    """Ids for new special cells. They are code points, of letters that a map can show."""
    codes = chain(range(ord("A"), ord("Z") + 1), range(0xC0, 0xD7A4))
    return (c for c in codes if c not in taken and chr(c).isalpha() and chr(c) not in "SGHC")


def id_for(specials: Mapping[int, Special], special: Special) -> int:
    known = (key for key, other in specials.items() if other.given == special.given)
    key = next(chain(known, free_ids(specials)), None)
    if key is None:
        raise InputError("There are too many different special cells.")
    return key


def paint(grid: Grid, cells: Sequence[Cell], terrain: Kind | Special) -> Grid:
    if isinstance(terrain, Kind):
        return with_cells(grid, _with(grid.cells, cells, terrain))
    key = id_for(grid.specials, terrain)
    return with_cells(grid, _with(grid.cells, cells, key), {key: terrain})


def with_preset(grid: Grid, preset: Preset) -> Grid:
    """With its rewards, and its kind of goal in place of either preset's."""
    exits = [key for key, special in grid.specials.items() if special == _PAYING_EXIT]
    goals = [
        grid.cell(int(state)) for state in np.flatnonzero(np.isin(grid.cells, [Kind.GOAL, *exits]))
    ]
    return replace(paint(grid, goals, preset.goal), rewards=preset.rewards)


def set_thin_walls(grid: Grid, sides: Sequence[Side], there: bool = True) -> Grid:
    """Put up or take down thin walls."""
    walls = grid.thin_walls.copy()
    for row, column, below in sides:
        if grid.contains((row, column)):
            walls[row, column, int(below)] = there
    return replace(grid, thin_walls=inner_walls(walls))


def move_start(grid: Grid, cell: Cell) -> Grid:
    """Make a cell the only start."""
    if not grid.contains(cell):
        return grid
    cleared = grid.cells * (grid.cells != Kind.START)
    return with_cells(grid, _with(cleared, [cell], Kind.START))


def set_wind(grid: Grid, cells: Sequence[Cell], direction: Direction, strength: int) -> Grid:
    wind = (direction.down * strength, direction.right * strength)
    return replace(grid, wind=_with(grid.wind, cells, wind))


def set_policy(grid: Grid, cells: Sequence[Cell], direction: Direction | None) -> Grid:
    """Paint the policy's arrow in some cells or, with None, take it away."""
    blank = np.zeros((grid.cells.size, len(DIRECTIONS)), bool)
    arrows = grid.policies.get("painted", blank).reshape(*grid.shape, -1)
    arrows = _with(arrows, cells, [d == direction for d in DIRECTIONS]).reshape(blank.shape)
    others = {name: policy for name, policy in grid.policies.items() if name != "painted"}
    return replace(grid, policies=others | {"painted": arrows} if arrows.any() else others)


def erase(grid: Grid, cells: Sequence[Cell]) -> Grid:
    """Back to calm floor. Thin walls go where they lie between two of the cells."""
    erased = _with(np.zeros((*grid.shape, 2), bool), cells, True)
    erased[:, :-1, 0] &= erased[:, 1:, 0]
    erased[:-1, :, 1] &= erased[1:, :, 1]
    bare = paint(replace(grid, thin_walls=grid.thin_walls & ~erased), cells, Kind.FLOOR)
    return set_policy(set_wind(bare, cells, DIRECTIONS[0], 0), cells, None)


def resize(grid: Grid, rows: int, columns: int) -> Grid:
    """Add or cut rows at the bottom and columns at the right."""
    check_size(rows, columns)

    def fit(layer: NDArray[Any]) -> NDArray[Any]:
        fitted = np.zeros((rows, columns, *layer.shape[2:]), layer.dtype)
        kept = layer[:rows, :columns]
        fitted[: kept.shape[0], : kept.shape[1]] = kept
        return fitted

    policies = {
        name: fit(policy.reshape(*grid.shape, -1)).reshape(rows * columns, -1)
        for name, policy in grid.policies.items()
    }
    layers: dict[str, Any] = {"cells": fit(grid.cells), "wind": fit(grid.wind)}
    layers["thin_walls"] = inner_walls(fit(grid.thin_walls))
    return replace(grid, **layers, policies=policies)


class _Chances(Checked):
    """Checks them as a world file's would be checked."""

    slip: Chance = 0.0
    wind_chance: Chance = 1.0


def with_slip(grid: Grid, slip: object) -> Grid:
    return replace(grid, slip=_Chances.check({"slip": slip}).slip)


def with_wind_chance(grid: Grid, chance: object) -> Grid:
    return replace(grid, wind_chance=_Chances.check({"wind_chance": chance}).wind_chance)


def with_policy(world: _World, name: str, greedy: Flags) -> _World:
    """Keep a policy, given as states by actions, in the world as `painted` or `learned`."""
    width = len(DIRECTIONS) if isinstance(world, Grid) else greedy.shape[1]
    stored = np.zeros((len(greedy), width), bool)
    stored[:, world.policy_columns] = greedy
    if isinstance(world, Grid):
        stored[world.kinds.ravel() == Kind.EXIT] = False
    return replace(world, policies={**world.policies, name: stored})
