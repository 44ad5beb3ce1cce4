"""The labels at the ends of a chart's lines, in a column in which none covers another."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QTransform

from engine.charts.chart import Chart, Series, Style
from engine.wording import signed
from gui.canvas import shapes
from gui.plots.items import symbol_at
from gui.plots.ranges import Range
from gui.plots.styles import colour_of, pen_for, symbol_of
from gui.theme import Theme, faded

STUCK = "greedy is stuck"
_LEAD, _SAMPLE = 12, 17
"""In pixels: the room for a line from a curve's end, and for a sample of that curve."""
_EQUALS = "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}"
_WRAPPED = Qt.TextFlag.TextWordWrap


class Label(NamedTuple):
    """What one line is, and where it ends."""

    text: str
    x: float
    y: float
    colour: QColor
    style: Style | None
    """None for the ticks at the foot."""
    symbol: str | None = None


def _end_of(line: Series, across: Range) -> tuple[float, float] | None:
    x, y = line.x[: len(line.y)], line.y
    if line.style is Style.BARS:
        return float(line.x[-1]), float(y.max())
    shown = (np.isfinite(y) | np.isposinf(y)) & (x <= across[1])
    if not shown.any():
        return None
    x, y = x[shown], y[shown]
    is_noisy = line.style is Style.FAINT
    return float(x[-1]), float(np.median(y[-len(y) // 5 :]) if is_noisy else y[-1])


def last_x(chart: Chart, across: Range) -> float:
    """Where the lines end, and the labels begin."""
    ends = [float(line.x[-1]) for line in chart.series if line.x.size]
    return min(max(ends, default=across[0]), across[1]) if chart.x_limit else across[1]


def _is_out_of_sight(line: Series, up: Range) -> bool:
    """Of a line that the y axis makes no room for."""
    return not line.ranged and not ((line.y >= up[0]) & (line.y <= up[1])).any()


def labels_of(chart: Chart, ranges: tuple[Range, Range], look: Theme) -> Iterator[Label]:
    across, up = ranges
    edge = last_x(chart, across)
    levels = [mark for mark in chart.marks if not mark.upright and mark.since <= edge <= mark.until]
    for mark in levels[-1:]:
        yield Label(
            f"{mark.label} {signed(mark.at)}", edge, mark.at, QColor(look.muted), Style.DASHED
        )
    for line in chart.series:
        colour = colour_of(line, chart, look)
        if line.label and not _is_out_of_sight(line, up) and (end := _end_of(line, across)):
            yield Label(
                line.label.replace(" = ", _EQUALS), *end, colour, line.style, symbol_of(line, chart)
            )
        if np.isneginf(line.y).any():
            yield Label(STUCK, edge, -math.inf, colour, None)


def column_width(texts: Sequence[str], metrics: QFontMetricsF, widest: float) -> float:
    """Long labels wrap."""
    longest = max((metrics.horizontalAdvance(text) for text in texts), default=0.0)
    return min(longest + _LEAD + _SAMPLE + 4, widest)


def spread(
    wanted: Sequence[float], heights: Sequence[float], top: float, bottom: float
) -> list[float]:
    """The tops of some boxes whose middles, in order, want to be at those places."""
    tops, edge = [], top
    for middle, height in zip(wanted, heights, strict=True):
        tops.append(max(middle - height / 2, edge))
        edge = tops[-1] + height
    edge = max(bottom, top + sum(heights))
    for place in reversed(range(len(tops))):
        edge = tops[place] = min(tops[place], edge - heights[place])
    return tops


def placed(
    labels: Sequence[Label], to_pixels: QTransform, column: QRectF, metrics: QFontMetricsF
) -> list[tuple[Label, QPointF, QRectF]]:
    """Each with the end of its line and the room for its words."""

    def end(label: Label) -> QPointF:
        at = to_pixels.map(QPointF(label.x, label.y if math.isfinite(label.y) else 0))
        y = at.y() if math.isfinite(label.y) else column.top() if label.y > 0 else column.bottom()
        return QPointF(at.x(), min(max(y, column.top()), column.bottom()))

    words = column.adjusted(_LEAD + _SAMPLE, 0, 0, 1e4)
    # Of lines that have all left the axis, the one that went furthest comes first.
    ends = sorted(((end(label), label) for label in labels), key=lambda each: -each[1].y)
    heights = [metrics.boundingRect(words, _WRAPPED, label.text).height() - 1 for _, label in ends]
    tops = spread([at.y() for at, _ in ends], heights, column.top() - 4, column.bottom())
    return [
        (label, at, QRectF(words.left(), top, words.width(), height))
        for (at, label), top, height in zip(ends, tops, heights, strict=True)
    ]


def _paint_sample(painter: QPainter, label: Label, at: QPointF, look: Theme, weight: float) -> None:
    if label.style is None:
        for along in -4, 0, 4:
            painter.fillRect(QRectF(at.x() + along - 1, at.y() - 3, 2, 6), label.colour)
    elif label.style is Style.BARS:
        painter.setPen(QPen(label.colour, 1))
        painter.setBrush(faded(label.colour, 0.35))
        painter.drawRect(QRectF(at.x() - 6, at.y() - 4, 12, 8))
    elif label.style is Style.POINTS:
        # A copy of the point would pass for a second one, so the lead goes on to the words.
        dash = shapes.path([(at.x() - 9, at.y()), (at.x() + 6, at.y())])
        painter.strokePath(dash, QPen(label.colour, 0.8))
    elif label.style is Style.FAINT:
        for along, up in (-4, 1), (0, -2), (4, 2):
            painter.fillRect(shapes.square(at + QPointF(along, up), 2 * weight), label.colour)
    else:
        pen = pen_for(label.style, label.colour, weight)
        pen.setCosmetic(False)
        painter.strokePath(shapes.path([(at.x() - 7, at.y()), (at.x() + 6, at.y())]), pen)
        if label.symbol:
            painter.fillPath(symbol_at(label.symbol, at, 8 * weight), label.colour)


def paint_labels(
    painter: QPainter, places: Sequence[tuple[Label, QPointF, QRectF]], look: Theme, weight: float
) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for label, end, words in places:
        middle = QPointF(words.left() - _SAMPLE / 2 - 1, words.center().y())
        if label.style in (Style.SOLID, Style.DOTTED, Style.DASHED, Style.POINTS):
            left = words.left() - _SAMPLE - _LEAD
            lead = [
                (left + (5 if label.style is Style.POINTS else 2), end.y()),
                (middle.x() - 9, middle.y()),
            ]
            painter.strokePath(shapes.path(lead), QPen(faded(label.colour, 0.6), 0.8))
        _paint_sample(painter, label, middle, look, weight)
        painter.setPen(QColor(look.text))
        painter.drawText(
            words, _WRAPPED | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, label.text
        )
