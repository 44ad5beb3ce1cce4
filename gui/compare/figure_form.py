"""What a figure shows: its kind, its measure, and how many runs of what length."""

from typing import Any

from PySide6.QtWidgets import QWidget

from engine.charts.chart import MEASURE_TITLES
from engine.errors import InputError
from engine.experiments.lessons import Figure
from engine.settings.labels import SYMBOLS
from gui.model.window_model import WindowModel
from gui.widgets.actions import sweep_words
from gui.widgets.fields import Choice, NumberField, TextField, number_text, parse_number
from gui.widgets.layouts import column, form, retitle
from gui.widgets.text import Complaint

_KINDS = {
    "curves": "Mean curves over many seeds",
    "sweep": "A sweep over one setting",
    "worlds": "Each agent's world",
    "estimates": "One agent's estimates",
    "targets": "Histograms of targets",
}
_LISTS = ("values", "after")


def _controls() -> dict[str, Any]:
    return {
        "title": TextField("Title", "Shown on the exported figure."),
        "kind": Choice("Figure", "What to compute and draw.", _KINDS),
        "measure": Choice(
            "Measure",
            "What is averaged over the runs.",
            {m.key: t for m, t in MEASURE_TITLES.items()},
        ),
        "state": TextField(
            "State", "A cell as row, column, counted from 0, or a state's name.", "the start"
        ),
        "action": TextField("Action", "An action's name, such as up or left.", "the first"),
        "parameter": Choice(
            "Sweep over",
            "The setting on the x axis.",
            {n: f"{n} {SYMBOLS[n]}" for n in ("alpha", "epsilon", "gamma")},
        ),
        "values": TextField("Values", "The values to try, with spaces between them."),
        "after": TextField(
            "After episodes", "When to show the estimates, with spaces between the counts."
        ),
        "runs": NumberField("Runs (seeds)", "How many independent runs each agent makes."),
        "episodes": NumberField(
            "Episodes",
            "The length of a run; of the short runs, if there are long ones too.",
            "automatic",
        ),
        "steps": NumberField(
            "Steps instead", "The length of a run in steps, in place of episodes."
        ),
        "long_runs": NumberField("Long runs", "For asymptotic performance. 0 leaves it out."),
        "long_episodes": NumberField("Their episodes", "The length of the long runs."),
    }


def _in_use(figure: Figure) -> set[str]:
    follows = {"estimate": {"state"}, "choice": {"state", "action"}}.get(figure.measure, set())
    averaged = {"measure", "runs", "episodes", *follows}
    return {"title", "kind"} | {
        "curves": averaged | {"steps"},
        "sweep": averaged | {"parameter", "values", "long_runs", "long_episodes"},
        "worlds": {"episodes", "steps"},
        "estimates": {"after"},
        "targets": {"state", "episodes"},
    }[figure.kind]


class FigureForm(QWidget):
    """The controls for the figure on show."""

    def __init__(self, model: WindowModel) -> None:
        super().__init__()
        self.model, self.controls, self.complaint = model, _controls(), Complaint()
        self._form = form()
        for name, control in self.controls.items():
            self._form.addRow(control.accessibleName(), control)
            control.entered.connect(lambda value, name=name: self._enter(name, value))
        self._words = {
            name: (
                self.controls[name].accessibleName(),
                self.controls[name].accessibleDescription(),
            )
            for name in ("after", "episodes", "steps", "long_episodes")
        }
        self.setLayout(column(self._form, self.complaint))

    def show_words(self, sweeps: bool) -> None:
        """Where all the agents sweep, lengths are counted in sweeps."""
        for name, words in self._words.items():
            retitle(
                self._form, self.controls[name], *(map(sweep_words, words) if sweeps else words)
            )

    def refresh(self) -> None:
        figure = self.model.figure
        for name, control in self.controls.items():
            value: Any = figure.asymptotic_runs if name == "long_runs" else getattr(figure, name)
            control.show_value(
                " ".join(number_text(v).replace(",", "") for v in value)
                if name in _LISTS
                else value
            )
            self._form.setRowVisible(control, name in _in_use(figure))

    def _enter(self, name: str, value: Any) -> None:
        if name in _LISTS and value:
            parts = value.replace(";", " ").replace(", ", " ").split()
            value = [parse_number(part) for part in (parts if len(parts) > 1 else value.split(","))]
        # A length in steps replaces one in episodes.
        outdated = {"episodes": "steps", "steps": "episodes"}
        changes = {name: value} | ({outdated[name]: None} if name in outdated and value else {})
        try:
            self.model.edit_figure("Figure", lambda figure: figure.but(**changes))
            self.complaint.say("")
        except InputError as error:
            self.complaint.say(str(error))
        self.refresh()
