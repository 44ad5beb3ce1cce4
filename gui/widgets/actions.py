"""Commands, and the buttons and menu entries that offer them."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from PySide6.QtCore import QObject, QRectF, Qt
from PySide6.QtGui import QAction, QActionGroup, QIcon, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QToolButton

from gui.theme import faded
from gui.widgets.text import explain, tip

_Value = TypeVar("_Value")
Keys = str | QKeySequence.StandardKey


def action(
    owner: QObject,
    text: str,
    tooltip: str,
    run: Callable[[], object],
    keys: Keys = "",
    icon: QIcon | None = None,
) -> QAction:
    """An owner that is a menu shows it. Several shortcuts are separated by `; `."""
    command = QAction(text, owner)
    if isinstance(keys, str):
        command.setShortcuts(QKeySequence.listFromString(keys) if keys else [])
    else:
        command.setShortcuts(keys)
    shortcut = command.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    command.setToolTip(tip(tooltip + (f"\n{command.iconText()}: {shortcut}" if shortcut else "")))
    if icon:
        command.setIcon(icon)
    command.triggered.connect(lambda: run())
    if isinstance(owner, QMenu):
        owner.setToolTipsVisible(True)
        owner.addAction(command)
    return command


def sweep_words(text: str) -> str:
    """A text about episodes, reworded for a method that sweeps."""
    return text.replace("episode", "sweep").replace("Episode", "Sweep")


class Reworded:
    """Commands that speak of episodes, and of sweeps when that is what the method makes."""

    def __init__(self) -> None:
        self._words: dict[QAction, tuple[str, str, str]] = {}
        self._sweeps = False

    def add(self, *commands: QAction) -> None:
        for command in commands:
            self._words[command] = command.text(), command.iconText(), command.toolTip()

    def follow(self, sweeps: bool) -> None:
        if sweeps == self._sweeps:
            return
        self._sweeps = sweeps
        for command, words in self._words.items():
            text, short, tooltip = map(sweep_words, words) if sweeps else words
            command.setText(text)
            command.setIconText(short)
            command.setToolTip(tooltip)
            for button in command.associatedObjects():
                if isinstance(button, QToolButton):
                    button.setAccessibleName(short)


def toggle(
    owner: QObject,
    text: str,
    tooltip: str,
    run: Callable[[bool], object],
    keys: Keys = "",
    on: bool = False,
) -> QAction:
    command = action(owner, text, tooltip, lambda: None, keys)
    command.setCheckable(True)
    command.setChecked(on)
    command.toggled.connect(lambda checked: run(checked))
    return command


def one_of(
    menu: QMenu, titles: Mapping[_Value, str], tooltip: str, run: Callable[[_Value], object]
) -> dict[_Value, QAction]:
    group = QActionGroup(menu)

    def entry(value: _Value) -> QAction:
        return group.addAction(toggle(menu, titles[value], tooltip, lambda on: on and run(value)))

    return {value: entry(value) for value in titles}


class _ToolButton(QToolButton):
    """A button that is outlined in the accent colour while it is chosen."""

    def paintEvent(self, event: QPaintEvent) -> None:
        """The style's own mark for a chosen button can hardly be seen in the dark."""
        super().paintEvent(event)
        if self.isChecked() and self.isEnabled():
            with QPainter(self) as painter:
                accent = self.palette().accent().color()
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(accent)
                painter.setBrush(faded(accent, 0.12))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)


def tool_button(
    command: QAction, style: Qt.ToolButtonStyle = Qt.ToolButtonStyle.ToolButtonTextBesideIcon
) -> QToolButton:
    """It leaves the keyboard with the world, since its command is in a menu."""
    button = _ToolButton(autoRaise=True)
    button.setDefaultAction(command)
    button.setToolButtonStyle(style)
    button.setAccessibleName(command.iconText())
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button


def menu_button(text: str, tooltip: str, commands: Sequence[QAction]) -> QToolButton:
    """One that drops down these commands."""
    button = QToolButton(autoRaise=True, popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setText(text)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    explain(button, text.strip(), tooltip)
    button.setMenu(QMenu(button, toolTipsVisible=True))
    button.menu().addActions(commands)
    return button
