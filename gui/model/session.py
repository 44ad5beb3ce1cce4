"""Joins the document to an engine thread, and works out what the window should show of it."""

import time
from dataclasses import replace
from enum import Enum
from weakref import WeakSet

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from engine.explain.explanation import Explanation
from engine.notation.pseudocode import Phase
from engine.notation.symbols import Role
from engine.runner.snapshot import Progress, Snapshot
from engine.runs.events import Event, History, changed_settings
from engine.runs.run import Run
from engine.runs.state import RunState
from gui.model.document import Document, State, new_number
from gui.model.live_run import LiveRun
from gui.model.step_log import StepLog

FRAME_MS = 16
_GLIDE_SECONDS = 0.3


class Question(Enum):
    """What the quiz asks of an update, in order, with the terms that are hidden meanwhile."""

    WHICH_VALUE = Role.FUTURE, Role.TARGET, Role.ERROR, Role.NEW
    NEW_VALUE = Role.TARGET, Role.ERROR, Role.NEW


class Session(QObject):
    """The run under Learn, and how much of its last tick has been revealed."""

    changed = Signal()
    """There is something new to show."""
    frame = Signal()

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = document
        self._run = LiveRun()
        self.runner = self._run.runner
        self.pinned: int | None = None
        self.quiz = False
        self._answers = 0
        """How many of the questions on this tick are behind the user."""
        self.step_log = StepLog(self.runner)
        self._explanation: Explanation | None = None
        self._saved: WeakSet[Event] = WeakSet()
        self._line: int | None = None
        self._started = self._line_wanted = False
        self._glide_from = 0.0
        self._signature = document.state.world.signature
        self.timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer, interval=FRAME_MS)
        self.timer.timeout.connect(self.on_frame)
        document.changed.connect(self._on_edit)

    def start(self) -> None:
        """Called once the window is up, since loading the engine takes a moment."""
        self._started = True
        self.timer.start()
        self._on_edit()

    def close(self) -> None:
        self.timer.stop()
        self.runner.close()

    @property
    def snapshot(self) -> Snapshot:
        return self._run.snapshot

    @property
    def unsaved_run(self) -> Progress | None:
        """The run, if it was driven or edited by hand since it was last saved. A trial is only play."""
        is_own = self.run_state and not self.document.state.trial
        progress = self.snapshot.progress if is_own else None
        handwork = progress and progress.history.handwork
        return progress if handwork and handwork not in self._saved else None

    def mark_saved(self, history: History) -> None:
        if history.handwork:
            self._saved.add(history.handwork)

    def reset(self) -> None:
        """A run that was made by hand is kept for Undo."""
        if self.unsaved_run:
            self.runner.pause()
            anew = replace(self.document.state, key=new_number(), lineage=new_number())
            self.document.push("Reset", anew)
        else:
            self.runner.reset()

    def adopt(self, state: State, run: Run, saved: bool = True) -> None:
        """Carry on with a run that was made elsewhere, once the document comes to this state."""
        if saved:
            self.mark_saved(run.history)
        self.runner.pause()
        self.runner.load(state.setup, run)

    @property
    def run_state(self) -> RunState | None:
        """The run's newest state, if it is of the world and method on show."""
        progress = self._run.progress_of(self.document.state.key)
        return progress.run_state if progress else None

    @property
    def is_slow(self) -> bool:
        return self._run.is_slow

    @property
    def explanation(self) -> Explanation | None:
        run_state = self.run_state
        if run_state is None or run_state.record is None:
            return None
        if self._explanation is None or self._explanation.run_state is not run_state:
            self._explanation = Explanation(run_state)
        return self._explanation

    @property
    def phases(self) -> list[Phase]:
        """The lines of the last tick that have been gone through."""
        explanation = self.explanation
        if explanation is None:
            return []
        return explanation.phases if self._line is None else explanation.phases[: self._line + 1]

    @property
    def question(self) -> Question | None:
        """What the quiz is waiting for."""
        explanation = self.explanation if self.quiz and self.is_slow else None
        if not (explanation and explanation.can_be_asked and self.phases == explanation.phases):
            return None
        questions = list(Question) if explanation.working.updates else [Question.NEW_VALUE]
        return questions[self._answers] if self._answers < len(questions) else None

    @property
    def is_asking(self) -> bool:
        return self.question is not None

    @property
    def hidden(self) -> tuple[Role, ...]:
        """The terms that would give an answer away."""
        return self.question.value if self.question else ()

    @property
    def shows_target(self) -> bool:
        """Whether the last tick has been gone through to its end, and nothing is asked about its target."""
        explanation = self.explanation
        return bool(
            explanation and self.phases == explanation.phases and Role.FUTURE not in self.hidden
        )

    @property
    def shown_state(self) -> RunState | None:
        """The run's state, without its update while that has not been reached or must be guessed."""
        early = self._line is not None and {Phase.UPDATE, Phase.PLAN}.isdisjoint(self.phases)
        explanation = self.explanation if early or self.is_asking else None
        return explanation.before if explanation else self.run_state

    @property
    def glide(self) -> float:
        """How far the agent has come on its last move, from 0 to 1."""
        if self._line is not None and self.phases == [Phase.CHOOSE]:
            return 0.0
        seconds = (
            min(_GLIDE_SECONDS, 0.8 / self.runner.pace) if self.snapshot.active else _GLIDE_SECONDS
        )
        return min((time.perf_counter() - self._glide_from) / seconds, 1.0) if seconds else 1.0

    def drive(self, action: int) -> None:
        """A move in the past replaces the future, and so is a step for Undo."""
        progress = self.snapshot.progress
        if progress and progress.in_the_past:
            self.document.push("Drive", replace(self.document.current, revision=new_number()))
        self.runner.drive(action)

    def step_line(self) -> None:
        explanation = self.explanation
        if self._line is not None and explanation and self._line + 1 < len(explanation.phases):
            self._line += 1
            if explanation.phases[self._line] is Phase.ACT:
                self._glide_from = time.perf_counter()
            self.changed.emit()
        else:
            self._line_wanted = True
            self.runner.step()

    def set_quiz(self, on: bool) -> None:
        """The step on show has been seen already, so the questions begin with the next."""
        self.quiz, self._answers = on, len(Question)
        self.changed.emit()

    def answer(self) -> None:
        self._answers += 1
        self.changed.emit()

    def pin(self, state: int | None) -> None:
        self.pinned = state
        self.changed.emit()

    def _on_edit(self) -> None:
        state = self.document.state
        if state.world.signature != self._signature:
            self._signature, self.pinned = state.world.signature, None
        if self._started:
            self.runner.load(state.setup)
        self._look_back()
        self.changed.emit()

    def on_frame(self) -> None:
        old = self.snapshot
        if self._run.poll():
            new = self.snapshot
            before, now = (s.run_state.clock.ticks if s.run_state else -1 for s in (old, new))
            if now != before:
                self._line, self._line_wanted = 0 if self._line_wanted else None, False
                self._answers = 0
                self._glide_from = (
                    time.perf_counter() if now - before in (1, 2) and self.is_slow else 0.0
                )
            self._look_back()
            self.changed.emit()
        self.frame.emit()

    def _look_back(self) -> None:
        """In the past, the editor and the settings show the world and the settings of that time."""
        state, progress, viewed = self.document.state, self.snapshot.progress, None
        settled = self.snapshot.setup is state.setup and not self.snapshot.problem
        if settled and progress and (progress.in_the_past or progress.history.events):
            then, own = progress.run_state, state.world
            world = then.world.with_notes_of(own)
            settings = then.settings.but(episodes=state.settings.episodes)
            if world != own or changed_settings(settings, state.settings):
                viewed = replace(state, world=world)
                if changed_settings(settings, viewed.settings):
                    viewed = replace(viewed, chosen=settings)
        if viewed != self.document.viewed:
            self.document.viewed = viewed
