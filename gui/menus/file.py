"""The File menu."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from gui.files.opening import Opener
from gui.files.saving import Saver
from gui.widgets.actions import action

Key = QKeySequence.StandardKey


class FileMenu:
    """New, Open and Save, and the recent files."""

    def __init__(self, menu: QMenu, opener: Opener, saver: Saver) -> None:
        self.opener = opener
        action(menu, "&New…", "An empty grid, a generated maze, or a graph.", opener.new, Key.New)
        action(
            menu,
            "New &Graph",
            "A world of named states and actions, to draw or type.",
            opener.new_graph,
        )
        action(
            menu,
            "&Open…",
            "A world, a saved run, a lesson, a map from another tool, or a program's recording to check.",
            opener.ask_open,
            Key.Open,
        )
        self.recent = menu.addMenu("Open &Recent")
        self.recent.aboutToShow.connect(self._list_recent)
        action(
            menu,
            "Lay a Q &Table over the World…",
            "A program's finished table, as CSV or .npy, held against the exact answer.",
            opener.checker.ask_q_table,
        )
        self.reread = action(
            menu,
            "Read the Last Map A&gain…",
            "With another legend, other rules, or another start or goal.",
            opener.reread,
        )
        menu.aboutToShow.connect(lambda: self.reread.setEnabled(opener.can_reread))
        menu.addSeparator()
        action(
            menu, "&Save", "Save the world with its settings and its lesson.", saver.save, Key.Save
        )
        action(menu, "Save &As…", "Save under another name.", saver.save_as, "Ctrl+Shift+S")
        action(
            menu,
            "Save the R&un…",
            "One file that opens at this very step, on any machine.",
            saver.save_run,
            "Ctrl+Shift+R",
        )

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in map(Path, self.opener.places.recent):
            action(
                self.recent,
                path.name.replace("&", "&&"),
                str(path),
                partial(self.opener.open, path),
            )
        if self.recent.isEmpty():
            self.recent.addAction("Nothing yet").setEnabled(False)
