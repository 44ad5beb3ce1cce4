"""Small numbers that belong to the last tick: the rewards that wait, and the chances of a choice."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from engine.notation.symbols import Role
from engine.wording import signed
from engine.worlds.grid import Grid
from engine.worlds.moves import COMPASS, Direction
from gui.canvas import shapes
from gui.canvas.frame import Frame
from gui.theme import LIGHT

REWARD, CHANCE = LIGHT.roles[Role.REWARD], "#374151"
_SMALLEST_CELL = 22
_MOST_REWARDS = 40


class Tag(NamedTuple):
    """A number on a plate. A filled one is the action that was taken, or a reward that is used."""

    text: str
    plate: QRectF
    colour: str
    filled: bool


def _font(frame: Frame) -> QFont:
    font = QFont(frame.font)
    font.setPixelSize(round(min(max(frame.size / 6, 10), 16)))
    font.setBold(True)
    return font


def _plate(frame: Frame, text: str, at: QPointF, across: float, down: float) -> QRectF:
    """With that share of its width and height to the left of a point and above it, but within the picture."""
    font, bounds = _font(frame), frame.bounds
    size = QSizeF(QFontMetricsF(font).horizontalAdvance(text) + 6, font.pixelSize() + 4)
    left = min(max(at.x() - across * size.width(), bounds.left()), bounds.right() - size.width())
    top = min(max(at.y() - down * size.height(), bounds.top()), bounds.bottom() - size.height())
    return QRectF(QPointF(left, top), size)


def _in_short(rewards: list[float]) -> str:
    """Those of one cell."""
    if len(rewards) > 1 and len(set(rewards)) == 1:
        return f"{signed(rewards[0], 3)} ×{len(rewards)}"
    return ", ".join(signed(reward, 3) for reward in rewards[:2]) + (", …" if rewards[2:] else "")


def _rewards(frame: Frame) -> Iterator[Tag]:
    """Each is in the corner of the cell on which it was paid."""
    step, on_grid = frame.scene.step, isinstance(frame.scene.world, Grid)
    if step.chain is None or (on_grid and frame.size < _SMALLEST_CELL):
        return
    by_cell = defaultdict(list)
    for move in step.chain[:_MOST_REWARDS]:
        by_cell[int(move.landing)].append(float(move.reward))
    for state, rewards in by_cell.items():
        text, middle = _in_short(rewards), frame.locate(state)
        if not frame.area.contains(middle):
            continue
        if on_grid:
            plate = _plate(frame, text, middle - QPointF(1, 1) * (frame.size / 2 - 2), 0, 0)
        else:
            plate = _plate(frame, text, middle - QPointF(1, 1) * 0.6 * frame.sight.radius, 1, 1)
        yield Tag(text, plate, REWARD, step.update is not None)


def _past(frame: Frame, text: str, middle: QPointF, reach: float, way: Direction) -> QRectF:
    at = middle + QPointF(way.right, way.down) * reach
    return _plate(frame, text, at, (1 - way.right) / 2, (1 - way.down) / 2)


def _beside(frame: Frame, text: str, dot: QPointF, words: Sequence[QRectF]) -> QRectF:
    """On the side where it covers the fewest words."""
    plates = (_past(frame, text, dot, frame.sight.dot_radius + 2, way) for way in COMPASS)
    return min(plates, key=lambda plate: sum(map(plate.intersects, words)))


def _chances(frame: Frame, words: Sequence[QRectF]) -> Iterator[Tag]:
    """Each lies just past its action's arrow or dot."""
    scene = frame.scene
    if scene.step.chances is None or not frame.area.contains(
        frame.locate(scene.step.chances.state)
    ):
        return
    state, options = scene.step.chances
    for action, option in enumerate(options):
        text = "<1%" if option.chance < 0.005 else f"{option.chance:.0%}"
        if isinstance(scene.world, Grid):
            reach, way = max(frame.size / 2, 16), scene.world.directions[action]
            plate = _past(frame, text, frame.locate(state), reach, way)
        elif (state, action) in frame.sight.dots:
            plate = _beside(frame, text, frame.sight.dots[state, action], words)
        else:
            continue
        yield Tag(text, plate, CHANCE, option.taken)


def tags_of(frame: Frame, words: Sequence[QRectF]) -> list[Tag]:
    """One that would cover an earlier one is left out."""
    tags: list[Tag] = []
    for tag in (*_chances(frame, words), *_rewards(frame)):
        if not any(tag.plate.intersects(other.plate) for other in tags):
            tags.append(tag)
    return tags


def paint_plate(painter: QPainter, plate: QRectF, colour: str, filled: bool) -> None:
    outline = shapes.rounded(plate, plate.height() / 4)
    painter.fillPath(outline, QColor(colour) if filled else shapes.CHALK)
    painter.strokePath(outline, shapes.pen(colour, plate.height() / 14))


def paint_tag(painter: QPainter, frame: Frame, tag: Tag) -> None:
    paint_plate(painter, tag.plate, tag.colour, tag.filled)
    painter.setFont(_font(frame))
    painter.setPen(shapes.CHALK if tag.filled else QColor(tag.colour))
    painter.drawText(tag.plate, Qt.AlignmentFlag.AlignCenter, tag.text)
