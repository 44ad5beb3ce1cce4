"""A world's name, size, moves and rewards."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QLabel, QWidget

from engine.errors import InputError
from engine.worlds import edits
from engine.worlds.coordinates import TITLES, Coordinates
from engine.worlds.edits import DISCOUNTED_GOAL, STEP_PENALTY, Preset, with_preset
from engine.worlds.grid import LARGEST_SIDE, Grid
from gui.model.document import Document
from gui.model.notices import Notices
from gui.panels.graph_form import GraphForm
from gui.widgets.fields import Choice, NumberField, ShareField, Switch, TextField, button
from gui.widgets.layouts import boxed, column, form, row, rule, scrolling
from gui.widgets.text import Complaint

MOVE_TITLES = {
    "cardinal": "four: up, right, down, left",
    "king": "eight: a king's moves",
    "king-or-stay": "nine: a king's, or stay",
    "left-right": "two: left and right",
}
_SLIP = "The chance that a move turns 90 degrees, half to each side."
_REWARDS = {
    "step": "Paid for every step that earns nothing else.",
    "goal": "Paid on reaching a goal, in place of the step reward.",
    "bump": "Paid when a wall keeps the agent where it was, in place of the step reward.",
    "cliff": "Paid for a fall, in place of the step reward.",
    "hole": "Paid on landing in a hole, in place of the step reward.",
}
PRESETS = {
    "Step penalty": (STEP_PENALTY, "Every step costs 1, and γ is 1."),
    "Discounted goal": (
        DISCOUNTED_GOAL,
        "Steps are free, goals become exits that pay 1, falls and holes cost 1, and γ is 0.95.",
    ),
}


def apply_preset(document: Document, title: str, preset: Preset) -> None:
    state = document.current
    if isinstance(state.world, Grid):
        changed = replace(state, world=with_preset(state.world, preset))
        document.edit(title, changed.with_settings(gamma=preset.gamma))


def _with_reward(name: str, grid: Grid, value: object) -> Grid:
    return replace(grid, rewards=grid.rewards.but(**{name: value}))


def _edit(
    document: Document, text: str, change: Callable[[Grid], Grid], gesture: int | None = None
) -> str:
    """Returns what is wrong with the change, if anything."""
    grid = document.current.world
    assert isinstance(grid, Grid)
    try:
        document.edit_world(text, change(grid), gesture)
    except InputError as error:
        return str(error)
    return ""


class CoordinatesChoice(Choice):
    """How a grid's cells are numbered."""

    def __init__(self, document: Document) -> None:
        super().__init__(
            "Coordinates", "How cells are named, on the rulers and in all the text.", TITLES
        )
        self.document = document
        self.entered.connect(self._enter)

    def _enter(self, chosen: Coordinates) -> None:
        _edit(self.document, "Coordinates", lambda grid: replace(grid, coordinates=chosen))

    def refresh(self) -> None:
        world = self.document.current.world
        self.setVisible(isinstance(world, Grid))
        if isinstance(world, Grid):
            self.show_value(world.coordinates)


class QuickRules(QWidget):
    """The two rules that are tried most often, for the bar above the world."""

    def __init__(self, document: Document, notices: Notices) -> None:
        super().__init__()
        self.document, self.notices = document, notices
        self.slip, self.step = (
            NumberField("Slip", _SLIP),
            NumberField("Step reward", _REWARDS["step"]),
        )
        for field in self.slip, self.step:
            field.setFixedWidth(self.fontMetrics().horizontalAdvance("−0.045") + 8)
        self.slip.entered.connect(
            lambda slip: self._enter("Slip", lambda grid: edits.with_slip(grid, slip))
        )
        self.step.entered.connect(
            lambda step: self._enter("Reward", lambda grid: _with_reward("step", grid, step))
        )
        self.setLayout(row(QLabel(" Slip"), self.slip, QLabel(" Step reward"), self.step, gap=3))

    def _enter(self, text: str, change: Callable[[Grid], Grid]) -> None:
        if problem := _edit(self.document, text, change):
            self.notices.tell(problem, is_problem=True)
        self.refresh()

    def refresh(self) -> None:
        world = self.document.current.world
        self.setVisible(isinstance(world, Grid))
        if isinstance(world, Grid):
            self.slip.show_value(float(f"{world.slip:.3g}"))
            self.step.show_value(world.rewards.step)


