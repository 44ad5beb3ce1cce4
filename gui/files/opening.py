"""Opening a world, a lesson, a map or a saved run."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

import assets
from engine.checking.q_tables import is_q_table
from engine.experiments.lessons import lesson_from
from engine.files.disk import errors_in
from engine.files.importing.imports import Imported
from engine.files.importing.maps import Choices
from engine.files.reading import Reading, open_world
from engine.files.recording_header import holds_a_recording
from engine.runs.saving import Replayed, replay
from engine.tasks.defaults import resolve
from engine.tasks.precompile import precompile_for
from engine.worlds.graph_edits import blank_graph
from engine.worlds.grid import Grid
from engine.worlds.world import World
from gui.files.checking import Checker
from gui.files.places import Places
from gui.files.saving import Saver
from gui.model.document import State
from gui.model.jobs import Job, Waiter, wait_for
from gui.model.watching import Version
from gui.model.window_model import WindowModel
from gui.panels.importing import ImportDialog, Read, attempt_reading, lacking
from gui.panels.new_world import NewWorldDialog
from gui.widgets import dialogs

_UNSAID = Choices()


def _needs_a_look(imported: Imported, choices: Choices) -> bool:
    """Whether anything was inferred or is missing. What the command line says is taken on trust."""
    reading = imported.map
    if lacking(imported) or (reading and reading.doubt) or (imported.tables and not choices.table):
        return True
    return choices == _UNSAID and not (reading and reading.is_plain)


class Opener:
    """Puts what a file or a text holds on show, once the work that it replaces is safe."""

    def __init__(self, parent: QWidget, model: WindowModel, places: Places, saver: Saver) -> None:
        self._parent = parent
        self.model = model
        self.places = places
        self.saver = saver
        self.document, self.notices = model.document, model.notices
        self.checker = Checker(parent, model, places, saver)
        self._imported: tuple[Read, Path | None, Choices] | None = None

    @property
    def can_reread(self) -> bool:
        """Whether the last thing to be opened was another tool's map or table."""
        return self._imported is not None

    def new(self) -> None:
        dialog = NewWorldDialog(self._parent)
        if dialog.confirmed():
            self._begin(dialog.world)

    def new_graph(self) -> None:
        self._begin(blank_graph())

    def _begin(self, world: World) -> None:
        if self.saver.may_drop_work():
            self.model.start_over(State(world))
            if not isinstance(world, Grid):
                self.model.view_state.world_form_wanted.emit()

    def ask_open(self) -> None:
        if path := self.places.ask_source():
            self.open(path)

    def open(self, path: Path) -> None:
        if holds_a_recording(path):
            dialogs.attempt(self._parent, partial(self.checker.open_recording, path))
        elif (
            path.suffix.lower() in (".csv", ".npy")
            and is_q_table(path)
            and self._is_meant_as_q_table()
        ):
            dialogs.attempt(self._parent, partial(self.checker.lay_q_table, path))
        else:
            self.take_in(partial(open_world, path), path)

    def _is_meant_as_q_table(self) -> bool:
        """A table of fractions can also be a map of rewards."""
        question = "Is this a table of Q-values for the open world, or a map?"
        return bool(dialogs.ask(self._parent, question, {True: "Q-values"}, cancel="A Map"))

    def take_in(
        self,
        read: Read,
        path: Path | None = None,
        choices: Choices = _UNSAID,
        reading: Reading | None = None,
    ) -> None:
        """`reading` is what `read` gives, if that is known already."""

        def work() -> None:
            found = reading or wait_for(partial(attempt_reading, read, choices))
            if found.imported and _needs_a_look(found.imported, choices):
                self._ask(read, path, choices, found)
            else:
                self._show_read(read, path, choices, found)

        dialogs.attempt(self._parent, work)

    def paste(self, read: Read, room: tuple[int, int]) -> Grid | None:
        """Opens it as a new world, unless the user would rather have it as a piece of this size at most."""
        reading = attempt_reading(read, _UNSAID)
        if reading.imported and _needs_a_look(reading.imported, _UNSAID):
            return self._ask(read, None, _UNSAID, reading, room)
        self.take_in(read, reading=reading)
        return None

    def reread(self) -> None:
        if self._imported:
            read, path, choices = self._imported
            dialogs.attempt(
                self._parent, lambda: self._ask(read, path, choices, attempt_reading(read, choices))
            )

    def _ask(
        self,
        read: Read,
        path: Path | None,
        choices: Choices,
        reading: Reading,
        room: tuple[int, int] | None = None,
    ) -> Grid | None:
        dialog = ImportDialog(self._parent, read, reading, choices, room)
        if not dialog.confirmed():
            return None
        if dialog.as_piece and isinstance(dialog.reading.world, Grid):
            return dialog.reading.world
        self._show_read(read, path, dialog.choices, dialog.reading, dialog.is_corrected)
        return None

    def _show_read(
        self,
        read: Read,
        path: Path | None,
        choices: Choices,
        reading: Reading,
        is_work: bool = False,
    ) -> None:
        self.show(reading, Version.of(path) if path and path.is_file() else None, choices, is_work)
        self._imported = (read, path, choices) if reading.imported else None

    def show(
        self, reading: Reading, version: Version | None, choices: Choices, is_work: bool
    ) -> None:
        """Only a user's own world file is saved back to where it came from.

        `is_work` is whether the user has had a part in the reading, which is then not saved yet.
        """
        if version and version.path.resolve().is_relative_to(assets.FOLDER.resolve()):
            version = None
        path = version.path if version else None
        with errors_in(path or "The file"):
            state = State(reading.world, lesson=lesson_from(reading.sections))
        if "run" in reading.sections:
            self._replay(reading, path)
        elif self.saver.may_drop_work():
            self.model.start_over(state, None if reading.imported else path, is_work)
            self.document.origin = path.name if path else ""
            self.model.watch.follow(version, choices)
            self.places.remember(path)
            if reading.imported:
                self.notices.tell(reading.imported.remarks[0])

    def _replay(self, reading: Reading, path: Path | None) -> None:
        def done(replayed: Replayed) -> None:
            if replayed.difference and not dialogs.ask(
                self._parent, replayed.difference, {True: "Open It Anyway"}
            ):
                return
            if self.saver.may_drop_work():
                self.model.adopt(replayed.run)
                self.document.origin = path.name if path else ""
                self.notices.show_memo(replayed.note)
                self.saver.note = replayed.note
                self.places.remember(path)

        self.replay_in_background(reading, path, done)

    def replay_in_background(
        self, reading: Reading, path: Path | None, done: Callable[[Replayed], None]
    ) -> None:
        def work(job: Job[Replayed]) -> Replayed:
            precompile_for(reading.world, resolve(reading.world), job.cancelled)
            job.report()
            with errors_in(path or "The file"):
                return replay(reading, job.report)

        complain = partial(dialogs.complain, self._parent)
        Waiter(self._parent, "Replaying the run…", Job(work), done, complain)
