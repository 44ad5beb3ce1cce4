"""The quiz's questions, and what it says to the answers."""

from functools import partial

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QWidget

from engine.explain.quiz import Candidate, Judgement, Quiz
from gui.model.session import Question, Session
from gui.widgets.fields import NumberField, button
from gui.widgets.layouts import boxed, column, row
from gui.widgets.text import Note


class QuizPanel(QWidget):
    """First a button for each value that might go into the target, and then a field for the new value."""

    def __init__(self, session: Session, room: QWidget) -> None:
        super().__init__()
        self.session, self._room = session, room
        self.verdict = Note()
        bold = QFont()
        bold.setBold(True)
        self.verdict.setFont(bold)
        self.choices: list[QPushButton] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(3)
        self._which = boxed(column(Note("Which value goes into the target?"), self._grid, gap=3))
        self.guess = NumberField(
            "Your prediction", "The new value that you expect. Press Enter.", "the new value"
        )
        self.guess.returnPressed.connect(self._judge_value)
        check = button("Check", "Compare with what the agent found.", self._judge_value)
        self._how_much = boxed(row(QLabel("Predict"), self.guess, check))
        self.setLayout(column(self.verdict, self._which, self._how_much, gap=3))
        self._asked: tuple[object, Question | None, bool] = None, None, False
        self.hide()

    def refresh(self) -> None:
        question, explanation = self.session.question, self.session.explanation
        clock = explanation.run_state.clock if explanation else None
        if (clock, question, self.session.quiz) == self._asked:
            return
        if self.session.quiz and not self._asked[2] and question is None:
            self.verdict.say("The questions begin with the next update. Press Step.")
        elif clock != self._asked[0] or not self.session.quiz:
            self.verdict.say("")
        self._asked = clock, question, self.session.quiz
        self.setVisible(bool(question or self.verdict.text()))
        self._which.setVisible(question is Question.WHICH_VALUE)
        self._how_much.setVisible(question is Question.NEW_VALUE)
        if question is Question.WHICH_VALUE and explanation:
            self._offer(Quiz(explanation))
        elif question is Question.NEW_VALUE:
            self.guess.clear()
            self.guess.setFocus()

    def _offer(self, quiz: Quiz) -> None:
        """Short ones go two to a row."""
        for old in self.choices:
            self._grid.removeWidget(old)
            old.hide()
            old.deleteLater()
        self.choices, place = [], 0
        for candidate in quiz.candidates:
            choose = partial(self._judge_choice, quiz, candidate)
            self.choices.append(
                button(str(candidate).replace("&", "&&"), "Choose this value.", choose)
            )
            is_long = self.choices[-1].sizeHint().width() > 0.46 * self._room.width()
            place += place % 2 if is_long else 0
            self._grid.addWidget(self.choices[-1], *divmod(place, 2), 1, 2 if is_long else 1)
            place += 2 if is_long else 1

    def _say(self, judgement: Judgement) -> None:
        self.verdict.say(judgement.sentence)
        self.session.answer()

    def _judge_choice(self, quiz: Quiz, candidate: Candidate) -> None:
        if self.session.question is Question.WHICH_VALUE:
            self._say(quiz.judge_choice(candidate))

    def _judge_value(self) -> None:
        explanation, guess = self.session.explanation, self.guess.value()
        if explanation is None or self.session.question is not Question.NEW_VALUE:
            return
        if isinstance(guess, int | float):
            self._say(Quiz(explanation).judge_value(guess))
        else:
            self.verdict.say("Type the new value as a number.")
