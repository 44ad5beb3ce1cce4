"""A gesture, and the cells that it covers in each shape."""

import math
from dataclasses import dataclass, field
from enum import Enum
from itertools import pairwise

from engine.worlds import shapes
from engine.worlds.coordinates import Cell
from engine.worlds.grid import Grid
from engine.worlds.shapes import Box
from gui.model.document import new_number

Position = tuple[float, float]
"""Row and column, with their fractions."""


class StrokeShape(Enum):
    """Which cells a drag covers, with the shape's title, key and tooltip."""

    BRUSH = "Brush", "B", "Paint the cells that you drag over."
    LINE = "Line", "L", "Drag from one end of a line to the other."
    RECTANGLE = "Rectangle", "X", "Drag from corner to corner. With Shift, it is filled."
    FILL = "Fill", "F", "Paint all the like cells that are joined to the one you click."
    ROW = "Whole rows", "O", "Paint every row that you click or drag over."
    COLUMN = "Whole columns", "U", "Paint every column that you click or drag over."


def cell_of(place: Position) -> Cell:
    return math.floor(place[0]), math.floor(place[1])


def traced(points: list[Cell], shape: StrokeShape) -> list[Cell]:
    """A path without gaps through some points, however far apart a fast hand left them."""
    if shape is StrokeShape.LINE:
        return shapes.line(points[0], points[-1])
    if shape is StrokeShape.RECTANGLE:
        return shapes.outline(points[0], points[-1])
    return [points[0], *(cell for ends in pairwise(points) for cell in shapes.line(*ends)[1:])]


@dataclass
class Stroke:
    """A drag so far, and the grid on which it began."""

    base: Grid
    """The world as it was when the gesture began."""
    shape: StrokeShape
    places: list[Position]
    erasing: bool = False
    shifted: bool = False
    gesture: int = field(default_factory=new_number)
    _path: list[Cell] = field(default_factory=list, init=False)
    _places_traced: int = field(default=0, init=False)

    @property
    def first(self) -> Cell:
        return cell_of(self.places[0])

    @property
    def last(self) -> Cell:
        return cell_of(self.places[-1])

    @property
    def cells(self) -> list[Cell]:
        span, (rows, columns) = Box.spanning(self.first, self.last), self.base.shape
        if self.shape is StrokeShape.FILL:
            return shapes.flood(self.base, self.first)
        if self.shape is StrokeShape.ROW:
            return span._replace(left=0, columns=columns).within(self.base.shape).cells
        if self.shape is StrokeShape.COLUMN:
            return span._replace(top=0, rows=rows).within(self.base.shape).cells
        if self.shape is StrokeShape.RECTANGLE and self.shifted:
            return span.within(self.base.shape).cells
        if self.shape is StrokeShape.BRUSH:
            return self._brushed()
        return traced([self.first, self.last], self.shape)

    def _brushed(self) -> list[Cell]:
        """Only the places that are new since the last call are traced."""
        fresh = list(map(cell_of, self.places[max(self._places_traced - 1, 0) :]))
        self._path += traced(fresh, self.shape)[bool(self._path) :]
        self._places_traced = len(self.places)
        return list(self._path)
