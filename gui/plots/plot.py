"""A chart on show: its axes, its lines, and what is written on it."""

import math
from html import escape
from typing import Any

import numpy as np
import pyqtgraph
from PySide6.QtCore import QEvent, QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QApplication, QGraphicsScene

from engine.charts.chart import Chart, Mark, Series
from gui import theme
from gui.canvas import shapes
from gui.plots import labels
from gui.plots.axes import Axis
from gui.plots.items import renew_clip
from gui.plots.lines import Lines
from gui.plots.ranges import Range, x_range, y_range
from gui.plots.styles import colour_of, colour_of_mark
from gui.theme import Theme, faded

_WIDEST_LABELS = 0.3
"""As a share of the plot's width."""


class _Notes(pyqtgraph.GraphicsObject):  # type: ignore[misc]
    """What is written on a plot: the lines' labels, the signs on its x axis, and its cursor."""

    def __init__(self, plot: "Plot") -> None:
        super().__init__()
        self._plot = plot

    def boundingRect(self) -> QRectF:
        return QRectF(-1e4, -1e4, 2e4, 2e4)

    def paint(self, painter: QPainter, *_: Any) -> None:
        plot, look = self._plot, self._plot.look
        area, to_pixels = plot.box.sceneBoundingRect(), plot.to_pixels
        renew_clip(self, painter)
        painter.setFont(plot.font())

        def across(x: float) -> float:
            return float(to_pixels.map(QPointF(x, 0)).x())

        left, right = plot.ranges[0]
        for line in plot.chart.series:
            stuck = line.x[: len(line.y)][np.isneginf(line.y)]
            stuck = stuck[(stuck >= left) & (stuck <= right)]
            for at in np.unique(np.round(to_pixels.m11() * stuck + to_pixels.dx())).tolist():
                tick = QRectF(at - 1, area.bottom() - 6, 2, 6)
                painter.fillRect(tick, colour_of(line, plot.chart, look))
            if line.marked:
                self._point_off_the_axis(painter, line, area)
        line_of_text = area.top()
        for mark in plot.chart.marks:
            if mark.upright and left <= mark.at <= right:
                self._sign(painter, mark, QPointF(across(mark.at), line_of_text), area)
                line_of_text += 0 if mark.quiet else painter.fontMetrics().height()
        if plot.cursor_at is not None and left <= plot.cursor_at <= right:
            x, accent = across(plot.cursor_at), QColor(look.accent)
            painter.fillRect(
                QRectF(QPointF(x, area.top()), area.bottomRight()), faded(look.paper, 0.55)
            )
            painter.fillRect(QRectF(x - 1, area.top(), 2, area.height()), accent)
            painter.fillPath(
                shapes.path([(x - 6, area.top()), (x + 6, area.top()), (x, area.top() + 8)]), accent
            )
        labels.paint_labels(painter, plot.placed_labels(), look, plot.weight)

    def _point_off_the_axis(self, painter: QPainter, line: Series, area: QRectF) -> None:
        """An arrowhead at the edge, for each point that lies beyond it."""
        plot = self._plot
        low, high = plot.ranges[1]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for beyond, edge, inward in (
            (line.y > high, area.top(), 7),
            (line.y < low, area.bottom(), -7),
        ):
            for at in line.x[beyond].tolist():
                x = plot.to_pixels.map(QPointF(at, 0)).x()
                head = shapes.path([(x - 4, edge + inward), (x + 4, edge + inward), (x, edge)])
                painter.fillPath(head, colour_of(line, plot.chart, plot.look))

    def _sign(self, painter: QPainter, mark: Mark, at: QPointF, area: QRectF) -> None:
        look, x = self._plot.look, at.x()
        if mark.quiet:
            foot = [(x - 4, area.bottom()), (x + 4, area.bottom()), (x, area.bottom() - 7)]
            painter.fillPath(shapes.path(foot), colour_of_mark(mark, look))
        else:
            plate = QRectF(at + QPointF(5, 0), painter.fontMetrics().size(0, mark.label))
            painter.fillRect(plate, faded(look.paper, 0.85))
            painter.setPen(colour_of_mark(mark, look))
            painter.drawText(at + QPointF(5, painter.fontMetrics().ascent()), mark.label)


