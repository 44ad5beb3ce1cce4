"""Opening a world, a lesson, a map or a saved run."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

import assets
from engine.experiments.lessons import lesson_from
from engine.files.dialects import DIALECTS, AmbiguousMapError
from engine.files.disk import errors_in
from engine.files.reading import Reading, open_world
from engine.runs.saving import Replayed, replay
from engine.tasks.defaults import resolve
from engine.tasks.precompile import precompile_for
from gui.files.places import Places
from gui.files.saving import Saver
from gui.model.document import State
from gui.model.jobs import Job, Waiter
from gui.model.watching import Version
from gui.model.window_model import WindowModel
from gui.panels.new_world import NewWorldDialog
from gui.widgets import dialogs


class Opener:
    """Puts what a file or a text holds on show, once the work that it replaces is safe."""

    def __init__(self, parent: QWidget, model: WindowModel, places: Places, saver: Saver) -> None:
        self._parent = parent
        self.model = model
        self.places = places
        self.saver = saver
        self.document, self.notices = model.document, model.notices
        self._imported: Callable[[str], Reading] | None = None

    @property
    def can_reread(self) -> bool:
        """Whether the last thing to be opened was another tool's map."""
        return self._imported is not None

    def new(self) -> None:
        dialog = NewWorldDialog(self._parent)
        if dialog.confirmed() and self.saver.may_drop_work():
            self.model.start_over(State(dialog.world))

    def ask_open(self) -> None:
        if path := self.places.ask_source():
            self.open(path)

    def open(self, path: Path) -> None:
        self.take_in(lambda dialect: open_world(path, dialect), path)

    def take_in(self, read: Callable[[str | None], Reading], path: Path | None = None) -> None:
        def work() -> None:
            version = Version.of(path) if path and path.is_file() else None
            try:
                reading = read(None)
            except AmbiguousMapError as error:
                titles = {
                    name: f"As {DIALECTS[name].title.partition(' (')[0]}" for name in error.readings
                }
                name = dialogs.ask(
                    self._parent, "This map can be read in more than one way.", titles
                )
                if name is None:
                    return
                reading = read(name)
            self.show(reading, version)
            self._imported = read if reading.dialect else None

        dialogs.attempt(self._parent, work)

    def show(self, reading: Reading, version: Version | None) -> None:
        """Only a user's own world file is saved back to where it came from."""
        if version and version.path.resolve().is_relative_to(assets.FOLDER.resolve()):
            version = None
        path = version.path if version else None
        with errors_in(path or "The file"):
            state = State(reading.world, lesson=lesson_from(reading.sections))
        if "run" in reading.sections:
            self._replay(reading, path)
        elif self.saver.may_drop_work():
            self.model.start_over(state, None if reading.dialect else path)
            self.document.origin = path.name if path else ""
            self.model.watch.follow(version, reading.dialect)
            self.places.remember(path)
            if reading.dialect:
                self.notices.tell(
                    f"Read as {DIALECTS[reading.dialect].title}. The File menu offers other readings."
                )

    def reread(self, dialect: str) -> None:
        if read := self._imported:
            version = self.model.watch.version if self.model.watch.dialect else None
            dialogs.attempt(self._parent, lambda: self.show(read(dialect), version))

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
