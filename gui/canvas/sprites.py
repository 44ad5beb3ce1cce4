"""Drawing one small picture in many places. On screen it becomes a sprite; in a file it stays paths."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter, QPixmap

from engine.arrays import Floats, Integers
from gui.canvas.projection import Projection

Drawing = Callable[[QPainter, int], None]
"""Draws the picture with some key, in a cell of side 1 around the origin."""

_MARGIN = 0.12
_MOST_SPRITES = 3000


class _Sprite(NamedTuple):
    """A small picture, drawn once at the screen's resolution."""

    pixmap: QPixmap
    x: float
    y: float
    """Its centre, from the cell's, in device pixels."""


class Stamper:
    """This one draws paths, so it may be used on any thread and gives true vector files."""

    def stamp(
        self,
        painter: QPainter,
        projection: Projection,
        name: object,
        draw: Drawing,
        keys: Integers,
        centres: Floats,
    ) -> None:
        """Draw at each centre the picture with that key. Negative keys draw nothing.

        `name` must tell apart any two drawings that could differ for the same key.
        """
        wanted = np.flatnonzero(keys >= 0)
        keys, centres = keys.ravel()[wanted], centres.reshape(-1, 2).take(wanted, axis=0)
        order = np.argsort(
            keys.astype(np.int16) if keys.max(initial=0) < 2**15 else keys, kind="stable"
        )
        keys, centres = keys[order], centres.take(order, axis=0)
        firsts = np.flatnonzero(np.diff(keys, prepend=-1)).tolist()
        for first, last in zip(firsts, [*firsts[1:], len(keys)], strict=False):
            self._repeat(painter, projection, name, draw, int(keys[first]), centres[first:last])

    def _repeat(
        self,
        painter: QPainter,
        projection: Projection,
        name: object,
        draw: Drawing,
        key: int,
        centres: Floats,
    ) -> None:
        for x, y in centres.tolist():
            painter.save()
            painter.translate(x, y)
            painter.scale(projection.size, projection.size)
            draw(painter, key)
            painter.restore()


class SpriteStamper(Stamper):
    """Draws each picture once and copies it, which is faster on screen."""

    def __init__(self) -> None:
        self._sprites: dict[tuple[object, int], _Sprite] = {}
        self._scale = (0.0, 0.0)
        self._fragments = PrimitiveArray(QPainter.PixmapFragment, 10)

    def _repeat(
        self,
        painter: QPainter,
        projection: Projection,
        name: object,
        draw: Drawing,
        key: int,
        centres: Floats,
    ) -> None:
        if self._scale != (projection.size, projection.ratio) or len(self._sprites) > _MOST_SPRITES:
            self._scale, self._sprites = (projection.size, projection.ratio), {}
        if (name, key) not in self._sprites:
            self._sprites[name, key] = _render(draw, key, projection.size * projection.ratio)
        pixmap, x, y = self._sprites[name, key]
        self._fragments.resize(len(centres))
        fragments, scale = self._fragments.ndarray(), 1 / projection.ratio
        fragments[:, :2] = centres + np.array([x, y]) * scale
        fragments[:, 2:] = 0, 0, pixmap.width(), pixmap.height(), scale, scale, 0, 1
        arguments: list[Any] = [*self._fragments.drawargs(), pixmap]
        painter.drawPixmapFragments(*arguments)


def _render(draw: Drawing, key: int, pixels: float) -> _Sprite:
    """Cropped to what it covers, since blending empty pixels takes as long as any others."""
    side = math.ceil(pixels) + 2 * math.ceil(_MARGIN * pixels)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(pixels, pixels)
        draw(painter, key)
    inked = np.frombuffer(image.constBits(), np.uint32).reshape(side, side) != 0
    rows, columns = (np.flatnonzero(inked.any(axis=axis)).tolist() or [0] for axis in (1, 0))
    crop = QRect(columns[0], rows[0], columns[-1] - columns[0] + 1, rows[-1] - rows[0] + 1)
    x, y = crop.left() + (crop.width() - side) / 2, crop.top() + (crop.height() - side) / 2
    return _Sprite(QPixmap.fromImage(image.copy(crop)), x, y)
