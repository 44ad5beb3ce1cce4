"""A page's question, with the means to answer it and then the verdict."""

from functools import partial
from html import escape

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from engine.errors import InputError
from engine.experiments.pages import MOST_CHOICES, Question
from engine.notation.symbols import Role
from engine.wording import signed
from engine.worlds.world import World
from gui import theme
from gui.widgets.fields import NumberField, button
from gui.widgets.layouts import boxed, column, row
from gui.widgets.markdown import Prose
from gui.widgets.text import Complaint, Note

Reply = str | float | None
"""A choice, a state's name or a number. None is no reply: the answer was revealed."""


def _right_states(question: Question, world: World) -> list[str]:
    return [world.state_name(world.state_named(name)) for name in question.states]


def _as_text(reply: Reply) -> str:
    return reply if isinstance(reply, str) else signed(reply or 0.0, 6)


def verdict_html(question: Question, reply: Reply, world: World) -> str:
    """Raises an InputError if the world lacks a state that the question names."""
    states = _right_states(question, world)
    if not states and question.answer is None:
        return ""
    answer = " or ".join(states) or _as_text(question.answer)
    look = theme.current()
    right = f'<b style="color: {look.roles[Role.TARGET]}">✓ {escape(answer)}</b>'
    if reply is None or (reply in states if states else question.accepts(reply)):
        return right
    return f'<span style="color: {look.warning}">✗ {escape(_as_text(reply))}</span><br>{right}'


class _ChoiceButton(QPushButton):
    """Its words wrap."""

    def __init__(self) -> None:
        super().__init__(autoDefault=False)
        self.words = Note()
        self.words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setLayout(row(self.words, margin=8))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 16)

    def say(self, text: str) -> None:
        self.words.say(text)
        self.setAccessibleName(text)
        self.setVisible(bool(text))


class QuestionPanel(QWidget):
    """It reports the reader's reply, and is told when to show the verdict."""

    replied = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.question = Question()
        self.ask, self.hint = Prose(), Note(muted=True)
        self.verdict, self.complaint = Note(rich=True), Complaint()
        self.choices = [_ChoiceButton() for _ in range(MOST_CHOICES)]
        for place, choice in enumerate(self.choices):
            choice.clicked.connect(partial(self.choose, place))
        self.number = NumberField("Your answer", "A number, or a fraction such as 3/4.", "a number")
        self.number.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.number.returnPressed.connect(self._commit_number)
        self._numeric = boxed(
            row(self.number, button("Check", "Commit to this number.", self._commit_number))
        )
        self._means = boxed(column(*self.choices, self._numeric, self.hint))
        self.setLayout(column(self.ask, self._means, self.complaint, self.verdict, gap=10))

    def show_open(self, question: Question) -> None:
        self._show(question, is_open=True)
        for place, choice in enumerate(self.choices):
            choice.say(
                f"{place + 1}.  {question.choices[place]}" if question.choices[place:] else ""
            )
        self.number.clear()
        self._numeric.setVisible(question.wants_a_number)
        self.hint.say("Click it in the picture." if question.states else "")

    def show_answered(self, question: Question, reply: Reply, world: World) -> None:
        self._show(question, is_open=False)
        try:
            self.verdict.say(verdict_html(question, reply, world))
        except InputError as error:
            self.complaint.say(f"The question's answer cannot be found. {error}")

    def _show(self, question: Question, is_open: bool) -> None:
        self.question = question
        self.ask.say(question.ask)
        self._means.setVisible(is_open)
        self.verdict.say("")
        self.complaint.say("")

    def choose(self, place: int, *_: object) -> None:
        if 0 <= place < len(self.question.choices):
            self.replied.emit(self.question.choices[place])

    def take_key(self, text: str) -> None:
        """A digit picks a choice, or begins a number."""
        if self.question.wants_a_number:
            self.number.setFocus()
            self.number.insert(text)
        elif text.isdecimal():
            self.choose(int(text) - 1)

    def _commit_number(self) -> None:
        value = self.number.value()
        if isinstance(value, int | float) and abs(value) < 1e300:
            self.replied.emit(float(value))
        else:
            self.complaint.say("Type a number, such as −0.5 or 3/4.")
