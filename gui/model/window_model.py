"""All of the window's state. Menus change it, and panels follow it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject

from engine.core.stopping import StopAt
from engine.errors import InputError
from engine.experiments.agents import check_growth
from engine.experiments.lessons import Lesson
from engine.experiments.page_setup import PageSetup
from engine.experiments.specs import Figure, WorldChange
from engine.files.revisions import revised
from engine.runner.runner import Runner
from engine.runner.snapshot import Snapshot
from engine.runs.run import Run
from engine.worlds.world import World
from gui.model.comparison import Comparison
from gui.model.document import Document, State, Trial
from gui.model.notices import Notices
from gui.model.recovery import Recovery
from gui.model.session import Session
from gui.model.view_state import LessonView, Page, ViewState
from gui.model.watching import FileWatch


class WindowModel(QObject):
    """The document with its file, the runs on show, and the view. It keeps them in step."""

    def __init__(self, first: State, recovery_folder: Path, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = Document(first, self)
        self.session, self.comparison = Session(self.document, self), Comparison(self)
        self.view_state, self.notices = ViewState(self), Notices(self)
        self.recovery, self.watch = Recovery(self.session, recovery_folder, self), FileWatch(self)
        self._page, self._state = self.view_state.page, first
        self._steps_shown = 0
        self._changed: tuple[World, WorldChange, World | None] | None = None
        self.document.changed.connect(self._follow_document)
        self.view_state.page_changed.connect(self._follow_page)
        self.view_state.figure_changed.connect(self._follow_figure)
        self.view_state.speed_changed.connect(self._pass_on_speed)
        self.view_state.driving_changed.connect(self._follow_driving)
        self.session.frame.connect(self._poll)
        self.recovery.failed.connect(lambda text: self.notices.tell(text, is_problem=True))

    # The runs on show

    @property
    def is_side_by_side(self) -> bool:
        return self.view_state.page is Page.SIDE_BY_SIDE

    def _runners_of(self, page: Page) -> list[Runner]:
        if page is Page.SIDE_BY_SIDE:
            return [run.runner for run in self.comparison.runs]
        return [self.session.runner]

    @property
    def runners(self) -> list[Runner]:
        """Those that the control bar commands."""
        return self._runners_of(self.view_state.page)

    @property
    def snapshot(self) -> Snapshot:
        return self.comparison.snapshot if self.is_side_by_side else self.session.snapshot

    @property
    def counts_sweeps(self) -> bool:
        """Whether all the runs on show make sweeps, and not episodes."""
        if self.is_side_by_side and self.comparison.runs:
            return all(run.agent.settings.algorithm.sweeps for run in self.comparison.runs)
        return self.document.current.settings.algorithm.sweeps

    @property
    def shares_steps(self) -> bool:
        """Whether several agents are on show that are given the same steps."""
        return self.is_side_by_side and self.document.current.world.episodes is not None

    def step(self, by: int) -> None:
        """On by one, or back. Agents that share their steps keep level, however many ticks each needs."""
        if self.shares_steps:
            self.send(lambda runner: runner.move_by(by))
        else:
            self.send(Runner.step if by > 0 else Runner.step_back)

    def send(self, command: Callable[[Runner], None]) -> None:
        self.notices.tell("")
        self._pass_on_speed()
        for runner in self.runners:
            command(runner)

    def _pass_on_speed(self) -> None:
        for runner in self.runners:
            runner.speed = self.view_state.speed

    def _poll(self) -> None:
        if (run_state := self.session.run_state) and not self.session.runner.is_busy:
            self._steps_shown = run_state.clock.steps
        if self.is_side_by_side:
            self.comparison.poll()

    # The figure on show

    @property
    def figure_number(self) -> int:
        return min(self.view_state.figure_number, len(self.document.state.lesson.figures) - 1)

    @property
    def figure(self) -> Figure:
        return self.document.state.lesson.figures[self.figure_number]

    @property
    def world_after_change(self) -> World | None:
        """What the world on show becomes in the figure on show, if it changes and can be drawn."""
        figure, world = self.figure, self.document.current.world
        has_one = figure.can_change_world and not figure.built_in
        if not (self.view_state.page is Page.FIGURES and has_one and figure.change):
            return None
        if self._changed is None or self._changed[:2] != (world, figure.change):
            after = None
            with suppress(InputError):  # The figure says what is wrong.
                after = revised(world, figure.change.world)
            fits = after is not None and after.is_numbered_like(world)
            self._changed = world, figure.change, after if fits else None
        return self._changed[2]

    def edit_figure(
        self, text: str, change: Callable[[Figure], Figure], gesture: int | None = None
    ) -> None:
        """Raises an InputError rather than give a figure more curves than it has room for."""
        world, changed = self.document.current.whole_world, change(self.figure)
        if changed.agents != self.figure.agents:
            check_growth(world, self.figure, changed)
        lesson = self.document.state.lesson.with_figure(self.figure_number, changed)
        self.document.annotate(text, lambda state: replace(state, lesson=lesson), gesture)

    # Keeping in step

    def _follow_document(self) -> None:
        self.notices.tell("")
        if self.document.state.trial:
            self.view_state.set_lesson_view(None)
        if self.document.state.home:
            self.view_state.set_page(Page.LEARN)
        self._follow_figure()
        self._follow_given()

    def _follow_given(self) -> None:
        """Given steps are worked out afresh after an edit, as far as before or to one that is new."""
        was, state = self._state, self.document.current
        self._state, old, world = state, was.world, state.world
        if was.lineage != state.lineage or was.key == state.key:
            return
        before, now = (len(each.episodes.steps) if each.episodes else 0 for each in (old, world))
        if before != now:
            self._steps_shown = now if abs(now - before) == 1 else 0
        if now and self._steps_shown:
            self.session.runner.seek(StopAt(steps=self._steps_shown))
        if any(action for _, action in world.initial_values.keys() - old.initial_values.keys()):
            self.view_state.set_options(wedges=True)

    def _follow_page(self) -> None:
        left, self._page = self._page, self.view_state.page
        self.view_state.set_lesson_view(None)
        if Page.SIDE_BY_SIDE in (left, self._page):
            for runner in self._runners_of(left):
                runner.pause()
        if self._page is not Page.LEARN:
            self.document.go_home()
        self._follow_figure()

    def _follow_figure(self) -> None:
        if self.is_side_by_side:
            self.comparison.follow(self.document.current.whole_world, self.figure)

    def _follow_driving(self, on: bool) -> None:
        if on:
            self.view_state.set_page(Page.LEARN)
            self.session.runner.pause()
            self.view_state.focus_wanted.emit()

    # Putting another document or run on show

    def start_over(self, state: State, path: Path | None = None, modified: bool = False) -> None:
        self._leave_document()
        self.watch.follow(None)
        self.document.start_over(state, path, modified)
        self.view_state.set_figure(0)
        self.view_state.set_page(Page.LEARN)
        if state.lesson.played:
            self.show_lesson(LessonView.PLAYER, 0)
        self.view_state.zoom_wanted.emit(None)

    def adopt(self, run: Run, recovered: State | None = None) -> None:
        """Show a run that was made elsewhere, as a new document or with the one it was recovered with."""
        self._leave_document()
        state = recovered or State(run.world, run.settings, run_index=run.index)
        self.session.adopt(state, run, saved=recovered is None)
        self.watch.follow(None)
        self.document.start_over(state, modified=recovered is not None)
        self.view_state.set_page(Page.LEARN)

    def visit(self, run: Run) -> None:
        """Show one of a figure's runs under Learn, and leave the document's own world as it is."""
        self._leave_document()
        state = self.document.state.visiting(run)
        self.session.adopt(state, run)
        self.document.push("Open a run", state)

    def show_lesson(self, view: LessonView, page: int | None = None) -> None:
        """Out of sight, the editor rests."""
        self._leave_document()
        self.view_state.set_page(Page.LEARN)
        self.document.end_trial()
        self.document.go_home()
        self.view_state.set_lesson_view(view, page)

    def begin_trial(self, trial: Trial, setup: PageSetup, runs: Sequence[Run]) -> None:
        """Put a page's picture in the editor. `runs` are its stopped runs, if it has any."""
        state = State(setup.world, lesson=Lesson(figures=[setup.figure]), trial=trial)
        if len(runs) == 1:
            run = runs[0]
            state = replace(state, world=run.world, chosen=run.settings, run_index=run.index)
            self.session.adopt(state, run)
        self.document.push("Try it", state)
        self.view_state.set_figure(0)
        self.view_state.zoom_wanted.emit(None)
        if not runs:
            self.view_state.set_page(Page.FIGURES)
        elif len(runs) > 1:
            self.view_state.set_page(Page.SIDE_BY_SIDE)
            for runner, run in zip(self.runners, runs, strict=False):
                runner.seek(StopAt(ticks=run.ticks))

    def _leave_document(self) -> None:
        self.view_state.set_lesson_view(None)
        self.session.runner.pause()
        if self.is_side_by_side:
            self.view_state.set_page(Page.LEARN)
        self.comparison.close()
        self.view_state.set_driving(False)
        self.notices.show_memo("")

    def close(self) -> None:
        self.recovery.close()
        self.watch.stop()
        self.comparison.close()
        self.session.close()
        self.document.undo_stack.clear()
