"""The player: a lesson's pages, one at a time, each with its words beside its picture."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from engine.errors import InputError
from engine.experiments.lessons import Lesson
from engine.experiments.page_setup import PageSetup, first_options, setup_of
from engine.experiments.pages import MOST_CONTROLS, LessonPage
from engine.worlds.world import World
from gui.canvas.scene import Scene
from gui.lessons.controls import ControlRow
from gui.lessons.picture import PagePicture
from gui.lessons.question import QuestionPanel, Reply
from gui.model.view_state import LessonView
from gui.model.window_model import WindowModel
from gui.widgets.fields import button
from gui.widgets.layouts import boxed, column, row, scrolling
from gui.widgets.markdown import Prose
from gui.widgets.text import Line, Note

Key = Qt.Key
_NEXT = (Key.Key_PageDown, Key.Key_Right, Key.Key_Down, Key.Key_Space)
_BACK = (Key.Key_PageUp, Key.Key_Left, Key.Key_Up, Key.Key_Backspace)
_STEPS = {"s": 1, "b": -1}
_WORDS_SHARE = 0.3
"""Of the width."""


def _scaled(factor: float, bold: bool = False) -> QFont:
    font = QApplication.font()
    font.setPointSizeF(font.pointSizeF() * factor)
    font.setBold(bold)
    return font


class Player(QWidget):
    """It shows the document's lesson. The reader's replies last as long as that stays the same."""

    finished = Signal()
    gallery_wanted = Signal()
    typed_wanted = Signal()
    trial_wanted = Signal(int, object, object)
    """With the page's number, the page as it stands, and its setup."""

    def __init__(self, model: WindowModel) -> None:
        super().__init__()
        self.model, self.view_state = model, model.view_state
        self.number, self.pages = 0, list[LessonPage]()
        self._played: tuple[World, Lesson] | None = None
        self._replies: dict[int, Reply] = {}
        self._options: dict[int, list[int]] = {}
        self._stepped = 0
        self._setup: PageSetup | None = None
        self.picture = PagePicture(model.view_state, Scene(model.document.state.world))
        self.picture.state_clicked.connect(self._click)
        self.title, self.text = Note(), Prose()
        self.question = QuestionPanel()
        self.question.replied.connect(self._reply)
        self.controls = [ControlRow() for _ in range(MOST_CONTROLS)]
        for place, control in enumerate(self.controls):
            control.chosen.connect(partial(self._choose, place))
        self.step_back = button("Step back", "Take one step back.\nB", partial(self.step, -1))
        self.step_on = button("Step", "Make one more step.\nS", partial(self.step, 1))
        self._stepping = boxed(row(self.step_back, self.step_on))
        self._scroll = scrolling(column(self.title, self.question, self.text, None, gap=10))
        self._words = boxed(column(self._scroll, *self.controls, self._stepping, margin=14, gap=8))
        self.place = Line()
        middle = row(self._words, self.picture, gap=0)
        layout = column(middle, self._bar(), gap=0)
        layout.setStretchFactor(middle, 1)
        self.setLayout(layout)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        for part in self._scroll, self.picture.plot, self.picture.target:
            part.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for each in self.findChildren(QPushButton):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        model.view_state.look_changed.connect(self.refresh)

    def _bar(self) -> QWidget:
        edit = partial(self._leave_for, LessonView.AUTHORING)
        self.typed = button(
            "Typed episodes", "Work out this lesson's episodes.", self.typed_wanted.emit
        )
        self.try_it = button("Try it", "Open this picture in the editor, to change it.", self._try)
        self.back = button("Back", "The page before.\nLeft, or Page Up", partial(self.turn, -1))
        self.next = button(
            "Next", "Reveal the answer, or turn the page.\nRight, or Page Down", self.go_on
        )
        self.next.setDefault(True)
        self._leaving = [
            button("Lessons", "The gallery.", self.gallery_wanted.emit),
            button("Edit", "Change this lesson's pages.", edit),
            button(
                "Close",
                "Go to the editor, with this lesson's world.",
                partial(self._leave_for, None),
            ),
        ]
        parts = *self._leaving, self.place, self.typed, self.try_it, self.back, self.next
        return boxed(row(*parts, margin=6))

    # Moving through the lesson

    @property
    def page(self) -> LessonPage:
        return self.pages[self.number].stepped(self._stepped)

    @property
    def is_asking(self) -> bool:
        return self.page.question is not None and self.number not in self._replies

    def open_at(self, number: int) -> None:
        state = self.model.document.state.own
        played = state.whole_world, state.lesson
        if played != self._played:
            self._played, self.pages = played, state.lesson.played
            self._replies, self._options = {}, {}
        self.number, self._stepped = min(max(number, 0), len(self.pages) - 1), 0
        self.view_state.lesson_page = self.number
        self._scroll.verticalScrollBar().setValue(0)
        self.refresh()

    def forget(self) -> None:
        """The next lesson starts afresh, even if it is the same one."""
        self._played = None

    def turn(self, by: int) -> None:
        if 0 <= self.number + by < len(self.pages):
            self.open_at(self.number + by)

    def go_on(self) -> None:
        if self.is_asking:
            self._reply(None)
        else:
            self.turn(1)

    def step(self, by: int) -> None:
        if self.page.steps and not self.is_asking and max(self.page.steps) + by >= 0:
            self._stepped += by
            self.refresh()

    def _reply(self, reply: Reply) -> None:
        self._replies[self.number] = reply
        self.refresh()

    def _click(self, state: int) -> None:
        if self._setup and self.is_asking:
            self._reply(self._setup.world.state_name(state))

    def _choose(self, control: int, option: int) -> None:
        self._options[self.number][control] = option
        self.refresh()

    def _try(self) -> None:
        self.trial_wanted.emit(self.number, self.page, self._setup)

    def _leave_for(self, view: LessonView | None) -> None:
        self.view_state.set_lesson_view(view, self.number)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        text = event.text().lower()
        if event.key() in _NEXT:
            self.go_on()
        elif event.key() in _BACK:
            self.turn(-1)
        elif text in _STEPS:
            self.step(_STEPS[text])
        elif self.is_asking and text and text in "0123456789-−.,":
            self.question.take_key(text)
        else:
            super().keyPressEvent(event)

    # Showing the page

    def refresh(self) -> None:
        if self._played is None or self.view_state.lesson_view is not LessonView.PLAYER:
            return
        (world, lesson), page, is_asking = self._played, self.page, self.is_asking
        self._show_picture(world)
        # A page's title may give its answer away.
        self.title.say(page.title if page.title and not is_asking else lesson.title)
        self.question.setVisible(page.question is not None)
        if page.question and is_asking:
            self.question.show_open(page.question)
        elif page.question:
            shown = self._setup.world if self._setup else world
            self.question.show_answered(page.question, self._replies[self.number], shown)
        suggestion = f"**Try it.** {page.try_it}" if page.try_it else ""
        self.text.say("" if is_asking else "\n\n".join(filter(None, [page.text, suggestion])))
        options = self._options.get(self.number, [])
        for place, control in enumerate(self.controls):
            control.setVisible(place < len(options) and not is_asking)
        for control, written, option in zip(self.controls, page.controls, options, strict=False):
            control.show_control(written, option)
        self._stepping.setVisible(bool(page.steps) and not is_asking)
        self._refresh_bar(lesson)
        self.setFocus()

    def _show_picture(self, world: World) -> None:
        try:
            if self.number not in self._options:
                self._options[self.number] = first_options(world, self.page)
            self._setup = setup_of(world, self.page, self._options[self.number])
        except InputError as error:
            self._setup = None
            self.picture.show_problem(str(error))
        else:
            self.picture.show_page(self.page, self._setup, self.is_asking)

    def _refresh_bar(self, lesson: Lesson) -> None:
        is_over = self.number == len(self.pages) - 1 and not self.is_asking
        place = f"page {self.number + 1} of {len(self.pages)}" + (", the last" if is_over else "")
        self.place.say(", ".join(filter(None, [lesson.title, place])))
        self.typed.setVisible(bool(lesson.typed))
        self.typed.setEnabled(not self.is_asking)
        self.try_it.setEnabled(self._setup is not None and not self.is_asking)
        self.back.setEnabled(self.number > 0)
        self.next.setEnabled(not is_over)
        self.next.setText("Reveal" if self.is_asking else "Next")
        if is_over:
            self.finished.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The text grows with the window, so that a page looks the same on any screen."""
        factor = max(min(self.height() / 450, self.width() / 840), 1.0)
        self._words.setFixedWidth(round(_WORDS_SHARE * self.width()))
        self._words.setFont(_scaled(factor))
        self.title.setFont(_scaled(1.2 * factor, bold=True))
        self.picture.setFont(_scaled(max(0.8 * factor, 1.0)))
