"""A whole scene, layer upon layer."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from engine.worlds.grid import Grid
from engine.worlds.shapes import Box
from engine.worlds.world import World
from gui.canvas import graphs, marks, shapes
from gui.canvas.colours import bar_width, paint_bar
from gui.canvas.projection import Projection
from gui.canvas.scene import Scene
from gui.canvas.sprites import Stamper
from gui.canvas.terrain import paint_terrain
from gui.canvas.values import ValuePainter
from gui.theme import Theme

_MARGIN = 6


def extent(world: World) -> tuple[float, float]:
    """In rows and columns."""
    return world.shape if isinstance(world, Grid) else graphs.layout_of(world).shape


def world_area(area: QRectF, bar: float) -> QRectF:
    return area.adjusted(_MARGIN, _MARGIN, -max(bar, _MARGIN), -_MARGIN)


def locator(world: World, projection: Projection) -> marks.Locator:
    if isinstance(world, Grid):
        return lambda state: projection.centre(world.cell(state))
    places = graphs.layout_of(world).places
    return lambda state: (
        projection.point(*places[state]) if state < len(places) else QPointF(-1e4, -1e4)
    )


def paint_scene(
    painter: QPainter,
    area: QRectF,
    scene: Scene,
    theme: Theme,
    projection: Projection | None = None,
    stamper: Stamper | None = None,
    terrain: Callable[[], None] | None = None,
    glide: float = 1.0,
    with_bar: bool = True,
) -> None:
    """Without a projection the world is fitted to the area. `terrain` paints a cached copy of that layer."""
    world = scene.world
    bar = bar_width(painter.fontMetrics()) if with_bar else 0
    projection = projection or Projection.fitting(*extent(world), world_area(area, bar))
    stamper, beside_bar = stamper or Stamper(), area.adjusted(0, 0, -bar, 0)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setClipRect(beside_bar)
    if isinstance(world, Grid):
        values = ValuePainter(painter, stamper, projection, beside_bar, scene, theme)
        if values.box.rows and values.box.columns:
            values.paint_colours()
            if terrain:
                terrain()
            else:
                paint_terrain(painter, stamper, projection, beside_bar, world, theme)
            values.paint_arrows()
            painter.setPen(shapes.pen(theme.line, 1))
            painter.drawRect(
                projection.rect(Box(0, 0, *world.shape)).adjusted(-0.5, -0.5, 0.5, 0.5)
            )
            marks.paint_findings(painter, stamper, projection, beside_bar, scene)
            marks.paint_highlights(painter, projection, scene, locator(world, projection), theme)
            values.paint_numbers()
    else:
        graphs.paint_graph(painter, projection, scene, theme)
        marks.paint_highlights(painter, projection, scene, locator(world, projection), theme)
    marks.paint_agent(painter, projection, scene, locator(world, projection), glide)
    painter.restore()
    if with_bar and scene.scale and scene.overlay:
        left = min(projection.point(0, extent(world)[1]).x() + 4, beside_bar.right())
        title = (
            scene.overlay.title.replace("max ", "") if scene.options.wedges else scene.overlay.title
        )
        paint_bar(
            painter,
            QRectF(max(left, area.left()), area.top(), bar, area.height()),
            scene.scale,
            title,
            theme,
        )
