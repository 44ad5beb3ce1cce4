"""This step: the last tick, explained."""

from functools import partial
from html import escape

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QLabel, QWidget

from engine.explain.alternatives import has_alternatives
from engine.explain.explanation import Explanation
from engine.explain.quiz import Quiz
from engine.notation.pseudocode import Phase
from engine.notation.symbols import NOTATIONS, Role
from engine.settings.options import Settings
from engine.wording import signed
from gui import theme
from gui.learn.diagram import Diagram
from gui.model.session import Session
from gui.model.view_state import Detail, ViewState
from gui.panels.typesetting import ANSWERS, subscripted, sums_html, symbols_html
from gui.widgets.fields import NumberField, Switch, button
from gui.widgets.layouts import Fold, boxed, column, row
from gui.widgets.text import Note, tip


def _choice_html(explanation: Explanation, look: theme.Theme) -> str:
    choice = explanation.choice
    if choice is None:
        return ""
    groups: dict[tuple[float, bool], list[str]] = {}
    for option in choice.options:
        groups.setdefault((option.chance, option.taken), []).append(escape(option.action))
    chances = []
    for (chance, taken), names in sorted(groups.items(), key=lambda group: not group[0][1]):
        who = ", ".join(names) if len(names) <= 4 else f"{len(names)} others"
        text = f"{who}&nbsp;{signed(100 * chance, 3)}%" + ("&nbsp;each" if len(names) > 1 else "")
        chances.append(f"<b>{text}</b>" if taken else text)
    odds = f'<br><span style="color: {look.muted}">{" · ".join(chances)}</span>'
    return escape(choice.sentence) + (odds if len(choice.options) > 1 else "")


def _code_html(settings: Settings, phase: Phase | None, look: theme.Theme) -> str:
    current = f"background: {look.notice}; color: {look.roles[Role.OLD]}; font-weight: 600"
    lines = []
    for depth, text, own_phase in settings.algorithm.code_lines(settings):
        style = f"margin-left: {12 * depth + 10}px; text-indent: -10px; "
        style += current if phase and own_phase is phase else ""
        lines.append(f'<div style="{style}">{subscripted(text)}</div>')
    return "".join(lines)


def _alternatives_html(explanation: Explanation, look: theme.Theme) -> str:
    rows = []
    for method, targets in explanation.alternatives:
        figures = [
            signed(value, 5) + (f" if A′ is {escape(action)}" if action else "")
            for action, value in targets.items()
        ]
        style = f"color: {method.colour}; white-space: pre; padding-right: 8px"
        name = f'<td style="{style}">{escape(method.title)}</td>'
        rows.append(f"<tr>{name}<td>{'<br>'.join(figures)}</td></tr>")
    return f"<table>{''.join(rows)}</table>"


