"""Choosing one of the runs behind a figure, to step through."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLabel, QWidget

from engine.errors import InputError
from engine.experiments.figures import agents_behind
from engine.experiments.parameters import texts_of
from gui.model.window_model import WindowModel
from gui.widgets.fields import Choice, NumberField, button
from gui.widgets.layouts import column, row


class RunPicker(QWidget):
    """A run's number and, where the picked agent has lists or is swept, its values."""

    wanted = Signal(int, object)
    """An agent's number among those behind the figure, and the run that was asked for."""

    def __init__(self, model: WindowModel) -> None:
        super().__init__()
        self.model = model
        self.index = NumberField("Run", "Which of its runs to open, counting from 0.", "0")
        self.values = Choice("Values of the run", "Which curve or point the run is taken from.")
        self.opener = button(
            "Open under Learn", "Replay that run in the main view, to step through it.", self._open
        )
        first = row(QLabel("Look inside run"), self.index, self.opener)
        self.setLayout(column(first, self.values, gap=4))

    def follow(self, picked: int) -> None:
        try:
            agents = agents_behind(self.model.document.current.whole_world, self.model.figure)
        except InputError:
            agents = []
        titles = {
            number: f"with {', '.join(texts_of(values))}"
            for number, (source, values) in enumerate(agents)
            if source == picked
        }
        self.values.offer(titles)
        self.values.setVisible(len(titles) > 1)
        self.opener.setEnabled(bool(titles))

    def _open(self) -> None:
        self.wanted.emit(self.values.value(), self.index.value() or 0)
