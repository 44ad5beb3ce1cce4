"""The ways in which courses number a grid's cells."""

from typing import NamedTuple

Cell = tuple[int, int]
"""Row and column, from 0, with row 0 on top."""


class Coordinates(NamedTuple):
    """Row and column from the top left, or x and y from the bottom left."""

    is_xy: bool = False
    first: int = 0

    def row_label(self, row: int, rows: int) -> int:
        return self.first + (rows - 1 - row if self.is_xy else row)

    def name(self, cell: Cell, rows: int) -> str:
        across, down = self.first + cell[1], self.row_label(cell[0], rows)
        return f"({across}, {down})" if self.is_xy else f"[{down}, {across}]"

    def cell(self, one: int, other: int, rows: int) -> Cell:
        """The one that has these two numbers in its name."""
        one, other = one - self.first, other - self.first
        return (rows - 1 - other, one) if self.is_xy else (one, other)

    @property
    def parts(self) -> str:
        return "x, y" if self.is_xy else "row, column"


TITLES = {
    Coordinates(False, 0): "[row, column], from 0",
    Coordinates(False, 1): "[row, column], from 1",
    Coordinates(True, 0): "(x, y), from 0 at bottom left",
    Coordinates(True, 1): "(x, y), from 1 at bottom left",
}
