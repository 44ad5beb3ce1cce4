"""A learned model, drawn on its world: where it has each action lead, and where it is now wrong."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from engine.methods.common.beliefs import Beliefs
from engine.worlds.grid import Kind
from engine.worlds.moves import Direction
from gui.canvas import shapes
from gui.canvas.frame import Frame
from gui.canvas.graphs.sight import Sight
from gui.theme import Theme

MOVES, STAYS, ELSEWHERE = _WAYS = range(3)
"""What the model expects of an action: the next cell that way, the same cell, or another."""
WRONG = "#f0203a"
_MOST_LINES = 300


def _colour(theme: Theme, wrong: bool) -> QColor:
    """What is right is pale, so that what is wrong stands out."""
    return QColor(WRONG if wrong else "#8f7cc9" if theme.dark else "#a08bd6")


def paint_belief(
    painter: QPainter, theme: Theme, direction: Direction, way: int, wrong: bool
) -> None:
    """In a cell of side 1. One that is wrong is heavier, and has a cross."""
    colour, girth = _colour(theme, wrong), 1.5 if wrong else 0.9
    if not (direction.down or direction.right):
        painter.fillPath(shapes.arrow(direction, 0.06, 0.1, girth), colour)
        return
    if way == STAYS:
        for line in [(0.12, 0), (0.4, 0)], [(0.4, -0.13), (0.4, 0.13)]:
            stroke = shapes.facing(shapes.path(line), direction.down, direction.right)
            painter.strokePath(stroke, shapes.pen(colour, 0.05 * girth))
    else:
        painter.fillPath(
            shapes.arrow(direction, 0.1, 0.47 if way == MOVES else 0.34, girth), colour
        )
    if wrong:
        for line in [(0.06, -0.09), (0.22, 0.09)], [(0.06, 0.09), (0.22, -0.09)]:
            stroke = shapes.facing(shapes.path(line), direction.down, direction.right)
            painter.strokePath(stroke, shapes.pen(colour, 0.055))


def far_pen(theme: Theme, wrong: bool, width: float) -> QPen:
    """For the line to where an action leads, if that is not next door."""
    return shapes.pen(_colour(theme, wrong), width, Qt.PenStyle.DotLine)


def paint_on_grid(painter: QPainter, frame: Frame, beliefs: Beliefs) -> None:
    grid, directions = frame.grid, frame.grid.directions
    states = frame.in_view(np.arange(grid.state_count))[:, None]
    leads_to, wrong = frame.in_view(beliefs.leads_to), frame.in_view(beliefs.wrong)
    steps = np.array([way.down * grid.shape[1] + way.right for way in directions])
    ways = np.select([leads_to == states, leads_to == states + steps], [STAYS, MOVES], ELSEWHERE)
    known = (leads_to >= 0) & (frame.kinds != Kind.EXIT)[:, None]
    far = np.argwhere(known & (ways == ELSEWHERE))
    for cell, action in far.tolist() if len(far) <= _MOST_LINES else ():
        tip = QPointF(directions[action].right, directions[action].down) * 0.34 * frame.size
        painter.setPen(far_pen(frame.theme, wrong[cell, action], 1.3))
        painter.drawLine(
            QLineF(
                frame.locate(int(states[cell, 0])) + tip, frame.locate(int(leads_to[cell, action]))
            )
        )

    def draw(painter: QPainter, key: int) -> None:
        rest, is_wrong = divmod(key, 2)
        action, way = divmod(rest, len(_WAYS))
        paint_belief(painter, frame.theme, directions[action], way, bool(is_wrong))

    keys = (np.arange(len(directions)) * len(_WAYS) + ways) * 2 + wrong
    frame.stamp(painter, ("model", directions), draw, np.where(known, keys, -1))


def paint_ring(
    painter: QPainter, theme: Theme, centre: QPointF, radius: float, wrong: bool
) -> None:
    """Round an action of a graph."""
    ring = shapes.disc(radius, centre.x(), centre.y())
    painter.strokePath(
        ring, shapes.pen(_colour(theme, wrong), min(radius * (0.6 if wrong else 0.3), 6))
    )


def paint_on_graph(painter: QPainter, sight: Sight, theme: Theme, beliefs: Beliefs) -> None:
    for index, action in np.argwhere(beliefs.leads_to[sight.states] >= 0).tolist():
        state = int(sight.states[index])
        centre, radius = sight.spot(state, action)
        paint_ring(painter, theme, centre, radius + 3, beliefs.wrong[state, action])
