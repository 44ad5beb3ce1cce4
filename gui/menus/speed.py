"""The speed: a slider that moves by itself until it is touched."""

import bisect
import math

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QMenu, QWidget

from engine.runner.commands import AUTOMATIC, FLAT_OUT
from gui.model.view_state import ViewState
from gui.widgets.actions import action, toggle, tool_button
from gui.widgets.fields import Slider
from gui.widgets.layouts import row
from gui.widgets.text import Line, explain

SPEEDS = (1, 2, 3, 8, 15, 30, 60, 120, 300, 1e3, 3e3, 1e4, 3e4, 1e5, 1e6, FLAT_OUT)


def _rate_text(rate: float) -> str:
    return "flat out" if rate > 2 * SPEEDS[-2] else f"{float(f'{rate:.2g}'):,.0f}/s"


class SpeedControl(QWidget):
    """The slider and its switch, with their commands in a menu."""

    def __init__(self, view_state: ViewState, menu: QMenu) -> None:
        super().__init__()
        self.view_state = view_state
        self.slider, self.label = Slider(len(SPEEDS) - 1), Line()
        explain(self.slider, "Speed", "Steps a second, from one to as fast as the machine goes.")
        self.slider.setFixedWidth(110)
        self.slider.setPageStep(1)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.valueChanged.connect(self.choose)
        self.label.setFixedWidth(self.fontMetrics().horizontalAdvance("1,000,000/s") + 14)
        action(
            menu, "Faster", "Raise the speed.", lambda: self.choose(self.slider.value() + 1), "]"
        )
        action(
            menu, "Slower", "Lower the speed.", lambda: self.choose(self.slider.value() - 1), "["
        )
        self.automatic = toggle(
            menu,
            "&Automatic Speed",
            "Start slowly and speed up, so that the world is learned in about half a minute.",
            self._switch,
            on=True,
        )
        self.automatic.setIconText("Auto")
        switch = tool_button(self.automatic, Qt.ToolButtonStyle.ToolButtonTextOnly)
        self.setLayout(row(QLabel(" Speed"), switch, self.slider, self.label, gap=5))
        self.setFixedWidth(self.sizeHint().width())

    def choose(self, notch: int) -> None:
        """A fixed speed, by its place on the slider."""
        speed = SPEEDS[min(max(notch, 0), len(SPEEDS) - 1)]
        self.view_state.set_speed(speed)
        self.automatic.setChecked(False)
        self._show(speed)

    def _switch(self, automatic: bool) -> None:
        if automatic:
            self.view_state.set_speed(AUTOMATIC)
        elif self.view_state.speed == AUTOMATIC:
            self.choose(self.slider.value())

    def show_rate(self, rate: float) -> None:
        """That which the automatic speed has come to."""
        if self.view_state.speed == AUTOMATIC and math.isfinite(rate):
            self._show(rate)

    def _show(self, rate: float) -> None:
        self.label.say(_rate_text(rate))
        self.slider.blockSignals(True)
        self.slider.setValue(bisect.bisect_right(SPEEDS, rate) - 1)
        self.slider.blockSignals(False)
