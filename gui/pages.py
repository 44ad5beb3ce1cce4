"""The three arrangements of the panels, and keeping the visible ones up to date."""

import time
from collections.abc import Callable
from enum import Enum

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication, QSplitter, QStackedWidget, QTabWidget, QWidget

from engine.charts.run_charts import Plotted, Shown
from engine.core.stopping import StopAt
from engine.runner.runner import Runner
from engine.runner.snapshot import Snapshot
from gui.canvas.view import WorldView
from gui.compare.figures import Figures
from gui.compare.panel import ComparePanel
from gui.compare.side_by_side import SideBySide
from gui.learn.agent import AgentPanel
from gui.learn.world_panel import WorldPanel
from gui.model.session import Session
from gui.model.view_state import ViewState
from gui.panels.messages import Banner, Memo
from gui.panels.world_form import WorldForm
from gui.plots.timeline import Timeline
from gui.tools.editor import Editor
from gui.tools.palette import Palette
from gui.widgets.layouts import boxed, column, row

_CHORE_SECONDS = 0.045
"""While a run is fast, the plot and the step panel take turns, this long apart."""


class Page(Enum):
    """An arrangement of the panels, with the share of the height that the world gets."""

    LEARN = "Learn", "One agent, step by step.", 0.66
    SIDE_BY_SIDE = "Side by side", "Two to four agents in this world, under one control bar.", 0.66
    FIGURES = "Figures", "Many seeds, sweeps and lessons, computed in this world.", 0.38

    def __init__(self, title: str, tooltip: str, top_share: float) -> None:
        self.title, self.tooltip, self.top_share = title, tooltip, top_share


def _stack(*pages: QWidget) -> QStackedWidget:
    stack = QStackedWidget()
    for page in pages:
        stack.addWidget(page)
    return stack


