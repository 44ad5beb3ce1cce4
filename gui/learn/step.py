"""This step: the last tick, explained."""

from html import escape

from PySide6.QtWidgets import QWidget

from engine.explain.explanation import Explanation
from engine.notation.pseudocode import Phase
from engine.notation.symbols import NOTATIONS, Role
from engine.wording import signed
from gui import theme
from gui.learn.quiz import QuizPanel
from gui.model.session import Session
from gui.model.view_state import ViewState
from gui.panels.typesetting import sums_html, symbols_html
from gui.widgets.layouts import column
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


def _claim_html(explanation: Explanation) -> str:
    """What a recorded program made of this update."""
    claimed = explanation.claimed
    if claimed is None:
        return ""
    if explanation.claim_is_right:
        return f"✓ Your program has {signed(claimed, 6)} too."
    return f"Your program has <b>{signed(claimed, 6)}</b>, and goes on from that."


class StepPanel(QWidget):
    """The last update in symbols and numbers, with the quiz's questions."""

    def __init__(self, session: Session, view_state: ViewState) -> None:
        super().__init__()
        self.session, self.view_state = session, view_state
        self.heading, self.landing, self.remark = Note(), Note(), Note(muted=True)
        self.symbols, self.sums, self.choice = (Note(rich=True) for _ in range(3))
        self.claim = Note(rich=True)
        self.questions = QuizPanel(session, self)
        parts = (
            self.heading,
            self.symbols,
            self.sums,
            self.claim,
            self.questions,
            self.remark,
            self.choice,
            self.landing,
        )
        self.setLayout(column(*parts, gap=4))

    def refresh(self) -> None:
        session, look = self.session, theme.current()
        settings, explanation = session.document.current.settings, session.explanation
        method, notation = settings.algorithm, NOTATIONS[self.view_state.notation]
        self.questions.refresh()
        self.claim.say(_claim_html(explanation) if explanation and not session.hidden else "")
        lines = (
            explanation.symbols(notation) if explanation else method.equation(settings, notation)
        )
        self.symbols.say(symbols_html(lines, look, narrow=True))
        if explanation is None:
            self.heading.say(method.summary)
            self.remark.say("Press Step to see an update worked out.")
            for note in (self.sums, self.choice, self.landing):
                note.say("")
            return
        phases, hidden = session.phases, session.hidden
        updated = phases == explanation.phases
        self.heading.say(explanation.heading if updated else f"Step {explanation.record.step:,}")
        sums = explanation.all_sums if session.shows_target else explanation.sums
        self.sums.say(sums_html(sums, look, hidden) if updated else "")
        self.sums.setToolTip("" if hidden else tip(self._in_full(explanation)))
        self.remark.say(explanation.remark if session.shows_target else "")
        # The quiz needs the room.
        self.choice.say("" if hidden else _choice_html(explanation, look))
        self.landing.say(explanation.landing if Phase.ACT in phases else "")

    @staticmethod
    def _in_full(explanation: Explanation) -> str:
        pieces = (piece for line in explanation.sums for piece in line.pieces)
        values = {p.role.value: p.value for p in pieces if p.role is not Role.PLAIN}
        if Role.ERROR.value not in values:
            return ""
        return "\n".join(f"{name}: {value!r}" for name, value in values.items())
