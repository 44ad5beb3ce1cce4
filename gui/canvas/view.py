"""A world as a pyqtgraph panel: its layers in a ViewBox, between rulers. `gui.tools` adds editing."""

import math
from collections.abc import Callable
from html import escape
from typing import Any

import pyqtgraph
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QHelpEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QSizePolicy, QToolTip

from engine.explain.cells import StateFacts, state_facts
from engine.worlds.coordinates import Cell
from engine.worlds.grid import Grid
from gui import theme
from gui.canvas import rulers
from gui.canvas.frame import Frame
from gui.canvas.gestures import Scrolling
from gui.canvas.painting import LAYERS, Painting, extent
from gui.canvas.pictures import paint_title, title_height
from gui.canvas.projection import Projection
from gui.canvas.scene import Scene
from gui.canvas.sprites import SpriteStamper

LARGEST_CELL = 260.0
_EVERYWHERE = QRectF(-1e4, -1e4, 2e4, 2e4)


def facts_html(facts: StateFacts) -> str:
    def line(cells: tuple[str, ...], bold: bool) -> str:
        style = f"white-space: pre; padding-right: 10px; font-weight: {600 if bold else 400}"
        return (
            "<tr>" + "".join(f'<td style="{style}">{escape(cell)}</td>' for cell in cells) + "</tr>"
        )

    headings: tuple[str, ...] = "action", "Q", "true q", "leads to"
    if any(action.believed for action in facts.actions):
        headings += ("in the model",)
    rows = [line(action[:5][: len(headings)], action.greedy) for action in facts.actions]
    table = f"<table>{line(headings, False)}{''.join(rows)}</table>"
    lines = "".join(f"<br>{escape(text)}" for text in facts.lines)
    heading = f'<p style="white-space: pre"><b>{escape(facts.title)}</b>{lines}</p>'
    return heading + table if rows else heading


