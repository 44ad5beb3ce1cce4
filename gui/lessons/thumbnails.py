"""A lesson's picture in the gallery: one world with its values, or some curves with their names."""

from dataclasses import replace

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap

from engine.charts.chart import Chart
from engine.experiments.pages import LessonPage
from engine.worlds.world import World
from gui import theme
from gui.canvas.painting import paint_scene
from gui.canvas.scene import Scene
from gui.canvas.step_marks import StepMarks
from gui.lessons.scenes import page_scenes
from gui.plots.sketch import paint_sketch
from gui.plots.styles import colour_of

THUMBNAIL = QSize(250, 132)
_MOST_NAMED = 3


def _paint_curves(painter: QPainter, area: QRectF, chart: Chart) -> None:
    """Under a line of their names: the first, the last, and one between."""
    look, metrics = theme.current(), painter.fontMetrics()
    named = (
        chart.series if len(chart.series) <= _MOST_NAMED else [chart.series[0], chart.series[-1]]
    )
    needed = sum(metrics.horizontalAdvance(line.label) + 10 for line in named)
    left = area.left()
    for line in named:
        width = (metrics.horizontalAdvance(line.label) + 10) * min(area.width() / needed, 1)
        painter.setPen(colour_of(line, chart, look))
        name = metrics.elidedText(line.label, Qt.TextElideMode.ElideRight, int(width) - 4)
        painter.drawText(QRectF(left, area.top(), width, metrics.height()), name)
        left += width
    paint_sketch(painter, area.adjusted(0, metrics.height() + 3, 0, 0), chart, look)


def thumbnail(world: World, page: LessonPage, chart: Chart, ratio: float) -> QIcon:
    """An empty chart gives the bare world."""
    pixmap, look = QPixmap(THUMBNAIL * ratio), theme.current()
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(QColor(look.paper))
    area = QRectF(0, 0, THUMBNAIL.width(), THUMBNAIL.height()).adjusted(7, 7, -7, -7)
    with QPainter(pixmap) as painter:
        if chart.series:
            _paint_curves(painter, area, chart)
        else:
            scene = page_scenes(page, chart)[-1] if chart.pictures else Scene(world)
            options = replace(scene.options, numbers=False, agent=False, wedges=False)
            marks = StepMarks(imagined=scene.step.imagined, chain=scene.step.chain)
            paint_scene(painter, area, replace(scene, options=options, step=marks), look)
    return QIcon(pixmap)
