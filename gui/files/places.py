"""Where the user's files are: the last folder, the recent files, and asking for a path."""

import re
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths
from PySide6.QtWidgets import QWidget

from gui.model.document import Document
from gui.model.kept_lists import OWN_LESSONS, KeptLists
from gui.widgets import dialogs

_MOST_RECENT = 10
_MOST_LESSONS = 40
_OPENABLE = (
    "Worlds, runs, lessons, maps and recordings "
    "(*.toml *.txt *.csv *.tsv *.json *.py *.ipynb *.npy *.lay *.map *.md);;All files (*)"
)


class Places:
    """The paths that are offered to the user. They are kept in the preferences."""

    def __init__(self, parent: QWidget, document: Document, preferences: QSettings) -> None:
        self._parent, self.document, self.preferences = parent, document, preferences
        self._lists = KeptLists(preferences)

    def ask_source(self) -> Path | None:
        return dialogs.ask_path(self._parent, "Open", _OPENABLE, self._folder, saving=False)

    def ask_target(self, title: str, kinds: str, suffix: str) -> Path | None:
        stem = self.document.path.stem if self.document.path else self.document.title
        name = re.sub(r"[^\w-]+", "-", stem).strip("-").lower()[:60] or "world"
        path = dialogs.ask_path(
            self._parent, title, kinds, self._folder / f"{name}{suffix}", saving=True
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

    @property
    def recent(self) -> list[str]:
        return self._lists.read("recent")

    def remember(self, path: Path | None) -> None:
        """Once the document has been opened from it, or saved to it."""
        if path:
            self._lists.add("recent", str(path.resolve()), _MOST_RECENT)
            self.preferences.setValue("folder", str(path.resolve().parent))
            if path == self.document.path and self.document.state.own.lesson.played:
                self._lists.add(OWN_LESSONS, str(path.resolve()), _MOST_LESSONS)
