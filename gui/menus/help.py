"""The Help menu: the shortcut sheet and the About box."""

from collections.abc import Iterator
from html import escape

from PySide6.QtCore import QSize
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QMessageBox, QTextBrowser

from engine import cli
from gui.widgets.actions import action
from gui.widgets.dialogs import Sheet
from gui.widgets.layouts import column

_WHOLE = 'style="white-space: pre"'
_IN_THE_WORLD = {
    "Draw": "Left button",
    "Erase": "Right button",
    "Zoom": "Wheel, or pinch",
    "Pan": "Two fingers, or Alt",
    "Move the cursor": "Arrows (Ctrl: by 5)",
    "Draw while moving": "Shift+Arrows",
    "Use the tool here": "Enter",
    "Drop the stroke": "Esc",
    "Drive": "Arrows",
    "Drive diagonally": "Home PgUp End PgDn",
    "Drive: stay": "Enter",
}


def _shortcuts(menu: QMenu) -> Iterator[tuple[str, str]]:
    for command in menu.actions():
        if isinstance(inner := command.menu(), QMenu):
            yield from _shortcuts(inner)
        elif not command.shortcut().isEmpty():
            name = command.text().replace("&", "").rstrip("…")
            name = name[:4] if name.startswith(("Undo", "Redo")) else name
            yield name, command.shortcut().toString(QKeySequence.SequenceFormat.NativeText)


def _section(title: str, keys: dict[str, str]) -> str:
    rows = "".join(
        f"<tr><td {_WHOLE}>{escape(name)}&nbsp;&nbsp;</td><td {_WHOLE}><b>{escape(key)}</b></td></tr>"
        for name, key in keys.items()
    )
    return f'<h3>{title}</h3><table cellspacing="0" cellpadding="0">{rows}</table>'


def shortcut_sheet(window: QMainWindow, menus: dict[str, QMenu]) -> Sheet:
    parts = {title: _section(title, dict(_shortcuts(menu))) for title, menu in menus.items()}
    parts["mouse"] = _section("In the world", _IN_THE_WORLD)
    columns = (("Run", "mouse"), ("Edit",), ("File", "World", "Lessons"), ("View", "Help"))
    cells = "".join(f"<td>{''.join(parts[name] for name in names)}</td>" for names in columns)
    sheet, page = Sheet(window, "Shortcuts"), QTextBrowser()
    page.setAccessibleName("Shortcuts")
    page.setHtml(f'<table cellspacing="16"><tr>{cells}</tr></table>')
    sheet.fill(column(page))
    page.document().adjustSize()
    page.document().setTextWidth(-1)
    sheet.resize(
        (page.document().size().toSize() + QSize(50, 70)).boundedTo(window.screen().availableSize())
    )
    return sheet


def add_help(window: QMainWindow, menus: dict[str, QMenu]) -> None:
    def about() -> None:
        QMessageBox.about(
            window,
            "About TD Lab",
            f"<h3>TD Lab {cli.installed_version()}</h3>"
            "<p>Draw a world and watch temporal-difference learning happen in it.</p>"
            "<p>The methods and most examples follow Sutton and Barto, "
            "<i>Reinforcement Learning: An Introduction</i>, 2nd edition.</p>"
            "<p>Built with Qt for Python, pyqtgraph, NumPy, SciPy and Numba.</p>",
        )

    action(
        menus["Help"],
        "&Shortcuts",
        "Every key on one page.",
        lambda: shortcut_sheet(window, menus).confirmed(),
        "F1",
    )
    action(menus["Help"], "&About TD Lab", "The version and the sources.", about)