class WorldForm(QWidget):
    """The World tab."""

    def __init__(self, document: Document, rules_only: bool = False) -> None:
        """`rules_only` leaves out the name, and all that sets γ."""
        super().__init__()
        self.document, self.complaint = document, Complaint()
        self.name = TextField("Name", "Shown in the title and on exports.")
        self.name.setMaxLength(200)
        self.name.entered.connect(self._rename)
        limit = (
            f"From 1 to {LARGEST_SIDE}. "
            "Changing the size starts a new run; Undo brings the old one back."
        )
        self.rows, self.columns = NumberField("Rows", limit), NumberField("Columns", limit)
        self.moves = Choice("Moves", "The actions that the agent has.", MOVE_TITLES)
        self.slip = ShareField("Slip", _SLIP)
        self.gusts = Switch(
            "Gusts", "Wind is one weaker, as drawn or one stronger, a third of the time each."
        )
        self.wind_chance = ShareField(
            "Wind chance", "The chance that the wind blows on a step. Otherwise the cell is calm."
        )
        self.rewards = {
            name: NumberField(f"{name} reward", tooltip, "as a step")
            for name, tooltip in _REWARDS.items()
        }
        self._on(self.rows, "Resize", lambda grid, rows: edits.resize(grid, rows, grid.shape[1]))
        self._on(
            self.columns,
            "Resize",
            lambda grid, columns: edits.resize(grid, grid.shape[0], columns),
        )
        self._on(self.moves, "Moves", lambda grid, moves: replace(grid, moves=moves))
        self._on(self.slip, "Slip", edits.with_slip)
        self._on(self.gusts, "Gusts", lambda grid, gusts: replace(grid, gusts=gusts))
        self._on(self.wind_chance, "Wind chance", edits.with_wind_chance)
        top, rules = form(), form()
        top.addRow("Name", self.name)
        top.setRowVisible(self.name, not rules_only)
        rules.addRow("Rows × columns", row(self.rows, QLabel("×"), self.columns))
        rules.addRow("Moves", self.moves)
        self.coordinates = CoordinatesChoice(document)
        rules.addRow("Coordinates", self.coordinates)
        rules.addRow("Slip", self.slip)
        rules.addRow("Wind chance", self.wind_chance)
        rules.addRow("", self.gusts)
        rules.addRow(rule())
        if not rules_only:
            rules.addRow(row(*(self._preset_button(name, *rest) for name, rest in PRESETS.items())))
        for name, field in self.rewards.items():
            self._on(
                field,
                "Reward",
                partial(_with_reward, name),
            )
            rules.addRow(f"{name.capitalize()} reward", field)
        self.grid_only = boxed(rules)
        self.graph_only = GraphForm(document, with_gamma=not rules_only)
        parts = column(top, self.grid_only, self.graph_only, self.complaint, None, margin=8)
        parts.setStretchFactor(self.graph_only, 1000)
        self.setLayout(column(scrolling(parts)))
        self._shown: object = None

    def _preset_button(self, title: str, preset: Preset, tooltip: str) -> QWidget:
        return button(title, tooltip, lambda: apply_preset(self.document, title, preset))

    def _on(self, control: Any, text: str, change: Callable[[Grid, Any], Grid]) -> None:
        def enter(value: object, gesture: int | None = None) -> None:
            problem = _edit(self.document, text, lambda grid: change(grid, value), gesture)
            self._shown = None
            self.refresh()
            self.complaint.say(problem)

        control.entered.connect(enter)

    def _rename(self, name: str | None) -> None:
        self.document.annotate(
            "Rename", lambda state: replace(state, world=replace(state.world, name=name or ""))
        )

    def refresh(self) -> None:
        world = self.document.current.world
        if world is self._shown:
            return
        self._shown = world
        self.name.show_value(world.name)
        self.complaint.say("")
        self.grid_only.setVisible(isinstance(world, Grid))
        self.graph_only.setVisible(not isinstance(world, Grid))
        if not isinstance(world, Grid):
            self.graph_only.show_graph(world)
        else:
            self.rows.show_value(world.shape[0])
            self.columns.show_value(world.shape[1])
            self.moves.show_value(world.moves)
            self.coordinates.refresh()
            self.slip.show_value(world.slip)
            self.gusts.show_value(world.gusts)
            self.wind_chance.show_value(world.wind_chance)
            for name, field in self.rewards.items():
                field.show_value(getattr(world.rewards, name))
