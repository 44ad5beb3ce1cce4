"""How the user has chosen to look at things. None of it is part of the document."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from engine.notation.symbols import NOTATIONS
from gui.canvas.scene import Options


class ViewState(QObject):
    """What is laid over the worlds, the notation, and whether the arrow keys drive the agent."""

    options_changed = Signal()
    notation_changed = Signal()
    driving_changed = Signal(bool)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.options = Options()
        self.notation = next(iter(NOTATIONS))
        self.driving = False

    def set_options(self, **changes: object) -> None:
        self.options = replace(self.options, **changes)  # type: ignore[arg-type]
        self.options_changed.emit()

    def set_notation(self, name: str) -> None:
        self.notation = name
        self.notation_changed.emit()

    def set_driving(self, on: bool) -> None:
        if on != self.driving:
            self.driving = on
            self.driving_changed.emit(on)
