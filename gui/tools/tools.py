"""The tools, a small class each. A tool turns a stroke into a new world."""

from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from engine.errors import InputError
from engine.worlds import edits, regions
from engine.worlds.grid import STRONGEST_WIND, Grid, Kind, Special
from engine.worlds.moves import COMPASS, DIRECTIONS
from engine.worlds.shapes import Box, Side, sides_along
from gui.canvas import shapes
from gui.theme import Theme
from gui.tools.strokes import Stroke, StrokeShape, traced
from gui.widgets.fields import Choice, NumberField


class Tool:
    """What a stroke does with the left button, and what it undoes with the right."""

    name = key = tooltip = ""
    has_shapes = True

    def __init__(self) -> None:
        self.options: dict[str, QWidget] = {}

    def is_live(self, stroke: Stroke) -> bool:
        """Whether the agent meets the stroke while it is drawn, and not only when it is done."""
        return stroke.shape is StrokeShape.BRUSH

    def follow(self, grid: Grid) -> None:
        """The world has changed, by this tool or otherwise."""

    def draw(self, stroke: Stroke) -> Grid:
        return stroke.base

    def rub_out(self, stroke: Stroke) -> Grid:
        return edits.erase(stroke.base, stroke.cells)

    def picture(self, painter: QPainter, theme: Theme) -> None:
        """Its icon, and its preview under the cursor, in a cell of side 1 around the origin."""


class TerrainTool(Tool):
    """Paints cells of one kind."""

    kind = Kind.FLOOR

    def draw(self, stroke: Stroke) -> Grid:
        return edits.paint(stroke.base, stroke.cells, self.kind)

    def picture(self, painter: QPainter, theme: Theme) -> None:
        shapes.tile(painter, self.kind, theme)


class Wall(TerrainTool):
    """Paints cells that cannot be entered."""

    name, key, kind = "Wall", "W", Kind.WALL
    tooltip = "Nothing passes through a wall, not even with the wind."


class Cliff(TerrainTool):
    """Paints cells that send the agent back to a start."""

    name, key, kind = "Cliff", "C", Kind.CLIFF
    tooltip = (
        "A fall costs the cliff reward and puts the agent back at a start. The episode goes on."
    )


class Hole(TerrainTool):
    """Paints cells that end the episode."""

    name, key, kind = "Hole", "H", Kind.HOLE
    tooltip = "A hole pays the hole reward and ends the episode."


class Start(TerrainTool):
    """Moves the start, or adds another."""

    name, key, kind = "Start", "S", Kind.START
    tooltip = "Click to move the start. With Shift, add more: each episode then draws one of them."

    def draw(self, stroke: Stroke) -> Grid:
        if stroke.shifted or stroke.shape is not StrokeShape.BRUSH:
            return super().draw(stroke)
        return edits.move_start(stroke.base, stroke.last)


def _reward_field(blank: str, text: str = "") -> NumberField:
    field = NumberField("Reward", "What this cell pays, in place of the usual reward.", blank)
    field.setText(text)
    return field


class Goal(TerrainTool):
    """Paints goals, which can have a reward of their own."""

    name, key, kind = "Goal", "G", Kind.GOAL
    tooltip = "A goal ends the episode. Type a reward first to make goals of different worth."

    def __init__(self) -> None:
        self.reward = _reward_field("usual")
        self.options = {"Reward": self.reward}

    def draw(self, stroke: Stroke) -> Grid:
        if self.reward.value() is None:
            return super().draw(stroke)
        own = Special.check({"kind": "goal", "reward": self.reward.value()})
        return edits.paint(stroke.base, stroke.cells, own)


class Reward(Tool):
    """Paints floor with its own reward and noise."""

    name, key = "Reward", "R"
    tooltip = "Floor that pays its own reward each time the agent lands on it."

    def __init__(self) -> None:
        self.reward = _reward_field("usual", "-5")
        self.noise = NumberField(
            "Noise", "The standard deviation of normal noise on the reward.", "0"
        )
        self.options = {"Reward": self.reward, "Noise": self.noise}

    def draw(self, stroke: Stroke) -> Grid:
        own = Special.check({"reward": self.reward.value(), "noise": self.noise.value()})
        return edits.paint(stroke.base, stroke.cells, own)

    def picture(self, painter: QPainter, theme: Theme) -> None:
        painter.fillPath(shapes.disc(0.45), QColor("#ffcf33"))
        painter.fillPath(shapes.letters("r", 0.62), shapes.INK)


