"""The cells, and the sides of cells, that a gesture covers."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from engine.worlds.coordinates import Cell
from engine.worlds.grid import Grid
from engine.worlds.moves import COMPASS


class Side(NamedTuple):
    """The right side of a cell or, if `below`, its lower side."""

    row: int
    column: int
    below: bool


class Box(NamedTuple):
    """A rectangle of cells."""

    top: int
    left: int
    rows: int
    columns: int

    @classmethod
    def spanning(cls, one: Cell, other: Cell) -> "Box":
        (top, bottom), (left, right) = map(sorted, zip(one, other, strict=True))
        return cls(top, left, bottom - top + 1, right - left + 1)

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.top + self.rows), slice(self.left, self.left + self.columns)

    @property
    def cells(self) -> list[Cell]:
        return [
            (self.top + r, self.left + c) for r in range(self.rows) for c in range(self.columns)
        ]

    def contains(self, cell: Cell) -> bool:
        return 0 <= cell[0] - self.top < self.rows and 0 <= cell[1] - self.left < self.columns

    def moved(self, down: int, right: int) -> "Box":
        return self._replace(top=self.top + down, left=self.left + right)

    def within(self, shape: tuple[int, int]) -> "Box":
        """The part that lies on a grid of this shape. It may be empty."""
        top, left = min(max(self.top, 0), shape[0]), min(max(self.left, 0), shape[1])
        bottom, right = min(self.top + self.rows, shape[0]), min(self.left + self.columns, shape[1])
        return Box(top, left, max(bottom - top, 0), max(right - left, 0))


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


def outline(one: Cell, other: Cell) -> list[Cell]:
    """Once round the rectangle with these corners."""
    corners = [one, (one[0], other[1]), other, (other[0], one[1]), one]
    return [one, *(cell for start, end in pairwise(corners) for cell in line(start, end)[1:])]


def sides_along(corners: Sequence[Cell]) -> list[Side]:
    """The sides on a path of neighbouring corners. A cell shares its number with its top left one."""
    return [
        Side(row - 1, column, True) if one[0] == other[0] else Side(row, column - 1, False)
        for one, other in pairwise(corners)
        for row, column in [min(one, other)]
    ]


def flood(grid: Grid, start: Cell) -> list[Cell]:
    """The cells like this one that are joined to it without crossing a thin wall."""
    if not grid.contains(start):
        return []
    alike = (grid.cells == grid.cells[start]) & (grid.wind == grid.wind[start]).all(axis=2)
    unseen = {divmod(state, grid.shape[1]) for state in alike.ravel().nonzero()[0].tolist()} - {
        start
    }
    walls, found = grid.thin_walls.tolist(), [start]
    for row, column in found:
        for _, _, down, right in COMPASS:
            cell = row + down, column + right
            if cell in unseen and not walls[min(row, cell[0])][min(column, cell[1])][abs(down)]:
                unseen.remove(cell)
                found.append(cell)
    return found
