"""The middle of the window: the editor, the player or the authoring view."""

from functools import cached_property, partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedLayout, QWidget

from engine.experiments.agents import precompile_for_figure, resolve_agents
from engine.experiments.page_pictures import stopped_runs
from engine.experiments.page_setup import PageSetup
from engine.experiments.pages import LessonPage
from engine.runs.run import Run
from gui.canvas.scene import Options
from gui.lessons.authoring import Authoring
from gui.lessons.picture import PagePicture
from gui.lessons.player import Player
from gui.lessons.scenes import options_of
from gui.lessons.trial import TrialStrip
from gui.model.document import Trial
from gui.model.jobs import Job, Waiter
from gui.model.view_state import LessonView
from gui.model.window_model import WindowModel
from gui.widgets import dialogs
from gui.widgets.layouts import boxed, column


class Stage(QWidget):
    """The lesson's views are made when they are first wanted, so that they do not slow the launch."""

    finished = Signal()
    gallery_wanted = Signal()
    typed_wanted = Signal()
    saving_wanted = Signal()

    def __init__(self, model: WindowModel, editor: QWidget) -> None:
        super().__init__()
        self.model, self.view_state, self.strip = model, model.view_state, TrialStrip(model)
        layout = column(self.strip, editor, gap=0)
        layout.setStretchFactor(editor, 1)
        self._editor, self._stack = boxed(layout), QStackedLayout(self)
        self._stack.addWidget(self._editor)
        model.view_state.lesson_view_changed.connect(self._follow_view)

    @cached_property
    def player(self) -> Player:
        player = Player(self.model)
        player.finished.connect(self.finished)
        player.gallery_wanted.connect(self.gallery_wanted)
        player.typed_wanted.connect(self.typed_wanted)
        player.trial_wanted.connect(partial(self._try, False))
        self.model.document.replaced.connect(player.forget)
        self.model.document.changed.connect(self._follow_document)
        self._stack.addWidget(player)
        return player

    @cached_property
    def authoring(self) -> Authoring:
        authoring = Authoring(self.model)
        authoring.trial_wanted.connect(partial(self._try, True))
        authoring.saving_wanted.connect(self.saving_wanted)
        self._stack.addWidget(authoring)
        return authoring

    def _follow_view(self) -> None:
        view = self.view_state.lesson_view
        if view is LessonView.PLAYER and not self.model.document.state.own.lesson.played:
            self.view_state.set_lesson_view(LessonView.AUTHORING)
            return
        for picture in self.findChildren(PagePicture):
            picture.rest()
        if view is LessonView.PLAYER:
            self._stack.setCurrentWidget(self.player)
            self.player.open_at(self.view_state.lesson_page)
        elif view is LessonView.AUTHORING:
            self._stack.setCurrentWidget(self.authoring)
            self.authoring.refresh()
        else:
            self._stack.setCurrentWidget(self._editor)
            self.view_state.focus_wanted.emit()

    def _follow_document(self) -> None:
        """The lesson's file may be edited elsewhere while it is played."""
        if self.view_state.lesson_view is LessonView.PLAYER:
            self._follow_view()

    def _try(self, is_authors: bool, number: int, page: LessonPage, setup: PageSetup) -> None:
        def work(job: Job[list[Run]]) -> list[Run]:
            if not page.steps:
                return []
            precompile_for_figure(*setup, job.cancelled)
            return stopped_runs(resolve_agents(*setup), page, job.cancelled)

        def begin(runs: list[Run]) -> None:
            self.model.begin_trial(
                Trial(number, self.model.document.state.own, is_authors), setup, runs
            )
            self.view_state.set_options(**vars(options_of(page, Options())))

        Waiter(self, "Replaying the run…", Job(work), begin, partial(dialogs.complain, self))

    def close_down(self) -> None:
        for picture in self.findChildren(PagePicture):
            picture.close_down()
