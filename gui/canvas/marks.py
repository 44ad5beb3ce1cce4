"""What is pointed out on top of a world: flagged cells, the terms of an update, and the agent."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from engine.core.records import MOVING, Record
from engine.mdp.table import Happened
from engine.methods.common.working import Highlight
from engine.notation.symbols import Role
from engine.worlds.grid import Grid, Kind
from engine.worlds.moves import DIRECTIONS
from gui.canvas import shapes
from gui.canvas.cell_layout import Detail
from gui.canvas.frame import Frame
from gui.canvas.values import arrow_shape
from gui.theme import LIGHT, faded

_CORNER_FROM = 34
_SMALLEST_AGENT = 8.0
"""Its radius, in pixels."""


def unreachable_sign(painter: QPainter) -> None:
    for ends in [(-0.42, 0.42), (0.42, -0.42)], [(-0.42, -0.42), (0.42, 0.42)]:
        painter.strokePath(shapes.path(ends), shapes.pen(faded("#7c8594", 0.9), 0.05))


def paint_unreachable(painter: QPainter, frame: Frame) -> None:
    scene = frame.scene
    if scene.truth and scene.options.optimal_route:
        cut_off = frame.live & ~frame.in_view(scene.truth.optimal.mdp.reachable)
        frame.stamp(
            painter, "unreachable", lambda painter, _: unreachable_sign(painter), cut_off - 1
        )


def _not_optimal(painter: QPainter, frame: Frame) -> None:
    def draw(painter: QPainter, key: int) -> None:
        shapes.to_corner(painter, 1, -1, 0.3 * frame.layout.corner if frame.layout.numbers else 0.5)
        shapes.not_optimal_sign(painter)

    scene = frame.scene
    if scene.truth and scene.overlay and scene.options.not_optimal:
        flawed = frame.in_view(scene.truth.not_yet_optimal(scene.overlay.greedy))
        frame.stamp(painter, ("not optimal", frame.layout), draw, flawed - 1)


def _painted_policy(painter: QPainter, frame: Frame) -> None:
    def draw(painter: QPainter, key: int) -> None:
        for action, direction in enumerate(DIRECTIONS):
            if key >> action & 1:
                shape = arrow_shape(frame.layout, direction)
                painter.fillPath(shape, QColor(shapes.POLICY))
                painter.strokePath(shape, shapes.pen(shapes.CHALK, 0.015))

    # An arrow is not followed in an exit or a wall, nor where the world lacks that move.
    grid = frame.grid
    moves = np.array(grid.policy_columns)
    sets = grid.policies["painted"][:, moves] @ (1 << moves)
    followed = (grid.standable & (grid.kinds != Kind.EXIT)).ravel() & (sets > 0)
    frame.stamp(
        painter, ("painted", frame.layout), draw, frame.in_view(np.where(followed, sets, -1))
    )


def paint_findings(painter: QPainter, frame: Frame) -> None:
    if frame.scene.painted and "painted" in frame.grid.policies:
        _painted_policy(painter, frame)
    _not_optimal(painter, frame)


def _edge(frame: Frame) -> float:
    """The width of a line round a cell, which with its halo takes under a twentieth of the inside."""
    return min(max(frame.size / 22, 1.5), 5)


def _outline(
    painter: QPainter, frame: Frame, state: int, colour: QColor, dotted: bool = False
) -> None:
    on_grid = isinstance(frame.scene.world, Grid)
    area = shapes.square(
        frame.locate(state),
        max(frame.size if on_grid else 2 * frame.sight.radius + _edge(frame) + 1, 9),
    )
    line = shapes.rounded(area, frame.size / 12 if on_grid else frame.size)
    style = Qt.PenStyle.DotLine if dotted else Qt.PenStyle.SolidLine
    painter.strokePath(line, shapes.pen(shapes.CHALK, _edge(frame) + 1.5))
    painter.strokePath(line, shapes.pen(colour, _edge(frame), style))


def has_arrow_for(frame: Frame, state: int) -> bool:
    """Whether each of a state's actions has an arrow of its own."""
    world = frame.scene.world
    if not isinstance(world, Grid):
        return False
    return (
        frame.layout.detail in (Detail.ARROWS, Detail.WEDGES)
        and world.kinds.flat[state] != Kind.EXIT
    )


