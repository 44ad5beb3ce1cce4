"""The Lessons menu."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from engine.checking.homework import on_implied_model
from engine.errors import InputError
from engine.experiments.agents import precompile_for_figure
from engine.experiments.figures import one_run
from engine.experiments.lessons import Lesson, built_in_lessons
from engine.runs.moves import episodes_so_far
from engine.runs.run import Run
from engine.settings.options import Settings
from engine.worlds.world import World
from gui.files.opening import Opener
from gui.lessons.capturing import capture_page
from gui.lessons.gallery import Gallery, entries
from gui.model.document import State
from gui.model.jobs import Job, Waiter, wait_for
from gui.model.kept_lists import FINISHED, OWN_LESSONS, KeptLists
from gui.model.view_state import LessonView, Page
from gui.model.window_model import WindowModel
from gui.panels.homework import HomeworkWindow
from gui.widgets import dialogs
from gui.widgets.actions import action

_IMPLIED = (
    "This is the model that the steps imply. Nothing is known of an action that was never taken, "
    "so it is drawn as ending the episode. Press Step."
)


class LessonsMenu:
    """Opens and writes lessons, typed episodes, and single runs of a figure."""

    def __init__(self, menu: QMenu, parent: QWidget, model: WindowModel, opener: Opener) -> None:
        self._parent, self.model, self.opener = parent, model, opener
        self.document, self.view_state = model.document, model.view_state
        self._lists = KeptLists(opener.places.preferences)
        self.homework: HomeworkWindow | None = None
        action(menu, "&Gallery…", "Lessons to play, a page at a time.", self.show_gallery, "Ctrl+L")
        listed = menu.addMenu("&Open a Lesson")
        listed.aboutToShow.connect(partial(self._list, listed))
        play = partial(model.show_lesson, LessonView.PLAYER)
        self.play = action(menu, "&Play This Lesson", "The one in the open file.", play)
        menu.aboutToShow.connect(self._enable_play)
        menu.addSeparator()
        exam = action(
            menu,
            "Check an &Exam Question",
            "Type or click out a question's steps and initial values, and step through them in this world.",
            self.view_state.given_wanted.emit,
            "Ctrl+G",
        )
        keep = action(
            menu,
            "&Keep This Run's Steps",
            "Make the moves so far the given ones, so that other methods learn from the very same.",
            self._keep_steps,
        )
        action(
            menu,
            "&Typed Episodes…",
            "Work out the updates for episodes that you type.",
            self.show_homework,
            "Ctrl+T",
        )
        menu.addSeparator()
        write = partial(model.show_lesson, LessonView.AUTHORING)
        action(menu, "&New Lesson", "One of your own, beginning in this world.", self._new_lesson)
        action(menu, "E&dit This Lesson", "Its pages, their words and their order.", write)
        self.of_the_editor = [
            exam,
            keep,
            action(
                menu,
                "Add This as a Pa&ge",
                "The figure or the step on show becomes the last page of this file's lesson.",
                self.capture,
                "Ctrl+Shift+L",
            ),
            action(menu, "&Add a Figure", "A copy of this one, to change.", self._add_figure),
            action(menu, "&Remove This Figure", "A file keeps at least one.", self._remove_figure),
        ]

    def _enable_play(self) -> None:
        self.play.setEnabled(bool(self.document.state.own.lesson.played))

    def _list(self, menu: QMenu) -> None:
        if menu.isEmpty():
            for number, entry in enumerate(entries(built_in_lessons()), 1):
                opening = partial(self.opener.open, entry.path)
                action(menu, f"{number}. {entry.title}", entry.lesson.topic, opening)

    def show_gallery(self) -> None:
        gallery = Gallery(self._parent, self._lists.read(OWN_LESSONS), self._lists.read(FINISHED))
        if gallery.confirmed():
            self.opener.open(gallery.chosen)

    def _new_lesson(self) -> None:
        """An open lesson is left. A world without one gets it."""
        state = self.document.current
        if state.own.lesson.played:
            if not self.opener.saver.may_drop_work():
                return
            self.model.start_over(State(state.whole_world))
        self.model.show_lesson(LessonView.AUTHORING, 0)

    def mark_finished(self) -> None:
        path = self.document.path
        if title := self.document.state.own.lesson.title or (path and path.stem):
            self._lists.add(FINISHED, title)

    def capture(self) -> None:
        for runner in self.model.runners:
            runner.pause()
        dialogs.attempt(self._parent, partial(capture_page, self.model))

    def show_homework(self) -> None:
        if self.homework is None:
            self.homework = HomeworkWindow(self._parent, self.document, self.view_state)
            self.homework.model_wanted.connect(self._open_model)
        self.homework.work_out()
        self.homework.show()
        self.homework.raise_()

    def _open_model(self, world: World) -> None:
        """The typed episodes go along."""
        if self.homework and self.opener.saver.may_drop_work(keeps_typed=True):
            self.homework.hide()
            own = self.document.state.lesson
            lesson = Lesson.check(
                own.model_dump(include={"typed", "typed_with"}, exclude_unset=True)
            )
            self.model.start_over(State(world))
            self.document.annotate("Typed episodes", lambda state: replace(state, lesson=lesson))

    def open_implied(self, text: str) -> None:
        """Where it matters, states have all the actions that are named, as in an exam's table."""

        def work() -> None:
            settings = self.document.current.settings
            learner = settings if not settings.algorithm.uses_model else Settings()
            chosen = Settings(**learner.model_dump(include={"method", "alpha", "gamma"}))
            world = on_implied_model(text, chosen, actions="shared")
            if self.opener.saver.may_drop_work():
                self.model.start_over(State(world), modified=True)
                self.model.notices.tell(_IMPLIED)

        dialogs.attempt(self._parent, work)

    def _keep_steps(self) -> None:
        def work() -> None:
            run = self.model.runners[0].fork()
            episodes = wait_for(lambda: episodes_so_far(run.result()))
            self.document.edit_world(
                "Given episodes", replace(self.document.current.world, episodes=episodes)
            )

        if self.model.runners and not self.model.snapshot.preparing:
            dialogs.attempt(self._parent, work)

    def _set_lesson(self, text: str, lesson: Lesson) -> None:
        self.document.annotate(text, lambda state: replace(state, lesson=lesson))
        self.view_state.set_page(Page.FIGURES)

    def _add_figure(self) -> None:
        lesson, copy = self.document.state.lesson, self.model.figure.but(title=None)
        if dialogs.attempt(
            self._parent,
            lambda: self._set_lesson("Add a figure", lesson.with_figure(len(lesson.figures), copy)),
        ):
            self.view_state.set_figure(len(lesson.figures))

    def _remove_figure(self) -> None:
        lesson = self.document.state.lesson
        if kept := [
            figure
            for number, figure in enumerate(lesson.figures)
            if number != self.model.figure_number
        ]:
            self._set_lesson("Remove a figure", lesson.but(figures=kept))

    def open_run(self, agent: int, index: object) -> None:
        world, figure = self.document.current.whole_world, self.model.figure

        def work(job: Job[Run]) -> Run:
            if not isinstance(index, int) or not 0 <= index < figure.runs:
                raise InputError(f"The runs are numbered from 0 to {figure.runs - 1:,}.")
            precompile_for_figure(world, figure, job.cancelled)
            return one_run(world, figure, agent, index, job.report)

        Waiter(
            self._parent,
            "Replaying the run…",
            Job(work),
            self.model.visit,
            partial(dialogs.complain, self._parent),
        )
