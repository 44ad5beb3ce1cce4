"""The parts of a grid that change only when it is edited."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from engine.arrays import Integers
from engine.wording import signed
from engine.worlds.grid import Grid, Kind
from engine.worlds.moves import COMPASS
from engine.worlds.shapes import Box
from gui.canvas import shapes
from gui.canvas.projection import Projection
from gui.canvas.sprites import Drawing, Stamper
from gui.theme import Theme, faded

BADGES_FROM = 38
_MOST_JUMPS = 300


def ground_colours(grid: Grid, theme: Theme) -> Integers:
    """ARGB by state."""
    table = np.array([QColor(shapes.ground(kind, theme)).rgba() for kind in Kind], np.uint32)
    return table[grid.kinds.ravel()]


def _lines(painter: QPainter, projection: Projection, box: Box, theme: Theme) -> None:
    area = projection.rect(box)
    xs = [area.left() + projection.size * n for n in range(box.columns + 1)]
    ys = [area.top() + projection.size * n for n in range(box.rows + 1)]
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(QPen(faded(theme.paper, 0.7 if projection.size > 20 else 0.3), 1))
    lines = [QLineF(x, area.top(), x, area.bottom()) for x in xs]
    painter.drawLines(lines + [QLineF(area.left(), y, area.right(), y) for y in ys])
    painter.restore()


def _reward_text(grid: Grid, key: int) -> str:
    reward, noise = grid.reward_of(key), grid.specials[key].noise
    text = f"+{signed(reward, 3)}" if reward > 0 else signed(reward, 3)
    return f"{text}±{signed(noise, 2)}" if noise else text


def _jumps(painter: QPainter, projection: Projection, grid: Grid) -> None:
    for row, column in np.argwhere(grid.kinds == Kind.JUMP)[:_MOST_JUMPS].tolist():
        to = grid.specials[int(grid.cells[row, column])].to
        if to and to != [row, column]:
            line = shapes.arc(
                projection.point(row + 0.8, column + 0.8),
                projection.point(to[0] + 0.3, to[1] + 0.75),
                0.18,
            )
            shapes.haloed(painter, line, shapes.JUMP, max(projection.size / 30, 1))
            shapes.arrowhead(painter, line, max(projection.size / 5, 5), shapes.JUMP)


class _Ground(NamedTuple):
    """The part of a grid that is in view, and the means to stamp on it."""

    grid: Grid
    box: Box
    size: float
    stamp: Callable[[object, Drawing, Integers], None]


def _patterns(ground: _Ground, theme: Theme) -> None:
    def draw(painter: QPainter, kind: int) -> None:
        if kind == Kind.START and ground.size < 32:
            shapes.start_frame(painter)
        else:
            shapes.terrain(painter, kind, theme)

    smallest = {Kind.FLOOR: np.inf, Kind.WALL: 14, Kind.CLIFF: 8}
    keys = np.array([kind if ground.size >= smallest.get(kind, 0) else -1 for kind in Kind])
    ground.stamp(("terrain", theme), draw, keys[ground.grid.kinds[ground.box.slices]])


def _wind(ground: _Ground) -> None:
    def draw(painter: QPainter, key: int) -> None:
        badge = max(0.36, 11 / ground.size) if ground.size >= 20 else 0.0
        shapes.wind(painter, COMPASS[key % 4], key // 4, badge)

    down, right = np.moveaxis(ground.grid.wind[ground.box.slices].astype(int), -1, 0)
    way = np.select([down < 0, right > 0, down > 0], [0, 1, 2], 3)
    blows = ((down | right) != 0) & ground.grid.standable[ground.box.slices]
    ground.stamp("wind", draw, np.where(blows, 4 * np.abs(down + right) + way, -1))


def _rewards(ground: _Ground) -> None:
    grid, cells = ground.grid, ground.grid.cells[ground.box.slices].astype(int)
    texts = {
        key: _reward_text(grid, key) for key in np.unique(cells).tolist() if key in grid.specials
    }

    def draw(painter: QPainter, key: int) -> None:
        if 12 <= ground.size < BADGES_FROM:
            painter.translate(0, 0.14)
            painter.scale(*[min(2.6, 7.5 / len(texts[key]))] * 2)
            shapes.badge(painter, texts[key], 0, 0, QColor("#ffe28a"), shapes.INK)
        elif ground.size < BADGES_FROM:
            painter.fillPath(shapes.disc(0.17, -0.3, -0.3), QColor("#ffcf33"))
        else:
            shapes.badge(painter, texts[key], -0.32, -0.32, QColor("#ffe28a"), shapes.INK)

    ground.stamp(tuple(texts.items()), draw, np.where(cells > max(Kind), cells, -1))


def _thin_walls(ground: _Ground, theme: Theme) -> None:
    def draw(painter: QPainter, sides: int) -> None:
        for below in (False, True):
            if sides >> below & 1:
                shapes.thin_wall(painter, below, theme, max(0.11, 1 / ground.size))

    sides = ground.grid.thin_walls[ground.box.slices] @ np.array([1, 2])
    ground.stamp(("thin", theme), draw, np.where(sides, sides, -1))


def paint_terrain(
    painter: QPainter,
    stamper: Stamper,
    projection: Projection,
    area: QRectF,
    grid: Grid,
    theme: Theme,
) -> None:
    box = projection.visible(area, grid.shape)

    def stamp(name: object, draw: Drawing, keys: Integers) -> None:
        stamper.stamp(painter, projection, name, draw, keys, projection.centres(box))

    ground = _Ground(grid, box, projection.size, stamp)
    _patterns(ground, theme)
    if projection.size >= 9:
        _lines(painter, projection, box, theme)
    if projection.size >= 4 and grid.wind.any():
        _wind(ground)
    if grid.thin_walls.any():
        _thin_walls(ground, theme)
    if grid.specials:
        _rewards(ground)
        _jumps(painter, projection, grid)
