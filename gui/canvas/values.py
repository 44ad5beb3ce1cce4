"""What has been learned, as the colours of cells, wedges and arrows."""

import numpy as np
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath

from engine.arrays import Flags, Integers
from engine.charts.overlays import Overlay
from engine.worlds.grid import Kind
from engine.worlds.moves import Direction
from engine.worlds.shapes import Box
from gui.canvas import shapes
from gui.canvas.cell_layout import CellLayout, Detail
from gui.canvas.colours import FAR_BELOW, LEVELS
from gui.canvas.frame import Frame
from gui.canvas.sprites import SpriteStamper
from gui.theme import Theme, faded

_MOST_RECTANGLES = 12_000
_COARSENESS = 4
"""An action's colour is one of every so many levels, so that there are few sprites."""
_SHADES = LEVELS // _COARSENESS
_UNTOUCHED, _FAR_BELOW, _GREEDY = range(_SHADES, _SHADES + 3)
_LOOKS = _GREEDY + 1
_SIZES = 12
_NARROWEST_GAP, _WIDEST_GAP = 0.01, 2.0
"""Those of the largest and the smallest arrow, as shares of the largest value."""


def paint_colours(painter: QPainter, frame: Frame) -> None:
    box = frame.box
    if isinstance(frame.stamper, SpriteStamper) or len(frame.colours) > _MOST_RECTANGLES:
        pixels = np.ascontiguousarray(frame.colours, np.uint32)
        image = QImage(pixels.data, box.columns, box.rows, QImage.Format.Format_RGB32)
        painter.drawImage(frame.projection.rect(box), image)
    else:
        for cell, colour in zip(box.cells, frame.colours.tolist(), strict=True):
            painter.fillRect(frame.projection.rect(Box(*cell, 1, 1)), QColor(colour))
    if frame.layout.detail is Detail.WEDGES:
        _paint_wedges(painter, frame)


def _shades(frame: Frame) -> Integers:
    """Cells by actions: the step of the scale, or _UNTOUCHED."""
    overlay, scale = frame.scene.overlay, frame.scene.scale
    assert overlay is not None
    changed = frame.in_view(overlay.changed_actions)
    if scale is None or overlay.by_action is None:
        return np.full(changed.shape, _UNTOUCHED)
    values = frame.in_view(overlay.by_action)
    shades = scale.levels(values) // _COARSENESS
    if frame.layout.detail is Detail.ARROWS:
        shades = np.where(scale.is_far_below(values), _FAR_BELOW, shades)
    return np.where(changed & ~np.isnan(values), shades, _UNTOUCHED)


