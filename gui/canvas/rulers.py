"""The numbers of a grid's rows and columns, along its top and its left."""

from PySide6.QtCore import QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QPainter

from engine.worlds.grid import Grid
from engine.worlds.world import World
from gui.canvas.projection import Projection
from gui.theme import Theme

_MARGIN = 9
_STRIDES = 1, 2, 5, 10, 20, 50, 100


def ruler_font(font: QFont) -> QFont:
    smaller = QFont(font)
    smaller.setPixelSize(round(0.85 * QFontInfo(font).pixelSize()))
    return smaller


def margins(world: World, font: QFont, with_rulers: bool = True) -> QMarginsF:
    """The room round a world."""
    if not (with_rulers and isinstance(world, Grid)):
        return QMarginsF(*[_MARGIN] * 4)
    metrics = QFontMetricsF(ruler_font(font))
    left = (
        metrics.horizontalAdvance(str(world.shape[0] - 1 + world.coordinates.first)) + _MARGIN + 3
    )
    return QMarginsF(left, metrics.height() + 3, _MARGIN, _MARGIN - 3)


def _ticks(labels: list[int], size: float, font: QFont) -> list[tuple[float, str]]:
    """The places and labels that there is room for."""
    room = QFontMetricsF(ruler_font(font)).horizontalAdvance(str(len(labels))) + 8
    stride = next((stride for stride in _STRIDES if stride * size >= room), len(labels))
    return [(place + 0.5, str(label)) for place, label in enumerate(labels) if label % stride == 0]


def column_ticks(grid: Grid, size: float, font: QFont) -> list[tuple[float, str]]:
    return _ticks([grid.coordinates.first + column for column in range(grid.shape[1])], size, font)


def row_ticks(grid: Grid, size: float, font: QFont) -> list[tuple[float, str]]:
    rows = grid.shape[0]
    return _ticks([grid.coordinates.row_label(row, rows) for row in range(rows)], size, font)


def paint_rulers(painter: QPainter, projection: Projection, grid: Grid, theme: Theme) -> None:
    """For a picture. A view has pyqtgraph's axes."""
    font, flag = painter.font(), Qt.AlignmentFlag
    painter.save()
    painter.setFont(ruler_font(font))
    painter.setPen(QColor(theme.muted))
    for at, text in column_ticks(grid, projection.size, font):
        spot = QRectF(projection.point(0, at).x(), projection.top - 3, 0, 0)
        painter.drawText(
            spot, flag.AlignHCenter | flag.AlignBottom | Qt.TextFlag.TextDontClip, text
        )
    for at, text in row_ticks(grid, projection.size, font):
        spot = QRectF(projection.left - 6, projection.point(at, 0).y(), 0, 0)
        painter.drawText(spot, flag.AlignRight | flag.AlignVCenter | Qt.TextFlag.TextDontClip, text)
    painter.restore()
