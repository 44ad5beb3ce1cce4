"""The one or two controls of a lesson's page."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from engine.experiments.pages import MOST_CHOICES, Control
from gui.widgets.actions import toggle, tool_button
from gui.widgets.layouts import column, row
from gui.widgets.text import Note


class ControlRow(QWidget):
    """A title, and a button for each option."""

    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.title = Note(muted=True)
        self.buttons = [self._button(place) for place in range(MOST_CHOICES)]
        self.setLayout(column(self.title, row(*self.buttons, gap=3), gap=2))

    def _button(self, place: int) -> QToolButton:
        command = toggle(self, "", "", lambda on: None)
        command.triggered.connect(partial(self._choose, place))
        button = tool_button(command, Qt.ToolButtonStyle.ToolButtonTextOnly)
        button.setAutoRaise(False)
        button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return button

    def _choose(self, place: int, *_: object) -> None:
        self.chosen.emit(place)

    def show_control(self, control: Control, chosen: int) -> None:
        self.title.say(control.title)
        options = (
            [option.replace("-", "−") for option in control.options]
            if control.parameter
            else control.options
        )
        for place, button in enumerate(self.buttons):
            button.setVisible(place < len(options))
        for place, (button, option) in enumerate(zip(self.buttons, options, strict=False)):
            button.defaultAction().setIconText(option)
            button.defaultAction().setChecked(place == chosen)
            button.setAccessibleName(f"{control.title}: {option}")
