"""Labels that point at a cell: the update just made, what happened on the move, and where a route fails."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from engine.arrays import Floats
from engine.mdp.routes import Ending
from engine.notation.symbols import Role
from engine.worlds.grid import Grid, Kind
from gui.canvas import shapes
from gui.canvas.frame import Frame
from gui.canvas.graphs.labels import start_square
from gui.canvas.marks import agent_square, has_arrow_for
from gui.canvas.values import arrow_shape
from gui.theme import LIGHT

_PAD, _NOTCH = 6, 5
_MOST_ROUTE_LABELS, _MOST_SIGNS = 3, 20
_ERROR_LOOKS = {-1: ("▼ ", "#a3123a"), 0: ("", "#4b5563"), 1: ("▲ ", "#0a6b3c")}


class Part(NamedTuple):
    """A stretch of a label."""

    text: str
    colour: str
    bold: bool = False


class Callout(NamedTuple):
    """A label that has found its place."""

    parts: Sequence[Part]
    plate: QRectF
    target: QPointF

    @property
    def room(self) -> QRectF:
        """With its rim and its notch."""
        above = self.plate.center().y() < self.target.y()
        return self.plate.adjusted(-1, -1 if above else -_NOTCH, 1, _NOTCH if above else 1)


def _font(frame: Frame, bold: bool) -> QFont:
    font = QFont(frame.font)
    font.setBold(bold)
    return font


def _width(frame: Frame, part: Part) -> float:
    return QFontMetricsF(_font(frame, part.bold)).horizontalAdvance(part.text) + 2 * _PAD


def _arrow_square(frame: Frame, state: int, action: int | None) -> QRectF:
    """Round an action's arrow, or else round the middle of its cell."""
    if not isinstance(frame.scene.world, Grid):
        dot = None if action is None else frame.sight.dots.get((state, action))
        if dot is None:
            return shapes.square(frame.locate(state), max(2 * frame.sight.radius, 10))
        return shapes.square(dot, 2 * frame.sight.dot_radius + 3)
    if action is None or not has_arrow_for(frame, state):
        return shapes.square(frame.locate(state), max(0.5 * frame.size, 10))
    shape = arrow_shape(frame.layout, frame.grid.directions[action]).boundingRect()
    corner = frame.locate(state) + shape.topLeft() * frame.size
    return QRectF(corner, shape.size() * frame.size)


def _wanted(frame: Frame) -> Iterator[tuple[list[Part], int, QPointF]]:
    """Each label, its state, and the spot that it points at."""
    scene = frame.scene
    step, record = scene.step, scene.run_state.record if scene.run_state else None
    events = []
    if step.event and record is not None and frame.glide > 0.3:
        events = [(Part(step.event, LIGHT.roles[Role.REWARD]), int(record.landing))]
    if update := step.update:
        parts = [Part(update.change, LIGHT.roles[Role.OLD], bold=True)]
        if step.thought is not None:
            parts.insert(0, Part("imagined", shapes.THOUGHT))
        if update.claim:
            parts.append(Part(update.claim, LIGHT.text, bold=True))
        elif update.error:
            sign, colour = _ERROR_LOOKS[update.sign]
            parts.append(Part(sign + update.error, colour))
        if events and events[0][1] == update.state:
            parts.append(events.pop()[0])
        yield parts, update.state, _arrow_square(frame, update.state, update.action).center()
    for part, landing in events:
        yield [part], landing, frame.locate(landing)
    if isinstance(scene.world, Grid):
        failing = [r for r in scene.greedy_routes if r.ending in (Ending.LOOPS, Ending.FALLS)]
        for states, ending in failing[:_MOST_ROUTE_LABELS]:
            yield (
                [Part(f"greedy path {ending.value}", "#374151")],
                states[-1],
                frame.locate(states[-1]),
            )


def _sides(area: QRectF) -> tuple[float, float, float, float]:
    return area.left(), area.top(), area.right(), area.bottom()


def _cost(area: QRectF, obstacles: Floats) -> float:
    """Each obstacle is its four sides and what it costs to cover it."""
    left, top, right, bottom = _sides(area)
    met = (obstacles[:, 0] < right) & (obstacles[:, 2] > left)
    met &= (obstacles[:, 1] < bottom) & (obstacles[:, 3] > top)
    return float(obstacles[met, 4].sum())


