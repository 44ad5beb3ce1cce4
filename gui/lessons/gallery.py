"""The lessons to choose from, by topic: the built-in ones, and the user's own."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QGridLayout, QLabel, QToolButton, QWidget

from engine.charts.chart import Chart
from engine.errors import InputError
from engine.experiments.agents import precompile_for_figure
from engine.experiments.lessons import Lesson, built_in_lessons, lesson_from
from engine.experiments.page_pictures import picture_of
from engine.experiments.page_setup import setup_of
from engine.files.reading import open_world
from engine.wording import counted
from engine.worlds.world import World
from gui.lessons.thumbnails import THUMBNAIL, thumbnail
from gui.model.jobs import Job, wait_for
from gui.widgets.dialogs import Sheet
from gui.widgets.layouts import column, scrolling
from gui.widgets.text import explain

_COLUMNS = 4
_OWN = "Your own"


class GalleryEntry(NamedTuple):
    """A lesson, with its file."""

    path: Path
    world: World
    lesson: Lesson

    @property
    def title(self) -> str:
        return self.lesson.title or self.path.stem


def entries(paths: Iterable[Path]) -> list[GalleryEntry]:
    """Without any file that has gone, or that holds a lesson no longer."""
    found = []
    for path in paths:
        with suppress(InputError):
            reading = open_world(path)
            found.append(GalleryEntry(path, reading.world, lesson_from(reading.sections)))
    return [entry for entry in found if entry.lesson.played]


def _by_topic(own: Collection[str]) -> dict[str, list[GalleryEntry]]:
    topics = {_OWN: entries(map(Path, own))}
    for entry in entries(built_in_lessons()):
        topics.setdefault(entry.lesson.topic, []).append(entry)
    return {topic: listed for topic, listed in topics.items() if listed}


class Gallery(Sheet):
    """The dialog for choosing a lesson. The thumbnails fill in as they are computed."""

    def __init__(self, parent: QWidget, own: Collection[str], finished: Collection[str]) -> None:
        """`own` has paths, and `finished` titles."""
        super().__init__(parent, "Lessons")
        self.chosen = Path()
        self.entries, self.tiles = list[GalleryEntry](), list[QToolButton]()
        self._charts, self._drawn = list[Chart](), 0
        grid = QGridLayout()
        grid.setColumnStretch(_COLUMNS, 1)
        for topic, listed in wait_for(partial(_by_topic, own)).items():
            heading = QLabel(f"<h3>{topic}</h3>", margin=4)
            top = grid.rowCount()
            grid.addWidget(heading, top, 0, 1, _COLUMNS)
            for place, entry in enumerate(listed):
                tile = self._tile(entry, entry.title in finished, topic == _OWN)
                grid.addWidget(tile, top + 1 + place // _COLUMNS, place % _COLUMNS)
        self.fill(column(scrolling(column(grid, None))))
        wanted = QSize(_COLUMNS * (self.tiles[0].width() + grid.spacing()) + 50, 900)
        self.resize(wanted.boundedTo(QSize(self.screen().size().width(), parent.height() - 20)))
        self.tiles[0].setFocus()
        self._job = Job(self._sketch)
        self._timer = QTimer(self, interval=40)
        self._timer.timeout.connect(self._draw)
        self._timer.start()

    def _tile(self, entry: GalleryEntry, is_finished: bool, is_own: bool) -> QToolButton:
        tile, metrics = QToolButton(autoRaise=True), self.fontMetrics()
        facts = [entry.lesson.topic] if is_own and entry.lesson.topic else []
        facts += [counted(len(entry.lesson.played), "page"), *["✓ finished"] * is_finished]
        lines = (
            metrics.elidedText(line, Qt.TextElideMode.ElideRight, THUMBNAIL.width())
            for line in (entry.title, " · ".join(facts))
        )
        tile.setText("\n".join(lines).replace("&", "&&"))
        tile.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        tile.setIconSize(THUMBNAIL)
        tile.setIcon(thumbnail(entry.world, entry.lesson.cover, Chart(), self.devicePixelRatioF()))
        tile.setFixedSize(THUMBNAIL + QSize(12, 2 * metrics.lineSpacing() + 18))
        explain(tile, entry.title, "\n".join(filter(None, (p.title for p in entry.lesson.played))))
        tile.clicked.connect(partial(self._choose, entry.path))
        self.entries.append(entry)
        self.tiles.append(tile)
        return tile

    def _choose(self, path: Path, *_: object) -> None:
        self.chosen = path
        self.accept()

    def _sketch(self, job: Job[None]) -> None:
        for _, world, lesson in self.entries:
            chart, page = Chart(), lesson.cover
            with suppress(InputError):  # The player says what is wrong.
                setup = setup_of(world, page)
                runs = min(max(setup.figure.runs // 5, 10), setup.figure.runs, 500)
                setup = setup._replace(figure=setup.figure.but(runs=runs, long_runs=0))
                precompile_for_figure(*setup, job.cancelled)
                chart = picture_of(setup, page, cancel=job.cancelled)
            self._charts.append(chart)

    def _draw(self) -> None:
        if self._drawn < len(self._charts):
            (_, world, lesson), chart = self.entries[self._drawn], self._charts[self._drawn]
            icon = thumbnail(world, lesson.cover, chart, self.devicePixelRatioF())
            self.tiles[self._drawn].setIcon(icon)
            self._drawn += 1

    def done(self, result: int) -> None:
        self._timer.stop()
        self._job.cancel(0.2)
        super().done(result)
