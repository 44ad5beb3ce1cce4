"""The picture of a lesson's page: a plot, some worlds, or worlds above their step panels."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStackedWidget, QWidget

from engine.charts.chart import Chart
from engine.errors import InputError
from engine.experiments.agents import precompile_for_figure
from engine.experiments.page_pictures import picture_of
from engine.experiments.page_setup import PageSetup
from engine.experiments.pages import LessonPage
from engine.experiments.specs import MOST_SHOWN
from engine.notation.symbols import NOTATIONS, Role
from engine.tasks.preparing import truth_for
from gui.canvas.rulers import ruler_font
from gui.canvas.scene import Scene
from gui.canvas.still import WorldsPicture
from gui.canvas.view import WorldView
from gui.learn.working import WorkingPanel
from gui.lessons.scenes import needs_truth, page_scenes
from gui.model.jobs import Job, Latest
from gui.model.session import Question
from gui.model.view_state import ViewState
from gui.plots.plot import Plot
from gui.widgets.layouts import boxed, column, row
from gui.widgets.text import Complaint, Note, explain

_POLL_MS = 15
_MOST_KEPT = 24


class _Asked(NamedTuple):
    """All that a picture's numbers rest on."""

    setup: PageSetup
    steps: list[int]
    run: int
    with_truth: bool


class PagePicture(QWidget):
    """It is computed as soon as it is asked for, also while a question keeps it covered."""

    state_clicked = Signal(int)

    def __init__(self, view_state: ViewState, first: Scene) -> None:
        super().__init__()
        self.view_state, self.page, self.chart = view_state, LessonPage(), Chart()
        self._is_covered = False
        self._asked: _Asked | None = None
        self._kept: list[tuple[_Asked, Chart]] = []
        self._latest = Latest[Chart]()
        self.plot, self.worlds, self.target = Plot(), WorldsPicture(), WorldView(first)
        self.target.clicked.connect(self._click)
        self.workings = [WorkingPanel() for _ in range(MOST_SHOWN)]
        beside = row(*self.workings, gap=14)
        for working in self.workings:
            beside.setStretchFactor(working, 1)
        self._workings = boxed(beside)
        self._workings.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self._stack = QStackedWidget()
        for part in self.plot, self.worlds, self.target:
            self._stack.addWidget(part)
        self.progress = QProgressBar(maximum=1000, textVisible=False)
        self.progress.setFixedHeight(4)
        policy = self.progress.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.progress.setSizePolicy(policy)
        explain(self.progress, "Progress", "How much of the picture has been computed.")
        self.caption, self.complaint = Note(muted=True), Complaint()
        layout = column(
            self.complaint, self._stack, self._workings, self.caption, self.progress, margin=8
        )
        layout.setStretchFactor(self._stack, 1)
        self.setLayout(layout)
        self.setBackgroundRole(QPalette.ColorRole.AlternateBase)
        self.setAutoFillBackground(True)
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)
        view_state.look_changed.connect(self._draw)
        view_state.notation_changed.connect(self._draw)

    @property
    def is_busy(self) -> bool:
        return self._latest.job is not None

    def show_page(self, page: LessonPage, setup: PageSetup, is_covered: bool = False) -> None:
        """Covered, it shows only what is needed to answer the question."""
        asked = _Asked(setup, page.steps, page.run, needs_truth(page))
        is_variant = (page.figure, page.title) == (self.page.figure, self.page.title)
        self.page, self._is_covered = page, is_covered
        if asked != self._asked:
            self.rest()
            self._asked = asked
            self.complaint.say("")
            if kept := [chart for other, chart in self._kept if other == asked]:
                self.chart = kept[0]
            else:
                # Under a control the old picture stays until the new one comes, so nothing blinks.
                self.chart = replace(self.chart if is_variant else Chart(), share=0.0)
                self._compute(asked, page)
        self._draw()

    def show_problem(self, problem: str) -> None:
        self.rest()
        self.page, self.chart, self._is_covered = LessonPage(), Chart(), False
        self.complaint.say(problem)
        self._draw()

    def rest(self) -> None:
        self._timer.stop()
        self._latest.retire()
        self._asked = None

    def close_down(self) -> None:
        self.rest()
        self._latest.close_down()

    def _compute(self, asked: _Asked, page: LessonPage) -> None:
        def work(job: Job[Chart]) -> Chart:
            precompile_for_figure(*asked.setup, job.cancelled)
            chart = picture_of(asked.setup, page, job.report, job.cancelled)
            for _, run_state in chart.pictures if asked.with_truth else ():
                truth_for(run_state.task)
            return chart

        self._latest.start(work)
        self._timer.start()

    def _poll(self) -> None:
        job = self._latest.job
        if job and job.is_done:
            self._timer.stop()
            self._latest.retire()
            self.complaint.say(job.error)
            self.chart = job.result or Chart()
            if job.result and self._asked:
                self._kept = [*self._kept[-_MOST_KEPT:], (self._asked, job.result)]
            self._draw()
        elif job and job.progress and job.progress.series and job.progress is not self.chart:
            self.chart = job.progress
            self._draw()

    @property
    def _hidden(self) -> tuple[Role, ...]:
        question = self.page.question
        if not (self._is_covered and question):
            return ()
        return Question.NEW_VALUE.value if question.wants_a_number else Question.WHICH_VALUE.value

    def _scenes(self) -> list[Scene]:
        """Until there are values to show, the world is bare."""
        if self.chart.pictures and (self.page.steps or not self._is_covered):
            return page_scenes(self.page, self.chart, self._hidden)
        return [Scene(self._asked.setup.world)] if self._asked else []

    def _draw(self) -> None:
        chart, question = self.chart, self.page.question
        self.progress.setVisible(self.is_busy and not self._is_covered)
        self.progress.setValue(int(1000 * chart.share))
        self.caption.say("" if self._is_covered else chart.caption)
        self._show_workings(chart if self.page.steps else Chart())
        if chart.series and not self._is_covered:
            self._stack.setCurrentWidget(self.plot)
            self.plot.show_chart(chart)
        elif question and question.states and self._is_covered and self._asked:
            self._stack.setCurrentWidget(self.target)
            self.target.show_scene(replace(self._scenes()[0], title=""))
        else:
            self._stack.setCurrentWidget(self.worlds)
            self.worlds.show_scenes(self._with_the_answer(self._scenes()))

    def _with_the_answer(self, scenes: list[Scene]) -> Sequence[Scene]:
        """The state that was to be clicked is outlined."""
        question = self.page.question
        if scenes and question and question.states:
            with suppress(InputError):  # The question says what is wrong.
                state = scenes[0].world.state_named(question.states[0])
                return [replace(scenes[0], pinned=state), *scenes[1:]]
        return scenes

    def _show_workings(self, chart: Chart) -> None:
        self._workings.setVisible(bool(chart.pictures))
        self._fit_fonts()
        notation = NOTATIONS[self.view_state.notation] if len(chart.pictures) == 1 else None
        for place, working in enumerate(self.workings):
            working.setVisible(place < len(chart.pictures))
        for working, (label, run_state) in zip(self.workings, chart.pictures, strict=False):
            working.show_tick(run_state, label, notation=notation, hidden=self._hidden)

    def _click(self, state: int | None) -> None:
        if state is not None:
            self.state_clicked.emit(state)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit_fonts()
        super().changeEvent(event)

    def _fit_fonts(self) -> None:
        """The sums of three agents or more are set smaller, so that they do not wrap."""
        smaller = ruler_font(self.font())
        self.caption.setFont(smaller)
        self._workings.setFont(smaller if len(self.chart.pictures) > 2 else self.font())