class Jump(Tool):
    """Joins a cell to its target, or makes it an exit."""

    name, key, has_shapes = "Jump, exit", "J", False
    tooltip = (
        "Drag from a cell to where every action there leads. "
        "A click makes an exit, whose one action pays the reward and ends the episode."
    )

    def __init__(self) -> None:
        self.reward = _reward_field("usual")
        self.options = {"Reward": self.reward}

    def is_live(self, stroke: Stroke) -> bool:
        return stroke.erasing

    def draw(self, stroke: Stroke) -> Grid:
        grid, to = stroke.base, None if stroke.last == stroke.first else list(stroke.last)
        if to and not (grid.contains(stroke.last) and grid.standable[stroke.last]):
            raise InputError("A jump must lead to a cell where the agent can stand.")
        kind = "jump" if to else "exit"
        own = Special.check({"kind": kind, "reward": self.reward.value(), "to": to})
        return edits.paint(grid, [stroke.first], own)

    def picture(self, painter: QPainter, theme: Theme) -> None:
        line = shapes.arc(QPointF(-0.4, 0.3), QPointF(0.38, 0.26), 1.2)
        painter.strokePath(line, shapes.pen(shapes.JUMP, 0.11))
        shapes.arrowhead(painter, line, 0.4, shapes.JUMP)


class Wind(Tool):
    """Paints wind of one direction and strength."""

    name, key = "Wind", "N"
    tooltip = "Wind is added to every move that leaves the cell. Use Whole columns for the textbook's kind."

    def __init__(self) -> None:
        self.way = Choice("Direction", "Which way the wind blows.", {d: d.name for d in COMPASS})
        strengths = {n: str(n) for n in range(1, STRONGEST_WIND + 1)}
        self.strength = Choice("Strength", "How many cells it carries the agent.", strengths)
        self.options = {"Blows": self.way, "Strength": self.strength}

    def draw(self, stroke: Stroke) -> Grid:
        return edits.set_wind(stroke.base, stroke.cells, self.way.value(), self.strength.value())

    def rub_out(self, stroke: Stroke) -> Grid:
        return edits.set_wind(stroke.base, stroke.cells, self.way.value(), 0)

    def picture(self, painter: QPainter, theme: Theme) -> None:
        shapes.wind(painter, self.way.value(), self.strength.value(), 0.08, (-0.24, 0.24))


class ThinWall(Tool):
    """Draws walls between cells."""

    name, key = "Thin wall", "T"
    tooltip = "A wall between two cells. Click a side, or drag along the grid's lines."

    def _sides(self, stroke: Stroke) -> list[Side]:
        if stroke.shape in (StrokeShape.FILL, StrokeShape.ROW, StrokeShape.COLUMN):
            return [Side(*cell, stroke.shape is StrokeShape.ROW) for cell in stroke.cells]
        corners = [(round(row), round(column)) for row, column in stroke.places]
        if sides := sides_along(traced(corners, stroke.shape)):
            return sides
        (row, column), corner = stroke.places[0], corners[0]
        if abs(row - corner[0]) < abs(column - corner[1]):
            return [Side(corner[0] - 1, stroke.first[1], True)]
        return [Side(stroke.first[0], corner[1] - 1, False)]

    def draw(self, stroke: Stroke) -> Grid:
        return edits.set_thin_walls(stroke.base, self._sides(stroke))

    def rub_out(self, stroke: Stroke) -> Grid:
        return edits.set_thin_walls(stroke.base, self._sides(stroke), there=False)

    def picture(self, painter: QPainter, theme: Theme) -> None:
        painter.strokePath(
            shapes.path([(-0.38, 0.38), (0.38, 0.38), (0.38, -0.38)]), shapes.pen(theme.text, 0.14)
        )


