"""Worlds made from a seed. In each, the goal can be reached from the start."""

from collections.abc import Iterator
from random import Random

import numpy as np

from engine.arrays import Flags
from engine.errors import InputError
from engine.worlds.coordinates import Cell
from engine.worlds.edits import blank_grid
from engine.worlds.grid import Grid, Kind, check_size, inner_walls
from engine.worlds.moves import COMPASS


def _check(rows: int, columns: int, share: float = 0.0) -> None:
    check_size(rows, columns)
    if min(rows, columns) < 3:
        raise InputError("A generated world needs at least 3 rows and 3 columns.")
    if not 0 <= share <= 1:
        raise InputError(f"A share must be from 0 to 1, not {share}.")


def _finished(closed: Flags, kind: Kind = Kind.WALL, **parts: Flags) -> Grid:
    """The start is in the bottom left corner, and the goal in the top right one."""
    cells = closed * kind.value
    cells[-1, 0], cells[0, -1] = Kind.START, Kind.GOAL
    return Grid.of(cells, **parts)


def _below(random: Random, count: int) -> int:
    """Only Random.random is promised to give the same numbers in every Python."""
    return int(random.random() * count)


def _partitions(rows: int, columns: int, loops: float, random: Random) -> Flags:
    """The thin walls of a maze dug depth first, of which a share is then taken down."""
    walls = np.ones((rows, columns, 2), bool)
    path, seen = [(0, 0)], {(0, 0)}

    def fresh(row: int, column: int) -> Iterator[Cell]:
        for _, _, down, right in COMPASS:
            cell = row + down, column + right
            if 0 <= cell[0] < rows and 0 <= cell[1] < columns and cell not in seen:
                yield cell

    while path:
        if choices := list(fresh(*path[-1])):
            cell = choices[_below(random, len(choices))]
            walls[*min(cell, path[-1]), int(cell[0] != path[-1][0])] = False
            seen.add(cell)
            path.append(cell)
        else:
            path.pop()
    chances = np.array([random.random() for _ in range(walls.size)]).reshape(walls.shape)
    return inner_walls(walls & (chances >= loops))


def _stretched(rooms: int, size: int, side: int) -> list[int]:
    """For each row or column: twice the number of its room, plus 1 in the wall after that room."""
    return [
        min(2 * (at // (side + 1)) + (at % (side + 1) == side), 2 * rooms - 2) for at in range(size)
    ]


def _thickened(walls: Flags, rows: int, columns: int, side: int) -> Flags:
    """Thin walls as wall cells, around rooms with this side. The last rooms take up the slack."""
    closed = np.zeros((2 * walls.shape[0], 2 * walls.shape[1]), bool)
    closed[::2, 1::2], closed[1::2, ::2], closed[1::2, 1::2] = walls[..., 0], walls[..., 1], True
    return closed[
        np.ix_(_stretched(len(walls), rows, side), _stretched(walls.shape[1], columns, side))
    ]


def maze(rows: int, columns: int, seed: int = 0, loops: float = 0.0, thin: bool = False) -> Grid:
    """With no loops there is one way between any two places. `loops` is the share of walls opened."""
    _check(rows, columns, loops)
    if thin:
        walls = _partitions(rows, columns, loops, Random(seed))
        return _finished(np.zeros((rows, columns), bool), thin_walls=walls)
    walls = _partitions((rows + 1) // 2, (columns + 1) // 2, loops, Random(seed))
    return _finished(_thickened(walls, rows, columns, 1))


def rooms(rows: int, columns: int, seed: int = 0, side: int = 5) -> Grid:
    """Square rooms, most of them with a door to each neighbour."""
    _check(rows, columns)
    random, side = Random(seed), max(side, 2)
    counts = [max(round((size + 1) / (side + 1)), 1) for size in (rows, columns)]
    counts = [
        min(count, (size - 1) // (side + 1) + 1)
        for count, size in zip(counts, (rows, columns), strict=True)
    ]
    doorless = _partitions(counts[0], counts[1], 0.6, random)
    closed = _thickened(np.ones_like(doorless), rows, columns, side)
    for row, column, below in np.argwhere(inner_walls(~doorless)).tolist():
        top, left = row * (side + 1), column * (side + 1)
        along = _below(random, min(side, columns - left if below else rows - top))
        closed[(top + side, left + along) if below else (top + along, left + side)] = False
    return _finished(closed)


def scattered(
    rows: int, columns: int, seed: int = 0, share: float = 0.2, kind: Kind = Kind.WALL
) -> Grid:
    """Obstacles or holes on about this share of the cells, except along one hidden way through."""
    _check(rows, columns, share)
    random = Random(seed)
    closed = np.array([[random.random() < share for _ in range(columns)] for _ in range(rows)])
    row, column = rows - 1, 0
    while (row, column) != (0, columns - 1):
        if _below(random, row + columns - 1 - column) < row:
            row -= 1
        else:
            column += 1
        closed[row, column] = False
    return _finished(closed, kind)


NEW_KINDS = {
    "empty": "Empty",
    "maze": "Maze",
    "thin": "Maze with thin walls",
    "rooms": "Rooms",
    "obstacles": "Scattered obstacles",
    "holes": "Scattered holes",
}
NEW_SIZE, NEW_LOOPS, NEW_SHARE = (9, 13), 0.1, 0.2


def new_world(
    kind: str,
    rows: int,
    columns: int,
    seed: int,
    loops: float = NEW_LOOPS,
    share: float = NEW_SHARE,
) -> Grid:
    """One of NEW_KINDS, which are what File > New offers."""
    if kind in ("maze", "thin"):
        return maze(rows, columns, seed, loops, thin=kind == "thin")
    if kind in ("obstacles", "holes"):
        return scattered(rows, columns, seed, share, Kind.HOLE if kind == "holes" else Kind.WALL)
    return rooms(rows, columns, seed) if kind == "rooms" else blank_grid(rows, columns)
