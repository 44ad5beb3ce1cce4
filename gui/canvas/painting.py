"""A whole scene, layer upon layer."""

from collections.abc import Callable
from functools import cached_property

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.worlds.grid import Grid
from engine.worlds.shapes import Box
from engine.worlds.world import World
from gui.canvas import glow, marks, model_marks, shapes, terrain, values
from gui.canvas.callouts import Callout, callouts_of, paint_callout
from gui.canvas.frame import Frame
from gui.canvas.graphs.labels import Label, labels_of
from gui.canvas.graphs.layout import layout_of
from gui.canvas.graphs.painting import paint_ground
from gui.canvas.graphs.writing import paint_words
from gui.canvas.numbers import Number, numbers_of, paint_numbers, paint_plates
from gui.canvas.paths import paint_paths
from gui.canvas.projection import Projection
from gui.canvas.scene import Scene
from gui.canvas.sprites import Stamper
from gui.canvas.tags import Tag, paint_tag, tags_of
from gui.theme import Theme

_OVERHANG = 9
"""The agent, a start and a goal may reach this many pixels past the world's edge."""


def extent(world: World) -> tuple[float, float]:
    """In rows and columns."""
    return world.shape if isinstance(world, Grid) else layout_of(world).shape


class Painting:
    """A frame's layers, from the bottom up. They paint in pixels."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self._on_grid = isinstance(frame.scene.world, Grid)

    @cached_property
    def _all_numbers(self) -> list[Number]:
        return numbers_of(self.frame) if self._on_grid else []

    @cached_property
    def _all_words(self) -> list[Label]:
        return [] if self._on_grid else labels_of(self.frame.sight, self.frame.font)

    @cached_property
    def callouts(self) -> list[Callout]:
        plates = [each.plate for part in (self._all_numbers, self._all_words) for each in part]
        return callouts_of(self.frame, plates, [tag.plate for tag in self.tags])

    @cached_property
    def tags(self) -> list[Tag]:
        return tags_of(self.frame, [label.plate for label in self._all_words])

    def _is_clear(self, plate: QRectF) -> bool:
        """What a callout could not avoid is left out, so that nothing is half covered."""
        return not any(plate.intersects(room) for room in self._rooms)

    @cached_property
    def _rooms(self) -> list[QRectF]:
        return [*(callout.room for callout in self.callouts), *(tag.plate for tag in self.tags)]

    @cached_property
    def numbers(self) -> list[Number]:
        """Those in a grid's cells."""
        numbers = self._all_numbers
        return [each for each in numbers if self._is_clear(each.plate)] if self._rooms else numbers

    @cached_property
    def words(self) -> list[Label]:
        """Those beside a graph's states, dots and branches."""
        return [label for label in self._all_words if self._is_clear(label.plate)]

    def _begin(self, painter: QPainter, overhang: float = 0.0) -> None:
        """Only a world that is partly out of view is clipped, since SVG's viewers differ on clips."""
        frame = self.frame
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(frame.font)
        whole = QRectF(
            frame.projection.point(0, 0), frame.projection.point(*extent(frame.scene.world))
        )
        if not frame.area.adjusted(-1, -1, 1, 1).contains(whole):
            area = frame.area.adjusted(-overhang, -overhang, overhang, overhang)
            painter.setClipRect(area if self._on_grid else frame.bounds)

    def ground(self, painter: QPainter) -> None:
        """All that passes under the numbers."""
        frame = self.frame
        self._begin(painter)
        if not self._on_grid:
            glow.paint_on_graph(painter, frame.sight)
            if beliefs := frame.scene.beliefs:
                model_marks.paint_on_graph(painter, frame.sight, frame.theme, beliefs)
            paint_ground(painter, frame.sight, frame.theme)
            return
        values.paint_colours(painter, frame)
        terrain.paint_terrain(painter, frame)
        painter.setPen(shapes.pen(frame.theme.line, 1))
        painter.drawRect(
            frame.projection.rect(Box(0, 0, *frame.grid.shape)).adjusted(-0.5, -0.5, 0.5, 0.5)
        )
        marks.paint_unreachable(painter, frame)
        paint_paths(painter, frame)
        paint_plates(painter, self.numbers)

    def arrows(self, painter: QPainter) -> None:
        if self._on_grid:
            self._begin(painter)
            glow.paint_on_grid(painter, self.frame)
            if beliefs := self.frame.scene.beliefs:
                model_marks.paint_on_grid(painter, self.frame, beliefs)
            else:
                values.paint_arrows(painter, self.frame)
            marks.paint_findings(painter, self.frame)

    def marks(self, painter: QPainter) -> None:
        self._begin(painter, 0 if self.frame.size > 4 * _OVERHANG else _OVERHANG)
        if self._on_grid:
            terrain.paint_signs(painter, self.frame)
        else:
            frame = self.frame
            paint_words(painter, frame.sight, frame.theme, frame.font, self.words)
        marks.paint_marks(painter, self.frame)
        paint_numbers(painter, self.frame, self.numbers)

    def labels(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for tag in self.tags:
            paint_tag(painter, self.frame, tag)
        for callout in self.callouts:
            paint_callout(painter, self.frame, callout)

    def paint(self, painter: QPainter) -> None:
        for layer in LAYERS:
            painter.save()
            layer(self, painter)
            painter.restore()


LAYERS: tuple[Callable[[Painting, QPainter], None], ...] = (
    Painting.ground,
    Painting.arrows,
    Painting.marks,
    Painting.labels,
)


def paint_scene(
    painter: QPainter,
    area: QRectF,
    scene: Scene,
    theme: Theme,
    stamper: Stamper | None = None,
    bounds: QRectF | None = None,
) -> Projection:
    """Fitted to an area, without a view. Its labels keep within `bounds`, or else that area."""
    projection = Projection.fitting(
        *extent(scene.world), area, painter.device().devicePixelRatioF()
    )
    frame = Frame(
        scene, theme, projection, area, bounds or area, painter.font(), stamper or Stamper()
    )
    Painting(frame).paint(painter)
    return projection
