"""Drawing one small picture in many cells. On screen it becomes a sprite; in a file it stays paths."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QImage, QPainter, QPixmap

from engine.arrays import Floats, Integers
from engine.worlds.shapes import Box
from gui.canvas.projection import Projection

Drawing = Callable[[QPainter, int], None]
"""Draws the picture with some key, in a cell of side 1 around the origin."""

_MARGIN = 0.12
_LARGEST_TILE = 14
"""In device pixels. Cells this small are many, and it is quicker to piece them together in an array."""


def _wanted(projection: Projection, box: Box, keys: Integers) -> tuple[Integers, Floats]:
    """The keys that draw something, and the middles of their cells."""
    places = np.flatnonzero(keys >= 0)
    each = keys.size // (box.rows * box.columns)
    return keys.ravel()[places], projection.centres(box).reshape(-1, 2).take(places // each, axis=0)


class Stamper:
    """This one draws paths, so it may be used on any thread and gives true vector files."""

    def stamp(
        self,
        painter: QPainter,
        projection: Projection,
        box: Box,
        name: object,
        draw: Drawing,
        keys: Integers,
    ) -> None:
        """Draw in each cell of the box the picture with its key, or keys. Negative ones draw nothing.

        `name` must tell apart any two drawings that could differ for the same key.
        """
        keys, centres = _wanted(projection, box, keys)
        for key, (x, y) in zip(keys.tolist(), centres.tolist(), strict=True):
            painter.save()
            painter.translate(x, y)
            painter.scale(projection.size, projection.size)
            draw(painter, key)
            painter.restore()


def _render(draw: Drawing, key: int, pixels: float, side: int) -> QImage:
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(pixels, pixels)
        draw(painter, key)
    return image


def _pixels_of(image: QImage) -> Integers:
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width()).copy()


class _Atlas:
    """Sprites of one cell size, packed in rows into one pixmap so that one call draws them all."""

    def __init__(self, pixels: float) -> None:
        self.pixels = pixels
        self.pixmap = QPixmap(*[1024 if pixels < 90 else 2048] * 2)
        self.pixmap.fill(Qt.GlobalColor.transparent)
        self._places: dict[object, Floats] = {}
        """By name and then key: the sprite's middle from the cell's, and its rectangle in the pixmap."""
        self._free, self._row_height = QPoint(), 0

    def places(self, name: object, draw: Drawing, keys: Integers) -> Floats | None:
        """None if there is no room."""
        known = self._places.get(name, np.zeros((0, 6)))
        if (more := int(keys.max()) + 1 - len(known)) > 0:
            known = self._places[name] = np.pad(known, ((0, more), (0, 0)))
        for key in np.unique(keys[known[keys, 4] == 0]).tolist():
            if not (place := self._add(draw, key)):
                return None
            known[key] = place
        return known.take(keys, axis=0)

    def _add(self, draw: Drawing, key: int) -> tuple[float, ...] | None:
        """It is cropped to what it covers, since blending empty pixels takes as long as any others."""
        side = math.ceil(self.pixels) + 2 * math.ceil(_MARGIN * self.pixels)
        image = _render(draw, key, self.pixels, side)
        inked = _pixels_of(image) != 0
        rows, columns = (np.flatnonzero(inked.any(axis=axis)).tolist() or [0] for axis in (1, 0))
        crop = QRect(QPoint(columns[0], rows[0]), QPoint(columns[-1], rows[-1]))
        if self._free.x() + crop.width() > self.pixmap.width():
            self._free, self._row_height = QPoint(0, self._free.y() + self._row_height), 0
        at = QPoint(self._free)
        if at.y() + crop.height() > self.pixmap.height():
            return None
        with QPainter(self.pixmap) as painter:
            painter.drawImage(at, image, crop)
        self._free.setX(at.x() + crop.width())
        self._row_height = max(self._row_height, crop.height())
        x, y = crop.left() + (crop.width() - side) / 2, crop.top() + (crop.height() - side) / 2
        return x, y, at.x(), at.y(), crop.width(), crop.height()


class SpriteStamper(Stamper):
    """Draws each picture once and copies it, which is faster on screen."""

    def __init__(self) -> None:
        self._atlas: _Atlas | None = None
        self._tiles: dict[object, dict[int, Integers]] = {}
        self._pixels = 0.0
        self._pieced: Integers = np.zeros(0, np.uint32)
        """The pixels of the last tiled image, which does not own them."""
        self._fragments = PrimitiveArray(QPainter.PixmapFragment, 10)

    def stamp(
        self,
        painter: QPainter,
        projection: Projection,
        box: Box,
        name: object,
        draw: Drawing,
        keys: Integers,
    ) -> None:
        pixels, count = round(projection.size * projection.ratio, 6), np.count_nonzero(keys >= 0)
        if not count:
            return
        if pixels != self._pixels:
            self._pixels, self._atlas, self._tiles = pixels, None, {}
        if (
            pixels <= _LARGEST_TILE
            and pixels.is_integer()
            and keys.ndim == 1
            and count > keys.size / 10
        ):
            painter.drawImage(projection.rect(box), self._tiled(box, name, draw, keys))
            return
        self._atlas = self._atlas or _Atlas(pixels)
        wanted, centres = _wanted(projection, box, keys)
        places = self._atlas.places(name, draw, wanted)
        if places is None:
            self._atlas = None
            super().stamp(painter, projection, box, name, draw, keys)
            return
        self._fragments.resize(len(centres))
        fragments, scale = self._fragments.ndarray(), 1 / projection.ratio
        fragments[:, :2] = centres + places[:, :2] * scale
        fragments[:, 2:6] = places[:, 2:]
        fragments[:, 6:] = scale, scale, 0, 1
        arguments: list[Any] = [*self._fragments.drawargs(), self._atlas.pixmap]
        painter.drawPixmapFragments(*arguments)

    def _tiled(self, box: Box, name: object, draw: Drawing, keys: Integers) -> QImage:
        side, tiles = int(self._pixels), self._tiles.setdefault(name, {})
        places = keys + 1
        counts = np.bincount(places)
        table = np.zeros((len(counts), side, side), np.uint32)
        for key in np.flatnonzero(counts[1:]).tolist():
            if key not in tiles:
                tiles[key] = _pixels_of(_render(draw, key, side, side))
            table[key + 1] = tiles[key]
        # A tile's row is taken as one item, which is several times faster than pixel by pixel.
        rows = table.view(np.dtype((np.void, 4 * side))).ravel()
        lines = places.reshape(box.rows, 1, box.columns) * side + np.arange(side)[:, None]
        self._pieced = rows.take(lines).view(np.uint32)
        size = box.columns * side, box.rows * side
        return QImage(self._pieced.data, *size, QImage.Format.Format_ARGB32_Premultiplied)
