"""The question that a recording leaves open: what its program was meant to do, and where."""

from PySide6.QtWidgets import QWidget

from engine.checking.recording import Recording
from engine.checking.rules import FUTURES
from engine.errors import InputError
from engine.methods import METHODS
from engine.settings.options import SETTINGS, Settings
from engine.worlds.world import World
from gui.widgets.dialogs import Sheet
from gui.widgets.fields import Choice, NumberField
from gui.widgets.layouts import column, form
from gui.widgets.text import Complaint, Note

_WORKED_OUT = "from its updates"


class CheckDialog(Sheet):
    """What is left blank is worked out, and so cannot be found wrong."""

    def __init__(self, parent: QWidget, recording: Recording, shown: World) -> None:
        super().__init__(parent, "Check a recording")
        self._shown, self.settings = shown, recording.settings or Settings()
        given = self.settings.given
        methods: dict[str | None, str] = {None: _WORKED_OUT}
        methods.update((name, METHODS[name].title) for name in FUTURES)
        self.controls: dict[str, Choice | NumberField] = {
            "method": Choice("Method", "The method that the program is meant to follow.", methods)
        }
        for name in "alpha", "gamma", "epsilon":
            self.controls[name] = NumberField(
                SETTINGS[name].title, SETTINGS[name].description, _WORKED_OUT
            )
        fields = form()
        for name, control in self.controls.items():
            control.show_value(given.get(name))
            fields.addRow(f"{SETTINGS[name].title} {SETTINGS[name].symbol}", control)
        worlds = {
            False: "the graph that its steps imply",
            True: f"the open one: {shown.name or 'Untitled'}",
        }
        self.where = Choice("World", "The world in which the program ran.", worlds).roomy()
        fields.addRow("World", self.where)
        fields.setRowVisible(self.where, recording.is_world_implied)
        self.complaint = Complaint()
        asking = Note("What is the program meant to do? What you leave open cannot be found wrong.")
        self.fill(column(asking, fields, self.complaint), "Check")
        self.setMinimumWidth(52 * self.fontMetrics().horizontalAdvance("0"))

    @property
    def world(self) -> World | None:
        """The one that was chosen in place of the recording's own."""
        return self._shown if self.where.value() else None

    def accept(self) -> None:
        try:
            self.settings = self.settings.but(
                **{name: control.value() for name, control in self.controls.items()}
            )
        except InputError as error:
            self.complaint.say(str(error))
            return
        super().accept()
