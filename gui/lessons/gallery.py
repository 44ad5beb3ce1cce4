"""The built-in lessons, each with a picture: its world, and a quick sketch of its first figure."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from engine.charts.chart import Chart
from engine.experiments.agents import precompile_for_figure
from engine.experiments.figures import chart_of
from engine.experiments.lessons import Lesson, built_in_lessons, lesson_from
from engine.files.reading import open_world
from engine.worlds.world import World
from gui import theme
from gui.canvas.painting import paint_scene
from gui.canvas.scene import Options, Scene
from gui.model.jobs import Job
from gui.plots.sketch import paint_sketch
from gui.widgets.dialogs import Sheet
from gui.widgets.layouts import column
from gui.widgets.text import tip

_PICTURE = QSize(216, 116)


class GalleryEntry(NamedTuple):
    """A built-in lesson."""

    path: Path
    world: World
    lesson: Lesson


def entries() -> list[GalleryEntry]:
    readings = {path: open_world(path) for path in built_in_lessons()}
    return [GalleryEntry(path, r.world, lesson_from(r.sections)) for path, r in readings.items()]


def _picture(world: World, chart: Chart | None, ratio: float) -> QIcon:
    pixmap, look = QPixmap(_PICTURE * ratio), theme.current()
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(QColor(look.floor))
    area = QRectF(0, 0, _PICTURE.width(), _PICTURE.height())
    with QPainter(pixmap) as painter:
        if chart and chart.series:
            paint_sketch(painter, area.adjusted(8, 8, -8, -8), chart, look)
        else:
            run_state = chart.pictures[-1].run_state if chart else None
            scene = Scene(
                run_state.world if run_state else world, run_state, options=Options(agent=False)
            )
            paint_scene(painter, area.adjusted(6, 6, -6, -6), scene, look)
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon


class Gallery(Sheet):
    """The dialog for choosing a built-in lesson."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Lessons")
        self.entries, self._charts = entries(), list[Chart]()
        self._drawn = 0
        self.list = QListWidget()
        self.list.setViewMode(QListWidget.ViewMode.IconMode)
        self.list.setWordWrap(True)
        self.list.setIconSize(_PICTURE)
        self.list.setAccessibleName("Lessons")
        self.list.setMovement(QListWidget.Movement.Static)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        tile = _PICTURE + QSize(18, 2 * self.fontMetrics().height() + 16)
        self.list.setGridSize(tile)
        for number, entry in enumerate(self.entries, 1):
            item = QListWidgetItem(
                _picture(entry.world, None, self.devicePixelRatioF()),
                f"{number}. {entry.lesson.title}",
                self.list,
            )
            item.setSizeHint(tile - QSize(6, 4))
            item.setToolTip(tip(entry.lesson.predict))
        self.list.setCurrentRow(0)
        self.list.itemClicked.connect(self.accept)
        self.fill(column(self.list), "Open")
        self.resize(4 * tile.width() + 50, 3 * tile.height() + 70)
        self._job = Job(self._sketch)
        self._timer = QTimer(self, interval=60)
        self._timer.timeout.connect(self._draw)
        self._timer.start()

    @property
    def chosen(self) -> Path:
        return self.entries[self.list.currentRow()].path

    def _sketch(self, job: Job[None]) -> None:
        for _, world, lesson in self.entries:
            first = lesson.figures[0]
            quick = first.but(runs=max(first.runs // 10, 10), long_runs=0)
            precompile_for_figure(world, quick, job.cancelled)
            self._charts.append(chart_of(world, quick, cancel=job.cancelled))

    def _draw(self) -> None:
        for number in range(self._drawn, len(self._charts)):
            picture = _picture(
                self.entries[number].world, self._charts[number], self.devicePixelRatioF()
            )
            self.list.item(number).setIcon(picture)
            self._drawn = number + 1

    def done(self, result: int) -> None:
        self._timer.stop()
        self._job.cancel(0.2)
        super().done(result)
