"""A chart's lines alone, for a thumbnail."""

import numpy as np
import pyqtgraph
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.charts.chart import Chart
from gui.plots.ranges import x_range, y_range
from gui.plots.styles import colour_of, pen_for
from gui.theme import Theme


def paint_sketch(painter: QPainter, area: QRectF, chart: Chart, look: Theme) -> None:
    across = x_range(chart)
    up = y_range(chart, across)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setClipRect(area)
    for line in chart.series:
        x = np.interp(line.x[: len(line.y)], across, (area.left(), area.right()))
        y = area.bottom() - (line.y - up[0]) / (up[1] - up[0]) * area.height()
        pen = pen_for(line.style, colour_of(line, chart, look), 0.7)
        painter.strokePath(pyqtgraph.arrayToQPath(x, y, connect="finite"), pen)