def _highlight(painter: QPainter, frame: Frame, highlight: Highlight) -> None:
    """Its colour is that of the light look, since the cells are light in both."""
    role, state, actions = highlight
    is_grid = isinstance(frame.scene.world, Grid)
    if not is_grid and actions and (state, actions[0]) in frame.sight.dots:
        return  # The dots have its colour.
    if not (actions and has_arrow_for(frame, state)):
        _outline(painter, frame, state, LIGHT.of_role(role))
        return
    painter.save()
    painter.translate(frame.locate(state))
    painter.scale(frame.size, frame.size)
    for action in actions:
        shape = arrow_shape(frame.layout, frame.grid.directions[action])
        painter.fillPath(shape, LIGHT.of_role(role))
        painter.strokePath(shape, shapes.pen(shapes.CHALK, 1.2 / frame.size))
    painter.restore()


def _resting_state(frame: Frame) -> int:
    """Where the agent is once its last move is over. After an episode's last, it is still at the end."""
    run_state = frame.scene.run_state
    assert run_state is not None
    if run_state.record is None or not len(run_state.trail):
        return int(run_state.status.state)
    last: Record = run_state.trail[-1]
    begins_another = run_state.record.episode != last.episode
    if begins_another:
        return int(run_state.status.state)
    return int(last.next_state if last.happened & Happened.FELL.value else last.landing)


def _agent_place(frame: Frame) -> tuple[QPointF, float]:
    """From a cell's middle, and the radius. It keeps to a corner of a cell that has room for values."""
    size = frame.size
    if not isinstance(frame.scene.world, Grid):
        return QPointF(0.88, -0.88) * frame.sight.radius, max(0.17 * size, _SMALLEST_AGENT)
    if size < _CORNER_FROM:
        return QPointF(), max(0.36 * size, _SMALLEST_AGENT)
    radius = 0.17 * frame.layout.corner * size
    return QPointF(1, 1) * (0.53 * size - radius), radius


def agent_square(frame: Frame, state: int | None = None) -> QRectF:
    """Where it is or, given a state, where it would be there."""
    aside, radius = _agent_place(frame)
    return shapes.square(
        frame.locate(_resting_state(frame) if state is None else state) + aside, 2 * radius
    )


def _under_way(frame: Frame, record: Record) -> tuple[QPointF, float]:
    """Where the agent is on its last move, and how large. A move that is turned aside curves."""
    start, end = frame.locate(int(record.state)), frame.locate(int(record.landing))
    aim, glide, world = (start + end) / 2, frame.glide, frame.scene.world
    if isinstance(world, Grid) and record.happened & (
        Happened.BUMPED | Happened.SLIPPED | Happened.BLOWN
    ):
        direction = world.directions[record.action]
        aim = start + QPointF(direction.right, direction.down) * frame.size * 0.8
    size = 1.0
    if record.happened & Happened.FELL.value:
        if glide > 0.8:
            return frame.locate(int(record.next_state)), 5 * (glide - 0.8)
        size, glide = min(1.0, (0.8 - glide) / 0.3), min(glide / 0.5, 1.0)
    t = glide * glide * (3 - 2 * glide)
    return start * (1 - t) ** 2 + aim * (2 * t * (1 - t)) + end * t**2, size


def paint_marks(painter: QPainter, frame: Frame) -> None:
    scene = frame.scene
    record = scene.run_state.record if scene.run_state else None
    moving = frame.glide < 1 and record is not None and record.kind in MOVING
    if scene.pinned is not None:
        _outline(painter, frame, scene.pinned, shapes.INK, dotted=True)
    if (
        scene.shows_agent
        and not moving
        and frame.size >= _CORNER_FROM
        and isinstance(scene.world, Grid)
    ):
        _outline(painter, frame, _resting_state(frame), QColor(shapes.AGENT))
    if scene.step.chain is not None and not isinstance(scene.world, Grid):
        for state in set(scene.step.chain["state"].tolist()):
            _outline(painter, frame, state, LIGHT.of_role(Role.REWARD), dotted=True)
    if scene.step.thought is not None:
        _outline(painter, frame, int(scene.step.thought.state), QColor(shapes.THOUGHT), dotted=True)
    for highlight in scene.step.highlights:
        _highlight(painter, frame, highlight)
    if scene.shows_agent:
        aside, radius = _agent_place(frame)
        where, scale = frame.locate(_resting_state(frame)), 1.0
        if moving and record is not None:
            where, scale = _under_way(frame, record)
        if scene.step.thought is not None:
            shapes.ghost(painter, frame.locate(int(scene.step.thought.state)) + aside, radius)
        shapes.agent(painter, where + aside, radius * max(scale, 0.05))
