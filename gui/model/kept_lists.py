"""Lists that are kept in the preferences, newest first."""

from PySide6.QtCore import QSettings

OWN_LESSONS = "lessons"
"""The paths of the user's lessons."""
FINISHED = "finished"
"""The titles of the lessons that have been played to their end."""


class KeptLists:
    """Each entry is a line of text."""

    def __init__(self, preferences: QSettings) -> None:
        self._preferences = preferences

    def read(self, name: str) -> list[str]:
        return list(filter(None, str(self._preferences.value(name, "")).split("\n")))

    def add(self, name: str, entry: str, most: int = 1000) -> None:
        entries = dict.fromkeys([entry, *self.read(name)])
        self._preferences.setValue(name, "\n".join(list(entries)[:most]))
