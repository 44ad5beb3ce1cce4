"""Opening a program's recording on its first wrong update, and laying its Q table over the world."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from engine.checking.as_given import with_q_table, with_recording
from engine.checking.diagnosis import check_recording
from engine.checking.q_tables import read_q_table
from engine.checking.recording import Recording
from engine.checking.recording_files import read_recording
from engine.checking.report import Report
from engine.core.stopping import StopAt
from engine.errors import InputError
from engine.runs.run import Run
from engine.settings.options import Settings
from engine.tasks.defaults import resolve
from engine.tasks.precompile import precompile_for
from engine.worlds.world import World
from gui.files.places import Places
from gui.files.saving import Saver
from gui.model.jobs import Job, Waiter, wait_for
from gui.model.view_state import Page
from gui.model.window_model import WindowModel
from gui.panels.checking import CheckDialog
from gui.widgets import dialogs


class _Checked(NamedTuple):
    """A report, with the run that shows it."""

    report: Report
    run: Run


def _check(recording: Recording, settings: Settings, job: Job[_Checked]) -> _Checked:
    report = check_recording(recording, settings)
    job.report(0.5)
    world = with_recording(recording, report)
    precompile_for(world, resolve(world), job.cancelled)
    job.report(0.8)
    try:
        run = Run(world)
    except InputError as error:
        raise InputError(f"{report}\n\nIts run cannot be shown. {error}") from None
    # First to the end, so that the timeline has all of it.
    while not run.proceed(StopAt(), 0.02):
        job.report()
    if report.first_wrong:
        run.seek(report.first_wrong.step)
    return _Checked(report, run)


class Checker:
    """Holds the files that a student's program wrote against the right numbers."""

    def __init__(self, parent: QWidget, model: WindowModel, places: Places, saver: Saver) -> None:
        self._parent, self.model, self.places, self.saver = parent, model, places, saver

    def open_recording(self, path: Path) -> None:
        """It asks only for what the file does not say."""
        recording = wait_for(partial(read_recording, path))
        settings, world = recording.settings, None
        if settings is None or recording.is_world_implied:
            dialog = CheckDialog(self._parent, recording, self._bare_world)
            if not dialog.confirmed():
                return
            settings, world = dialog.settings, dialog.world
        if world:
            recording = wait_for(partial(read_recording, path, world))
        job = Job(partial(_check, recording, settings))
        complain = partial(dialogs.complain, self._parent)
        Waiter(self._parent, "Checking the recording…", job, partial(self._show, path), complain)

    @property
    def _bare_world(self) -> World:
        return replace(self.model.document.current.world, initial_values={}, episodes=None)

    def _show(self, path: Path, checked: _Checked) -> None:
        if self.saver.may_drop_work():
            self.model.adopt(checked.run)
            self.model.document.origin = path.name
            self.model.notices.show_memo(" ".join(checked.report.sentences))
            self.places.remember(path)

    def lay_q_table(self, path: Path) -> None:
        """It becomes the initial values, so that all the views of a run hold it against the truth."""
        state = self.model.document.current
        world = with_q_table(state.world, read_q_table(path, state.world))
        state = replace(state, world=world)
        if not state.settings.algorithm.learns_q:
            state = state.with_settings(method="q-learning")
        self.model.document.edit("Q table", state)
        self.model.view_state.set_page(Page.LEARN)
        self.model.view_state.set_options(greedy_path=True, not_optimal=True, wedges=False)

    def ask_q_table(self) -> None:
        if path := self.places.ask_source():
            dialogs.attempt(self._parent, partial(self.lay_q_table, path))
