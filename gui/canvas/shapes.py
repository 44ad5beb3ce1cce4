"""Every shape in a world, each defined once, in a cell of side 1 around the origin."""

import math
from collections.abc import Iterable
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QLinearGradient,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
    QTransform,
)

from engine.worlds.grid import Kind
from engine.worlds.moves import Direction
from gui.theme import Theme, faded

CELL = QRectF(-0.5, -0.5, 1, 1)
INK, CHALK = QColor("#14181f"), QColor("white")
CLIFF = "#1d0d0b"
GOAL = "#0b7a43"
AGENT = "#f4401f"
THOUGHT = "#7448c8"
WIND = "#0a4a94"
JUMP = "#a4479e"
OPTIMAL = "#086b39"
POLICY = "#e2602b"
Points = Iterable[tuple[float, float]]


def pen(colour: QColor | str, width: float, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    return QPen(QColor(colour), width, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


def path(points: Points, closed: bool = False) -> QPainterPath:
    result = QPainterPath()
    result.addPolygon(QPolygonF([QPointF(x, y) for x, y in points]))
    if closed:
        result.closeSubpath()
    return result


def disc(radius: float, x: float = 0.0, y: float = 0.0) -> QPainterPath:
    result = QPainterPath()
    result.addEllipse(QPointF(x, y), radius, radius)
    return result


def square(centre: QPointF, side: float) -> QRectF:
    return QRectF(centre.x() - side / 2, centre.y() - side / 2, side, side)


def rounded(area: QRectF, radius: float) -> QPainterPath:
    result = QPainterPath()
    result.addRoundedRect(area, radius, radius)
    return result


def facing(shape: QPainterPath, down: float, right: float) -> QPainterPath:
    """A shape that points right, turned to point this way."""
    return QTransform().rotateRadians(math.atan2(down, right)).map(shape)


@lru_cache(maxsize=256)
def letters(text: str, height: float, x: float = 0.0, y: float = 0.0) -> QPainterPath:
    """Bold text as a path, centred on a point."""
    font = QFont()
    font.setPixelSize(100)
    font.setBold(True)
    outline = QPainterPath()
    outline.addText(0, 0, font, text)
    centre, scale = outline.boundingRect().center(), height / 72
    return (
        QTransform()
        .translate(x, y)
        .scale(scale, scale)
        .translate(-centre.x(), -centre.y())
        .map(outline)
    )


def arrow(direction: Direction, inner: float, outer: float, girth: float = 1.0) -> QPainterPath:
    """Staying put is a ring."""
    if not (direction.down or direction.right):
        radius = inner + 0.2 * (outer - inner)
        return disc(radius + 0.02 * girth).subtracted(disc(radius - 0.02 * girth))
    head, half, stem = min(0.16 * girth, outer - inner), 0.105 * girth, 0.028 * girth
    neck = outer - head
    side = [(inner, stem), (neck, stem), (neck, half)]
    outline = [*side, (outer, 0.0), *((x, -y) for x, y in reversed(side))]
    return facing(path(outline, closed=True), direction.down, direction.right)


def triangle(direction: Direction, inner: float, outer: float, half: float) -> QPainterPath:
    """An arrow with no stem, which could pass for a minus sign."""
    outline = path([(inner, -half), (outer, 0), (inner, half)], closed=True)
    return facing(outline, direction.down, direction.right)


def wedge(direction: Direction, count: int) -> QPainterPath:
    """The part of a cell that belongs to one of `count` actions."""
    if not (direction.down or direction.right):
        return disc(0.135)
    half = math.pi / min(count, 8)
    rays = [(2 * math.cos(angle), 2 * math.sin(angle)) for angle in (-half, 0, half)]
    fan = facing(path([(0, 0), *rays], closed=True), direction.down, direction.right)
    return fan.intersected(rounded(CELL, 0))


def ground(kind: int, theme: Theme) -> str:
    """A cell's own colour, where no value colours it."""
    own: dict[int, str] = {Kind.WALL: theme.wall, Kind.CLIFF: CLIFF, Kind.GOAL: GOAL}
    return own.get(kind, theme.floor)


def _hatching(painter: QPainter) -> None:
    hatch = QPen(faded("#9aa4b4", 0.22), 0.035, c=Qt.PenCapStyle.FlatCap)
    for at in (-0.75, -0.25, 0.25, 0.75):
        low, high = max(-0.5, at - 0.5), min(0.5, at + 0.5)
        painter.strokePath(path([(low, at - low), (high, at - high)]), hatch)


def rock_face(painter: QPainter) -> None:
    """The far side of a drop, which hangs from the ground above and fades into the dark."""
    depths = (0.3, -0.05, 0.4, 0.12, 0.34, 0.0, 0.22)
    for place, depth in enumerate(depths):
        left, width = place / len(depths) - 0.5, 1 / len(depths)
        shade = QLinearGradient(0, -0.5, 0, depth + 0.1)
        shade.setColorAt(0, QColor("#b9683f" if place % 2 else "#8f472b"))
        shade.setColorAt(1, QColor(CLIFF))
        painter.fillRect(QRectF(left, -0.5, width, depth + 0.6), shade)
    rim = [(-0.5, -0.42), (-0.33, -0.38), (-0.2, -0.44), (0.02, -0.36), (0.2, -0.43), (0.36, -0.38)]
    painter.fillPath(path([(-0.5, -0.5), *rim, (0.5, -0.42), (0.5, -0.5)], True), QColor("#e3b58a"))


def goal(painter: QPainter) -> None:
    tile = rounded(CELL.adjusted(0.04, 0.04, -0.04, -0.04), 0.1)
    painter.fillPath(tile, QColor(GOAL))
    painter.strokePath(tile, pen(CHALK, 0.06))
    painter.fillPath(path([(-0.17, -0.32), (0.32, -0.13), (-0.17, 0.08)], True), CHALK)
    painter.strokePath(path([(-0.17, -0.3), (-0.17, 0.3)]), pen(CHALK, 0.08))


def start(painter: QPainter) -> None:
    tile = rounded(CELL.adjusted(0.05, 0.05, -0.05, -0.05), 0.2)
    painter.fillPath(tile, CHALK)
    painter.strokePath(tile, pen(INK, 0.1))
    painter.fillPath(letters("S", 0.56), INK)


def not_optimal_sign(painter: QPainter) -> None:
    corner = path([(0.5, -0.5), (0.5, 0.5), (-0.5, -0.5)], True)
    painter.fillPath(corner, QColor("#c40d14"))
    painter.strokePath(corner, pen(CHALK, 0.07))


def terminal(painter: QPainter, theme: Theme) -> None:
    painter.setPen(pen(theme.muted, 0.07))
    painter.setBrush(QColor(theme.line))
    painter.drawRect(square(QPointF(), 0.8))


def terrain(painter: QPainter, kind: int) -> None:
    """What tells a kind of cell apart, besides its colour."""
    if kind == Kind.WALL:
        _hatching(painter)
    elif kind == Kind.CLIFF:
        rock_face(painter)
    elif kind == Kind.GOAL:
        goal(painter)
    elif kind == Kind.START:
        start(painter)
    elif kind == Kind.HOLE:
        painter.fillPath(disc(0.38), QColor("#8d96a3"))
        painter.fillPath(disc(0.33, 0, 0.03), QColor("#05070a"))
    elif kind == Kind.JUMP:
        painter.strokePath(disc(0.42), pen(CHALK, 0.08))
        painter.strokePath(disc(0.42), pen(JUMP, 0.05))
    elif kind == Kind.EXIT:
        frame = rounded(CELL.adjusted(0.1, 0.1, -0.1, -0.1), 0)
        painter.strokePath(frame, pen(CHALK, 0.07))
        painter.strokePath(frame, pen(JUMP, 0.04))


def tile(painter: QPainter, kind: int, theme: Theme) -> None:
    """A whole cell of some kind, for an icon or a key."""
    if kind != Kind.START:
        painter.fillRect(CELL, QColor(ground(kind, theme)))
    terrain(painter, kind)
    if theme.dark and kind in (Kind.WALL, Kind.CLIFF):
        painter.strokePath(rounded(CELL, 0), pen(theme.muted, 0.05))


def to_corner(painter: QPainter, right: int, down: int, size: float) -> None:
    """From here on, a cell's worth of drawing fills a square of that side in a corner."""
    painter.translate(right * (0.49 - size / 2), down * (0.49 - size / 2))
    painter.scale(size, size)


def badge(painter: QPainter, text: str, widest: float, paper: QColor, growth: int = 0) -> None:
    """A label as high as a cell. It grows to the right, to the left, or for 0 both ways."""
    writing = letters(text, 0.56)
    width = max(writing.boundingRect().width() + 0.36, 1.0)
    shrinking = min(widest / width, 1.0)
    painter.translate(growth * (width * shrinking - 1) / 2, 0)
    painter.scale(shrinking, shrinking)
    plate = rounded(QRectF(-width / 2, -0.47, width, 0.94), 0.3)
    painter.fillPath(plate, paper)
    painter.strokePath(plate, pen(faded(INK, 0.45), 0.04))
    painter.fillPath(writing, INK)


_WIND_LANES = {1: (-0.3,), 2: (-0.3, 0.3), 3: (-0.38, -0.22, 0.3)}


def wind(
    painter: QPainter,
    direction: Direction,
    strength: int,
    width: float,
    lanes: Iterable[float] = (),
) -> None:
    """A wavy arrow for each cell that it carries the agent, up to three."""
    streaks = QPainterPath()
    for lane in lanes or _WIND_LANES[min(strength, 3)]:
        head = max(0.07, 1.7 * width)
        streaks.moveTo(-0.42, lane)
        streaks.cubicTo(-0.2, lane + 0.17, -0.05, lane - 0.17, 0.2, lane - 0.02)
        streaks.quadTo(0.26, lane, 0.42, lane)
        streaks.addPath(
            path([(0.42 - 1.4 * head, lane - head), (0.42, lane), (0.42 - 1.4 * head, lane + head)])
        )
    streaks = facing(streaks, direction.down, direction.right)
    painter.strokePath(streaks, pen(faded(CHALK, 0.6), 2.2 * width))
    painter.strokePath(streaks, pen(WIND, width))


def thin_wall(painter: QPainter, below: bool, theme: Theme, width: float) -> None:
    edge, length = 0.545 - width, 1.09
    bar = QRectF(-0.545, edge, length, width) if below else QRectF(edge, -0.545, width, length)
    painter.fillRect(bar, QColor(theme.wall))


def agent(painter: QPainter, centre: QPointF, radius: float) -> None:
    """Its rim lies within the radius."""
    for share, colour in (1.0, INK), (0.9, CHALK), (0.7, QColor(AGENT)):
        painter.fillPath(disc(share * radius, centre.x(), centre.y()), colour)


def ghost(painter: QPainter, centre: QPointF, radius: float) -> None:
    """The agent, where it only imagines itself to be."""
    painter.fillPath(disc(radius, centre.x(), centre.y()), CHALK)
    rim = pen(THOUGHT, 0.28 * radius)
    rim.setDashPattern([0.7, 1.7])
    painter.strokePath(disc(0.74 * radius, centre.x(), centre.y()), rim)


def haloed(
    painter: QPainter, line: QPainterPath, colour: QColor | str, width: float, dashed: bool = False
) -> None:
    """A line that can be seen on any colour."""
    halo = INK if QColor(colour).lightness() > 200 else CHALK
    core = pen(colour, width)
    if dashed:
        core.setDashPattern([1.2, 2.0])
    painter.strokePath(line, pen(faded(halo, 0.85), width + 2))
    painter.strokePath(line, core)


def greedy_line(painter: QPainter, line: QPainterPath, width: float) -> None:
    haloed(painter, line, CHALK, width)


def optimal_line(painter: QPainter, line: QPainterPath, width: float) -> None:
    haloed(painter, line, OPTIMAL, width, dashed=True)


def arrowhead(painter: QPainter, line: QPainterPath, size: float, colour: QColor | str) -> None:
    """At the end of a line."""
    tip = QTransform().translate(line.currentPosition().x(), line.currentPosition().y())
    head = path([(size * 0.2, 0), (-size, size / 2), (-size, -size / 2)], True)
    painter.fillPath(tip.rotate(-line.angleAtPercent(1)).map(head), QColor(colour))


def arc(start: QPointF, end: QPointF, bend: float) -> QPainterPath:
    """A curve that bulges to the left of the way, by a share of its length."""
    along = end - start
    line = QPainterPath(start)
    line.quadTo((start + end) / 2 + QPointF(along.y(), -along.x()) * bend, end)
    return line
