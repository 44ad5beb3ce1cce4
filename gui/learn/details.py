"""What can be unfolded about the last tick: its diagram, the pseudocode, and other methods' targets."""

from functools import partial
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from engine.explain.alternatives import has_alternatives
from engine.explain.explanation import Explanation
from engine.notation.pseudocode import Phase
from engine.notation.symbols import NOTATIONS, Notation, Role
from engine.settings.options import Settings
from engine.wording import signed
from gui import theme
from gui.learn.diagram import Diagram
from gui.model.session import Session
from gui.model.view_state import Detail, ViewState
from gui.panels.typesetting import code_html
from gui.widgets.actions import toggle, tool_button
from gui.widgets.fields import Switch, button
from gui.widgets.layouts import boxed, column, row
from gui.widgets.text import Note


def _code_html(
    settings: Settings, notation: Notation, phase: Phase | None, look: theme.Theme
) -> str:
    current = f"background: {look.notice}; color: {look.roles[Role.OLD]}; font-weight: 600"
    lines = []
    for depth, text, own_phase in settings.algorithm.code_lines(settings):
        style = f"margin-left: {12 * depth + 10}px; text-indent: -10px; "
        style += current if phase and own_phase is phase else ""
        lines.append(f'<div style="{style}">{code_html(notation.in_code(text))}</div>')
    return "".join(lines)


def _alternatives_html(explanation: Explanation, look: theme.Theme) -> str:
    rows = []
    for method, targets in explanation.alternatives:
        figures = [
            signed(value, 5) + (f" if A′ is {escape(action)}" if action else "")
            for action, value in targets.items()
        ]
        style = (
            f"color: {look.of_series(method.colour).name()}; white-space: pre; padding-right: 8px"
        )
        name = f'<td style="{style}">{escape(method.title)}</td>'
        rows.append(f"<tr>{name}<td>{'<br>'.join(figures)}</td></tr>")
    return f"<table>{''.join(rows)}</table>"


_DETAILS = {
    Detail.DIAGRAM: (
        "Diagram",
        "The backup diagram: ○ is a state, ● an action and □ the end. Grey branches were not used.",
    ),
    Detail.PSEUDOCODE: ("Pseudocode", "The method, with the current line marked."),
    Detail.OTHER_TARGETS: (
        "Other targets",
        "What other methods would aim at, on this move and table.",
    ),
}


class Details(QWidget):
    """A row of switches, the quiz's among them, above what they unfold."""

    def __init__(self, session: Session, view_state: ViewState) -> None:
        super().__init__()
        self.session, self.view_state = session, view_state
        self.diagram, self.code, self.others = Diagram(), Note(rich=True), Note(rich=True)
        self.quiz = Switch(
            "Quiz", "Be asked which value goes into the target, and then for the new value."
        )
        self.quiz.entered.connect(session.set_quiz)
        line = button(
            "Next line",
            "Go through a step line by line: choose, act, choose next, update.",
            session.step_line,
        )
        self._bodies = {
            Detail.DIAGRAM: self.diagram,
            Detail.PSEUDOCODE: boxed(column(self.code, row(line, None))),
            Detail.OTHER_TARGETS: boxed(column(self.others)),
        }
        self.switches = {
            detail: tool_button(
                toggle(self, *_DETAILS[detail], partial(view_state.set_detail, detail)),
                Qt.ToolButtonStyle.ToolButtonTextOnly,
            )
            for detail in Detail
        }
        view_state.details_changed.connect(self.refresh)
        self.controls = [self.quiz, line, *self.switches.values()]
        switches = row(*self.switches.values(), None, self.quiz, gap=0)
        self.setLayout(column(switches, *self._bodies.values(), gap=3))

    def refresh(self) -> None:
        session, look, opened = self.session, theme.current(), self.view_state.open_details
        settings, explanation, phases = (
            session.document.current.settings,
            session.explanation,
            session.phases,
        )
        self.quiz.show_value(session.quiz)
        offered = {
            Detail.DIAGRAM: explanation is not None,
            Detail.PSEUDOCODE: True,
            Detail.OTHER_TARGETS: explanation is not None and has_alternatives(settings.algorithm),
        }
        for detail, switch in self.switches.items():
            switch.defaultAction().setChecked(detail in opened)
            switch.setVisible(offered[detail])
            self._bodies[detail].setVisible(detail in opened and offered[detail])
        if Detail.PSEUDOCODE in opened:
            notation = NOTATIONS[self.view_state.notation]
            self.code.say(_code_html(settings, notation, phases[-1] if phases else None, look))
        if explanation and Detail.DIAGRAM in opened:
            tree = explanation.diagram if session.shows_target else explanation.diagram.unmarked()
            self.diagram.show_tree(None if phases == [Phase.CHOOSE] else tree)
        if explanation and Detail.OTHER_TARGETS in opened:
            is_shown = session.shows_target and not session.hidden
            self.others.say(
                _alternatives_html(explanation, look) if is_shown else "After the update."
            )
