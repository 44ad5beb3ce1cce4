"""The lines that say how things stand: above the world, in the control bar, and at the foot."""

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QWidget

from engine.runner.evaluator import Evaluation
from engine.runner.snapshot import Progress, Snapshot
from engine.runs.state import RunState
from engine.wording import counted, signed
from engine.worlds.grid import Grid
from gui import theme
from gui.widgets.fields import button
from gui.widgets.layouts import row
from gui.widgets.text import explain, tip

_WRAPPED = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap
WELCOME = "Press Run, or Space, to watch the agent learn."
DRAW = "Draw in the world at any time, also while it runs."
INHERITED = "The states or actions have changed, so a new run begins, with the estimates so far."
IN_THE_PAST = (
    "This is the past. Step or Run replays what happened; "
    "changing anything starts a new future from here."
)


def _episode_result(progress: Progress) -> str:
    run_state = progress.run_state
    if run_state.status.length or not run_state.clock.episodes or run_state.method.sweeps:
        return ""
    episode = run_state.episodes[-1]
    steps = counted(int(episode.length), "step")
    return f"Episode {run_state.clock.episodes:,} returned {signed(episode.discounted)} in {steps}."


def news(snapshot: Snapshot, title: str, quizzing: bool) -> tuple[str, bool]:
    """The most pressing things to say, and whether something is wrong. A verdict would spoil a quiz."""
    progress = snapshot.progress
    if snapshot.problem:
        return snapshot.problem, True
    if snapshot.preparing or progress is None:
        if snapshot.preparing and snapshot.setup:
            title = snapshot.setup.settings.algorithm.title
        return (
            f"Getting {title} ready. The first time takes a few seconds, and you can draw meanwhile.",
            False,
        )
    hints = []
    if evaluation := snapshot.evaluation:
        verdict = None if quizzing else evaluation.verdict
        hints = [verdict.sentence if verdict else "", *evaluation.hints]
    if progress.in_the_past and progress.run_state.task.given is None:
        hints = [_episode_result(progress), IN_THE_PAST, *hints]
    elif not progress.run_state.clock.ticks and progress.history.inherited:
        hints = [INHERITED]
    elif not progress.run_state.clock.ticks and progress.run_state.task.given is not None:
        hints.append("Press Step for the first update.")
    elif not progress.run_state.clock.ticks:
        hints += [WELCOME, DRAW if isinstance(progress.run_state.world, Grid) else ""]
    return " ".join(filter(None, [snapshot.note, *hints])), False


def counter_text(run_state: RunState) -> str:
    status, method = run_state.status, run_state.method
    if not (method.sweeps or run_state.mdp.can_end):
        return f"step {status.steps:,}"
    is_about_to_begin = status.ticks and not len(run_state.records)
    episode = (
        f"{method.episode_word} {status.episodes + bool(status.length or is_about_to_begin):,}"
    )
    cut = (
        f" ({status.truncations:,} cut)"
        if status.truncations and run_state.task.given is None
        else ""
    )
    return f"{episode}{cut}    {method.step_word} {status.steps:,}"


def truth_text(evaluation: Evaluation | None) -> str:
    if evaluation is None:
        return ""
    solution = evaluation.truth.solution
    parts = [f"Truth: {evaluation.truth.title}."]
    if solution.start_value is not None:
        parts.append(f"The start is worth {signed(solution.start_value, 6)}.")
    parts += [f"{counted(count, 'state')}: {reason}." for reason, count in solution.reasons.items()]
    if evaluation.truth.table.size:
        of_some = " of the others" if solution.reasons else ""
        parts.append(f"RMS error{of_some} {signed(evaluation.rms_error, 3)}.")
    return "  ".join(parts)


class Banner(QWidget):
    """Two lines high whatever it says, so that the world under it stays put."""

    def __init__(self) -> None:
        super().__init__()
        self.text, self.is_problem = "", False
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._fit()

    def _fit(self) -> None:
        self.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 4)

    def changeEvent(self, event: QEvent) -> None:
        self._fit()

    def say(self, text: str, is_problem: bool = False) -> None:
        if (text, is_problem) != (self.text, self.is_problem):
            self.text, self.is_problem = text, is_problem
            self.setToolTip(tip(text))
            self.setAccessibleName(text)
            self.update()

    @property
    def _area(self) -> QRect:
        return self.rect().adjusted(10, 0, -10, 0)

    @property
    def shown_text(self) -> str:
        """As much as there is room for."""
        text, area = self.text, self._area
        while (
            " " in text
            and self.fontMetrics().boundingRect(area, _WRAPPED, text).height() > area.height()
        ):
            text = text.rpartition(" ")[0] + "…"
        return text

    def paintEvent(self, event: QPaintEvent) -> None:
        look, text = theme.current(), self.shown_text
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(look.notice if text else look.window))
            if self.is_problem:
                painter.fillRect(self.rect(), QColor(look.paper))
                painter.fillRect(self.rect(), theme.faded(look.warning, 0.14))
            painter.setPen(QColor(look.warning if self.is_problem else look.text))
            painter.drawText(self._area, _WRAPPED, text)


class Memo(QWidget):
    """The note that came with a saved run or a checked recording, in full, until it is put away."""

    def __init__(self) -> None:
        super().__init__()
        self.words = QPlainTextEdit(readOnly=True)
        explain(
            self.words, "Note", "The note that was saved with this run, or what checking it found."
        )
        self.setLayout(row(self.words, button("Hide", "Put the note away.", self.hide), margin=4))
        self.hide()

    def say(self, text: str) -> None:
        self.words.setPlainText(text)
        lines = sum(1 + len(line) // 100 for line in text.split("\n"))
        self.setFixedHeight(min(lines, 6) * self.fontMetrics().lineSpacing() + 24)
        self.setVisible(bool(text))
