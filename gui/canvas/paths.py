"""Lines from cell to cell: routes, imagined moves, the steps that wait, and the agent's trail."""

import numpy as np
import pyqtgraph
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from engine.arrays import Floats, Integers, Records
from engine.core.records import Record
from engine.mdp.routes import Route
from engine.notation.symbols import Role
from gui.canvas import shapes
from gui.canvas.cell_layout import Detail
from gui.canvas.frame import Frame
from gui.theme import LIGHT, Theme, faded

_TRAIL = 12
_SMOOTH_UP_TO = 400


def _points(frame: Frame, states: Integers, aside: Floats) -> tuple[Floats, Floats]:
    rows, columns = np.divmod(states, frame.grid.shape[1])
    across, down = aside
    projection = frame.projection
    return (
        projection.left + (columns + 0.5 + across) * frame.size,
        projection.top + (rows + 0.5 + down) * frame.size,
    )


def imagined_colour(theme: Theme) -> QColor:
    return faded(theme.of_role(Role.ERROR), 0.6)


def _routes(
    painter: QPainter, frame: Frame, routes: list[Route], optimal: bool, aside: Floats
) -> None:
    states = np.concatenate([route.states for route in routes])
    joined = np.ones(len(states), bool)
    joined[np.cumsum([len(route.states) for route in routes]) - 1] = False
    line = pyqtgraph.arrayToQPath(*_points(frame, states, aside), connect=joined)
    if len(states) > _SMOOTH_UP_TO:
        # Qt is slow to draw a long line that is wide or smooth.
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.strokePath(line, shapes.pen(shapes.OPTIMAL if optimal else shapes.CHALK, 0))
        painter.restore()
    else:
        paint = shapes.optimal_line if optimal else shapes.greedy_line
        paint(painter, line, min(max(frame.size / 18, 2), 6))


def _imagined(painter: QPainter, frame: Frame) -> None:
    """Each path keeps to its own place within the cells, so that they can be told apart."""
    moves = frame.scene.step.imagined
    if moves is None or not len(moves):
        return
    turn = moves["path"] * 2.4
    aside = 0.09 * np.sqrt(moves["path"]) * np.array([np.cos(turn), np.sin(turn)])
    if lane := frame.layout.lane[1]:
        aside[1] = (
            np.copysign(lane, aside[1]) + (aside[1] - np.copysign(0.2, aside[1])) * lane * 1.5
        )
    ends = (*_points(frame, moves["state"], aside), *_points(frame, moves["landing"], aside))
    painter.setPen(shapes.pen(imagined_colour(frame.theme), 1.2))
    painter.drawLines([QLineF(*line) for line in np.transpose(ends).tolist()])


def _trail(painter: QPainter, frame: Frame) -> None:
    """The last move is the strongest. It is drawn once it has been made."""
    run_state = frame.scene.run_state
    assert run_state is not None
    trail = run_state.trail[-_TRAIL:]
    moves = list(zip(trail["state"].tolist(), trail["landing"].tolist(), strict=True))
    width, aside = min(max(frame.size / 16, 2), 6), QPointF(*frame.layout.lane) * frame.size
    for age, (state, landing) in reversed(list(enumerate(reversed(moves)))):
        if state == landing or (age == 0 and frame.glide < 1):
            continue
        start, end = frame.locate(state) + aside, frame.locate(landing) + aside
        if age:
            painter.setPen(shapes.pen(faded(shapes.AGENT, 0.55 * (1 - age / _TRAIL)), 0.6 * width))
            painter.drawLine(start, end)
        else:
            line = QPainterPath(start)
            line.lineTo(end)
            shapes.haloed(painter, line, shapes.AGENT, width)


def paint_chain_line(
    painter: QPainter, line: QPainterPath, beads: list[QPointF], width: float
) -> None:
    colour = LIGHT.of_role(Role.REWARD)
    shapes.haloed(painter, line, colour, width)
    painter.setPen(shapes.pen(colour, 0.6 * width))
    painter.setBrush(shapes.CHALK)
    for bead in beads:
        painter.drawEllipse(bead, 1.1 * width, 1.1 * width)
    painter.setBrush(Qt.BrushStyle.NoBrush)


def _chain(painter: QPainter, frame: Frame, moves: Records) -> None:
    """A bead for each step, where it began, and a link to where it led."""
    aside = QPointF(*frame.layout.lane) * frame.size
    line, beads = QPainterPath(), []
    for state, landing in zip(moves["state"].tolist(), moves["landing"].tolist(), strict=True):
        beads.append(frame.locate(state) + aside)
        line.moveTo(beads[-1])
        line.lineTo(frame.locate(landing) + aside)
    paint_chain_line(painter, line, beads, min(max(frame.size / 16, 2), 6))


def paint_thought_line(painter: QPainter, line: QPainterPath, width: float) -> None:
    shapes.haloed(painter, line, shapes.THOUGHT, width, dashed=True)


def _thought(painter: QPainter, frame: Frame, record: Record) -> None:
    aside = QPointF(*frame.layout.lane) * frame.size
    start, end = (frame.locate(int(state)) + aside for state in (record.state, record.landing))
    if start != end:
        line, width = QPainterPath(start), min(max(frame.size / 16, 2), 6)
        line.lineTo(end)
        paint_thought_line(painter, line, width)
        shapes.arrowhead(painter, line, 3 * width, shapes.THOUGHT)


def paint_paths(painter: QPainter, frame: Frame) -> None:
    scene = frame.scene
    greedy, optimal = scene.greedy_routes, scene.optimal_routes
    lane, apart = np.array(frame.layout.lane), 0.045 if frame.layout.numbers else 0.1
    apart = apart if greedy and optimal else 0.0
    lanes = -lane - apart, -lane + apart
    if frame.layout.detail is Detail.WEDGES and lane.any():
        lanes = lane, -lane
    if optimal:
        _routes(painter, frame, optimal, True, lanes[0])
    if greedy:
        _routes(painter, frame, greedy, False, lanes[1])
    _imagined(painter, frame)
    if scene.step.thought is not None:
        _thought(painter, frame, scene.step.thought)
    elif scene.step.chain is not None:
        _chain(painter, frame, scene.step.chain)
    elif scene.shows_agent:
        _trail(painter, frame)