class Pages(QWidget):
    """All the panels, of which the current page shows some."""

    turned = Signal()
    changed = Signal()

    def __init__(self, session: Session, editor: Editor, view_state: ViewState) -> None:
        super().__init__()
        self.session, self.document, self.page = session, session.document, Page.LEARN
        self.tools, self.banner, self.memo = Palette(editor), Banner(), Memo()
        self.view_state = view_state
        self.world_panel = WorldPanel(session, editor, view_state)
        self.side_by_side = SideBySide(editor, view_state)
        self.own_timeline, self.shared_timeline = (
            Timeline(),
            Timeline([p for p in Plotted if p is not Plotted.PINNED]),
        )
        self.figures = Figures(self.document)
        self.agent, self.compare, self.world_form = (
            AgentPanel(session, view_state),
            ComparePanel(self.figures),
            WorldForm(self.document),
        )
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
        self.session.changed.connect(self._follow_run)
        self.session.frame.connect(self._on_frame)
        self.document.changed.connect(self.refresh)
        self.figures.chosen.connect(self.refresh)
        self.side_by_side.changed.connect(self._follow_side_by_side)
        self.view_state.options_changed.connect(self._refresh_side_by_side)
        self.view_state.notation_changed.connect(self.refresh)
        editor.changed.connect(self._refresh_side_by_side)
        self.upright.splitterMoved.connect(self._remember_share)
        for timeline in (self.own_timeline, self.shared_timeline):
            timeline.sought.connect(self._seek)

    def _seek(self, goal: StopAt) -> None:
        for runner in self.runners:
            runner.seek(goal)

    @property
    def _is_side_by_side(self) -> bool:
        return self.page is Page.SIDE_BY_SIDE

    @property
    def runners(self) -> list[Runner]:
        """Those that the control bar commands."""
        return (
            [agent_view.run.runner for agent_view in self.side_by_side.agent_views]
            if self._is_side_by_side
            else [self.session.runner]
        )

    @property
    def views(self) -> list[WorldView]:
        return (
            [agent_view.view for agent_view in self.side_by_side.agent_views]
            if self._is_side_by_side
            else [self.world_panel.view]
        )

    @property
    def snapshot(self) -> Snapshot:
        return self.side_by_side.snapshot if self._is_side_by_side else self.session.snapshot

    @property
    def timeline(self) -> Timeline:
        return self.shared_timeline if self._is_side_by_side else self.own_timeline

    @property
    def counts_sweeps(self) -> bool:
        """Whether all that the control bar commands make sweeps, and not episodes."""
        if self._is_side_by_side and self.side_by_side.agent_views:
            return all(
                agent_view.agent.settings.algorithm.sweeps
                for agent_view in self.side_by_side.agent_views
            )
        return self.document.current.settings.algorithm.sweeps

    @property
    def is_behind(self) -> bool:
        """Whether a panel has yet to catch up with the run."""
        return bool(self._chores)

    def show_page(self, page: Page) -> None:
        if page is self.page:
            return
        if Page.SIDE_BY_SIDE in (page, self.page):
            for runner in self.runners:
                runner.pause()
        if page is not Page.LEARN:
            self.document.go_home()
        self.page = page
        self._top.setCurrentIndex(self._is_side_by_side)
        self._bottom.setCurrentIndex(list(Page).index(page))
        self._side.setCurrentIndex(page is not Page.LEARN)
        self.tabs.setTabText(0, "Agent" if page is Page.LEARN else "Compare")
        self.tabs.setCurrentIndex(0)
        self.apply_share()
        self.turned.emit()
        self.refresh()
        self.focus_world()

    def show_world_form(self) -> None:
        self.tabs.setCurrentWidget(self.world_form)

    def focus_world(self) -> None:
        for view in self.views[:1]:
            view.setFocus()

    def hide_editor(self, hidden: bool) -> None:
        self.tools.setVisible(not hidden)
        self.tabs.setCurrentIndex(0)
        self.tabs.tabBar().setVisible(not hidden)
        self.fit_side_panel()

    def fit_side_panel(self) -> None:
        side = QFontMetrics(QApplication.font()).horizontalAdvance("0") * 50
        self.across.setSizes([max(self.across.width() - side, 200), side])

    def apply_share(self) -> None:
        top = round(10_000 * self.shares[self.page])
        self.upright.setSizes([top, 10_000 - top])

    def _remember_share(self) -> None:
        self.shares[self.page] = self.upright.sizes()[0] / sum(self.upright.sizes())

    def refresh(self) -> None:
        if self.document.state.home:
            self.show_page(Page.LEARN)
        if self.page is not Page.LEARN:
            self.compare.refresh(with_figure=self.page is Page.FIGURES)
        if self._is_side_by_side:
            self.side_by_side.show_agents(self.document.current, self.figures.figure)
        if self.page is Page.FIGURES:
            self.figures.follow()
        else:
            self.figures.rest()
        self._follow_run()

    def _refresh_side_by_side(self) -> None:
        if self._is_side_by_side:
            self.side_by_side.refresh()

    def _follow_run(self) -> None:
        self.world_form.refresh()
        if self.session.pinned != self._pinned:
            self._pinned = self.session.pinned
            self.own_timeline.choice.show_value(
                Plotted.RETURN if self._pinned is None else Plotted.PINNED
            )
        if not self._is_side_by_side:
            self.world_panel.refresh()
        if self.page is Page.LEARN:
            self._chores |= dict.fromkeys([self._plot_own, self.agent.step.refresh])
        self.changed.emit()

    def _follow_side_by_side(self) -> None:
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
        self.shared_timeline.show_runs(
            [shown for agent_view in self.side_by_side.agent_views if (shown := agent_view.shown)]
        )

    def _on_frame(self) -> None:
        self.world_panel.view.set_glide(self.session.glide)
        if self._is_side_by_side:
            self.side_by_side.poll()
        now = time.perf_counter()
        unhurried = (
            not self._is_side_by_side
            and self.session.is_slow
            and self.world_panel.editor.stroke is None
        )
        while self._chores and (unhurried or now > self._last_chore + _CHORE_SECONDS):
            chore, self._last_chore = next(iter(self._chores)), now
            del self._chores[chore]
            chore()
        self.figures.poll()
