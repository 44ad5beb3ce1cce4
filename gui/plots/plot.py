"""A chart's axes and lines."""

from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np
import pyqtgraph
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QTransform

from engine.arrays import Floats
from engine.charts.chart import Chart, Mark, Series, Style
from engine.notation.symbols import Role
from engine.wording import signed
from gui import theme
from gui.canvas import shapes
from gui.plots.ranges import Range, x_range, y_range
from gui.theme import Theme, faded

_DASHES = {Style.DASHED: Qt.PenStyle.DashLine, Style.DOTTED: Qt.PenStyle.DotLine}
_MOST_POINTS = 1200
_NEVER = "greedy policy can get stuck"


def pen_for(line: Series, look: Theme, weight: float) -> QPen:
    colour, faint = look.of_series(line.colour, line.shade), line.style is Style.FAINT
    style = _DASHES.get(line.style, Qt.PenStyle.SolidLine)
    return QPen(faded(colour, 0.4) if faint else colour, 1 if faint else 1.8 * weight, style)


class _Axis(pyqtgraph.AxisItem):  # type: ignore[misc]
    """An axis whose numbers have real minus signs, and M and G for large ones."""

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        size = max(map(abs, values), default=0)
        divisor, unit = next(
            ((d, u) for d, u in ((1e9, " G"), (1e6, " M")) if size >= d and spacing >= d / 100),
            (1, ""),
        )
        tidy = (round(value / spacing) * spacing / divisor for value in values)
        return [signed(value, 12) + (unit if value else "") for value in tidy]


