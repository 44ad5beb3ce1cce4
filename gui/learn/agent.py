"""The main run's settings."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QWidget

from engine.errors import InputError
from engine.runs.state import RunState
from engine.settings.options import SETTINGS
from engine.worlds import edits
from gui.model.document import State
from gui.model.session import Session
from gui.panels.settings_form import SettingsForm
from gui.widgets.layouts import column, rule, scrolling


class AgentPanel(QWidget):
    """The Agent tab. Other panels can go under its settings."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.document = session, session.document
        self.form, self.below = SettingsForm(self.apply), column()
        self.setLayout(
            column(scrolling(column(self.form, rule(), self.below, None, margin=6, gap=3)))
        )
        self._learned: RunState | None = None
        session.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self.form.show_settings(self.document.current.settings)
        run_state, progress = self.session.run_state, self.session.snapshot.progress
        if run_state and run_state.method.learns_q and run_state.clock.steps:
            self._learned = run_state
        if progress and progress.episode_count:
            count = (
                "until nothing changes"
                if progress.run_state.method.sweeps
                else f"automatic: {progress.episode_count:,}"
            )
            self.form.controls["episodes"].setPlaceholderText(count)

    def apply(self, name: str, value: Any, gesture: int | None) -> None:
        text = SETTINGS[name].title
        if name == "episodes":
            self.document.annotate(text, lambda state: state.with_settings(episodes=value))
        elif value != getattr(self.document.current.settings, name):
            state = self.document.current.with_settings(**{name: value})
            wants_learned = (
                state.settings.algorithm.follows_policy and state.settings.policy == "learned"
            )
            self.document.edit(
                text,
                self._with_learned(state)
                if wants_learned and name in ("method", "policy")
                else state,
                gesture,
            )

    def _with_learned(self, state: State) -> State:
        """The policy goes into the world, so that it is saved with it."""
        if self._learned and self._learned.world.signature == state.world.signature:
            return replace(
                state, world=edits.with_policy(state.world, "learned", self._learned.greedy)
            )
        if "learned" not in state.world.policies:
            raise InputError(
                "No policy has been learned in this world yet. Run a control method first."
            )
        return state
