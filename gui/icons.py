"""Icons, drawn as shapes so that they are crisp at any size and follow the theme."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QIconEngine, QPainter, QPainterPath, QPixmap

from engine.worlds.moves import COMPASS
from gui import theme
from gui.canvas import shapes
from gui.theme import Theme

Picture = Callable[[QPainter, Theme], None]
"""Draws in a cell of side 1 around the origin."""


class _Drawn(QIconEngine):
    """An icon that is painted anew at each size."""

    def __init__(self, picture: Picture) -> None:
        super().__init__()
        self._picture = picture

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(0.35 if mode == QIcon.Mode.Disabled else 1.0)
        painter.translate(QRectF(rect).center())
        painter.scale(*[min(rect.width(), rect.height())] * 2)
        self._picture(painter, theme.current())
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, pixmap.rect(), mode, state)
        return pixmap

    def clone(self) -> QIconEngine:
        return _Drawn(self._picture)


def drawn(picture: Picture, size: float = 1.0) -> QIcon:
    def sized(painter: QPainter, look: Theme) -> None:
        painter.scale(size, size)
        picture(painter, look)

    return QIcon(_Drawn(sized))


def _solid(*outlines: shapes.Points, mirrored: bool = False, accent: bool = False) -> QIcon:
    def picture(painter: QPainter, look: Theme) -> None:
        painter.scale(-1 if mirrored else 1, 1)
        for outline in outlines:
            painter.fillPath(
                shapes.path(outline, True), QColor(look.accent if accent else look.text)
            )

    return drawn(picture)


def _triangle(left: float, right: float) -> shapes.Points:
    return [(left, -0.33), (right, 0), (left, 0.33)]


def _bar(left: float, right: float) -> shapes.Points:
    return [(left, -0.33), (right, -0.33), (right, 0.33), (left, 0.33)]


def play() -> QIcon:
    return _solid(_triangle(-0.3, 0.38), accent=True)


def pause() -> QIcon:
    return _solid(_bar(-0.3, -0.08), _bar(0.08, 0.3), accent=True)


def step(back: bool = False) -> QIcon:
    return _solid(_triangle(-0.3, 0.14), _bar(0.16, 0.3), mirrored=back)


def episode(back: bool = False) -> QIcon:
    return _solid(_triangle(-0.45, -0.07), _triangle(-0.07, 0.31), _bar(0.32, 0.45), mirrored=back)


def reset() -> QIcon:
    def picture(painter: QPainter, look: Theme) -> None:
        ring, circle = QPainterPath(), QRectF(-0.3, -0.3, 0.6, 0.6)
        ring.arcMoveTo(circle, 210)
        ring.arcTo(circle, 210, 290)
        painter.strokePath(ring, shapes.pen(look.text, 0.11))
        painter.fillPath(
            shapes.path([(-0.42, -0.4), (-0.4, -0.02), (-0.04, -0.12)], True), QColor(look.text)
        )

    return drawn(picture)


def dots(*rows: str, blank: float = 0.15) -> QIcon:
    """A little bitmap, given as rows in which # is filled. The rest has that opacity."""

    def picture(painter: QPainter, look: Theme) -> None:
        side = 1 / len(rows)
        for y, row in enumerate(rows):
            for x, sign in enumerate(row):
                cell = QRectF(x * side - 0.5, y * side - 0.5, side * 0.86, side * 0.86)
                painter.fillRect(cell, theme.faded(look.text, 1 if sign == "#" else blank))

    return drawn(picture)


def application() -> QIcon:
    """Four cells whose values rise along the arrows to a goal."""

    def picture(painter: QPainter, look: Theme) -> None:
        plate = QPainterPath()
        plate.addRoundedRect(shapes.CELL, 0.16, 0.16)
        painter.setClipPath(plate)
        cells = (
            (-1, 1, "#3b528b", 0),
            (-1, -1, "#21918c", 1),
            (1, 1, "#21918c", 0),
            (1, -1, "#fde725", None),
        )
        for x, y, colour, way in cells:
            painter.save()
            painter.translate(x / 4, y / 4)
            painter.scale(0.5, 0.5)
            painter.fillRect(shapes.CELL, QColor(colour))
            if way is None:
                shapes.agent(painter, shapes.CELL.center(), 0.22)
            else:
                painter.fillPath(shapes.arrow(COMPASS[way], -0.3, 0.32, 2.2), shapes.CHALK)
            painter.restore()

    return drawn(picture)
