"""The agents that are compared, and the settings of the one that is picked."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QListWidget, QWidget

from engine.errors import InputError
from engine.experiments.agents import ResolvedAgent, resolve_agents
from engine.experiments.comparing import as_list
from engine.experiments.parameters import AGENT_PARAMETERS, parameter_named
from engine.experiments.specs import MOST_AGENTS, MOST_SHOWN, AgentSpec, Figure
from engine.settings.options import SETTINGS
from engine.worlds import edits
from gui import icons
from gui.canvas import shapes
from gui.compare.own_world_form import OwnWorldForm
from gui.compare.run_picker import RunPicker
from gui.model.window_model import WindowModel
from gui.panels.settings_form import SettingsForm
from gui.widgets.fields import TextField, button
from gui.widgets.layouts import column, row
from gui.widgets.text import Complaint, Note, explain, tip


def _swatch(agent: ResolvedAgent) -> icons.Picture:
    return lambda painter, look: painter.fillPath(
        shapes.disc(0.36), look.of_series(agent.colour, agent.shade)
    )


def _title(curves: Sequence[ResolvedAgent], spec: AgentSpec) -> str:
    """An agent with lists stands for all its curves."""
    first = curves[0]
    if not first.listed:
        return first.label
    lists = [parameter_named(name).text(*spec.lists[name]) for name in first.listed]
    return f"{spec.label or first.settings.algorithm.title}, {'; '.join(lists)}"


class AgentsForm(QWidget):
    """The list of a figure's agents, above the picked one's settings."""

    def __init__(self, model: WindowModel) -> None:
        super().__init__()
        self.model = model
        self.resolved: list[ResolvedAgent] = []
        """One for each curve."""
        self._figure = model.figure
        self._rows: list[tuple[str, str, float | None]] = []
        self.list = QListWidget()
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        explain(
            self.list,
            "Agents",
            "Pick one to change its settings. What you leave alone comes from Learn.",
        )
        self.list.currentRowChanged.connect(self._show_picked)
        self.adder = button("Add", "Add a copy of the picked agent, to change.", self._add)
        self.remover = button("Remove", "Take the picked agent out.", self._remove)
        self.complaint, self.hint = Complaint(), Note(muted=True)
        self.label = TextField("Label", "Its name in the legend.", "automatic")
        self.label.entered.connect(self._rename)
        self.form = SettingsForm(self._apply, without=("episodes",))
        self.form.common.insertRow(0, "Label", self.label)
        self._numeric = {n: c for n, c in self.form.controls.items() if n in AGENT_PARAMETERS}
        for name, control in self._numeric.items():
            control.take_lists(AGENT_PARAMETERS[name].is_whole)
        self.own_world = OwnWorldForm(model, self._change)
        self.runs = RunPicker(model)
        heading = row(QLabel("<b>Agents</b>"), None, self.adder, self.remover)
        parts = self.list, self.complaint, self.hint, self.form, self.own_world, self.runs
        self.setLayout(column(heading, *parts, gap=4))

    @property
    def picked(self) -> int:
        return min(max(self.list.currentRow(), 0), len(self.model.figure.agents) - 1)

    def _curves_of(self, number: int) -> list[ResolvedAgent]:
        return [agent for agent in self.resolved if agent.source == number]

    def _resolve(self, figure: Figure) -> list[ResolvedAgent]:
        """A figure that cannot be computed must still have its agents on show, to be mended."""
        try:
            return resolve_agents(self.model.document.current.whole_world, figure)
        except InputError:
            plain = [agent.but(world=None, lists=None) for agent in figure.agents]
            return resolve_agents(edits.blank_grid(2, 2), figure.but(change=None, agents=plain))

    def refresh(self, with_figure: bool) -> None:
        figure = self._figure = self.model.figure if with_figure else self.model.figure.side_by_side
        self.resolved, count = self._resolve(figure), len(figure.agents)
        self._fill_list()
        self.list.setFixedHeight(self.list.sizeHintForRow(0) * count + 6)
        self.adder.setEnabled(count < MOST_AGENTS)
        self.remover.setEnabled(count > 1)
        self.complaint.say("")
        self.hint.say(self._hint(with_figure))
        self.runs.setVisible(with_figure)
        self._show_picked()

    def _hint(self, with_figure: bool) -> str:
        if not with_figure and len(self.resolved) > MOST_SHOWN:
            return f"The first {MOST_SHOWN} of {len(self.resolved)} run here. Figures has them all."
        if not any(agent.listed for agent in self.resolved):
            return "A number below can be a list, as in 0.1 0.5 0.9."
        return ""

    def _fill_list(self) -> None:
        each = [self._curves_of(number) for number in range(len(self._figure.agents))]
        middles = [curves[len(curves) // 2] for curves in each]
        titles = [_title(*pair) for pair in zip(each, self._figure.agents, strict=True)]
        rows = [(title, a.colour, a.shade) for title, a in zip(titles, middles, strict=True)]
        if rows == self._rows:
            return
        self._rows, picked = rows, self.picked
        self.list.blockSignals(True)
        self.list.clear()
        self.list.addItems(titles)
        for place, agent in enumerate(middles):
            self.list.item(place).setIcon(icons.drawn(_swatch(agent)))
            self.list.item(place).setToolTip(tip(titles[place]))
        self.list.setCurrentRow(picked)
        self.list.blockSignals(False)

    def _show_picked(self) -> None:
        """The field of a setting that is swept has the values of the x axis."""
        figure = self._figure
        agent = figure.agents[self.picked]
        self.label.show_value(agent.label)
        self.form.show_settings(self._curves_of(self.picked)[0].settings)
        for name, control in self._numeric.items():
            control.show_list(figure.values if name == figure.swept else agent.lists.get(name, ()))
        shared = figure.world_in(self.model.document.current.whole_world)
        self.own_world.show_agent(agent, shared, figure.swept)
        if not self.runs.isHidden():
            self.runs.follow(self.picked)

    def _set(self, text: str, agents: list[AgentSpec], gesture: int | None = None) -> None:
        self.model.edit_figure(text, lambda figure: figure.but(agents=agents), gesture)

    def _change(self, text: str, agent: AgentSpec, gesture: int | None = None) -> None:
        agents = list(self.model.figure.agents)
        agents[self.picked] = agent
        self._set(text, agents, gesture)

    def _rename(self, text: str | None) -> None:
        try:
            self._change("Label", self.model.figure.agents[self.picked].but(label=text))
        except InputError as error:
            self.complaint.say(str(error))

    def _apply(self, name: str, value: Any, gesture: int | None) -> None:
        agent, title = self.model.figure.agents[self.picked], SETTINGS[name].title
        if name == self._figure.swept:
            values = None if value is None else as_list(value)
            self.model.edit_figure(title, lambda figure: figure.with_values(values))
        elif isinstance(value, list):
            self._change(title, agent.with_list(name, value))
        else:
            before = self._curves_of(self.picked)[0].settings
            self._change(title, agent.with_setting(name, value, before), gesture)

    def _add(self) -> None:
        agents = self.model.figure.agents
        try:
            self._set("Add an agent", [*agents, agents[self.picked]])
        except InputError as error:
            self.complaint.say(str(error))
        else:
            self.list.setCurrentRow(len(agents))

    def _remove(self) -> None:
        self._set(
            "Remove an agent",
            [a for n, a in enumerate(self.model.figure.agents) if n != self.picked],
        )
