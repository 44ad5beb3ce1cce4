"""What a figure shows: its kind, its measure, and how many runs of what length."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtWidgets import QWidget

from engine.charts.chart import MEASURE_TITLES
from engine.errors import InputError
from engine.experiments.agents import ResolvedAgent
from engine.experiments.parameters import (
    AGENT_PARAMETERS,
    numbers_in_effect,
    numbers_of,
    parameter_named,
    values_to_try,
)
from engine.experiments.specs import Figure
from gui.model.window_model import WindowModel
from gui.widgets.actions import sweep_words
from gui.widgets.fields import Choice, NumberField, TextField, list_text, parse_numbers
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
            "Sweep over", "The number on the x axis: the agents', or their world's."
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
    long = {"long_runs", "long_episodes"} if figure.asymptotic_runs else {"long_runs"}
    return {"title", "kind"} | {
        "curves": averaged | {"steps"},
        "sweep": averaged | {"parameter", "values", "steps"} | long,
        "worlds": {"episodes", "steps"},
        "estimates": {"after"},
        "targets": {"state", "episodes"},
    }[figure.kind]


def _sweepable(agents: Sequence[ResolvedAgent]) -> list[str]:
    """The numbers that make a difference to any of them."""
    in_effect = {name for agent in agents for name in agent.settings.in_effect}
    names = [name for name in AGENT_PARAMETERS if name in in_effect]
    return names + numbers_in_effect(agents[0].world)


def _swept_over(figure: Figure, name: str, agents: Sequence[ResolvedAgent]) -> Figure:
    """With values to suit that parameter: an agent's list of them, or some near its own."""
    if name == figure.parameter:
        return figure
    listed = next((agent.lists[name] for agent in figure.agents if name in agent.lists), None)
    own = (dict(agents[0].settings) | numbers_of(agents[0].world)).get(name)
    return figure.but(parameter=name, values=listed or values_to_try(name, own))


class FigureForm(QWidget):
    """The controls for the figure on show."""

    def __init__(self, model: WindowModel) -> None:
        super().__init__()
        self.model, self.controls, self.complaint = model, _controls(), Complaint()
        self._form = form()
        self._agents: Sequence[ResolvedAgent] = []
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

    def show_agents(self, agents: Sequence[ResolvedAgent]) -> None:
        """Where all the agents sweep, lengths are counted in sweeps."""
        self._agents = agents
        sweeps = all(agent.settings.algorithm.sweeps for agent in agents)
        for name, words in self._words.items():
            retitle(
                self._form, self.controls[name], *(map(sweep_words, words) if sweeps else words)
            )
        names = [*_sweepable(agents), self.model.figure.parameter]
        self.controls["parameter"].offer({name: parameter_named(name).heading for name in names})
        self.complaint.say("")
        self._show_figure()

    def _show_figure(self) -> None:
        figure = self.model.figure
        for name, control in self.controls.items():
            value: Any = figure.asymptotic_runs if name == "long_runs" else getattr(figure, name)
            control.show_value(list_text(value) if name in _LISTS else value)
            self._form.setRowVisible(control, name in _in_use(figure))

    def _changed(self, figure: Figure, name: str, value: Any) -> Figure:
        if name == "parameter":
            return _swept_over(figure, value, self._agents)
        if name == "values":
            is_whole = parameter_named(figure.parameter).is_whole
            return figure.with_values(value and parse_numbers(value, is_whole))
        if name == "after":
            return figure.but(after=value and parse_numbers(value, whole=True))
        return figure.amended(**{name: value})

    def _enter(self, name: str, value: Any) -> None:
        try:
            self.model.edit_figure("Figure", lambda figure: self._changed(figure, name, value))
            self.complaint.say("")
        except InputError as error:
            self.complaint.say(str(error))
        self._show_figure()
