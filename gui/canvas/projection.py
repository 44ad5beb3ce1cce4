"""From a world's rows and columns to pixels, for one picture."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from engine.arrays import Floats
from engine.worlds.coordinates import Cell
from engine.worlds.shapes import Box

_LARGEST_FITTED = 190.0


@dataclass(frozen=True)
class Projection:
    """A unit is a cell. x runs along the columns and y down the rows."""

    left: float = 0.0
    top: float = 0.0
    size: float = 1.0
    ratio: float = 1.0
    """Device pixels to a point."""

    @classmethod
    def fitting(cls, rows: float, columns: float, area: QRectF, ratio: float = 1.0) -> "Projection":
        size = max(min(area.width() / columns, area.height() / rows, _LARGEST_FITTED), 0.1)
        size = cls(size=size, ratio=ratio).snapped(math.floor).size
        centre = area.center()
        return cls(
            centre.x() - size * columns / 2, centre.y() - size * rows / 2, size, ratio
        ).snapped()

    def snapped(self, rounding: Callable[[float], int] = round) -> "Projection":
        """On whole device pixels, so that every cell is drawn alike."""
        pixels = self.size * self.ratio
        size = rounding(pixels) / self.ratio if pixels >= 3 else self.size
        left, top = (round(at * self.ratio) / self.ratio for at in (self.left, self.top))
        return Projection(left, top, size, self.ratio)

    def point(self, row: float, column: float) -> QPointF:
        return QPointF(self.left + column * self.size, self.top + row * self.size)

    def centre(self, cell: Cell) -> QPointF:
        return self.point(cell[0] + 0.5, cell[1] + 0.5)

    def rect(self, box: Box) -> QRectF:
        return QRectF(
            self.point(box.top, box.left), self.point(box.top + box.rows, box.left + box.columns)
        )

    def place(self, point: QPointF) -> tuple[float, float]:
        """Row and column, with their fractions."""
        return (point.y() - self.top) / self.size, (point.x() - self.left) / self.size

    def visible(self, area: QRectF, shape: tuple[int, int]) -> Box:
        top, left = map(math.floor, self.place(area.topLeft()))
        bottom, right = map(math.ceil, self.place(area.bottomRight()))
        return Box(top, left, bottom - top, right - left).within(shape)

    def centres(self, box: Box) -> Floats:
        """Rows by columns by (x, y)."""
        return _centres(self, box)


@lru_cache(maxsize=8)
def _centres(projection: Projection, box: Box) -> Floats:
    x = projection.left + (box.left + 0.5 + np.arange(box.columns)) * projection.size
    y = projection.top + (box.top + 0.5 + np.arange(box.rows)) * projection.size
    return np.stack(np.meshgrid(x, y), axis=-1)
