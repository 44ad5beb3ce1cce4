"""The widget that shows a world: zooming, panning and tooltips. Editing is added by `gui.tools`."""

import math
from collections.abc import Callable
from html import escape

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from engine.explain.cells import StateFacts, state_facts
from engine.worlds.grid import Cell, Grid
from gui import theme
from gui.canvas import graphs
from gui.canvas.colours import bar_width
from gui.canvas.painting import extent, paint_scene, world_area
from gui.canvas.projection import Projection
from gui.canvas.scene import Scene
from gui.canvas.sprites import SpriteStamper
from gui.canvas.terrain import paint_terrain


def facts_html(facts: StateFacts) -> str:
    def line(cells: tuple[str, ...], bold: bool) -> str:
        style = f"white-space: pre; padding-right: 10px; font-weight: {600 if bold else 400}"
        return (
            "<tr>" + "".join(f'<td style="{style}">{escape(cell)}</td>' for cell in cells) + "</tr>"
        )

    rows = [line(action[:4], action.greedy) for action in facts.actions]
    table = f"<table>{line(('action', 'Q', 'true q', 'leads to'), False)}{''.join(rows)}</table>"
    lines = "".join(f"<br>{escape(text)}" for text in facts.lines)
    heading = f'<p style="white-space: pre"><b>{escape(facts.title)}</b>{lines}</p>'
    return heading + table if rows else heading


class WorldView(QWidget):
    """Shows a scene through a projection that the user can move."""

    def __init__(self, scene: Scene, with_bar: bool = True) -> None:
        super().__init__()
        self.shown, self._with_bar = scene, with_bar
        self.glide = 1.0
        self.decorate: Callable[[QPainter], None] | None = None
        """Paints the editor's cursor and selection."""
        self._moved: Projection | None = None
        self._grip: QPointF | None = None
        self._stamper = SpriteStamper()
        self._terrain: tuple[tuple[object, ...], QPixmap] | None = None
        self.setAccessibleName("World")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(160, 100)

    def show_scene(self, scene: Scene) -> None:
        if scene.world is not self.shown.world and extent(scene.world) != extent(self.shown.world):
            self._moved = None
        self.shown = scene
        self.update()

    def set_glide(self, glide: float) -> None:
        if glide != self.glide:
            self.glide = glide
            self.update()

    @property
    def projection(self) -> Projection:
        """It keeps the world fitted until the user zooms or pans."""
        ratio = self.devicePixelRatioF()
        if self._moved and self._moved.ratio == ratio:
            return self._moved.snapped()
        area = self._area
        return Projection.fitting(*extent(self.shown.world), area, ratio)

    @property
    def _area(self) -> QRectF:
        bar = bar_width(self.fontMetrics()) if self._with_bar else 0
        return world_area(QRectF(self.rect()), bar)

    def fit(self) -> None:
        self._moved = None
        self.update()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        self._moved = (self._moved or self.projection).zoomed(
            factor, about or QRectF(self.rect()).center()
        )
        self.update()

    def pan(self, by: QPointF) -> None:
        self._moved = (self._moved or self.projection).panned(by)
        self.update()

    def reveal(self, cell: Cell) -> None:
        area, centre = self._area, self.projection.centre(cell)
        if not area.contains(centre):
            self.pan(area.center() - centre)

    def state_at(self, point: QPointF) -> int | None:
        world, place = self.shown.world, self.projection.place(point)
        if not isinstance(world, Grid):
            return graphs.state_at(world, place)
        cell = math.floor(place[0]), math.floor(place[1])
        return world.state(cell) if world.contains(cell) else None

    def facts(self, state: int | None) -> str:
        scene = self.shown
        if state is None or scene.run_state is None:
            return ""
        return facts_html(state_facts(scene.run_state, scene.truth, state))

    def paintEvent(self, event: QPaintEvent) -> None:
        look, projection, area = theme.current(), self.projection, QRectF(self.rect())
        with QPainter(self) as painter:
            painter.fillRect(area, QColor(look.paper))

            def terrain() -> None:
                painter.drawPixmap(0, 0, self._terrain_layer(projection, look))

            paint_scene(
                painter,
                area,
                self.shown,
                look,
                projection,
                self._stamper,
                terrain,
                self.glide,
                self._with_bar,
            )
            if self.decorate:
                self.decorate(painter)

    def _terrain_layer(self, projection: Projection, look: theme.Theme) -> QPixmap:
        grid = self.shown.world
        assert isinstance(grid, Grid)
        key = grid, projection, look, self.size()
        if self._terrain is None or self._terrain[0] != key:
            layer = QPixmap(self.size() * projection.ratio)
            layer.setDevicePixelRatio(projection.ratio)
            layer.fill(Qt.GlobalColor.transparent)
            with QPainter(layer) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                paint_terrain(painter, self._stamper, projection, QRectF(self.rect()), grid, look)
            self._terrain = key, layer
        return self._terrain[1]

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(
                event.globalPos(), self.facts(self.state_at(QPointF(event.pos()))), self
            )
            return True
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom(1 + event.value(), event.position())
            return True
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A wheel zooms. Two fingers on a trackpad pan, or zoom with Ctrl."""
        if event.phase() != Qt.ScrollPhase.NoScrollPhase and not event.modifiers():
            self.pan(QPointF(event.pixelDelta()))
        else:
            self.zoom(1.0015 ** event.angleDelta().y(), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Any press that the editor leaves alone begins a pan."""
        self._grip = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None and event.buttons():
            by = event.position() - self._grip
            if self._moved or by.manhattanLength() > 4:
                self.pan(by)
                self._grip = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None
