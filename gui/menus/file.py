"""The File menu: opening and saving, with a question before unsaved work is dropped."""

import re
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QInputDialog, QMenu

import assets
from engine.errors import InputError
from engine.experiments.lessons import lesson_from
from engine.files.dialects import DIALECTS, AmbiguousMapError
from engine.files.disk import errors_in, write_text
from engine.files.reading import Reading, open_world
from engine.files.writing import check_holds_no
from engine.runs.saving import Replayed, replay
from engine.settings.options import Settings
from engine.tasks.defaults import resolve
from engine.tasks.precompile import precompile_for
from gui.model.document import State, new_number
from gui.model.jobs import Job, Waiter
from gui.model.notices import Notices
from gui.model.watching import Version
from gui.panels.new_world import NewWorldDialog
from gui.widgets import dialogs
from gui.widgets.actions import action
from gui.workspace import Workspace

_MOST_RECENT = 10
_OPENABLE = "Worlds, runs, lessons and maps (*.toml *.txt *.csv *.tsv *.py *.map);;All files (*)"
_TOML = "TD Lab files (*.toml)"
Key = QKeySequence.StandardKey


class FileMenu:
    """New, Open and Save, the recent files, reloading and recovery."""

    def __init__(
        self, menu: QMenu, workspace: Workspace, notices: Notices, preferences: QSettings
    ) -> None:
        self.workspace, self.notices, self.preferences = workspace, notices, preferences
        self.pages, self.session = workspace.pages, workspace.session
        self.document = workspace.document
        self._imported: Callable[[str], Reading] | None = None
        self._note = ""
        self._dialect: str | None = None
        self.workspace.watch.changed.connect(self._follow_file)
        action(menu, "&New…", "An empty world, or a generated maze.", self.new, Key.New)
        action(
            menu,
            "&Open…",
            "A world, a saved run, a lesson, or a map from another tool.",
            self.ask_open,
            Key.Open,
        )
        self.recent = menu.addMenu("Open &Recent")
        self.recent.aboutToShow.connect(self._list_recent)
        self.dialects = menu.addMenu("Read the Last Map &As")
        self.dialects.setEnabled(False)
        for name, dialect in DIALECTS.items():
            action(
                self.dialects,
                dialect.title,
                "Read it again in this dialect.",
                partial(self._reread, name),
            )
        menu.addSeparator()
        action(
            menu, "&Save", "Save the world with its settings and its lesson.", self.save, Key.Save
        )
        action(menu, "Save &As…", "Save under another name.", self.save_as, "Ctrl+Shift+S")
        action(
            menu,
            "Save the R&un…",
            "One file that opens at this very step, on any machine.",
            self.save_run,
            "Ctrl+Alt+S",
        )

    def ask_target(self, title: str, kinds: str, suffix: str) -> Path | None:
        stem = self.document.path.stem if self.document.path else self.document.title
        name = re.sub(r"[^\w-]+", "-", stem).strip("-").lower()[:60] or "world"
        path = dialogs.ask_path(
            self.pages, title, kinds, self._folder / f"{name}{suffix}", saving=True
        )
        if path:
            self.preferences.setValue("folder", str(path.parent))
        return path

    @property
    def _folder(self) -> Path:
        documents = QStandardPaths.writableLocation(
            QStandardPaths.StandardLocation.DocumentsLocation
        )
        return Path(str(self.preferences.value("folder", documents)))

    def attempt(self, work: Callable[[], object]) -> bool:
        """A refusal is shown, and changes nothing."""
        try:
            work()
        except InputError as error:
            dialogs.complain(self.pages, str(error))
            return False
        return True

    def may_drop_work(self, keeps_typed: bool = False) -> bool:
        """Asks about the document, and then about a run that was made by hand."""
        document = self.document
        self.workspace.finish_typing()
        has_edits = document.is_modified_apart_from_typed
        if has_edits or (document.is_modified and not keeps_typed):
            question = "The typed episodes are not saved."
            if has_edits:
                question = f"{document.title} has changes that are not saved."
            answer = dialogs.ask(self.pages, question, {"save": "Save", "drop": "Don't Save"})
            if not (answer == "save" and self.save()):
                return answer == "drop"
        if self.session.unsaved_run is None:
            return True
        question = "This run was driven or edited by hand, and is not saved."
        answer = dialogs.ask(self.pages, question, {"save": "Save the Run", "drop": "Don't Save"})
        return answer == "drop" or (answer == "save" and self.save_run())

    def new(self) -> None:
        dialog = NewWorldDialog(self.pages)
        if dialog.confirmed() and self.may_drop_work():
            self.workspace.start_over(State(dialog.world))

    def ask_open(self) -> None:
        if path := dialogs.ask_path(self.pages, "Open", _OPENABLE, self._folder, saving=False):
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
                name = dialogs.ask(self.pages, "This map can be read in more than one way.", titles)
                if name is None:
                    return
                reading = read(name)
            self.show(reading, version)
            self._imported = read if reading.dialect else None
            self.dialects.setEnabled(bool(reading.dialect))

        self.attempt(work)

    def show(self, reading: Reading, version: Version | None) -> None:
        """Only a user's own world file is saved back to where it came from."""
        if version and version.path.resolve().is_relative_to(assets.FOLDER.resolve()):
            version = None
        path = version.path if version else None
        with errors_in(path or "The file"):
            state = State(reading.world, lesson=lesson_from(reading.sections))
        if "run" in reading.sections:
            self._replay(reading, path)
        elif self.may_drop_work():
            self.workspace.start_over(state, None if reading.dialect else path)
            self.document.origin = path.name if path else ""
            self.workspace.watch.follow(version)
            self._dialect = reading.dialect
            self._remember(path)
            if reading.dialect:
                self.notices.tell(
                    f"Read as {DIALECTS[reading.dialect].title}. The File menu offers other readings."
                )

    def _reread(self, dialect: str) -> None:
        if read := self._imported:
            version = self.workspace.watch.version if self._dialect else None
            self.attempt(lambda: self.show(read(dialect), version))

    def _follow_file(self) -> None:
        if not self.document.is_modified:
            self._reload()
            return
        self.notices.tell(
            f"{self.document.title} has been changed elsewhere too. Save will ask which to keep.",
            is_problem=True,
        )

    def _reload(self) -> bool:
        """As an edit, so that the run goes on and Undo brings back what was here."""
        document, watched = self.document, self.workspace.watch.version
        assert watched is not None
        version = Version.of(watched.path)
        try:
            reading = open_world(version.path, self._dialect)
            if "run" in reading.sections:
                raise InputError("It now holds a saved run: open it to see that.")
            lesson = lesson_from(reading.sections)
        except InputError as error:
            self.notices.tell(f"{version.path.name} has changed, and cannot be used. {error}", True)
            return False
        document.go_home()
        chosen = document.state.chosen if document.path is None else Settings()
        document.edit(
            "Reload", replace(document.current, world=reading.world, chosen=chosen, lesson=lesson)
        )
        # Comments are no part of a world, so a change to them alone makes no edit.
        document.show(replace(document.state, world=reading.world))
        document.mark_saved(document.state)
        self.workspace.watch.follow(version)
        self.notices.tell(f"{version.path.name} has changed, and has been read again.")
        return True

    def _replay(self, reading: Reading, path: Path | None) -> None:
        def done(replayed: Replayed) -> None:
            if replayed.difference and not dialogs.ask(
                self.pages, replayed.difference, {True: "Open It Anyway"}
            ):
                return
            if self.may_drop_work():
                self.workspace.adopt(replayed.run)
                self.document.origin = path.name if path else ""
                self.pages.memo.say(replayed.note)
                self._note = replayed.note
                self._remember(path)

        self._in_background(reading, path, done)

    def _in_background(
        self, reading: Reading, path: Path | None, done: Callable[[Replayed], None]
    ) -> None:
        def work(job: Job[Replayed]) -> Replayed:
            precompile_for(reading.world, resolve(reading.world), job.cancelled)
            job.report()
            with errors_in(path or "The file"):
                return replay(reading, job.report)

        complain = partial(dialogs.complain, self.pages)
        Waiter(self.pages, "Replaying the run…", Job(work), done, complain)

    def save(self) -> bool:
        path, version = self.document.path, self.workspace.watch.version
        self.workspace.finish_typing()
        if path is None:
            return self.save_as()
        if not (version and version.is_outdated):
            return self._write(path)
        if not self.document.is_modified and self._reload():
            return True
        answer = dialogs.ask(
            self.pages,
            f"{path.name} has been changed elsewhere since it was opened or saved here.",
            {"copy": "Save As…", "replace": "Replace It", "reload": "Read It Again"},
        )
        if answer == "reload":
            return self._reload()
        return (answer == "copy" and self.save_as()) or (answer == "replace" and self._write(path))

    def save_as(self) -> bool:
        path = self.ask_target("Save the world", _TOML, ".toml")
        return path is not None and self._write(path)

    def _write(self, path: Path) -> bool:
        self.workspace.finish_typing()
        document, shown = self.document, self.document.current
        if not self.attempt(lambda: write_text(path, shown.text())):
            return False
        document.path = path
        document.mark_saved(shown)
        self.workspace.watch.follow(Version.of(path))
        self._dialect = None
        self.workspace.recovery.keep()
        self._remember(path)
        if shown.home:
            self.notices.tell(
                f"Saved {path.name}, with its own world. Save the Run keeps this run."
            )
        elif document.is_modified:
            self.notices.tell(f"Saved {path.name} as it is at this step, without the later edits.")
        else:
            self.notices.tell(f"Saved {path.name}.")
        return True

    def save_run(self) -> bool:
        progress = self.session.snapshot.progress
        if progress is None:
            self.notices.tell("There is no run to save yet.", is_problem=True)
            return False
        self.session.runner.pause()
        prompt = f"It will open at step {progress.run_state.clock.steps:,}. A note for the class, if you like:"
        note, accepted = QInputDialog.getMultiLineText(
            self.pages, "Save the run", prompt, self._note
        )
        path = self.ask_target("Save the run", _TOML, "-run.toml") if accepted else None

        def write(path: Path) -> None:
            check_holds_no("lesson", path)
            write_text(path, progress.text(note))

        if not (path and self.attempt(partial(write, path))):
            return False
        self._note = note
        self.session.mark_saved(progress.history)
        self._remember(path)
        self.notices.tell(f"Saved {path.name}.")
        return True

    def offer_recovery(self) -> None:
        """Recovered work has no path, so that saving it cannot write over the user's own file unasked."""
        recovery = self.workspace.recovery
        for orphan in recovery.orphans():
            try:
                reading = open_world(orphan.path)
                state = State(reading.world, lesson=lesson_from(reading.sections))
                when = time.strftime("%d %B, %H:%M", time.localtime(orphan.path.stat().st_mtime))
            except (InputError, OSError):
                orphan.lock.unlock()
                continue
            name = state.world.name or "an untitled world"
            question = f"TD Lab was stopped with unsaved work: {name}, from {when}."
            answer = dialogs.ask(
                self.pages, question, {"recover": "Recover", "discard": "Discard"}, "Later"
            )
            if answer == "recover" and self.may_drop_work():
                self.workspace.start_over(state, modified=True)
                self._recover_run(state, recovery.adopt(orphan))
                return
            if answer == "discard":
                orphan.discard()
            orphan.lock.unlock()

    def _recover_run(self, state: State, path: Path) -> None:
        typed = " The typed episodes are under Lessons." if state.lesson.typed else ""
        news = f"Your work is back. Save it to keep it.{typed}"

        def done(replayed: Replayed) -> None:
            if self.document.state is state:
                self.workspace.adopt(
                    replayed.run, replace(state, key=new_number()).resuming(replayed.run)
                )
                self.notices.tell(news)

        self.notices.tell(news)
        if path.exists():
            self.attempt(lambda: self._in_background(open_world(path), path, done))

    @property
    def recent_paths(self) -> list[str]:
        return list(filter(None, str(self.preferences.value("recent", "")).split("\n")))

    def _remember(self, path: Path | None) -> None:
        if path:
            paths = dict.fromkeys([str(path.resolve()), *self.recent_paths])
            self.preferences.setValue("recent", "\n".join(list(paths)[:_MOST_RECENT]))
            self.preferences.setValue("folder", str(path.resolve().parent))

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in map(Path, self.recent_paths):
            action(
                self.recent,
                path.name.replace("&", "&&"),
                str(path),
                partial(self.open, path),
            )
        if self.recent.isEmpty():
            self.recent.addAction("Nothing yet").setEnabled(False)