class StepPanel(QWidget):
    """The last update in symbols and numbers, with the quiz and the folds."""

    def __init__(self, session: Session, view_state: ViewState) -> None:
        super().__init__()
        self.session, self.view_state = session, view_state
        self.heading = Note()
        self.remark = Note(muted=True)
        self.landing = Note()
        self.verdict = Note()
        self.symbols, self.sums, self.choice, self.code, self.others = (
            Note(rich=True) for _ in range(5)
        )
        self.diagram = Diagram()
        bold = QFont()
        bold.setBold(True)
        self.verdict.setFont(bold)
        self.quiz = Switch(
            "Quiz", "Hide the target and the new value until you have typed your prediction."
        )
        self.quiz.entered.connect(session.set_quiz)
        self.guess = NumberField(
            "Your prediction", "The new value that you expect. Press Enter.", "the new value"
        )
        self.guess.returnPressed.connect(self._judge)
        self.question = boxed(
            row(
                QLabel("Predict"),
                self.guess,
                button("Check", "Compare with what the agent found.", self._judge),
            )
        )
        self.question.hide()
        line = button(
            "Next line",
            "Go through a step line by line: choose, act, choose next, update.",
            session.step_line,
        )
        key = Note("○ state   ● action   □ end. Grey branches were not used.", muted=True)
        self.folds = {
            Detail.DIAGRAM: Fold(
                "Backup diagram",
                "What the update looks at, with the branches it used.",
                boxed(column(self.diagram, key)),
            ),
            Detail.PSEUDOCODE: Fold(
                "Pseudocode",
                "The method, with the current line marked.",
                boxed(column(self.code, row(line, None))),
            ),
            Detail.OTHER_TARGETS: Fold(
                "Other methods' targets",
                "What they would aim at, on this transition and table.",
                boxed(column(self.others)),
            ),
        }
        for detail, fold in self.folds.items():
            fold.toggled.connect(partial(view_state.set_detail, detail))
        view_state.details_changed.connect(self._follow_details)
        title = row(QLabel("<b>This step</b>"), None, self.quiz)
        parts = (
            self.heading,
            self.symbols,
            self.sums,
            self.question,
            self.verdict,
            self.remark,
            self.choice,
            self.landing,
        )
        self.setLayout(column(title, *parts, column(*self.folds.values(), gap=0), gap=5))
        self._judged: object = None

    def _follow_details(self) -> None:
        for detail, fold in self.folds.items():
            fold.set_open(detail in self.view_state.open_details)
        self.refresh()

    def refresh(self) -> None:
        session, look = self.session, theme.current()
        settings, explanation = session.document.current.settings, session.explanation
        method = settings.algorithm
        phases, asking = session.phases, session.is_asking
        notation = NOTATIONS[self.view_state.notation]
        updated = Phase.UPDATE in phases or (
            explanation is not None and phases == explanation.phases
        )
        self.quiz.show_value(session.quiz)
        self.folds[Detail.OTHER_TARGETS].setVisible(has_alternatives(method))
        self.symbols.say(
            symbols_html(
                explanation.symbols(notation)
                if explanation
                else method.equation(settings, notation),
                look,
                narrow=True,
            )
        )
        self._show_question(asking, explanation)
        if explanation is None:
            self.heading.say(method.summary)
            self.remark.say("Press Step to see an update worked out.")
            for note in (self.sums, self.choice, self.landing, self.others):
                note.say("")
            self.diagram.show_tree(None)
        else:
            self.heading.say(
                explanation.heading if updated else f"Step {explanation.record.step:,}"
            )
            self.sums.say(
                sums_html(explanation.sums, look, ANSWERS if asking else ()) if updated else ""
            )
            self.sums.setToolTip("" if asking else tip(self._in_full(explanation)))
            self.remark.say(explanation.remark if updated else "")
            self.choice.say(_choice_html(explanation, look))
            self.landing.say(explanation.landing if Phase.ACT in phases else "")
            if Detail.DIAGRAM in self.view_state.open_details:
                self.diagram.show_tree(explanation.diagram)
            if Detail.OTHER_TARGETS in self.view_state.open_details:
                self.others.say(
                    _alternatives_html(explanation, look)
                    if updated and not asking
                    else "After the update."
                )
        if Detail.PSEUDOCODE in self.view_state.open_details:
            self.code.say(_code_html(settings, phases[-1] if phases else None, look))

    @staticmethod
    def _in_full(explanation: Explanation) -> str:
        pieces = (piece for line in explanation.sums for piece in line.pieces)
        values = {p.role.value: p.value for p in pieces if p.role is not Role.PLAIN}
        if Role.ERROR.value not in values:
            return ""
        return "\n".join(f"{name}: {value!r}" for name, value in values.items())

    def _show_question(self, asking: bool, explanation: Explanation | None) -> None:
        if asking and self.question.isHidden():
            self.guess.clear()
            self.question.show()
            self.guess.setFocus()
        self.question.setVisible(asking)
        if explanation is None or self._judged != explanation.run_state.clock:
            self.verdict.say("")

    def _judge(self) -> None:
        explanation, guess = self.session.explanation, self.guess.value()
        if explanation is None:
            return
        self._judged = explanation.run_state.clock
        if not isinstance(guess, int | float):
            self.verdict.say("Type the new value as a number.")
            return
        right = Quiz(explanation).judge_value(guess).is_right
        self.verdict.say(
            "✓ Correct."
            if right
            else f"Not quite: you said {signed(guess, 6)}. Follow the sums above."
        )
        self.session.answer()
