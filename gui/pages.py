"""The three arrangements of the panels, and keeping the visible ones up to date."""

import time
from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication, QSplitter, QStackedWidget, QTabWidget, QWidget

from engine.charts.chart import Chart
from engine.charts.run_charts import Plotted, Shown, whole_chart
from engine.core.stopping import StopAt
from engine.errors import InputError
from gui.canvas.scene import Scene
from gui.canvas.view import WorldView
from gui.compare.figures import Figures
from gui.compare.panel import ComparePanel
from gui.compare.side_by_side import SideBySide
from gui.learn.agent import AgentPanel
from gui.learn.world_panel import WorldPanel
from gui.model.view_state import Page
from gui.model.window_model import WindowModel
from gui.panels.messages import Banner, Memo
from gui.panels.world_form import WorldForm
from gui.plots.timeline import Timeline
from gui.tools.editor import Editor
from gui.tools.palette import Palette
from gui.widgets.layouts import boxed, column, row

_CHORE_SECONDS = 0.045
"""While a run is fast, the plot and the step panel take turns, this long apart."""


def _stack(*pages: QWidget) -> QStackedWidget:
    stack = QStackedWidget()
    for page in pages:
        stack.addWidget(page)
    return stack


class Pages(QWidget):
    """All the panels, of which the current page shows some."""

    changed = Signal()

    def __init__(self, model: WindowModel, editor: Editor) -> None:
        super().__init__()
        self.model, self.session, self.view_state = model, model.session, model.view_state
        self.tools, self.banner, self.memo = Palette(editor), Banner(), Memo()
        self.world_panel = WorldPanel(model.session, editor, model.view_state)
        self.side_by_side = SideBySide(model.comparison, editor, model.view_state)
        self.own_timeline = Timeline()
        self.shared_timeline = Timeline([p for p in Plotted if p is not Plotted.PINNED])
        self.figures = Figures(model)
        self.agent = AgentPanel(model.session, model.view_state)
        self.compare = ComparePanel(model)
        self.world_form = WorldForm(model.document)
        self._top = _stack(self.world_panel, self.side_by_side)
        self._bottom = _stack(self.own_timeline, self.shared_timeline, self.figures)
        self._side = _stack(self.agent, self.compare)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.addTab(self._side, "Agent")
        self.tabs.addTab(self.world_form, "World")
        self.upright, self.across = QSplitter(Qt.Orientation.Vertical), QSplitter()
        self.upright.addWidget(boxed(column(self.memo, self.banner, self._top, gap=0)))
        self.upright.addWidget(self._bottom)
        self.across.addWidget(self.upright)
        self.across.addWidget(self.tabs)
        self.across.setStretchFactor(0, 1)
        self.setLayout(row(self.tools, self.across, gap=0))
        self.shares = {page: page.top_share for page in Page}
        self._chores: dict[Callable[[], None], None] = {}
        self._last_chore = 0.0
        self._pinned: int | None = None
        self._connect(editor)

    def _connect(self, editor: Editor) -> None:
        model, view_state = self.model, self.view_state
        model.session.changed.connect(self._follow_run)
        model.session.frame.connect(self._on_frame)
        model.document.changed.connect(self.refresh)
        model.comparison.regrouped.connect(self._follow_comparison)
        model.comparison.advanced.connect(self._follow_comparison)
        model.notices.memo_changed.connect(self.memo.say)
        view_state.page_changed.connect(self._turn)
        view_state.figure_changed.connect(self.refresh)
        view_state.options_changed.connect(self._refresh_side_by_side)
        view_state.notation_changed.connect(self.refresh)
        view_state.look_changed.connect(self.refresh)
        view_state.focus_wanted.connect(self.focus_world)
        view_state.world_form_wanted.connect(self._show_world_form)
        view_state.presenting_changed.connect(self._hide_editor)
        view_state.zoom_wanted.connect(self._zoom)
        editor.changed.connect(self._refresh_side_by_side)
        self.upright.splitterMoved.connect(self._remember_share)
        for timeline in (self.own_timeline, self.shared_timeline):
            timeline.sought.connect(self._seek)

    def _seek(self, goal: StopAt) -> None:
        for runner in self.model.runners:
            runner.seek(goal)

    @property
    def views(self) -> list[WorldView]:
        if self.model.is_side_by_side:
            return [agent_view.view for agent_view in self.side_by_side.agent_views]
        return [self.world_panel.view]

    @property
    def timeline(self) -> Timeline:
        return self.shared_timeline if self.model.is_side_by_side else self.own_timeline

    @property
    def is_behind(self) -> bool:
        """Whether a panel has yet to catch up with the run."""
        return bool(self._chores)

    def chart(self, whole: bool = False) -> Chart:
        """The one on show. `whole` is with every point, and not only those that there is room for."""
        if self.view_state.page is Page.FIGURES:
            if self.figures.is_busy:
                raise InputError(
                    "The figure is still being computed. Wait for it, or press Cancel."
                )
            return self.figures.chart
        timeline = self.timeline
        if not timeline.runs:
            raise InputError("The run is not ready yet.")
        if whole:
            return whole_chart(timeline.runs, timeline.choice.value(), timeline.pinned)
        return timeline.plot.chart

    @property
    def scene(self) -> Scene:
        """Of the world under Learn."""
        return self.world_panel.view.shown

    def _turn(self) -> None:
        page = self.view_state.page
        self._top.setCurrentWidget(
            self.side_by_side if page is Page.SIDE_BY_SIDE else self.world_panel
        )
        self._bottom.setCurrentWidget(self.figures if page is Page.FIGURES else self.timeline)
        self._side.setCurrentWidget(self.agent if page is Page.LEARN else self.compare)
        self.tabs.setTabText(0, "Agent" if page is Page.LEARN else "Compare")
        self.tabs.setCurrentIndex(0)
        self.apply_share()
        self.refresh()
        self.focus_world()

    def _zoom(self, factor: float | None) -> None:
        for view in self.views:
            if factor is None:
                view.fit()
            else:
                view.zoom(factor)

    def add_buttons(
        self, above_world: Sequence[QWidget], above_timeline: Sequence[QWidget]
    ) -> None:
        for widget in above_world:
            self.world_panel.bar.addWidget(widget)
        for widget in above_timeline:
            self.own_timeline.heading.addWidget(widget)

    def _show_world_form(self) -> None:
        self.tabs.setCurrentWidget(self.world_form)

    def focus_world(self) -> None:
        for view in self.views[:1]:
            view.setFocus()

    def _hide_editor(self, hidden: bool) -> None:
        self.tools.setVisible(not hidden)
        self.tabs.setCurrentIndex(0)
        self.tabs.tabBar().setVisible(not hidden)
        self.fit_side_panel()

    def fit_side_panel(self) -> None:
        side = QFontMetrics(QApplication.font()).horizontalAdvance("0") * 50
        self.across.setSizes([max(self.across.width() - side, 200), side])

    def apply_share(self) -> None:
        top = round(10_000 * self.shares[self.view_state.page])
        self.upright.setSizes([top, 10_000 - top])

    def _remember_share(self) -> None:
        self.shares[self.view_state.page] = self.upright.sizes()[0] / sum(self.upright.sizes())

    def refresh(self) -> None:
        if self.view_state.page is not Page.LEARN:
            self.compare.refresh(with_figure=self.view_state.page is Page.FIGURES)
        self._refresh_side_by_side()
        if self.view_state.page is Page.FIGURES:
            self.figures.follow()
        else:
            self.figures.rest()
        self._follow_run()

    def _refresh_side_by_side(self) -> None:
        if self.model.is_side_by_side:
            self.side_by_side.refresh()

    def _follow_run(self) -> None:
        self.world_form.refresh()
        if self.session.pinned != self._pinned:
            self._pinned = self.session.pinned
            self.own_timeline.choice.show_value(
                Plotted.RETURN if self._pinned is None else Plotted.PINNED
            )
        if not self.model.is_side_by_side:
            self.world_panel.refresh()
        if self.view_state.page is Page.LEARN:
            self._chores |= dict.fromkeys([self._plot_own, self.agent.step.refresh])
        self.changed.emit()

    def _follow_comparison(self) -> None:
        self._chores[self._plot_shared] = None
        self.changed.emit()

    def _plot_own(self) -> None:
        snapshot = self.session.snapshot
        runs = (
            [Shown(snapshot.progress, snapshot.truth)]
            if snapshot.progress and self.session.run_state
            else []
        )
        self.own_timeline.show_runs(runs, self.session.pinned)

    def _plot_shared(self) -> None:
        self.shared_timeline.show_runs(self.model.comparison.shown)

    def _on_frame(self) -> None:
        self.world_panel.view.set_glide(self.session.glide)
        now = time.perf_counter()
        unhurried = (
            not self.model.is_side_by_side
            and self.session.is_slow
            and self.world_panel.editor.stroke is None
        )
        while self._chores and (unhurried or now > self._last_chore + _CHORE_SECONDS):
            chore, self._last_chore = next(iter(self._chores)), now
            del self._chores[chore]
            chore()
        self.figures.poll()
