"""The Given tab: what a question gives beside its world, which is episodes and initial values."""

import re
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QSizePolicy, QWidget

from engine.checking.placing import episodes_on, text_of
from engine.checking.typed import MOST_STEPS
from engine.errors import InputError
from engine.settings.options import SETTINGS
from engine.wording import counted
from engine.worlds.given import Episodes
from engine.worlds.graph import Graph
from engine.worlds.world import World
from gui.model.document import Document, new_number
from gui.panels.initial_table import InitialTable
from gui.panels.method_choice import MethodChoice
from gui.panels.settings_form import Apply
from gui.panels.world_form import CoordinatesChoice
from gui.widgets.fields import NumberField, button
from gui.widgets.layouts import boxed, column, row
from gui.widgets.text import Complaint, Note, explain

_HOW = (
    "Steps as (s, a, s′, r) or (s, a, r, s′), a table, or an episode a line. "
    "Actions can be names, N, E, S and W, or arrows."
)


_OTHER_COORDINATES = "If the question numbers its cells another way, choose that above."


def _example(world: World) -> str:
    """In the world's own names."""
    if isinstance(world, Graph):
        return "(A, left, B, 0), (B, up, end, 1)"
    first, second = (world.state_name(state) for state in (0, min(1, world.state_count - 1)))
    return f"({first}, E, {second}, -1)"


def _count_of(episodes: Episodes) -> str:
    return f"{counted(len(episodes.steps), 'step')} in {counted(episodes.count, 'episode')}."


class GivenPanel(QWidget):
    """What is typed becomes the world's as soon as it fits."""

    model_wanted = Signal(str)
    """With the text whose model is to be opened."""
    clicking_wanted = Signal()
    stepping_wanted = Signal()

    def __init__(self, document: Document, apply: Apply) -> None:
        super().__init__()
        self.document, self._gesture = document, new_number()
        self._shown: tuple[Episodes | None, object] | None = None
        self._apply = apply
        self.controls: dict[str, MethodChoice | NumberField] = {"method": MethodChoice()}
        for name in "alpha", "gamma":
            self.controls[name] = NumberField(SETTINGS[name].title, SETTINGS[name].description)
            self.controls[name].setFixedWidth(6 * self.fontMetrics().horizontalAdvance("0"))
        for name, control in self.controls.items():
            control.entered.connect(partial(self._enter, name))
        self.coordinates = CoordinatesChoice(document)
        self._numbering = boxed(row(QLabel("Cells are"), self.coordinates))
        self.coordinates.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.controls["method"].setSizePolicy(self.coordinates.sizePolicy())
        self.text = QPlainTextEdit(tabChangesFocus=True)
        explain(self.text, "Given episodes", _HOW)
        self.text.setFixedHeight(7 * self.fontMetrics().lineSpacing())
        self.complaint, self.count, self.table = (
            Complaint(),
            Note(muted=True),
            InitialTable(document),
        )
        self.table.complained.connect(self.complaint.say)
        self.step = button(
            "Step through",
            "Go to the first update, with its arithmetic.",
            self.stepping_wanted.emit,
        )
        self.click = button(
            "Click them out", "Choose each step on the grid.", self.clicking_wanted.emit
        )
        self.clear = button(
            "Clear",
            "Take away the episodes and the values, so that the agent samples its own steps again.",
            self._clear,
        )
        self.imply = button(
            "No such world: open these steps as a graph",
            "In place of this world, open the model that these episodes imply, and learn from them there.",
            lambda: self.model_wanted.emit(self.text.toPlainText()),
        )
        parts = (
            row(
                self.controls["method"],
                QLabel("α"),
                self.controls["alpha"],
                QLabel("γ"),
                self.controls["gamma"],
                gap=4,
            ),
            self._numbering,
            QLabel("<b>Episodes</b>"),
            self.text,
            self.complaint,
            self.imply,
            self.count,
            row(self.step, self.click, self.clear, gap=3),
            QLabel("<b>Initial values</b>"),
            self.table,
        )
        self.setLayout(column(*parts, margin=6, gap=4))
        self._timer = QTimer(self, singleShot=True, interval=250)
        self._timer.timeout.connect(self.take_in_text)
        self.text.textChanged.connect(self._timer.start)

    def _give(self, episodes: Episodes | None) -> None:
        world = replace(self.document.current.world, episodes=episodes)
        self.document.edit_world("Given episodes", world, self._gesture)

    def _enter(self, name: str, value: object) -> None:
        try:
            self._apply(name, value, None)
        except InputError as error:
            self.refresh()
            self.complaint.say(str(error))

    def _clear(self) -> None:
        self._shown = None
        self.document.edit_world(
            "Clear", replace(self.document.current.world, episodes=None, initial_values={})
        )
        self.refresh()

    def take_in_text(self) -> None:
        self._timer.stop()
        world, text = self.document.current.world, self.text.toPlainText()
        try:
            episodes = episodes_on(world, text) if text.strip() else None
        except InputError as error:
            are_cells = not isinstance(world, Graph) and re.search(r"[(\[]\s*\d+\s*,", text)
            self.complaint.say(f"{error} {_OTHER_COORDINATES}" if are_cells else str(error))
            self.imply.show()
            return
        self.complaint.say("")
        self.imply.hide()
        self._shown = episodes, getattr(world, "coordinates", None)
        self._give(episodes)

    def _show_episodes(self, world: World) -> None:
        """They came from elsewhere than the text."""
        episodes = world.episodes
        is_long = episodes is not None and len(episodes.steps) > MOST_STEPS
        self.text.setPlainText(text_of(world, episodes) if episodes and not is_long else "")
        self.text.setReadOnly(is_long)
        self.text.moveCursor(QTextCursor.MoveOperation.End)
        self.text.setPlaceholderText(
            "Too many to list." if is_long else f"{_example(world)}\n\n{_HOW}"
        )
        self._timer.stop()
        self._gesture = new_number()
        self.complaint.say("")
        self.imply.hide()

    def refresh(self) -> None:
        world = self.document.current.world
        episodes, shown = world.episodes, self._shown
        self._shown = episodes, getattr(world, "coordinates", None)
        if shown is not None and shown[1] != self._shown[1] and self.text.document().isModified():
            # What was typed was meant in the coordinates that have now been chosen.
            self._timer.start()
        elif shown != self._shown:
            self._show_episodes(world)
        self.coordinates.refresh()
        self.table.refresh()
        self.click.setVisible(not isinstance(world, Graph))
        self._numbering.setVisible(not isinstance(world, Graph))
        for name, control in self.controls.items():
            control.show_value(getattr(self.document.current.settings, name))
        self.step.setEnabled(episodes is not None)
        self.count.say(_count_of(episodes) if episodes else "")
