"""Draws a backup diagram."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from engine.notation.diagrams import Node, Shape
from engine.notation.symbols import Role
from gui import theme
from gui.canvas import shapes


def _leaves(node: Node) -> int:
    return sum(map(_leaves, node.children)) or 1


def _depth(node: Node) -> int:
    return 1 + max(map(_depth, node.children), default=0)


class Diagram(QWidget):
    """A backup diagram, with its root at the top."""

    def __init__(self) -> None:
        super().__init__()
        self._root: Node | None = None
        self.setAccessibleName("Backup diagram")

    def show_tree(self, root: Node | None) -> None:
        self._root = root
        self.setFixedHeight(
            round(1.9 * self.fontMetrics().height() * (_depth(root) if root else 0))
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._root:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                level = self.height() / _depth(self._root)
                room = min(self.width() / _leaves(self._root), 1.3 * level)
                self._paint(painter, self._root, QPointF(self.width() / 2, level / 2), room, level)

    def _paint(self, painter: QPainter, node: Node, at: QPointF, room: float, level: float) -> None:
        look, left = theme.current(), at.x() - room * _leaves(node) / 2
        for child in node.children:
            below = QPointF(left + room * _leaves(child) / 2, at.y() + level)
            left += room * _leaves(child)
            rewarded = node.shape is Shape.ACTION and child.role is not None
            painter.setPen(
                shapes.pen(
                    look.of_role(Role.REWARD if rewarded else child.role), 2 if child.role else 1
                )
            )
            painter.drawLine(at, below)
            self._paint(painter, child, below, room, level)
        colour, radius = look.of_role(node.role), min(level / 4.2, room / 2.3)
        box = QRectF(at - QPointF(radius, radius), at + QPointF(radius, radius))
        painter.setPen(shapes.pen(colour, 1.8))
        painter.setBrush(colour if node.shape is Shape.ACTION else QColor(look.window))
        if node.shape is Shape.TERMINAL:
            painter.drawRect(box)
        elif node.shape is Shape.MORE:
            painter.fillRect(box.adjusted(0, -2, 0, 2), QColor(look.window))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, "⋮")
        else:
            painter.drawEllipse(at, *[radius * (0.6 if node.shape is Shape.ACTION else 1)] * 2)
        painter.setPen(QColor(look.text))
        painter.drawText(at + QPointF(radius + 8, 2), node.joined)
