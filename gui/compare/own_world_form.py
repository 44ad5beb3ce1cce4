"""How the picked agent's world differs from the one on show."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from engine.errors import InputError
from engine.experiments.comparing import as_list
from engine.experiments.parameters import (
    check_values,
    is_of_world,
    numbers_in_effect,
    numbers_of,
    parameter_named,
    value_text,
    without_numbers,
)
from engine.experiments.specs import AgentSpec
from engine.files.revisions import dotted, with_key
from engine.worlds.world import World
from gui.compare.world_dialog import WorldDialog, changes_text
from gui.model.window_model import WindowModel
from gui.widgets.fields import NumberField, button
from gui.widgets.layouts import Fold, boxed, column, form, row
from gui.widgets.text import Complaint, Note


class OwnWorldForm(QWidget):
    """A field for each of the world's numbers, and the editor for the rest. It is folded away."""

    def __init__(self, model: WindowModel, take: Callable[[str, AgentSpec], None]) -> None:
        """`take` is given the name of an edit and the changed agent. It may raise an InputError."""
        super().__init__()
        self.model, self._take = model, take
        self._agent, self._swept = AgentSpec(), ""
        self._shared: World = model.document.current.world
        self.fields: dict[str, NumberField] = {}
        self._form, self.complaint, self.words = form(), Complaint(), Note()
        self.editor = button("Edit…", "Draw this agent's world, or give it other moves.", self.edit)
        self.remover = button("Reset", "Give it the world on show again.", self._reset)
        drawing = row(self.words, self.editor, self.remover)
        drawing.setStretch(0, 1)
        body = boxed(column(drawing, self._form, self.complaint, gap=4))
        tooltip = "Another slip, other rewards, other moves or another map, for this agent alone."
        self.fold = Fold("Its own world", tooltip, body)
        self.setLayout(column(self.fold))

    @property
    def _listed(self) -> list[str]:
        return list(filter(is_of_world, self._agent.lists))

    def _field(self, name: str) -> NumberField:
        """Made when first needed, since special cells have numbers of their own."""
        if name not in self.fields:
            title = parameter_named(name).title
            field = self.fields[name] = NumberField(title, "For this agent alone.")
            field.take_lists(whole=False)
            field.entered.connect(partial(self._enter, name))
            self._form.addRow(title, field)
        return self.fields[name]

    def show_agent(self, agent: AgentSpec, shared: World, swept: str | None) -> None:
        """It unfolds for an agent that has a world of its own."""
        is_new = agent != self._agent
        self._agent, self._shared, self._swept = agent, shared, swept or ""
        differs = bool(agent.world or self._listed)
        if differs and is_new:
            self.fold.set_open(True)
        self.remover.setEnabled(differs)
        usual, stated = numbers_of(shared), dotted(agent.world)
        own = {name: stated[name] for name in usual if name in stated}
        self.words.say(changes_text([*agent.world, *(n.partition(".")[0] for n in self._listed)]))
        wanted = dict.fromkeys([*numbers_in_effect(shared), *own, *self._listed])
        for name in wanted:
            field, value = self._field(name), usual.get(name)
            field.setPlaceholderText("as on show" if value is None else value_text(value))
            field.show_value("default" if own.get(name) is False else own.get(name))
            field.show_list(
                self.model.figure.values if name == swept else agent.lists.get(name, ())
            )
        for name, field in self.fields.items():
            self._form.setRowVisible(field, name in wanted)
        self.complaint.say("")

    def _set_number(self, name: str, value: Any) -> None:
        title, agent = parameter_named(name).title, self._agent
        values = None if value is None else as_list(value)
        if name == self._swept:
            self.model.edit_figure(title, lambda figure: figure.with_values(values))
        elif isinstance(value, list):
            self._take(title, agent.with_list(name, value))
        else:
            check_values(name, values or ())
            world = with_key(agent.world, name, value)
            self._take(title, agent.with_list(name, None).but(world=world or None))

    def _enter(self, name: str, value: Any) -> None:
        try:
            self._set_number(name, value)
            problem = ""
        except InputError as error:
            problem = str(error)
        self.show_agent(self._agent, self._shared, self._swept)
        self.complaint.say(problem)

    def edit(self) -> None:
        dialog = WorldDialog(self, "The agent's own world", self._shared, self._agent.world)
        if dialog.confirmed():
            self._take("An agent's world", self._agent.but(world=dialog.changes or None))

    def _reset(self) -> None:
        lists = without_numbers(self._agent.lists)
        self._take("An agent's world", self._agent.but(world=None, lists=lists or None))
