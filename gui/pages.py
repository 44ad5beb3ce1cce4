"""All the panels, and keeping those of the current page up to date."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QApplication, QSizePolicy, QStackedWidget, QTabWidget, QWidget

from engine.charts.chart import Chart
from engine.charts.run_charts import Plotted, Shown, whole_chart
from engine.core.stopping import StopAt
from engine.errors import InputError
from gui.arrangement import Arrangement, Panels, Wants
from gui.canvas.rulers import ruler_font
from gui.canvas.scene import MOST_DETAILED_CELLS, Scene
from gui.canvas.view import WorldView
from gui.compare.figures import Figures
from gui.compare.panel import ComparePanel
from gui.learn.agent import AgentPanel
from gui.learn.details import Details
from gui.learn.step import StepPanel
from gui.learn.steps import StepList
from gui.learn.targets import Targets
from gui.model.chores import Chores
from gui.model.live_run import SLOW
from gui.model.view_state import Page
from gui.model.window_model import WindowModel
from gui.panels.given import GivenPanel
from gui.panels.messages import Banner, Memo
from gui.panels.world_form import WorldForm
from gui.plots.timeline import Timeline
from gui.tools.editor import Editor
from gui.tools.given_tools import GivenStep
from gui.tools.palette import Palette
from gui.widgets.layouts import boxed, column, row
from gui.world_panel import WorldPanel


def _stack(*pages: QWidget) -> QStackedWidget:
    stack = QStackedWidget()
    for page in pages:
        stack.addWidget(page)
    return stack


def _enlargement(screen: QSize) -> float:
    """For presenting: as much as leaves the panels the room that they have in a small window."""
    return min(max(min(screen.height() / 680, screen.width() / 1150), 1.15), 2.0)


class Pages(QWidget):
    """All the panels, of which the current page shows some."""

    changed = Signal()

    def __init__(self, model: WindowModel, editor: Editor) -> None:
        super().__init__()
        self.model, self.session, self.view_state = model, model.session, model.view_state
        self.tools, self.banner, self.memo = Palette(editor), Banner(), Memo()
        self.world_panel = WorldPanel(model, editor)
        self.own_timeline = Timeline()
        self.shared_timeline = Timeline([p for p in Plotted if p is not Plotted.PINNED])
        self.figures = Figures(model)
        self.agent, self.compare = AgentPanel(model.session), ComparePanel(model)
        self.step, self.steps = StepPanel(model.session, model.view_state), StepList(model.session)
        self.details = Details(model.session, model.view_state)
        self.world_form = WorldForm(model.document)
        self.given, self.targets = GivenPanel(model.document, self.agent.apply), Targets()
        self._bottom = _stack(self.own_timeline, self.shared_timeline, self.figures, self.targets)
        self._side = _stack(self.agent, self.compare)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.addTab(self._side, "Agent")
        self.tabs.addTab(self.world_form, "World")
        self.tabs.setTabVisible(self.tabs.addTab(self.given, "Given"), False)
        self.given.clicking_wanted.connect(self._begin_clicking)
        news = boxed(column(self.memo, self.banner, gap=0))
        news.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.arrangement = Arrangement(
            Panels(
                news,
                self.world_panel,
                self._bottom,
                self.tabs,
                self.step,
                self.details,
                self.steps,
                self.agent.below,
            )
        )
        self.setLayout(row(self.tools, self.arrangement, gap=0))
        self._enlarge(1.0)
        self._chores = Chores(favourites=(self._plot_own, self._plot_shared))
        self._worlds_are_stale = False
        self._pinned: int | None = None
        self._connect()

    def _connect(self) -> None:
        model, view_state = self.model, self.view_state
        model.session.changed.connect(self._follow_run)
        model.session.frame.connect(self._on_frame)
        model.document.changed.connect(self.refresh)
        model.comparison.regrouped.connect(self._follow_comparison)
        model.comparison.advanced.connect(self._follow_comparison)
        model.notices.memo_changed.connect(self._show_memo)
        view_state.page_changed.connect(self._turn)
        view_state.figure_changed.connect(self.refresh)
        self.world_panel.redrawn.connect(self._follow_worlds)
        # The dialog must not open within the click, as it may do away with the view that was clicked.
        self.world_panel.change_wanted.connect(
            self.compare.change.edit, Qt.ConnectionType.QueuedConnection
        )
        view_state.notation_changed.connect(self.refresh)
        view_state.look_changed.connect(self.refresh)
        view_state.focus_wanted.connect(self.focus_world)
        view_state.world_form_wanted.connect(self._show_world_form)
        view_state.given_wanted.connect(self._show_given)
        self.given.stepping_wanted.connect(self._step_through)
        model.document.changed.connect(self._follow_given)
        model.document.changed.connect(self._show_tools)
        view_state.presenting_changed.connect(self._present)
        view_state.zoom_wanted.connect(self._zoom)
        for timeline in (self.own_timeline, self.shared_timeline):
            timeline.sought.connect(self._seek)

    def _show_memo(self, text: str) -> None:
        self.memo.say(text)
        self.arrangement.reset()

    def _seek(self, goal: StopAt) -> None:
        for runner in self.model.runners:
            runner.seek(goal)

    @property
    def views(self) -> list[WorldView]:
        return self.world_panel.views

    @property
    def timeline(self) -> Timeline:
        return self.shared_timeline if self.model.is_side_by_side else self.own_timeline

    @property
    def is_behind(self) -> bool:
        """Whether a panel has yet to catch up with the run."""
        return bool(self._chores) or self._worlds_are_stale or self.session.step_log.is_waiting

    def chart(self, whole: bool = False) -> Chart:
        """The one on show. `whole` is with every point, and not only those that there is room for."""
        if self.view_state.page is Page.FIGURES:
            if self.figures.is_busy:
                raise InputError(
                    "The figure is still being computed. Wait for it, or press Cancel."
                )
            return self.figures.chart if whole else self.figures.plot.chart
        timeline = self.timeline
        if not timeline.runs:
            raise InputError("The run is not ready yet.")
        if whole:
            return whole_chart(timeline.runs, timeline.choice.value(), timeline.pinned)
        return timeline.plot.chart

    @property
    def scenes(self) -> list[Scene]:
        return self.world_panel.scenes

    def _turn(self) -> None:
        page = self.view_state.page
        self._choose_bottom()
        self._side.setCurrentWidget(self.agent if page is Page.LEARN else self.compare)
        self.tabs.setTabText(0, "Agent" if page is Page.LEARN else "Compare")
        self.tabs.setCurrentIndex(0)
        self.refresh()
        self._refresh_key()
        self.focus_world()

    def _choose_bottom(self) -> None:
        bottom: QWidget = self.figures if self.view_state.page is Page.FIGURES else self.timeline
        self._bottom.setCurrentWidget(self.targets if self.model.shares_steps else bottom)

    def _show_given(self) -> None:
        self.tabs.setTabVisible(self.tabs.indexOf(self.given), True)
        self.tabs.setCurrentWidget(self.given)
        self.given.refresh()
        self.given.text.setFocus()

    def _follow_given(self) -> None:
        """Its tab is there once it has been asked for, or has anything to show."""
        world, place = self.model.document.current.world, self.tabs.indexOf(self.given)
        if world.episodes or world.initial_values:
            self.tabs.setTabVisible(place, True)
        if self.tabs.isTabVisible(place):
            self.given.refresh()
        self._choose_bottom()

    def _begin_clicking(self) -> None:
        editor = self.world_panel.editor
        editor.choose(editor.tool_of(GivenStep))
        self.model.notices.tell(GivenStep.tooltip)

    def _step_through(self) -> None:
        self.tabs.setCurrentIndex(0)
        self._seek(StopAt(ticks=1))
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

    def _show_tools(self) -> None:
        """A presentation has none, unless a lesson's page is being tried."""
        are_wanted = not self.view_state.presenting or self.model.document.state.trial is not None
        self.tools.setVisible(are_wanted)
        self.tabs.tabBar().setVisible(are_wanted)

    def _present(self, on: bool) -> None:
        self._show_tools()
        self.tabs.setCurrentIndex(0)
        self._enlarge(_enlargement(self.screen().size()) if on else 1.0)
        self.model.notices.tell("F5 or Escape ends the presentation." if on else "")

    def _enlarge(self, factor: float) -> None:
        """The text of what is there to be read. The controls keep their size."""
        usual, font = QApplication.font(), QApplication.font()
        font.setPointSizeF(usual.pointSizeF() * factor)
        plots = self.own_timeline.plot, self.shared_timeline.plot, self.figures.pages
        words = (
            self.banner,
            self.memo,
            self.step,
            self.details,
            self.figures.caption,
        )
        for widget in self.world_panel.content, *plots, *words:
            widget.setFont(font)
        for control in self.details.controls:
            control.setFont(usual)
        self.steps.setFont(ruler_font(font))
        self._arrange()

    def _arrange(self) -> None:
        page, run_state = self.view_state.page, self.session.run_state
        learning, sweeps = page is Page.LEARN, bool(run_state and run_state.method.sweeps)
        wants = Wants(
            step=learning,
            steps=learning and not sweeps and bool(run_state and run_state.clock.ticks),
            figure=page is Page.FIGURES,
            targets=self.model.shares_steps,
            long_sums=learning and sweeps,
        )
        self.arrangement.show_parts(wants)

    def refresh(self) -> None:
        if self.view_state.page is not Page.LEARN:
            self.compare.refresh(with_figure=self.view_state.page is Page.FIGURES)
        if self.view_state.page is Page.FIGURES:
            self.figures.follow()
        else:
            self.figures.rest()
        self._follow_run()

    def _follow_run(self) -> None:
        self.world_form.refresh()
        if self.session.pinned != self._pinned:
            self._pinned = self.session.pinned
            self.own_timeline.choice.show_value(
                Plotted.RETURN if self._pinned is None else Plotted.PINNED
            )
        self._redraw_worlds()
        if self.view_state.page is Page.LEARN:
            self._chores.add(self._plot_own, self._show_step)
        self.changed.emit()

    def _redraw_worlds(self) -> None:
        """While a run is fast they wait for the frame, which may have a chore to do instead."""
        self._worlds_are_stale = self._is_hurried and self.world_panel.editor.stroke is None
        if not self._worlds_are_stale:
            self.world_panel.refresh()

    def _follow_worlds(self) -> None:
        self._chores.add(self._refresh_key)

    def _refresh_key(self) -> None:
        self.world_panel.refresh_key()
        self._arrange()

    def _follow_comparison(self) -> None:
        self._redraw_worlds()
        self._chores.add(self._plot_shared)
        self.changed.emit()

    def _show_step(self) -> None:
        """Together, so that they are all of one step."""
        for panel in self.step, self.details, self.steps:
            panel.refresh()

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
        if self.model.shares_steps:
            self.targets.show_runs(self.model.comparison.shown)

    @property
    def _is_hurried(self) -> bool:
        """Whether the runs on show go too fast for their steps to be followed."""
        return self.model.snapshot.active and any(
            runner.pace > SLOW for runner in self.model.runners
        )

    def _on_frame(self) -> None:
        for view in self.views:
            view.set_glide(1.0 if self.model.is_side_by_side else self.session.glide)
        if self.session.step_log.poll():
            self._chores.add(self.steps.refresh)
        stroke, did_a_chore = self.world_panel.editor.stroke, False
        # In a large world a stroke, the engine and the solver take all the time that there is.
        is_swamped = stroke is not None and stroke.base.state_count > MOST_DETAILED_CELLS
        if not (stroke or self._is_hurried):
            self._chores.do_all()
        elif not is_swamped:
            did_a_chore = self._chores.do_one_if_due()
        if self._worlds_are_stale and not did_a_chore:
            self._worlds_are_stale = False
            self.world_panel.refresh()
        self.figures.poll()
