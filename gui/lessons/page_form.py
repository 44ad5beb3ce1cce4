"""The form in which a page's words, question and controls are written."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from engine.experiments.pages import MOST_CONTROLS, Control, LessonPage, Question
from engine.experiments.parameters import AGENT_PARAMETERS, parameter_named, values_to_try
from gui.widgets.fields import (
    Choice,
    NumberField,
    TextField,
    list_text,
    number_text,
    parse_numbers,
)
from gui.widgets.layouts import boxed, form, row
from gui.widgets.text import explain

_KINDS = {
    None: "None",
    "choice": "A choice",
    "number": "A number",
    "click": "A click on a state",
    "open": "Something to think about",
}
_MARKDOWN = "Markdown: *emphasis*, **bold**, and lists with - or 1."
_FROM_FILE = "worlds"


def _box(name: str, tooltip: str, lines: int) -> QPlainTextEdit:
    box = QPlainTextEdit(tabChangesFocus=True, placeholderText=tooltip)
    explain(box, name, tooltip)
    box.setFixedHeight(lines * box.fontMetrics().lineSpacing() + 12)
    return box


def _kind_of(question: Question | None) -> str | None:
    if question is None:
        return None
    if question.choices:
        return "choice"
    if question.states:
        return "click"
    return "number" if question.wants_a_number else "open"


class _ControlFields(QWidget):
    """A number, and the values to offer for it. A control of worlds is kept as its file has it."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._control: Control | None = None
        self.parameter = Choice("Control", "A number that the reader can change.").roomy()
        self.values = TextField("Values", "A button for each, up to six.", "values")
        self.parameter.entered.connect(self._suggest)
        self.values.entered.connect(self.changed)
        self.setLayout(row(self.parameter, self.values))

    def show_control(self, control: Control | None) -> None:
        self._control = control
        chosen = (control.parameter or _FROM_FILE) if control else None
        titles: dict[str | None, str] = {None: "None"}
        titles |= {name: parameter_named(name).heading for name in (*AGENT_PARAMETERS, "slip")}
        if control and chosen not in titles:
            titles[chosen] = control.title
        self.parameter.offer(titles)
        self.parameter.show_value(chosen)
        self.values.setText(list_text(control.values or []) if control else "")
        self.values.setEnabled(bool(control and control.parameter))

    def _suggest(self, name: str | None) -> None:
        is_number = name not in (None, _FROM_FILE)
        self.values.setEnabled(is_number)
        self.values.setText(list_text(values_to_try(name, None)[:5]) if name and is_number else "")
        self.changed.emit()

    def written(self) -> dict[str, Any] | None:
        name, old = self.parameter.value(), self._control
        if name is None:
            return None
        if old and name == _FROM_FILE:
            return old.given
        kept = old.given if old and old.parameter == name else {}
        return kept | {"parameter": name, "values": parse_numbers(self.values.text())}


class PageForm(QWidget):
    """It reports each part of the page by itself, so that a fault in one holds up no other."""

    changed = Signal(str, object)
    """With a key of the page, and its value."""

    def __init__(self) -> None:
        super().__init__()
        self._is_filling = False
        self.title = QLineEdit()
        explain(self.title, "Page title", "It stands above the page's words.")
        self.text, self.try_it = (
            _box("Text", _MARKDOWN, 7),
            _box("Try it", "What to change in the editor.", 2),
        )
        self.kind = Choice(
            "Question", "It is answered before the picture and the text appear.", _KINDS
        )
        self.ask, self.choices = _box("Ask", "The question.", 3), _box("Choices", "One a line.", 3)
        self.right_choice = Choice("Right choice", "The one that is right.")
        self.answer = NumberField("Answer", "The right number.", "answer")
        self.within = NumberField("Within", "How far off a reply may be.", "give or take 0")
        self.states = TextField(
            "Right states", "Separate several with semicolons.", "[0, 1]; [1, 0]"
        )
        self.controls = [_ControlFields() for _ in range(MOST_CONTROLS)]
        self._number = boxed(row(self.answer, self.within))
        self._rows = form()
        for title, field in (
            ("Page title", self.title),
            ("Question", self.kind),
            ("Ask", self.ask),
            ("Choices", self.choices),
            ("Right one", self.right_choice),
            ("Answer", self._number),
            ("Right states", self.states),
            ("Text", self.text),
            ("Try it", self.try_it),
            *(("Control", control) for control in self.controls),
        ):
            self._rows.addRow(title, field)
        self.setLayout(self._rows)
        self._connect()

    def _connect(self) -> None:
        self.title.textEdited.connect(lambda text: self._report("title", text))
        self.text.textChanged.connect(lambda: self._report("text", self.text.toPlainText()))
        self.try_it.textChanged.connect(lambda: self._report("try_it", self.try_it.toPlainText()))
        for box in self.ask, self.choices:
            box.textChanged.connect(self._report_question)
        for field in self.kind, self.right_choice, self.answer, self.within, self.states:
            field.entered.connect(self._report_question)
        for control in self.controls:
            control.changed.connect(self._report_controls)

    def show_page(self, page: LessonPage) -> None:
        self._is_filling, question = True, page.question or Question()
        self.title.setText(page.title)
        self.text.setPlainText(page.text)
        self.try_it.setPlainText(page.try_it)
        self.kind.show_value(_kind_of(page.question))
        self.ask.setPlainText(question.ask)
        self.choices.setPlainText("\n".join(question.choices))
        self._offer_choices()
        if question.choices:
            self.right_choice.show_value(question.choices.index(str(question.answer)))
        self.answer.setText(number_text(question.answer) if question.wants_a_number else "")
        self.within.setText(number_text(question.within or None))
        self.states.setText("; ".join(question.states))
        for place, control in enumerate(self.controls):
            control.show_control(next(iter(page.controls[place:]), None))
        self._show_rows()
        self._is_filling = False

    def _offer_choices(self) -> list[str]:
        choices = [line.strip() for line in self.choices.toPlainText().split("\n") if line.strip()]
        right = self.right_choice.currentIndex()
        self.right_choice.offer(dict(enumerate(choices)))
        self.right_choice.show_value(right)
        return choices

    def _show_rows(self) -> None:
        kind = self.kind.value()
        self._rows.setRowVisible(self.ask, kind is not None)
        self._rows.setRowVisible(self.choices, kind == "choice")
        self._rows.setRowVisible(self.right_choice, kind == "choice")
        self._rows.setRowVisible(self._number, kind == "number")
        self._rows.setRowVisible(self.states, kind == "click")

    def _report(self, key: str, value: object) -> None:
        if not self._is_filling:
            self.changed.emit(key, value or None)

    def _report_question(self) -> None:
        if self._is_filling:
            return
        self._show_rows()
        kind, choices = self.kind.value(), self._offer_choices()
        question: dict[str, Any] = {"ask": self.ask.toPlainText()}
        if kind == "choice" and choices:
            question |= {"choices": choices, "answer": choices[self.right_choice.value()]}
        elif kind == "number":
            question |= {"answer": self.answer.value(), "within": self.within.value()}
        elif kind == "click":
            question["states"] = [s.strip() for s in self.states.text().split(";") if s.strip()]
        self._report("question", question if kind else None)

    def _report_controls(self) -> None:
        self._report("controls", [each for c in self.controls if (each := c.written())])
