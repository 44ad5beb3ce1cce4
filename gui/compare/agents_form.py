"""The agents that are compared, and the settings of the one that is picked."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLabel, QListWidget, QWidget

from engine.errors import InputError
from engine.experiments.agents import ResolvedAgent, resolve_agents
from engine.experiments.lessons import MOST_AGENTS, AgentSpec, Figure
from engine.methods import METHODS
from engine.settings.labels import relabelled
from engine.settings.options import SETTINGS, Settings
from engine.worlds import edits
from gui import icons
from gui.canvas import shapes
from gui.model.window_model import WindowModel
from gui.panels.settings_form import SettingsForm
from gui.widgets.fields import NumberField, TextField, button
from gui.widgets.layouts import boxed, column, row
from gui.widgets.text import Note, explain


def _swatch(agent: ResolvedAgent) -> icons.Picture:
    return lambda painter, look: painter.fillPath(
        shapes.disc(0.36), look.of_series(agent.colour, agent.shade)
    )


class AgentsForm(QWidget):
    """The list of a figure's agents, above the picked one's settings."""

    run_wanted = Signal(int, object)
    """An agent's number, and the run that was asked for."""

    def __init__(self, model: WindowModel) -> None:
        super().__init__()
        self.model = model
        self.resolved: list[ResolvedAgent] = []
        self.list = QListWidget()
        explain(
            self.list,
            "Agents",
            "Pick one to change its settings. What you leave alone comes from Learn.",
        )
        self.list.currentRowChanged.connect(self._show_picked)
        self.adder = button("Add", "Add an agent. Side by side shows the first four.", self._add)
        self.remover = button("Remove", "Take the picked agent out.", self._remove)
        self.label = TextField("Label", "Its name in the legend.", "automatic")
        self.label.entered.connect(
            lambda text: self._change("Label", lambda agent: agent.but(label=text))
        )
        self.form = SettingsForm(self._apply, without=("episodes",))
        self.own_world = Note(muted=True)
        self.form.common.insertRow(0, "Label", self.label)
        self.index = NumberField("Run", "Which of its runs to open, counting from 0.", "0")
        opener = button(
            "Open under Learn", "Replay that run in the main view, to step through it.", self._open
        )
        self.opening = boxed(row(QLabel("Look inside run"), self.index, opener))
        heading = row(QLabel("<b>Agents</b>"), None, self.adder, self.remover)
        self.setLayout(
            column(
                heading,
                self.list,
                self.form,
                self.own_world,
                self.opening,
                gap=4,
            )
        )

    @property
    def picked(self) -> int:
        return min(max(self.list.currentRow(), 0), len(self.model.figure.agents) - 1)

    def refresh(self, with_figure: bool) -> None:
        figure = self.model.figure if with_figure else self.model.figure.side_by_side
        try:
            agents = resolve_agents(self.model.document.current.whole_world, figure)
        except InputError:
            agents = resolve_agents(
                edits.blank_grid(2, 2),
                figure.but(change=None, agents=[a.but(world=None) for a in figure.agents]),
            )
        if [(p.label, p.colour, p.shade) for p in agents] != [
            (p.label, p.colour, p.shade) for p in self.resolved
        ]:
            picked = self.picked
            self.list.blockSignals(True)
            self.list.clear()
            self.list.addItems([agent.label for agent in agents])
            for place, agent in enumerate(agents):
                self.list.item(place).setIcon(icons.drawn(_swatch(agent)))
            self.list.setCurrentRow(picked)
            self.list.blockSignals(False)
        self.resolved = agents
        self.list.setFixedHeight(self.list.sizeHintForRow(0) * len(agents) + 6)
        self.adder.setEnabled(len(agents) < MOST_AGENTS)
        self.remover.setEnabled(len(agents) > 1)
        self._show_picked()

    def _show_picked(self) -> None:
        agent = self.model.figure.agents[self.picked]
        self.label.show_value(agent.label)
        self.form.show_settings(self.resolved[self.picked].settings)
        self.own_world.say(
            f"Its world has its own {' and '.join(agent.world)}." if agent.world else ""
        )

    def _set(self, text: str, agents: list[AgentSpec], gesture: int | None = None) -> None:
        def change(figure: Figure) -> Figure:
            return figure.but(agents=agents)

        self.model.edit_figure(text, change, gesture)

    def _change(
        self, text: str, change: Callable[[AgentSpec], AgentSpec], gesture: int | None = None
    ) -> None:
        agents = list(self.model.figure.agents)
        agents[self.picked] = change(agents[self.picked])
        self._set(text, agents, gesture)

    def _apply(self, name: str, value: Any, gesture: int | None) -> None:
        agent, before = self.model.figure.agents[self.picked], self.resolved[self.picked].settings
        if name == "method":
            own = agent.settings.but(method=before.method).with_method(value)
        else:
            own = agent.settings.but(**{name: value})
        label = relabelled(agent.label, before, before.but(**{name: value}), name)
        self._change(
            SETTINGS[name].title,
            lambda agent: agent.but(settings=own, label=label or None),
            gesture,
        )

    def _add(self) -> None:
        """The new agent has the next method of the same family that is not there yet."""
        taken = [agent.settings.algorithm for agent in self.resolved]
        fresh = (m for m in METHODS.values() if m.family is taken[-1].family and m not in taken)
        agents = [
            *self.model.figure.agents,
            AgentSpec(settings=Settings(method=next(fresh, taken[-1]).name)),
        ]
        self._set("Add an agent", agents)
        self.list.setCurrentRow(len(agents) - 1)

    def _remove(self) -> None:
        self._set(
            "Remove an agent",
            [a for n, a in enumerate(self.model.figure.agents) if n != self.picked],
        )

    def _open(self) -> None:
        self.run_wanted.emit(self.picked, self.index.value() or 0)
