"""The tools that click out given episodes, and initial values."""

from PySide6.QtGui import QColor, QPainter

from engine.checking.clicking import (
    where_it_stands,
    with_initial_value,
    with_step,
    without_last_step,
)
from engine.worlds.grid import Grid, Kind
from gui.canvas import shapes
from gui.theme import Theme
from gui.tools.strokes import Stroke
from gui.tools.tools import Tool
from gui.widgets.fields import Choice, NumberField

_MIDDLE = 0.2
"""A click this near to a cell's middle means the state, and one further out an action."""


class GivenStep(Tool):
    """Adds a step to the given episodes."""

    name, key, has_shapes = "Given step", "Z", False
    tooltip = (
        "Click where the agent lands next, or drag from where a new episode begins. "
        "For a slip, first choose the action under the tools. The right button takes the last step back."
    )

    def __init__(self) -> None:
        self.action = Choice(
            "Action", "That of the next step. It need not lead where you click, as after a slip."
        )
        self.reward = NumberField(
            "Reward", "What the step pays, if not what the world does.", "usual"
        )
        self.options = {"Action": self.action, "Reward": self.reward}

    def is_live(self, stroke: Stroke) -> bool:
        return False

    def follow(self, grid: Grid) -> None:
        """An action that was chosen is for one step."""
        titles: dict[str | None, str] = {None: "auto"}
        self.action.offer(titles | {way.name: way.name for way in grid.directions})
        self.action.show_value(None)

    def draw(self, stroke: Stroke) -> Grid:
        grid = stroke.base
        if not (grid.contains(stroke.first) and grid.contains(stroke.last)):
            return grid
        state = where_it_stands(grid) if stroke.first == stroke.last else grid.state(stroke.first)
        return with_step(
            grid, state, grid.state(stroke.last), self.action.value(), self.reward.value()
        )

    def rub_out(self, stroke: Stroke) -> Grid:
        return without_last_step(stroke.base)

    def picture(self, painter: QPainter, theme: Theme) -> None:
        line = shapes.path([(-0.35, 0.3), (-0.35, -0.2), (0.38, -0.2)])
        painter.strokePath(line, shapes.pen(shapes.AGENT, 0.11))
        painter.fillPath(shapes.disc(0.14, -0.35, 0.3), QColor(shapes.AGENT))
        shapes.arrowhead(painter, line, 0.36, shapes.AGENT)


class InitialValue(Tool):
    """Gives a cell, or one of its actions, the value that it begins with."""

    name, key, has_shapes = "Initial value", "Q", False
    tooltip = (
        "Click near a side of a cell to set that action's initial value, or its middle to set the state's. "
        "The right button takes a value away."
    )

    def __init__(self) -> None:
        self.value = NumberField("Value", "The value that a click gives.")
        self.value.setText("1")
        self.options = {"Value": self.value}

    def is_live(self, stroke: Stroke) -> bool:
        return False

    def _set(self, stroke: Stroke, value: object) -> Grid:
        grid, (row, column) = stroke.base, stroke.last
        if not (grid.contains(stroke.last) and grid.standable[row, column]):
            return grid
        down, right = stroke.places[-1][0] - row - 0.5, stroke.places[-1][1] - column - 0.5
        action = ""
        if max(abs(down), abs(right)) > _MIDDLE and grid.kinds[row, column] != Kind.EXIT:
            action = min(
                grid.directions,
                key=lambda way: (0.4 * way.down - down) ** 2 + (0.4 * way.right - right) ** 2,
            ).name
        return with_initial_value(grid, grid.state(stroke.last), action, value)

    def draw(self, stroke: Stroke) -> Grid:
        return self._set(stroke, self.value.value())

    def rub_out(self, stroke: Stroke) -> Grid:
        return self._set(stroke, None)

    def picture(self, painter: QPainter, theme: Theme) -> None:
        painter.fillPath(shapes.letters("Q₀", 0.62), QColor(theme.text))