def _palette(frame: Frame) -> Integers:
    """ARGB by shade."""
    scale = frame.scene.scale
    steps = scale.table[_COARSENESS // 2 :: _COARSENESS] if scale else np.zeros(_SHADES, np.uint32)
    return np.append(steps, np.array([QColor(frame.theme.floor).rgba(), FAR_BELOW], np.uint32))


def wedge_colours(frame: Frame) -> Integers:
    """Cells by actions: ARGB."""
    return _palette(frame)[_shades(frame)]


def _paint_wedges(painter: QPainter, frame: Frame) -> None:
    directions, palette = frame.grid.directions, _palette(frame)

    def draw(painter: QPainter, key: int) -> None:
        action, shade = divmod(key, _LOOKS)
        outline = shapes.wedge(directions[action], len(directions))
        painter.fillPath(outline, QColor(int(palette[shade])))
        painter.strokePath(outline, shapes.pen(faded(frame.theme.paper, 0.45), 0.012))

    keys = np.arange(len(directions)) * _LOOKS + _shades(frame)
    name = "wedges", directions, int(palette[0])
    frame.stamp(painter, name, draw, np.where(_choosing(frame)[:, None], keys, -1))


def arrow_shape(layout: CellLayout, way: Direction, share: float = 1.0) -> QPainterPath:
    """An action's arrow, at a share of its full size. Staying put is a dot."""
    if not (way.down or way.right):
        below, radius = layout.stay
        return shapes.disc(radius * share, 0, below)
    inner, outer, half = layout.arrow(way)
    spare = (1 - share) * (outer - inner)
    return shapes.triangle(way, inner + 0.4 * spare, outer - 0.6 * spare, half * share)


def paint_valued_arrow(
    painter: QPainter, shape: QPainterPath, argb: int, line: float, rim: float = 0.55
) -> None:
    painter.fillPath(shape, QColor(argb))
    painter.strokePath(
        shape, shapes.pen(shapes.CHALK if argb == FAR_BELOW else faded(shapes.INK, rim), line)
    )


def paint_untouched_arrow(
    painter: QPainter, shape: QPainterPath, theme: Theme, line: float
) -> None:
    painter.strokePath(shape, shapes.pen(faded(theme.muted, 0.65), line))


def paint_chosen_arrow(painter: QPainter, shape: QPainterPath, theme: Theme, line: float) -> None:
    """In the dark its cell may be dark too."""
    if theme.dark:
        painter.strokePath(shape, shapes.pen(faded(shapes.CHALK, 0.55), 1.6 * line))
    painter.fillPath(shape, shapes.INK)


def _sizes(frame: Frame, overlay: Overlay) -> Integers:
    """The further an action is behind the best, the smaller, on a scale of ratios so that a fall fits too."""
    q, values = frame.in_view(overlay.q), overlay.tables.values
    largest = np.abs(values[np.isfinite(values)]).max(initial=0.0) or 1.0
    with np.errstate(all="ignore"):
        gaps = (q.max(axis=-1, keepdims=True) - q) / largest
        shares = np.log(gaps / _WIDEST_GAP) / np.log(_NARROWEST_GAP / _WIDEST_GAP)
    return np.asarray(np.clip(np.nan_to_num(shares), 0, 1) * (_SIZES - 1), np.int64)


def _choosing(frame: Frame) -> Flags:
    return np.asarray(frame.live & (frame.kinds != Kind.EXIT))


def _every_arrow(painter: QPainter, frame: Frame, overlay: Overlay) -> None:
    directions, layout, palette = frame.grid.directions, frame.layout, _palette(frame)
    line, rim = max(0.013, 0.8 / frame.size), min(frame.size / 90, 0.55)

    def draw(painter: QPainter, key: int) -> None:
        rest, size = divmod(key, _SIZES)
        action, look = divmod(rest, _LOOKS)
        way = directions[action]
        if look == _GREEDY:
            paint_chosen_arrow(painter, arrow_shape(layout, way), frame.theme, line)
        elif look == _UNTOUCHED:
            paint_untouched_arrow(painter, arrow_shape(layout, way, 0.4), frame.theme, line)
        else:
            share = 0.95 if look == _FAR_BELOW else 0.42 + 0.46 * size / (_SIZES - 1)
            paint_valued_arrow(
                painter, arrow_shape(layout, way, share), int(palette[look]), line, rim
            )

    shades, changed = _shades(frame), frame.in_view(overlay.changed_actions)
    looks = np.where(frame.in_view(overlay.greedy) & changed, _GREEDY, shades)
    sizes = np.where(looks < _SHADES, _sizes(frame, overlay), 0)
    keys = (np.arange(len(directions)) * _LOOKS + looks) * _SIZES + sizes
    shown = _choosing(frame) & changed.any(axis=1)
    name = "arrows", directions, layout, int(palette[0])
    frame.stamp(painter, name, draw, np.where(shown[:, None], keys, -1))


def _chosen_arrows(painter: QPainter, frame: Frame, chosen: Flags, shown: Flags) -> None:
    """One picture a cell. Where several actions share the choice, their arrows are smaller."""
    directions, layout = frame.grid.directions, frame.layout

    def draw(painter: QPainter, key: int) -> None:
        ways = [way for action, way in enumerate(directions) if key >> action & 1]
        for way in ways:
            shape = arrow_shape(
                layout, way, 1.0 if len(ways) == 1 or layout.detail is Detail.WEDGES else 0.7
            )
            if layout.detail is Detail.GREEDY and len(ways) == 1 and (way.down or way.right):
                shape = shapes.triangle(way, -0.24, 0.36, 0.26)
            if layout.detail is Detail.GREEDY:
                painter.fillPath(shape, faded(shapes.INK, 0.75))
            else:
                paint_chosen_arrow(painter, shape, frame.theme, 0.8 / frame.size)

    sets = frame.in_view(chosen) @ (1 << np.arange(len(directions), dtype=np.int16))
    frame.stamp(
        painter, ("chosen", directions, layout), draw, np.where(shown & _choosing(frame), sets, -1)
    )


def paint_arrows(painter: QPainter, frame: Frame) -> None:
    scene, detail = frame.scene, frame.layout.detail
    overlay = scene.overlay
    if overlay is None or detail is Detail.NONE:
        return
    if scene.followed is not None:
        _chosen_arrows(painter, frame, scene.followed, frame.live)
    elif detail is Detail.ARROWS:
        _every_arrow(painter, frame, overlay)
    else:
        _chosen_arrows(painter, frame, overlay.greedy, frame.in_view(overlay.changed))
