"""Saving, and keeping the document in step with its file."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QInputDialog, QWidget

from engine.errors import InputError
from engine.experiments.lessons import lesson_from
from engine.files.disk import write_text
from engine.files.reading import open_world
from engine.files.writing import check_holds_no
from engine.settings.options import Settings
from gui.files.places import Places
from gui.model.jobs import wait_for
from gui.model.watching import Version
from gui.model.window_model import WindowModel
from gui.widgets import dialogs

_TOML = "TD Lab files (*.toml)"


class Saver:
    """Saves the document or its run, and asks before either is dropped."""

    def __init__(self, parent: QWidget, model: WindowModel, places: Places) -> None:
        self._parent, self.model, self.places = parent, model, places
        self.document, self.session, self.notices = model.document, model.session, model.notices
        self.note = ""
        """The one that was last saved or opened with a run."""
        model.watch.changed.connect(self._follow_file)

    def may_drop_work(self, keeps_typed: bool = False) -> bool:
        """Asks about the document, and then about a run that was made by hand."""
        document = self.document
        dialogs.finish_typing(self._parent)
        has_edits = document.is_modified_apart_from_typed
        if has_edits or (document.is_modified and not keeps_typed):
            question = "The typed episodes are not saved."
            if has_edits:
                question = f"{document.title} has changes that are not saved."
            answer = dialogs.ask(self._parent, question, {"save": "Save", "drop": "Don't Save"})
            if not (answer == "save" and self._save_document()):
                return answer == "drop"
        if self.session.unsaved_run is None:
            return True
        question = "This run was driven or edited by hand, and is not saved."
        answer = dialogs.ask(self._parent, question, {"save": "Save the Run", "drop": "Don't Save"})
        return answer == "drop" or (answer == "save" and self.save_run())

    def save(self) -> bool:
        return self._save_trial() if self.document.state.trial else self._save_document()

    def save_as(self) -> bool:
        return self._save_trial() if self.document.state.trial else self._save_document_as()

    def _save_trial(self) -> bool:
        """As a world of its own. The lesson stays as it is."""
        path = self.places.ask_target("Save a copy of this world", _TOML, "-tried.toml")
        dialogs.finish_typing(self._parent)
        tried = replace(self.document.current.at_home, trial=None)

        def write(path: Path) -> None:
            if path == self.document.path:
                raise InputError(f"{path.name} is the lesson itself. Choose another name.")
            write_text(path, wait_for(tried.text))

        if not (path and dialogs.attempt(self._parent, partial(write, path))):
            return False
        self.notices.tell(f"Saved {path.name}.")
        return True

    def _save_document(self) -> bool:
        path, version = self.document.path, self.model.watch.version
        dialogs.finish_typing(self._parent)
        if path is None:
            return self._save_document_as()
        if not (version and version.is_outdated):
            return self._write(path)
        if not self.document.is_modified and self._reload():
            return True
        answer = dialogs.ask(
            self._parent,
            f"{path.name} has been changed elsewhere since it was opened or saved here.",
            {"copy": "Save As…", "replace": "Replace It", "reload": "Read It Again"},
        )
        if answer == "reload":
            return self._reload()
        if answer == "copy":
            return self._save_document_as()
        return answer == "replace" and self._write(path)

    def _save_document_as(self) -> bool:
        path = self.places.ask_target("Save the world", _TOML, ".toml")
        return path is not None and self._write(path)

    def _write(self, path: Path) -> bool:
        dialogs.finish_typing(self._parent)
        document, shown = self.document, self.document.current
        if not dialogs.attempt(self._parent, lambda: write_text(path, wait_for(shown.text))):
            return False
        document.path = path
        document.mark_saved(shown)
        self.model.watch.follow(Version.of(path))
        self.model.recovery.keep()
        self.places.remember(path)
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
            self._parent, "Save the run", prompt, self.note
        )
        path = self.places.ask_target("Save the run", _TOML, "-run.toml") if accepted else None

        def write(path: Path) -> None:
            check_holds_no("lesson", path)
            write_text(path, wait_for(partial(progress.text, note)))

        if not (path and dialogs.attempt(self._parent, partial(write, path))):
            return False
        self.note = note
        self.session.mark_saved(progress.history)
        self.places.remember(path)
        self.notices.tell(f"Saved {path.name}.")
        return True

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
        document, watched = self.document, self.model.watch.version
        assert watched is not None
        version = Version.of(watched.path)
        try:
            reading = open_world(version.path, self.model.watch.choices)
            if "run" in reading.sections:
                raise InputError("It now holds a saved run: open it to see that.")
            lesson = lesson_from(reading.sections)
        except InputError as error:
            self.notices.tell(f"{version.path.name} has changed, and cannot be used. {error}", True)
            return False
        document.end_trial()
        document.go_home()
        chosen = document.state.chosen if document.path is None else Settings()
        document.edit(
            "Reload", replace(document.current, world=reading.world, chosen=chosen, lesson=lesson)
        )
        # Comments are no part of a world, so a change to them alone makes no edit.
        document.show(replace(document.state, world=reading.world))
        document.mark_saved(document.state)
        self.model.watch.follow(version, self.model.watch.choices)
        self.notices.tell(f"{version.path.name} has changed, and has been read again.")
        return True