class Policy(Tool):
    """Paints the actions of a policy to evaluate."""

    name, key = "Policy", "A"
    tooltip = (
        "Paint a policy for a prediction method to evaluate. "
        "Arrows follow your drag; other cells act at random."
    )

    def __init__(self) -> None:
        self.way = Choice(
            "Action", "The action that a click paints.", {d: d.name for d in DIRECTIONS}
        )
        self.options = {"Action": self.way}

    def draw(self, stroke: Stroke) -> Grid:
        grid, cells = stroke.base, stroke.cells
        if len(cells) == 1 or stroke.shape not in (StrokeShape.BRUSH, StrokeShape.LINE):
            if self.way.value() not in grid.directions:
                raise InputError(
                    f"This world has no move '{self.way.value().name}'. Choose other moves under World."
                )
            return edits.set_policy(grid, cells, self.way.value())
        moves = {cell: (after[0] - cell[0], after[1] - cell[1]) for cell, after in pairwise(cells)}
        for way in COMPASS:
            grid = edits.set_policy(
                grid, [c for c, move in moves.items() if move == (way.down, way.right)], way
            )
        return grid

    def rub_out(self, stroke: Stroke) -> Grid:
        return edits.set_policy(stroke.base, stroke.cells, None)

    def picture(self, painter: QPainter, theme: Theme) -> None:
        painter.fillPath(shapes.arrow(self.way.value(), -0.42, 0.45, 2.8), QColor(shapes.POLICY))


class Eraser(Tool):
    """Turns cells back into calm floor."""

    name, key = "Eraser", "E"
    tooltip = "Back to calm floor. The right button erases with any tool."

    def draw(self, stroke: Stroke) -> Grid:
        return self.rub_out(stroke)

    def picture(self, painter: QPainter, theme: Theme) -> None:
        painter.rotate(-40)
        painter.fillRect(QRectF(-0.42, -0.19, 0.84, 0.38), QColor("#ee8fa0"))
        painter.fillRect(QRectF(-0.05, -0.19, 0.47, 0.38), QColor(theme.accent))


class Select(Tool):
    """Marks a box of cells, or moves the one that is marked."""

    name, key, has_shapes = "Select", "M", False
    tooltip = "Drag a box, then drag it to move it, or copy it as text."
    box: Box | None = None

    def is_live(self, stroke: Stroke) -> bool:
        return stroke.erasing

    def _shift(self, stroke: Stroke) -> tuple[int, int] | None:
        """How far the selection is being dragged, which is never off the grid."""
        box = self.box
        if box is None or not box.contains(stroke.first):
            return None
        down, right = (to - at for at, to in zip(stroke.first, stroke.last, strict=True))
        rows, columns = stroke.base.shape
        return (
            min(max(down, -box.top), rows - box.top - box.rows),
            min(max(right, -box.left), columns - box.left - box.columns),
        )

    def box_after(self, stroke: Stroke) -> Box | None:
        shift = self._shift(stroke)
        box = (
            self.box.moved(*shift)
            if self.box and shift
            else Box.spanning(stroke.first, stroke.last)
        )
        box = box.within(stroke.base.shape)
        return box if box.rows and box.columns else None

    def draw(self, stroke: Stroke) -> Grid:
        shift = self._shift(stroke)
        return regions.move(stroke.base, self.box, *shift) if self.box and shift else stroke.base

    def picture(self, painter: QPainter, theme: Theme) -> None:
        painter.setPen(shapes.pen(theme.text, 0.08, Qt.PenStyle.DotLine))
        painter.drawRect(QRectF(-0.4, -0.4, 0.8, 0.8))


class Inspect(Tool):
    """Changes nothing: a click pins a cell."""

    name, key, has_shapes = "Inspect", "I", False
    tooltip = "Click a cell to pin it and plot its values over time. Drag to pan."

    def picture(self, painter: QPainter, theme: Theme) -> None:
        painter.strokePath(shapes.disc(0.26, -0.1, -0.1), shapes.pen(theme.text, 0.09))
        painter.strokePath(shapes.path([(0.11, 0.11), (0.4, 0.4)]), shapes.pen(theme.text, 0.13))


TOOLS = (
    Wall,
    ThinWall,
    Cliff,
    Wind,
    Start,
    Goal,
    Hole,
    Reward,
    Jump,
    Policy,
    Eraser,
    Select,
    Inspect,
)