class Plot(pyqtgraph.GraphicsView):  # type: ignore[misc]
    """Given a theme, it is for export: it keeps that theme, and takes its time."""

    def __init__(self, look: Theme | None = None, weight: float = 1.0) -> None:
        self._own_look = look
        super().__init__()
        self.is_export, self._own_weight = look is not None, weight
        self.chart = Chart()
        self.ranges: tuple[Range, Range] = (0.0, 1.0), (0.0, 1.0)
        self.cursor_at: float | None = None
        self.item = pyqtgraph.PlotItem(
            axisItems={side: Axis(side) for side in ("left", "bottom")}, enableMenu=False
        )
        self.setCentralItem(self.item)
        self.item.hideButtons()
        self.box = self.item.getViewBox()
        self.box.setMouseEnabled(False, False)
        self.box.disableAutoRange()
        self._notes = _Notes(self)
        self._notes.setParentItem(self.item)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self._lines = Lines(self.box, self.is_export)
        self._end_labels: list[labels.Label] = []
        self._margin = 0.0
        self._labels: tuple[object, ...] = ()
        self.setAccessibleName("Plot")
        self.setMinimumHeight(90)
        self.show_chart(self.chart)

    @property
    def look(self) -> Theme:
        return self._own_look or theme.current()

    @property
    def weight(self) -> float:
        """Of its lines and markers. On screen they grow with its text."""
        if self.is_export:
            return self._own_weight
        return max(
            round(float(self.font().pointSizeF() / QApplication.font().pointSizeF()), 1), 1.0
        )

    @property
    def to_pixels(self) -> Any:
        """The ViewBox's transform."""
        self.box.updateMatrix()
        return self.box.childGroup.sceneTransform()

    def show_chart(self, chart: Chart, span: Range | None = None) -> None:
        self.chart, across = chart, span or x_range(chart)
        ranges = across, y_range(chart, across)
        if ranges != self.ranges:
            self.ranges = ranges
            self.box.setRange(xRange=ranges[0], yRange=ranges[1], padding=0)
        axes = chart.x_label, chart.y_label, chart.x_names, self.look, self.font()
        if axes != self._labels:
            self._labels = axes
            self._label_axes()
        self._fit_left_axis()
        self._end_labels = list(labels.labels_of(chart, ranges, self.look))
        self._make_room_for_labels()
        self._lines.show(chart, ranges, self.look, self.weight)
        self._notes.update()

    def _make_room_for_labels(self) -> None:
        """For those that a line will have too, so that the axes stay put."""
        texts = [
            *(label.text for label in self._end_labels),
            *(line.label for line in self.chart.series),
        ]
        margin = max(
            labels.column_width(texts, QFontMetricsF(self.font()), _WIDEST_LABELS * self.width()),
            26,
        )
        if margin != self._margin:
            self._margin = margin
            self.item.layout.setContentsMargins(2, self.fontMetrics().height() / 2 + 2, margin, 2)

    def placed_labels(self) -> list[tuple[labels.Label, QPointF, QRectF]]:
        area, to_pixels = self.box.sceneBoundingRect(), self.to_pixels
        left = to_pixels.map(QPointF(labels.last_x(self.chart, self.ranges[0]), 0)).x()
        column = QRectF(left, area.top(), self._margin, area.height())
        return labels.placed(self._end_labels, to_pixels, column, QFontMetricsF(self.font()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if hasattr(self, "_labels"):
            self._make_room_for_labels()

    def _label_axes(self) -> None:
        chart, look = self.chart, self.look
        self.setBackground(look.paper)
        for side, text in (("bottom", chart.x_label), ("left", chart.y_label)):
            axis = self.item.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(QPen(QColor(look.muted), 1))
            axis.setTextPen(look.muted)
            axis.setStyle(
                tickFont=self.font(),
                tickLength=4,
                tickAlpha=255,
                hideOverlappingLabels=False,
            )
            axis.label.setFont(self.font())
            axis.setLabel(escape(text), color=look.muted)
            axis.resizeEvent()
        metrics = self.fontMetrics()
        self.item.getAxis("bottom").setHeight(2.2 * metrics.height() + 4)
        stride = -(-len(chart.x_names) // 12)
        self.item.getAxis("bottom").setTicks(
            [list(enumerate(chart.x_names))[::stride]] if stride else None
        )

    def _fit_left_axis(self) -> None:
        axis, metrics, (low, high) = self.item.getAxis("left"), self.fontMetrics(), self.ranges[1]
        spacing = 10.0 ** math.floor(math.log10((high - low) / 8))
        texts = axis.tickStrings([low, low + spacing, high, high - spacing], 1, spacing)
        width = max(map(metrics.horizontalAdvance, ["−100", *texts])) + metrics.height() + 14
        if width != axis.fixedWidth:
            axis.setWidth(width)

    def x_at(self, point: QPointF) -> float:
        return float(self.box.mapSceneToView(self.mapToScene(point.toPoint())).x())

    def changeEvent(self, event: QEvent) -> None:
        is_restyled = event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange)
        if is_restyled and hasattr(self, "_labels") and not self.closed:
            self.show_chart(self.chart, self.ranges[0])
        super().changeEvent(event)
