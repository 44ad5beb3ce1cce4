"""Draws a backup diagram."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.notation.diagrams import Node, Shape
from engine.notation.symbols import Role
from gui import theme
from gui.canvas import shapes
from gui.learn.diagram_layout import Drawing, lay_out
from gui.theme import Theme

_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
_TIGHT, _ROOMY = 2.1, 3.2
"""The lines of text from one level to the next."""


def _colour(role: Role | None, look: Theme) -> QColor:
    return look.of_role(role) if role else QColor(look.muted)


def _paint_node(painter: QPainter, node: Node, at: QPointF, radius: float, look: Theme) -> None:
    colour, box = _colour(node.role, look), shapes.square(at, 2 * radius)
    painter.setPen(shapes.pen(colour, 2 if node.role else 1))
    painter.setBrush(colour if node.shape is Shape.ACTION else QColor(look.window))
    if node.shape is Shape.TERMINAL:
        painter.drawRect(box)
    elif node.shape is Shape.MORE:
        painter.fillRect(box.adjusted(0, -2, 0, 2), QColor(look.window))
        painter.drawText(box, _CENTRED, "⋮")
    else:
        painter.drawEllipse(at, *[radius * (0.55 if node.shape is Shape.ACTION else 1)] * 2)


class Diagram(QWidget):
    """A backup diagram, as high as it needs to be."""

    def __init__(self) -> None:
        super().__init__()
        self._root: Node | None = None
        self.drawing = Drawing([], [])
        self.setAccessibleName("Backup diagram")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_tree(self, root: Node | None) -> None:
        self._root, metrics = root, QFontMetricsF(self.font())
        line, self.drawing = metrics.height(), Drawing([], [])
        level = _ROOMY if self.window().height() > 46 * line else _TIGHT
        if root:
            self.drawing = lay_out(root, self.width(), metrics, level)
        spots, labels = self.drawing
        bottoms = [
            *(spot.way[-1].y() + line / 2 for spot in spots),
            *(w.area.bottom() for w in labels),
        ]
        self.setFixedHeight(round(max(bottoms, default=0)) + 1)
        self.update()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange):
            self.show_tree(self._root)
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        look = theme.current()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            spots, labels = self.drawing
            for node, way in sorted(spots, key=lambda spot: bool(spot.node.role)):
                painter.setPen(shapes.pen(_colour(node.role, look), 2 if node.role else 1))
                painter.drawPolyline(way)
            for node, way in spots:
                _paint_node(painter, node, way[-1], 0.46 * self.fontMetrics().height(), look)
            for text, area, role in labels:
                painter.setPen(_colour(role, look))
                painter.drawText(area, _CENTRED, text)
