"""The curve of a run, which is also its timeline: click or drag on it to go to that moment."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip, QWidget

from engine.charts.chart import Chart, Style
from engine.charts.run_charts import Plotted, Shown, axis_for, run_chart
from gui.plots.plot import Plot
from gui.plots.ranges import Range, x_range
from gui.plots.smoothing import Smoothing
from gui.widgets.fields import Choice
from gui.widgets.layouts import column, row
from gui.widgets.text import tip

_HOW = (
    "Click or drag to go back to a moment. Scroll to zoom, and right-click to see it all again. "
    "'greedy, exact' is what the greedy policy would return with no exploring, and ticks at the foot "
    "are where it can get stuck for ever. 'extremes' spans the worst and the best episodes."
)
_NEAR = 0.012


class _TimePlot(Plot):
    """A plot that reports where it is clicked and how it is zoomed."""

    pointed = Signal(float, bool)
    """An x, and whether that was the first press."""
    zoomed = Signal(object)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.pointed.emit(self.x_at(event.position()), True)
        else:
            self.zoomed.emit(None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.pointed.emit(self.x_at(event.position()), False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        (left, right), (least, most) = self.ranges[0], x_range(self.chart)
        at, factor = self.x_at(event.position()), 0.998 ** event.angleDelta().y()
        span = max(at - (at - left) * factor, least), min(at + (right - at) * factor, most)
        if span[1] - span[0] >= 5:
            self.zoomed.emit(None if span == (least, most) else span)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            at, (left, right) = self.x_at(event.pos().toPointF()), self.ranges[0]
            near = [
                m.label
                for m in self.chart.marks
                if m.quiet and abs(m.at - at) < _NEAR * (right - left)
            ]
            QToolTip.showText(event.globalPos(), tip("\n".join(near) or _HOW), self)
            return True
        return bool(super().viewportEvent(event))


class Timeline(QWidget):
    """The runs' curves, under the list of what to plot."""

    sought = Signal(object)
    """The user has pointed at the time that this StopAt reaches."""

    def __init__(self, offered: Sequence[Plotted] = tuple(Plotted)) -> None:
        super().__init__()
        tooltip = (
            "What to plot. The return is discounted from the episode's first step; "
            "the sum of rewards is not."
        )
        self.choice = Choice(
            "Plot", tooltip, {plotted: plotted.value for plotted in offered}
        ).roomy()
        self._offered = offered
        self.smoothing, self.plot = Smoothing(), _TimePlot()
        self.heading = row(self.choice, self.smoothing, None, gap=10)
        self.heading.setContentsMargins(6, 2, 6, 0)
        self.setLayout(column(self.heading, self.plot, gap=3))
        self.runs: Sequence[Shown] = ()
        self.pinned: int | None = None
        self._span: Range | None = None
        self.choice.entered.connect(lambda: self._zoom(None))
        self.smoothing.choice.entered.connect(lambda: self._redraw())
        self.plot.zoomed.connect(self._zoom)
        self.plot.pointed.connect(self._point)

    def show_runs(self, runs: Sequence[Shown], pinned: int | None = None) -> None:
        if [shown.progress.run for shown in runs] != [shown.progress.run for shown in self.runs]:
            self._span = None
        self.runs, self.pinned = runs, pinned
        if runs:
            settings, chosen = runs[0].progress.run_state.settings, self.choice.value()
            self.choice.offer({plotted: plotted.title_for(settings) for plotted in self._offered})
            self.choice.show_value(chosen)
        self._redraw()

    def _zoom(self, span: Range | None) -> None:
        self._span = span
        self._redraw()

    def _redraw(self) -> None:
        chart, plotted, self.plot.cursor_at = Chart(), self.choice.value(), None
        if self.runs:
            chart = run_chart(
                self.runs, plotted, self._span, self.pinned, self.smoothing.window_size
            )
            progress = self.runs[0].progress
            if progress.in_the_past:
                self.plot.cursor_at = axis_for(progress, plotted).at(progress.run_state.clock)
        self.plot.show_chart(chart, self._span)
        self.smoothing.follow(chart)

    def _point(self, x: float, pressed: bool) -> None:
        if not self.runs:
            return
        progress, (left, right) = self.runs[0].progress, self.plot.ranges[0]
        if pressed:
            x = self._dip_near(x, (right - left) * _NEAR / 2)
        self.sought.emit(axis_for(progress, self.choice.value()).goal(x, progress.furthest))

    def _dip_near(self, x: float, reach: float) -> float:
        """A click beside a spike means the spike, which may be less than a pixel wide."""
        for line in self.plot.chart.series:
            near = abs(line.x - x) <= max(reach, 0.5)
            if line.style is Style.FAINT and near.any():
                typical = sorted(line.y.tolist())[len(line.y) // 2]
                return float(line.x[near][abs(line.y[near] - typical).argmax()])
        return x