class _Drawing(pyqtgraph.GraphicsObject):  # type: ignore[misc]
    """All of a chart's lines as one item, drawn in pixels so that pens keep their width in any file."""

    def __init__(self, plot: "Plot") -> None:
        super().__init__()
        self._plot = plot

    def boundingRect(self) -> QRectF:
        return QRectF(self.parentItem().boundingRect()) if self.parentItem() else QRectF()

    def paint(self, painter: QPainter, *_: Any) -> None:
        area, plot = self.boundingRect(), self._plot
        painter.setClipRect(area)
        for mark in plot.chart.marks:
            self._mark(painter, mark, area)
        for line in plot.chart.series:
            self._band(painter, line)
        for line in plot.chart.series:
            self._line(painter, line, area)
        if plot.cursor_at is not None:
            x = float(self._pixels(np.array([plot.cursor_at]), np.zeros(1))[0][0])
            painter.fillRect(
                QRectF(QPointF(x, area.top()), area.bottomRight()), faded(plot.look.paper, 0.55)
            )
            painter.fillRect(QRectF(x - 1, area.top(), 2, area.height()), QColor(plot.look.accent))
            painter.fillPath(
                shapes.path([(x - 6, area.top()), (x + 6, area.top()), (x, area.top() + 8)]),
                QColor(plot.look.accent),
            )

    def _pixels(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        area, ((left, right), (low, high)) = self.boundingRect(), self._plot.ranges
        across, up = (x - left) / (right - left), (y - low) / (high - low)
        # Qt is slow to clip what lies very far outside.
        return area.left() + np.clip(across, -2, 3) * area.width(), area.bottom() - np.clip(
            up, -2, 3
        ) * area.height()

    def _mark(self, painter: QPainter, mark: Mark, area: QRectF) -> None:
        look = self._plot.look
        x, y = (float(at[0]) for at in self._pixels(np.array([mark.at]), np.array([mark.at])))
        ends = (
            [(x, area.top()), (x, area.bottom())]
            if mark.upright
            else [(area.left(), y), (area.right(), y)]
        )
        colour = QColor(look.roles[Role.REWARD] if mark.quiet else look.muted)
        painter.strokePath(shapes.path(ends), QPen(colour, 1, Qt.PenStyle.DashLine))
        if mark.quiet:
            painter.fillPath(
                shapes.path(
                    [(x - 4, area.bottom()), (x + 4, area.bottom()), (x, area.bottom() - 7)]
                ),
                colour,
            )
        elif mark.upright:
            painter.setPen(colour)
            painter.setFont(self._plot.font())
            painter.drawText(
                QPointF(x + 5, area.top() + painter.fontMetrics().ascent()), mark.label
            )

    def _band(self, painter: QPainter, line: Series) -> None:
        colour = self._plot.look.of_series(line.colour, line.shade)
        if line.style is Style.BARS:
            x, y = np.repeat(line.x, 2), np.pad(np.repeat(line.y, 2), 1)
        elif line.margin is not None and (known := np.isfinite(line.y + line.margin)).any():
            x, middle, margin = (_thinned(part[known]) for part in (line.x, line.y, line.margin))
            x, y = np.append(x, x[::-1]), np.append(middle - margin, (middle + margin)[::-1])
        else:
            return
        painter.setRenderHint(
            QPainter.RenderHint.Antialiasing, len(x) < 200 or self._plot.is_export
        )
        painter.fillPath(
            pyqtgraph.arrayToQPath(*self._pixels(x, y)),
            faded(colour, 0.45 if line.style is Style.BARS else 0.2),
        )

    def _line(self, painter: QPainter, line: Series, area: QRectF) -> None:
        plot = self._plot
        if line.style in (Style.ENVELOPE, Style.BARS) or not line.x.size:
            return
        pen, values = pen_for(line, plot.look, plot.weight), _thinned(line.y)
        x, y = self._pixels(_thinned(line.x), values)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if line.style is not Style.POINTS:
            trace = pyqtgraph.arrayToQPath(
                x, np.where(np.isfinite(values), y, np.nan), connect="finite"
            )
            _stroke(
                painter,
                trace,
                pen,
                quickly=not plot.is_export and pen.style() == Qt.PenStyle.SolidLine,
            )
        if line.marked or line.style is Style.POINTS or len(x) == 1:
            radius = (2 if line.style is Style.FAINT else 3.2) * plot.weight
            for at in zip(
                x[np.isfinite(values)].tolist(), y[np.isfinite(values)].tolist(), strict=True
            ):
                if line.style is Style.POINTS:
                    painter.strokePath(shapes.disc(radius, *at), pen)
                else:
                    painter.fillPath(shapes.disc(radius, *at), pen.color())
        never = x[np.isneginf(values)].tolist()
        for at in never:
            painter.fillRect(QRectF(at - 1, area.bottom() - 5, 2, 5), pen.color())
        if never:
            painter.setPen(pen.color())
            painter.setFont(plot.font())
            room = area.right() - painter.fontMetrics().horizontalAdvance(_NEVER) - 4
            painter.drawText(QPointF(min(never[-1] + 6, room), area.bottom() - 7), _NEVER)


def _thinned(values: Floats) -> Floats:
    """Means of neighbours, where there are far more points than pixels."""
    size = -(-len(values) // _MOST_POINTS)
    if size < 2:
        return values
    firsts = np.arange(0, len(values), size)
    return np.asarray(np.add.reduceat(values, firsts) / np.diff(firsts, append=len(values)))


def _stroke(painter: QPainter, trace: QPainterPath, pen: QPen, quickly: bool) -> None:
    """Qt draws smooth hairlines far faster than wider lines, so on screen a wide one is a few of them."""
    if not quickly:
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.strokePath(trace, pen)
        return
    pixel = 1 / painter.device().devicePixelRatioF()
    reach = (pen.widthF() - pixel) / 2
    offsets = np.linspace(-reach, reach, round(2 * reach / pixel) + 1).tolist()
    for x, y in {shift for offset in offsets for shift in ((offset, 0.0), (0.0, offset))}:
        painter.strokePath(QTransform.fromTranslate(x, y).map(trace), QPen(pen.color(), 0))


class Plot(pyqtgraph.GraphicsView):  # type: ignore[misc]
    """Given a theme, it is for export: it keeps that theme, and takes its time."""

    def __init__(self, look: Theme | None = None, weight: float = 1.0) -> None:
        self._own_look = look
        super().__init__()
        self.is_export, self.weight = look is not None, weight
        self.chart = Chart()
        self.ranges: tuple[Range, Range] = (0.0, 1.0), (0.0, 1.0)
        self.cursor_at: float | None = None
        self.item = pyqtgraph.PlotItem(
            axisItems={side: _Axis(side) for side in ("left", "bottom")}, enableMenu=False
        )
        self.setCentralItem(self.item)
        self.item.hideButtons()
        self.item.layout.setContentsMargins(2, 6, 26, 2)
        self.box = self.item.getViewBox()
        self.box.setMouseEnabled(False, False)
        self.box.disableAutoRange()
        self._drawing = _Drawing(self)
        self._drawing.setParentItem(self.box)
        self._labels: tuple[object, ...] = ()
        self.setAccessibleName("Plot")
        self.setMinimumHeight(90)
        self.show_chart(self.chart)

    @property
    def look(self) -> Theme:
        return self._own_look or theme.current()

    def show_chart(self, chart: Chart, span: Range | None = None) -> None:
        self.chart, across = chart, span or x_range(chart)
        ranges = across, y_range(chart, across)
        if ranges != self.ranges:
            self.ranges = ranges
            self.box.setRange(xRange=ranges[0], yRange=ranges[1], padding=0)
        labels = chart.x_label, chart.y_label, chart.x_names, self.look, self.font()
        if labels != self._labels:
            self._labels = labels
            self._label_axes()
        self._drawing.update()

    def _label_axes(self) -> None:
        chart, look = self.chart, self.look
        self.setBackground(look.paper)
        for side, text in (("bottom", chart.x_label), ("left", chart.y_label)):
            axis = self.item.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(QPen(QColor(look.line), 1))
            axis.setTextPen(look.muted)
            axis.setStyle(
                tickFont=self.font(), maxTickLevel=1, maxTextLevel=1, tickLength=4, tickAlpha=255
            )
            axis.setTickDensity(0.8 / self.weight)
            axis.label.setFont(self.font())
            axis.setLabel(escape(text), color=look.muted)
            axis.resizeEvent()
        metrics = self.fontMetrics()
        self.item.getAxis("left").setWidth(
            metrics.horizontalAdvance("−10,000") + metrics.height() + 8
        )
        self.item.getAxis("bottom").setHeight(2.2 * metrics.height() + 4)
        stride = -(-len(chart.x_names) // 12)
        self.item.getAxis("bottom").setTicks(
            [list(enumerate(chart.x_names))[::stride]] if stride else None
        )

    def x_at(self, point: QPointF) -> float:
        return float(self.box.mapSceneToView(self.mapToScene(point.toPoint())).x())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange) and hasattr(
            self, "_labels"
        ):
            self.show_chart(self.chart, self.ranges[0])
        super().changeEvent(event)