class _LayerItem(pyqtgraph.GraphicsObject):  # type: ignore[misc]
    """One layer. It paints in pixels, so that lines and sprites are crisp at any zoom."""

    def __init__(self, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._paint = paint

    def boundingRect(self) -> QRectF:
        return _EVERYWHERE

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setWorldTransform(QTransform())
        self._paint(painter)


class WorldView(pyqtgraph.GraphicsView):  # type: ignore[misc]
    """The ViewBox is no larger than the world and never looks past its edge, so it cannot be lost."""

    clicked = Signal(object)
    """With the state under a click that nothing else took, or None."""

    def __init__(self, scene: Scene, with_rulers: bool = True) -> None:
        self._placed_for: tuple[object, ...] | None = None
        super().__init__()
        self.shown, self._with_rulers = scene, with_rulers
        self.glide = 1.0
        self.decorate: Callable[[QPainter], None] = lambda painter: None
        """Paints the editor's cursor and selection."""
        self._zoomed_to: float | None = None
        """The pixels a cell, unless the world is fitted."""
        self._grip: QPointF | None = None
        self._pressed_at = QPointF()
        self._stamper, self._scrolling = SpriteStamper(), Scrolling()
        self._painting: Painting | None = None
        self.box = pyqtgraph.ViewBox(invertY=True, enableMouse=False, enableMenu=False)
        self.box.setFlag(QGraphicsItem.GraphicsItemFlag.ItemClipsChildrenToShape, False)
        self.box.disableAutoRange()
        self.rulers = [pyqtgraph.AxisItem(side, linkView=self.box) for side in ("left", "top")]
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        for ruler in self.rulers:
            ruler.setZValue(self.box.zValue() - 1)
            ruler.setPen(None)
            self.scene().addItem(ruler)
        self.scene().addItem(self.box)
        for layer in LAYERS:
            self._add_layer(lambda painter, layer=layer: layer(self.painting, painter))
        self._add_layer(self._paint_title)
        self._add_layer(lambda painter: self.decorate(painter))
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setAccessibleName("World")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(80, 50)
        self._placed_for = ()

    def sizeHint(self) -> QSize:
        """Qt's own follows the present size, so that views side by side would stay unequal."""
        return QSize(self.minimumSize())

    def _add_layer(self, paint: Callable[..., None]) -> None:
        self.box.addItem(_LayerItem(paint), ignoreBounds=True)

    @property
    def _title_height(self) -> int:
        return title_height(self.font()) if self.shown.title else 0

    @property
    def _title_area(self) -> QRectF:
        bottom = self.box.geometry().top() - rulers.margins(self.shown.world, self.font()).top()
        return QRectF(0, bottom - self._title_height, self.width(), self._title_height)

    def _paint_title(self, painter: QPainter) -> None:
        if self.shown.title:
            painter.setFont(self.font())
            paint_title(painter, self._title_area, self.shown.title, theme.current())

    def show_scene(self, scene: Scene) -> None:
        if scene.world is not self.shown.world and extent(scene.world) != extent(self.shown.world):
            self._zoomed_to = None
        self.shown = scene
        self.redraw()

    def set_glide(self, glide: float) -> None:
        if glide != self.glide:
            self.glide = glide
            self.redraw()

    def redraw(self) -> None:
        self._painting = None
        self.viewport().update()

    @property
    def painting(self) -> Painting:
        projection = self.projection
        if self._painting is None:
            below_the_title = self._title_area.bottom() if self.shown.title else 0
            areas = self.box.geometry(), QRectF(self.rect()).adjusted(0, below_the_title, 0, 0)
            look, stamper = theme.current(), self._stamper
            self._painting = Painting(
                Frame(self.shown, look, projection, *areas, self.font(), stamper, self.glide)
            )
        return self._painting

    # Placing the ViewBox

    @property
    def projection(self) -> Projection:
        """As the ViewBox has it."""
        self._keep_placed()
        return self._projection

    @property
    def _room(self) -> QRectF:
        edges = rulers.margins(self.shown.world, self.font(), self._with_rulers)
        return QRectF(self.rect()).marginsRemoved(edges).adjusted(0, self._title_height, 0, 0)

    @property
    def _fitted(self) -> Projection:
        return Projection.fitting(*extent(self.shown.world), self._room, self.devicePixelRatioF())

    def _keep_placed(self) -> None:
        world, ratio = self.shown.world, self.devicePixelRatioF()
        needs = (
            type(world),
            extent(world),
            isinstance(world, Grid) and world.coordinates,
            self._title_height,
            self.size(),
            self.font(),
            ratio,
            theme.current(),
        )
        if needs != self._placed_for:
            self._placed_for = needs
            self._place(self._projection.point(0, 0) if self._zoomed_to else QPointF())

    def _place(self, corner: QPointF) -> None:
        """With the world's top left as near to that point as keeps the room filled."""
        room, wanted, (rows, columns) = self._room, self._fitted, extent(self.shown.world)
        if self._zoomed_to and self._zoomed_to > wanted.size:
            size = Projection(size=self._zoomed_to, ratio=wanted.ratio).snapped().size

            def within(at: float, low: float, high: float, length: float) -> float:
                return (
                    (low + high - length) / 2
                    if length <= high - low
                    else min(max(at, high - length), low)
                )

            left = within(corner.x(), room.left(), room.right(), columns * size)
            top = within(corner.y(), room.top(), room.bottom(), rows * size)
            wanted = Projection(left, top, size, wanted.ratio).snapped()
        else:
            self._zoomed_to = None
        area = QRectF(wanted.point(0, 0), wanted.point(rows, columns))
        area = area.intersected(room) if self._zoomed_to else area
        (top, left), (bottom, right) = (
            wanted.place(area.topLeft()),
            wanted.place(area.bottomRight()),
        )
        self.box.setGeometry(area)
        self.box.setRange(xRange=(left, right), yRange=(top, bottom), padding=0)
        origin, unit = (self.box.mapViewToScene(QPointF(at, at)) for at in (0, 1))
        self._projection: Projection = Projection(
            origin.x(), origin.y(), unit.x() - origin.x(), wanted.ratio
        ).snapped()
        self._place_rulers(area)
        self.redraw()

    def _place_rulers(self, area: QRectF) -> None:
        world, font, look = self.shown.world, self.font(), theme.current()
        edges = rulers.margins(world, font)
        beside = QRectF(area.left() - edges.left(), area.top(), edges.left(), area.height())
        above = QRectF(area.left(), area.top() - edges.top(), area.width(), edges.top())
        self.setBackground(look.paper)
        self.rulers[0].setWidth(edges.left())
        self.rulers[1].setHeight(edges.top())
        each = zip(
            self.rulers, (beside, above), (rulers.row_ticks, rulers.column_ticks), strict=True
        )
        for ruler, place, ticks in each:
            ruler.setVisible(self._with_rulers and isinstance(world, Grid))
            ruler.setGeometry(place)
            ruler.setTextPen(look.muted)
            ruler.setStyle(
                tickFont=rulers.ruler_font(font), tickLength=0, hideOverlappingLabels=False
            )
            ruler.setTicks(
                [ticks(world, self._projection.size, font)] if isinstance(world, Grid) else []
            )

    def fit(self) -> None:
        self._zoomed_to = None
        self._place(QPointF())

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        now, about = self.projection, about or self._room.center()
        self._zoomed_to = min((self._zoomed_to or now.size) * factor, LARGEST_CELL)
        size = Projection(size=self._zoomed_to, ratio=now.ratio).snapped().size
        self._place(about + (now.point(0, 0) - about) * size / now.size)

    def pan(self, by: QPointF) -> None:
        self._place(self.projection.point(0, 0) + by)

    def reveal(self, cell: Cell) -> None:
        room, centre = self._room, self.projection.centre(cell)
        if not room.contains(centre):
            self.pan(room.center() - centre)

    # The pointer

    def state_at(self, point: QPointF) -> int | None:
        world, place = self.shown.world, self.projection.place(point)
        if not isinstance(world, Grid):
            return self.painting.frame.sight.state_at(point)
        if not self.box.geometry().contains(point):
            return None
        cell = math.floor(place[0]), math.floor(place[1])
        return world.state(cell) if world.contains(cell) else None

    def facts(self, state: int | None) -> str:
        scene = self.shown
        if state is None or scene.run_state is None:
            return ""
        return facts_html(state_facts(scene.run_state, scene.truth, state))

    def paintEvent(self, event: QPaintEvent) -> None:
        self._keep_placed()
        super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._placed_for is not None:
            self._keep_placed()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(
                event.globalPos(), self.facts(self.state_at(QPointF(event.pos()))), self
            )
            return True
        if isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self.zoom(1 + event.value(), event.position())
            elif event.gestureType() == Qt.NativeGestureType.PanNativeGesture:
                self.pan(event.delta())
            return True
        return bool(super().viewportEvent(event))

    def wheelEvent(self, event: QWheelEvent) -> None:
        factor, by = self._scrolling.read(event)
        if factor == 1:
            self.pan(by)
        else:
            self.zoom(factor, event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Any press that the editor leaves alone begins a pan."""
        self._grip = self._pressed_at = event.position()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None and event.buttons():
            self.pan(event.position() - self._grip)
            self._grip = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_still = (event.position() - self._pressed_at).manhattanLength() < 4
        if self._grip is not None and is_still and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self.state_at(event.position()))
        self._grip = None
