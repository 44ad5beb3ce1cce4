"""The view in which a lesson is written: its pages in order, one page's form, and its picture."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from engine.errors import InputError
from engine.experiments.lessons import Lesson
from engine.experiments.page_setup import setup_of
from engine.experiments.pages import LessonPage
from gui.canvas.scene import Scene
from gui.lessons.page_form import PageForm
from gui.lessons.picture import PagePicture
from gui.model.document import Trial, new_number
from gui.model.view_state import LessonView
from gui.model.window_model import WindowModel
from gui.widgets.fields import button
from gui.widgets.layouts import boxed, column, form, row, scrolling
from gui.widgets.text import Complaint, Note, explain


class Authoring(QWidget):
    """Every change goes straight into the document, so Undo and Save work as elsewhere."""

    trial_wanted = Signal(int, object, object)
    """As the player's."""
    saving_wanted = Signal()

    def __init__(self, model: WindowModel) -> None:
        super().__init__()
        self.model, self.document, self.view_state = model, model.document, model.view_state
        self._shown: Lesson | None = None
        self._typing = ("", 0), new_number()
        """The field and the page of the last edit, and its gesture."""
        self.title, self.topic, self.list = QLineEdit(), QLineEdit(), QListWidget()
        explain(self.title, "Lesson title", "Its name in the gallery.")
        explain(self.topic, "Topic", "It is shown beside the title in the gallery.")
        explain(self.list, "Pages", "The lesson's pages, in order.")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._turn_to)
        self.title.textEdited.connect(partial(self._name, "title"))
        self.topic.textEdited.connect(partial(self._name, "topic"))
        self.form, self.complaint, self.hint = PageForm(), Complaint(), Note(muted=True)
        self.form.changed.connect(self._edit_page)
        self.picture = PagePicture(model.view_state, Scene(model.document.state.world))
        self.up = button("Up", "Move this page earlier.", partial(self._move, -1))
        self.down = button("Down", "Move this page later.", partial(self._move, 1))
        self.remove = button("Remove", "Undo brings it back.", self._remove)
        self.change = button("Change the picture", "Open it in the editor.", self._change_picture)
        self.play = button("Play", "See this page as a reader will.", self._play)
        self._lay_out()
        self.document.changed.connect(self._follow_document)

    def _lay_out(self) -> None:
        names = form()
        names.addRow("Lesson", self.title)
        names.addRow("Topic", self.topic)
        self.add = button("Add a page…", "Set up its picture in the editor.", self._go_and_add)
        pages = boxed(column(names, self.list, row(self.up, self.down, self.remove), self.add))
        pages.setFixedWidth(260)
        words = scrolling(column(self.hint, self.form, self.complaint, None))
        close = button("Close", "Go to the editor.", partial(self.view_state.set_lesson_view, None))
        save = button("Save", "Write the lesson to its file.", self.saving_wanted.emit)
        right = column(self.picture, row(self.change, None, self.play, save, close))
        right.setStretchFactor(self.picture, 1)
        layout = row(pages, words, right, margin=8, gap=12)
        layout.setStretchFactor(words, 4)
        layout.setStretchFactor(right, 5)
        self.setLayout(layout)

    @property
    def _lesson(self) -> Lesson:
        return self.document.state.lesson

    @property
    def _pages(self) -> list[LessonPage]:
        return self._lesson.written

    @property
    def number(self) -> int:
        return min(self.view_state.lesson_page, len(self._pages) - 1)

    def refresh(self) -> None:
        self._shown, pages = self._lesson, self._pages
        self.title.setText(self._lesson.title)
        self.topic.setText(self._lesson.topic)
        self.complaint.say("")
        self.hint.say("" if pages else "The lesson has no pages yet. Press Add a page.")
        self.form.setVisible(bool(pages))
        if pages:
            self.form.show_page(pages[self.number])
        self._show_list_and_picture()

    def _show_list_and_picture(self) -> None:
        pages = self._pages
        self.list.blockSignals(True)
        self.list.clear()
        self.list.addItems([f"{n}. {page.title or 'Untitled'}" for n, page in enumerate(pages, 1)])
        self.list.setCurrentRow(self.number)
        self.list.blockSignals(False)
        self.up.setEnabled(self.number > 0)
        self.down.setEnabled(self.number < len(pages) - 1)
        for each in self.remove, self.change, self.play:
            each.setEnabled(bool(pages))
        if not pages:
            self.picture.show_problem("")
            return
        try:
            page = pages[self.number]
            setup = setup_of(self.document.state.whole_world, page)
            self.picture.show_page(page, setup)
            for name in page.question.states if page.question else ():
                setup.world.state_named(name)
        except InputError as error:
            self.picture.show_problem(str(error))
            self.change.setEnabled(False)

    def _follow_document(self) -> None:
        if self.view_state.lesson_view is LessonView.AUTHORING and self._lesson != self._shown:
            self.refresh()

    def _turn_to(self, number: int) -> None:
        self.view_state.lesson_page = number
        self.refresh()

    def _write(self, key: str, change: Callable[[], Lesson]) -> None:
        """Typing on in one field is undone as one. The form is left as it was typed."""
        try:
            lesson = self._shown = change()
        except InputError as error:
            self.complaint.say(str(error))
            return
        if self._typing[0] != (key, self.number):
            self._typing = (key, self.number), new_number()
        self.complaint.say("")
        self.document.annotate(
            "Lesson", lambda state: replace(state, lesson=lesson), self._typing[1]
        )
        self._show_list_and_picture()

    def _name(self, key: str, text: str) -> None:
        self._write(f"lesson {key}", lambda: self._lesson.but(**{key: text or None}))

    def _edit_page(self, key: str, value: object) -> None:
        def change() -> Lesson:
            pages = list(self._pages)
            pages[self.number] = pages[self.number].but(**{key: value})
            return self._lesson.with_pages(pages)

        self._write(key, change)

    def _rearrange(self, text: str, pages: list[LessonPage], number: int) -> None:
        lesson, self.view_state.lesson_page = self._lesson.with_pages(pages), number
        self.document.annotate(text, lambda state: replace(state, lesson=lesson))
        self.refresh()

    def _move(self, by: int) -> None:
        pages, number = list(self._pages), self.number
        pages.insert(number + by, pages.pop(number))
        self._rearrange("Move a page", pages, number + by)

    def _remove(self) -> None:
        pages, number = list(self._pages), self.number
        del pages[number]
        self._rearrange("Remove a page", pages, number)

    def _go_and_add(self) -> None:
        state = self.document.state
        self.document.push(
            "Set up a page", replace(state, trial=Trial(len(self._pages), state, True))
        )

    def _change_picture(self) -> None:
        page = self._pages[self.number]
        self.trial_wanted.emit(self.number, page, setup_of(self.document.state.whole_world, page))

    def _play(self) -> None:
        self.view_state.set_lesson_view(LessonView.PLAYER, self.number)
