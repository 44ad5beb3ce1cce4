"""Every shape in a world, each defined once, in a cell of side 1 around the origin."""

import math
from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from engine.worlds.grid import Kind
from engine.worlds.moves import Direction
from gui.theme import Theme, faded

CELL = QRectF(-0.5, -0.5, 1, 1)
INK, CHALK = QColor("#14181f"), QColor("white")
CLIFF = "#8a3b2e"
GOAL = "#fff6d6"
AGENT = "#ff5a3c"
WIND = "#0b6fb8"
JUMP = "#a4479e"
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


def facing(shape: QPainterPath, down: float, right: float) -> QPainterPath:
    """A shape that points right, turned to point this way."""
    return QTransform().rotateRadians(math.atan2(down, right)).map(shape)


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


def wedge(direction: Direction, count: int) -> QPainterPath:
    """The part of a cell that belongs to one of `count` actions."""
    if not (direction.down or direction.right):
        return disc(0.17)
    half = math.pi / min(count, 8)
    rays = [(2 * math.cos(angle), 2 * math.sin(angle)) for angle in (-half, 0, half)]
    square = QPainterPath()
    square.addRect(CELL)
    return facing(path([(0, 0), *rays], closed=True), direction.down, direction.right).intersected(
        square
    )


def ground(kind: int, theme: Theme) -> str:
    """A cell's own colour, where no value colours it."""
    own: dict[int, str] = {Kind.WALL: theme.wall, Kind.CLIFF: CLIFF, Kind.GOAL: GOAL}
    return own.get(kind, theme.floor)


def _bricks(painter: QPainter, theme: Theme) -> None:
    mortar = QPen(faded(theme.paper, 0.25), 0.03, c=Qt.PenCapStyle.FlatCap)
    for course, y in enumerate((-1 / 6, 1 / 6, 0.5)):
        painter.strokePath(path([(-0.5, min(y, 0.485)), (0.5, min(y, 0.485))]), mortar)
        for x in (0.0,) if course % 2 else (-0.25, 0.25):
            painter.strokePath(path([(x, y - 1 / 3), (x, y - 0.015)]), mortar)


def _crags(painter: QPainter) -> None:
    peaks = [(-0.5, 0.5), (-0.5, 0.2), (-0.32, -0.12), (-0.16, 0.18), (0.04, -0.3), (0.24, 0.16)]
    painter.fillPath(path([*peaks, (0.37, -0.04), (0.5, 0.2), (0.5, 0.5)], True), QColor("#54211a"))
    painter.strokePath(path([*peaks[1:], (0.37, -0.04), (0.5, 0.2)]), pen("#d9977f", 0.03))


def _flag(painter: QPainter) -> None:
    painter.fillPath(path([(-0.17, -0.32), (0.3, -0.14), (-0.17, 0.06)], True), QColor("#14915a"))
    painter.strokePath(path([(-0.17, -0.32), (-0.17, 0.32)]), pen(INK, 0.06))


def terrain(painter: QPainter, kind: int, theme: Theme) -> None:
    """What tells a kind of cell apart, besides its colour."""
    if kind == Kind.WALL:
        _bricks(painter, theme)
    elif kind == Kind.CLIFF:
        _crags(painter)
    elif kind == Kind.GOAL:
        _flag(painter)
    elif kind == Kind.HOLE:
        painter.fillPath(disc(0.38), QColor("#77808d"))
        painter.fillPath(disc(0.33, 0, 0.03), QColor("#05070a"))
    elif kind == Kind.START:
        badge(painter, "S", -0.32, 0.32, CHALK, INK)
    elif kind == Kind.JUMP:
        painter.strokePath(disc(0.42), pen(CHALK, 0.08))
        painter.strokePath(disc(0.42), pen(JUMP, 0.05))
    elif kind == Kind.EXIT:
        frame = QPainterPath()
        frame.addRect(CELL.adjusted(0.1, 0.1, -0.1, -0.1))
        painter.strokePath(frame, pen(CHALK, 0.07))
        painter.strokePath(frame, pen(JUMP, 0.04))


def start_frame(painter: QPainter) -> None:
    """The start, in a cell too small for a letter."""
    for inset, colour in ((0.06, INK), (0.16, CHALK)):
        painter.setPen(QPen(colour, 0.12, j=Qt.PenJoinStyle.MiterJoin))
        painter.drawRect(CELL.adjusted(inset, inset, -inset, -inset))


def badge(painter: QPainter, text: str, x: float, y: float, paper: QColor, ink: QColor) -> None:
    """A label in a corner. It grows towards the middle."""
    writing = letters(text, 0.15)
    width = max(writing.boundingRect().width() + 0.1, 0.28)
    if x:
        x -= math.copysign(width - 0.28, x) / 2
    plate = QPainterPath()
    plate.addRoundedRect(QRectF(x - width / 2, y - 0.14, width, 0.28), 0.14, 0.14)
    painter.fillPath(plate, paper)
    painter.strokePath(plate, pen(faded(ink, 0.5), 0.012))
    painter.fillPath(writing.translated(x, y), ink)


def wind(painter: QPainter, direction: Direction, strength: int, badge: float) -> None:
    """A chevron for each unit of strength: on a badge of that size in a corner, or across the cell."""
    painter.save()
    small = not badge
    if badge:
        painter.translate(0.49 - badge / 2, badge / 2 - 0.49)
        painter.scale(badge, badge)
        painter.fillPath(disc(0.5), QColor(WIND))
    count = strength if strength <= 3 else 1
    for place in range(count):
        x = (place - (count - 1) / 2) * 0.22 + (0.24 if strength > 3 else 0)
        chevron = facing(
            path([(x - 0.09, -0.22), (x + 0.09, 0), (x - 0.09, 0.22)]),
            direction.down,
            direction.right,
        )
        if small:
            painter.strokePath(chevron, pen(faded(CHALK, 0.8), 0.16))
        painter.strokePath(chevron, pen(WIND if small else CHALK, 0.09))
    if strength > 3:
        figure = letters(str(strength), 0.38, -0.13 * direction.right, -0.13 * direction.down)
        painter.fillPath(figure, QColor(WIND) if small else CHALK)
    painter.restore()


def thin_wall(painter: QPainter, below: bool, theme: Theme, width: float = 0.11) -> None:
    edge, length = 0.555 - width, 1 + 0.11
    bar = QRectF(-0.555, edge, length, width) if below else QRectF(edge, -0.555, width, length)
    painter.fillRect(bar, QColor(theme.text if theme.dark else INK))


def agent(painter: QPainter, centre: QPointF, radius: float) -> None:
    body = disc(radius, centre.x(), centre.y())
    painter.strokePath(body, pen(faded(INK, 0.5), radius * 0.55))
    painter.strokePath(body, pen(CHALK, radius * 0.4))
    painter.fillPath(body, QColor(AGENT))


def haloed(
    painter: QPainter, line: QPainterPath, colour: QColor | str, width: float, dashed: bool = False
) -> None:
    """A line that can be seen on any colour."""
    halo = INK if QColor(colour).lightness() > 200 else CHALK
    style = Qt.PenStyle.DotLine if dashed else Qt.PenStyle.SolidLine
    painter.strokePath(line, pen(faded(halo, 0.7), width + 2))
    painter.strokePath(line, pen(colour, width, style))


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
