"""pyqtgraph's items, with a second way to paint that any viewer of a file can follow.

On screen they rest on pens and sprites that ignore the ViewBox's scale, which SVG has no sure way to say.
"""

from typing import Any

import pyqtgraph
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QTransform
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem

SYMBOLS = "o", "s", "t1", "d", "t", "star", "p", "t2"


def _in_pixels(item: QGraphicsItem, painter: QPainter) -> QTransform:
    """Have the painter take the scene's pixels. Returns the way there from the item's data."""
    to_scene = item.sceneTransform()
    painter.setWorldTransform(to_scene.inverted()[0], combine=True)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    return to_scene


def renew_clip(item: QGraphicsItem, painter: QPainter) -> None:
    """Qt's SVG writer leaves one item's clip on all later ones that have none of their own."""
    painter.setClipRect(item.boundingRect().adjusted(-2, -2, 2, 2))


def _scalable(pen: QPen) -> QPen:
    """The same pen, with a width that is scaled with the picture."""
    scalable = QPen(pen)
    scalable.setCosmetic(False)
    scalable.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    return scalable


def symbol_at(name: str, centre: QPointF, size: float) -> QPainterPath:
    return QTransform.fromTranslate(centre.x(), centre.y()).scale(size, size).map(Symbols[name])  # type: ignore[no-any-return]


class Curve(pyqtgraph.PlotCurveItem):  # type: ignore[misc]
    """A line."""

    for_file = False

    def paint(self, painter: QPainter, *rest: Any) -> None:
        if not self.for_file:
            super().paint(painter, *rest)
            return
        painter.strokePath(
            _in_pixels(self, painter).map(self.getPath()), _scalable(self.opts["pen"])
        )


class Markers(pyqtgraph.ScatterPlotItem):  # type: ignore[misc]
    """Points, all of one symbol."""

    for_file = False

    def paint(self, painter: QPainter, *rest: Any) -> None:
        if not self.for_file:
            super().paint(painter, *rest)
            return
        to_scene = _in_pixels(self, painter)
        painter.setPen(_scalable(self.opts["pen"]))
        painter.setBrush(self.opts["brush"])
        for x, y in zip(*self.getData(), strict=True):
            painter.drawPath(
                symbol_at(self.opts["symbol"], to_scene.map(QPointF(x, y)), self.opts["size"])
            )


class Band(QGraphicsPathItem):
    """A filled area."""

    for_file = False

    def fill(self, outline: QPainterPath, colour: QColor) -> None:
        self.setPen(Qt.PenStyle.NoPen)
        self.setPath(outline)
        self.setBrush(colour)

    def paint(self, painter: QPainter, *_: Any) -> None:
        outline = _in_pixels(self, painter).map(self.path())
        painter.setRenderHint(
            QPainter.RenderHint.Antialiasing, self.for_file or outline.elementCount() < 200
        )
        painter.fillPath(outline, self.brush())