def _places(
    frame: Frame, state: int, target: QPointF, width: float, height: float
) -> Iterator[QRectF]:
    """Between the rows of numbers, from the most natural place on."""
    bounds, reach = frame.bounds.adjusted(2, 2, -2, -2), max(frame.size / 2, 9)
    middle = frame.locate(state).y()
    if not isinstance(frame.scene.world, Grid):
        is_dot = target != frame.locate(state)
        middle, reach = (
            target.y(),
            max(frame.sight.dot_radius if is_dot else frame.sight.radius, 6) + 2,
        )
    for out in reach + height / 2 + _NOTCH - 1, reach, reach + 2 * height:
        for side in (1, -1) if target.y() > middle + 1 else (-1, 1):
            for along in 0.5, 14 / width, 1 - 14 / width:
                left = min(max(target.x() - along * width, bounds.left()), bounds.right() - width)
                top = min(
                    max(middle + side * out - height / 2, bounds.top()), bounds.bottom() - height
                )
                yield QRectF(left, top, width, height)


def callouts_of(frame: Frame, plates: Sequence[QRectF], tags: Sequence[QRectF]) -> list[Callout]:
    """Each goes where it covers least. Those of cells that are out of view are left out."""
    scene, placed = frame.scene, list[Callout]()
    wanted = [
        each for each in _wanted(frame) if frame.area.adjusted(-1, -1, 1, 1).contains(each[2])
    ]
    if not wanted:
        return placed
    obstacles = [(*_sides(plate), 3.0) for plate in plates]
    obstacles += [(*_sides(plate), 12.0) for plate in tags]
    for _, state, actions in scene.step.highlights:
        obstacles += [(*_sides(_arrow_square(frame, state, a)), 8.0) for a in actions or [None]]
    obstacles += [(*_sides(shapes.square(target, 10)), 20.0) for *_, target in wanted]
    if isinstance(scene.world, Grid):
        signs = frame.centres[(frame.kinds == Kind.START) | (frame.kinds == Kind.GOAL)][
            :_MOST_SIGNS
        ]
        side = max(0.9 * frame.size, 16)
        obstacles += [(*_sides(shapes.square(QPointF(*at), side)), 2.0) for at in signs.tolist()]
    else:
        circles = map(frame.locate, frame.sight.states[: 10 * _MOST_SIGNS].tolist())
        obstacles += [(*_sides(shapes.square(at, 1.7 * frame.sight.radius)), 8.0) for at in circles]
        obstacles += [(*_sides(start_square(frame.sight, s)), 4.0) for s in frame.sight.starts]
    if scene.shows_agent:
        obstacles.append((*_sides(agent_square(frame)), 20.0))
    if (thought := scene.step.thought) is not None:
        ends = (agent_square(frame, int(state)) for state in (thought.state, thought.landing))
        obstacles += [(*_sides(end), 10.0) for end in ends]
    height = QFontMetricsF(frame.font).height() + 4
    for parts, state, target in wanted:
        width, table = sum(_width(frame, part) for part in parts), np.array(obstacles)
        choices = [
            Callout(parts, plate, target) for plate in _places(frame, state, target, width, height)
        ]
        costs = [_cost(choice.room, table) + 0.1 * n for n, choice in enumerate(choices)]
        placed.append(choices[int(np.argmin(costs))])
        obstacles.append((*_sides(placed[-1].room), 50.0))
    return placed


def paint_callout(painter: QPainter, frame: Frame, callout: Callout) -> None:
    parts, plate, target = callout
    above = plate.center().y() < target.y()
    x = min(max(target.x(), plate.left() + 10), plate.right() - 10)
    edge, out = (plate.bottom() - 1, _NOTCH) if above else (plate.top() + 1, -_NOTCH)
    notch = shapes.path([(x - 6, edge), (x, edge + out), (x + 6, edge)], True)
    outline = shapes.rounded(plate, 5).united(notch)
    painter.strokePath(outline, shapes.pen(shapes.CHALK, 2))
    left = plate.left()
    for part in parts:
        own = QRectF(left, plate.top(), _width(frame, part), plate.height())
        strip = shapes.rounded(own.adjusted(0, -2 * _NOTCH, 0.5, 2 * _NOTCH), 0)
        painter.fillPath(outline.intersected(strip), QColor(part.colour))
        painter.setFont(_font(frame, part.bold))
        painter.setPen(shapes.CHALK)
        painter.drawText(own, Qt.AlignmentFlag.AlignCenter, part.text)
        left = own.right()
