"""Edits to a world. Each returns a new one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Flags
from engine.worlds.base import WorldBase
from engine.worlds.grid import Cell, Grid, Kind, Rewards, check_size
from engine.worlds.moves import DIRECTIONS, Direction

_World = TypeVar("_World", bound=WorldBase)


class Preset(NamedTuple):
    """A way of making short routes pay."""

    rewards: Rewards
    gamma: float


STEP_PENALTY = Preset(Rewards(), 1.0)
DISCOUNTED_GOAL = Preset(Rewards(step=0, goal=1, cliff=-1, hole=-1), 0.95)


def blank_grid(rows: int, columns: int) -> Grid:
    """An empty room, with a start in one corner and a goal in the opposite one."""
    check_size(rows, columns)
    cells = np.zeros((rows, columns), np.uint16)
    cells[0, -1] = Kind.GOAL
    cells[-1, 0] = Kind.START
    return Grid(cells=cells, wind=np.zeros((rows, columns, 2), np.int8))


def line(start: Cell, end: Cell) -> list[Cell]:
    """The cells from one to another, each sharing a side with the last, so that a wall holds."""
    (row, column), cells = start, [start]
    down, right = end[0] - row, end[1] - column
    while (row, column) != end:
        rows_done, columns_done = abs(row - start[0]) + 0.5, abs(column - start[1]) + 0.5
        if rows_done * abs(right) < columns_done * abs(down):
            row += 1 if down > 0 else -1
        else:
            column += 1 if right > 0 else -1
        cells.append((row, column))
    return cells


def _with(layer: NDArray[Any], cells: Sequence[Cell], value: object) -> NDArray[Any]:
    """A copy of a layer with a value in those of the cells that lie on it."""
    places = np.array(cells, int).reshape(-1, 2)
    rows, columns = places[((places >= 0) & (places < layer.shape[:2])).all(axis=1)].T
    changed = layer.copy()
    changed[rows, columns] = value
    return changed


def paint(grid: Grid, cells: Sequence[Cell], key: int) -> Grid:
    return replace(grid, cells=_with(grid.cells, cells, key))


def move_start(grid: Grid, cell: Cell) -> Grid:
    """Make a cell the only start."""
    if not grid.contains(cell):
        return grid
    cleared = grid.cells * (grid.cells != Kind.START)
    return replace(grid, cells=_with(cleared, [cell], Kind.START))


def blow(grid: Grid, cells: Sequence[Cell], direction: Direction, strength: int) -> Grid:
    wind = (direction.down * strength, direction.right * strength)
    return replace(grid, wind=_with(grid.wind, cells, wind))


def point(grid: Grid, cells: Sequence[Cell], direction: Direction | None) -> Grid:
    """Paint the policy's arrow in some cells or, with None, take it away."""
    blank = np.zeros((grid.cells.size, len(DIRECTIONS)), bool)
    arrows = grid.policies.get("painted", blank).reshape(*grid.shape, -1)
    arrows = _with(arrows, cells, [d == direction for d in DIRECTIONS]).reshape(blank.shape)
    others = {name: policy for name, policy in grid.policies.items() if name != "painted"}
    return replace(grid, policies=others | {"painted": arrows} if arrows.any() else others)


def erase(grid: Grid, cells: Sequence[Cell]) -> Grid:
    """Back to calm floor."""
    return point(blow(paint(grid, cells, Kind.FLOOR), cells, DIRECTIONS[0], 0), cells, None)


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
    return replace(grid, cells=fit(grid.cells), wind=fit(grid.wind), policies=policies)


def with_policy(world: _World, name: str, greedy: Flags) -> _World:
    """Keep a policy, given as states by actions, in the world as `painted` or `learned`."""
    width = len(DIRECTIONS) if isinstance(world, Grid) else greedy.shape[1]
    stored = np.zeros((len(greedy), width), bool)
    stored[:, world.policy_columns] = greedy
    return replace(world, policies={**world.policies, name: stored})
