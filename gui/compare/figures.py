"""The lesson's figures. The one on show is computed again whenever something it rests on changes."""

from dataclasses import replace

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QStackedWidget, QTableWidget, QTableWidgetItem, QWidget

from engine.charts.chart import Chart, smoothed
from engine.experiments.agents import precompile_for_figure
from engine.experiments.figures import chart_of
from engine.experiments.specs import Figure
from engine.worlds.world import World
from gui.canvas.pictures import scenes_of
from gui.canvas.still import WorldsPicture
from gui.model.jobs import Job, Latest
from gui.model.window_model import WindowModel
from gui.plots.plot import Plot
from gui.plots.smoothing import Smoothing
from gui.widgets.fields import Choice, Switch, button
from gui.widgets.layouts import column, row
from gui.widgets.text import Complaint, Note, explain

_SETTLE_MS = 120


class Figures(QWidget):
    """The figure on show, with its progress, its table and its caption."""

    def __init__(self, model: WindowModel) -> None:
        super().__init__()
        self.model, self.chart = model, Chart()
        self._latest = Latest[Chart]()
        self._asked: tuple[World, Figure] | None = None
        self.choice = Choice("Figure", "A lesson can have several figures.")
        self.choice.entered.connect(model.view_state.set_figure)
        self.as_table = Switch("Table", "The results as numbers, with their 95% intervals.")
        self.as_table.entered.connect(lambda: self._show(self.chart))
        self.progress = QProgressBar(maximum=1000, textVisible=False)
        self.progress.setMaximumWidth(110)
        explain(self.progress, "Progress", "How much of the figure has been computed.")
        self.stop = button("Cancel", "Stop, and keep what has been computed.", self._stop_or_redo)
        self.smoothing = Smoothing()
        self.smoothing.choice.entered.connect(lambda: self._show(self.chart))
        self.plot = Plot()
        self.pictures = WorldsPicture()
        self.table = QTableWidget()
        self.table.setAccessibleName("Results")
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.verticalHeader().hide()
        self.caption, self.complaint, self.pages = Note(), Complaint(), QStackedWidget()
        self.caption.setContentsMargins(6, 0, 6, 2)
        for page in (self.plot, self.pictures, self.table):
            self.pages.addWidget(page)
        heading = row(self.choice, self.progress, self.stop, self.smoothing, self.as_table, gap=8)
        heading.setStretch(0, 1)
        top = column(heading, self.complaint)
        top.setContentsMargins(6, 0, 6, 0)
        self.setLayout(column(top, self.pages, self.caption, gap=3))
        self._settle = QTimer(self, singleShot=True)
        self._settle.timeout.connect(self._compute)

    @property
    def is_busy(self) -> bool:
        return self._latest.job is not None or self._settle.isActive()

    def follow(self) -> None:
        """A stroke asks many times a second, so only the first request after a rest starts at once."""
        state = self.model.document.current
        figures = state.lesson.figures
        titles = {
            n: f"Figure {n + 1} of {len(figures)}" + (f": {figure.title}" if figure.title else "")
            for n, figure in enumerate(figures)
        }
        self.choice.offer(titles)
        self.choice.show_value(self.model.figure_number)
        if (asked := (state.whole_world, self.model.figure)) != self._asked:
            if self._asked is None or asked[1].title != self._asked[1].title:
                self._show(Chart())
            self._settle.start(_SETTLE_MS if self.is_busy else 0)
            self._latest.retire()
            self._asked = asked

    def rest(self) -> None:
        """Out of sight, it leaves the cores alone."""
        if self.is_busy:
            self._settle.stop()
            self._latest.retire()
            self._asked = None

    def close_down(self) -> None:
        self.rest()
        self._latest.close_down()

    def poll(self) -> None:
        job = self._latest.job
        if job and job.is_done:
            self._latest.retire()
            self.complaint.say(job.error)
            self._show(job.result or Chart())
        elif job and job.progress and job.progress is not self.chart:
            self._show(job.progress)

    def _stop_or_redo(self) -> None:
        if self.is_busy:
            self._settle.stop()
            self._latest.retire()
            self._show(
                replace(
                    self.chart,
                    share=min(self.chart.share, 0.999),
                    caption=f"Cancelled early. {self.chart.caption}",
                )
            )
        else:
            self._compute()

    def _compute(self) -> None:
        if self._asked is None:
            return
        world, figure = self._asked

        def work(job: Job[Chart]) -> Chart:
            precompile_for_figure(world, figure, job.cancelled)
            return chart_of(world, figure, job.report, job.cancelled)

        self._latest.start(work)
        self.complaint.say("")
        self._show(replace(self.chart, share=0.0))

    def _show(self, chart: Chart) -> None:
        self.chart, chart = chart, smoothed(chart, self.smoothing.window_size)
        self.pages.setCurrentIndex(2 if self.as_table.isChecked() else int(bool(chart.pictures)))
        self.progress.setVisible(self._latest.job is not None)
        self.progress.setValue(int(1000 * chart.share))
        self.stop.setVisible(chart.share < 1)
        self.stop.setText("Cancel" if self._latest.job else "Compute")
        self.caption.say(
            chart.caption
            or (
                "Getting ready. The first time, this takes a few seconds."
                if self._latest.job
                else ""
            )
        )
        self.plot.show_chart(chart)
        self.smoothing.follow(chart)
        self.pictures.show_scenes(scenes_of(chart.pictures))
        if self.as_table.isChecked():
            self._fill_table()

    def _fill_table(self) -> None:
        heading, *rows = self.chart.table or [[]]
        self.table.setColumnCount(len(heading))
        self.table.setRowCount(len(rows))
        self.table.setHorizontalHeaderLabels(list(heading))
        for number, cells in enumerate(rows):
            for place, text in enumerate(cells):
                item = QTableWidgetItem(text)
                side = Qt.AlignmentFlag.AlignRight if place else Qt.AlignmentFlag.AlignLeft
                item.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
                self.table.setItem(number, place, item)
        self.table.resizeColumnsToContents()
