"""Placing a backup diagram: from the top down or, if its labels need more room, as an indented tree."""

from itertools import count
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF

from engine.notation.diagrams import Node
from engine.notation.symbols import Role
from engine.wording import signed


class Spot(NamedTuple):
    """A node, and the line that leads to it."""

    node: Node
    way: list[QPointF]
    """It ends at the node."""


class Words(NamedTuple):
    """A label. Its role is None on a branch that was not used."""

    text: str
    area: QRectF
    role: Role | None


class Drawing(NamedTuple):
    """A diagram, placed."""

    spots: list[Spot]
    labels: list[Words]


def _leaves(node: Node) -> list[Node]:
    return [leaf for child in node.children for leaf in _leaves(child)] or [node]


def _depth(node: Node) -> int:
    return 1 + max(map(_depth, node.children), default=0)


def _own(node: Node) -> list[str]:
    return [part for part in (node.name, *map(str, node.values)) if part]


def _brief(node: Node) -> list[str]:
    if len(node.values) == 1:
        return [node.name, signed(node.values[0].amount, 5)]
    return [node.name, *(f"{symbol} {signed(amount, 3)}" for symbol, amount in node.values)]


def _downward(
    root: Node, width: float, metrics: QFontMetricsF, level: float, tight: bool
) -> Drawing | None:
    """As the book draws it. Labels lie beside the stem, and under the leaves of a fan.

    Tight ones take two lines on the stem, and in the fan leave out what the root has said.
    """
    line, leaves, drawing = metrics.height(), len(_leaves(root)), Drawing([], [])
    room = min(width / leaves, 6 * line)

    def write(text: str, role: Role | None, at: QPointF, across: float, down: float) -> None:
        """With that share of its width and height to the left of the point and above it."""
        if text:
            area = metrics.boundingRect(QRectF(0, 0, 1e4, 1e4), 0, text)
            area.moveTopLeft(at - QPointF(across * area.width(), down * area.height()))
            drawing.labels.append(Words(text, area, role))

    def place(node: Node, way: list[QPointF], on_stem: bool) -> bool:
        drawing.spots.append(Spot(node, way))
        at, aside, fans = way[-1], QPointF(0.8 * line, 0), len(node.children) > 1
        if on_stem:
            words = ("\n" if tight else "   ").join(_own(node))
            write(words, node.role and Role.PLAIN, at + aside, 0, 0.85 if fans else 0.5)
            write(
                node.edge, Role.REWARD, (way[0] + at) / 2 - aside - QPointF(0, 0.25 * line), 1, 0.5
            )
            write(node.joined, Role.FUTURE, at - aside, 1, 0.8)
        elif node.children and (_own(node) or node.edge):
            return False
        else:
            text = "\n".join(filter(None, [*(_brief(node) if tight else _own(node)), node.edge]))
            write(text, node.role and Role.PLAIN, at + QPointF(0, 0.4 * line), 0.5, 0)
        left = at.x() - room * len(_leaves(node)) / 2
        for child in node.children:
            own = room * len(_leaves(child))
            if not place(
                child, [at, QPointF(left + own / 2, at.y() + level * line)], on_stem and not fans
            ):
                return False
            left += own
        return True

    top = 0.9 if not tight else 1.8 if len(root.children) > 1 else 1.1
    if not place(root, [QPointF(width / 2 if leaves > 1 else width / 3, top * line)], True):
        return None
    areas = [words.area.adjusted(-2, 1, 2, -1) for words in drawing.labels]
    outside = any(area.left() < -2 or area.right() > width + 2 for area in areas)
    crowded = any(
        one.adjusted(-4, 0, 4, 0).intersects(other)
        for n, one in enumerate(areas)
        for other in areas[:n]
    )
    return None if outside or crowded else drawing


def _indented(root: Node, width: float, metrics: QFontMetricsF) -> Drawing:
    """A row for each node that has anything to say, as in a tree of folders. Long rows wrap."""
    line, drawing = metrics.height(), Drawing([], [])
    rows = count(0.6 * line, 1.02 * line)

    def place(node: Node, parent: QPointF | None, depth: int) -> None:
        at = QPointF((0.6 + 1.3 * depth) * line, next(rows))
        drawing.spots.append(
            Spot(node, [at] if parent is None else [parent, QPointF(parent.x(), at.y()), at])
        )
        margin = at.x() + 0.7 * line
        left, middle = margin, at.y()
        parts = (
            *((text, Role.PLAIN) for text in _own(node)),
            (node.edge, Role.REWARD),
            (node.joined, Role.FUTURE),
        )
        for text, role in parts:
            if text:
                length = metrics.horizontalAdvance(text)
                if left > margin and left + length > width:
                    left, middle = margin, next(rows)
                area = QRectF(left, middle - line / 2, length, line)
                drawing.labels.append(Words(text, area, node.role and role))
                left = area.right() + 0.7 * line
        for child in node.children:
            if any(_own(each) for each in (child, *_leaves(child))) or len(node.children) > 1:
                place(child, at, depth + 1)

    place(root, None, 0)
    return drawing


def lay_out(root: Node, width: float, metrics: QFontMetricsF, level: float) -> Drawing:
    """`level` is how many lines of text lie between a node and its children."""
    if len(_leaves(root)) == 1:
        level = min(level, 3.3 * level / _depth(root))
    attempts = (_downward(root, width, metrics, level, tight) for tight in (False, True))
    return next(filter(None, attempts), None) or _indented(root, width, metrics)
