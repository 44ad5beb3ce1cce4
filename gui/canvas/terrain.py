"""The parts of a grid that change only when it is edited."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

import engine
from engine import COMPASS, Box, Grid, Integers, Kind
from gui.canvas import shapes
from gui.canvas.camera import Camera
from gui.canvas.stamps import Stamper
from gui.theme import Theme, faded

BADGES_FROM = 38
_MOST_JUMPS = 300


def ground_colours(grid: Grid, theme: Theme) -> Integers:
    """ARGB by state."""
    table = np.array([QColor(shapes.ground(kind, theme)).rgba() for kind in Kind], np.uint32)
    return table[grid.kinds.ravel()]


def _lines(painter: QPainter, camera: Camera, box: Box, theme: Theme) -> None:
    area = camera.rect(box)
    xs = [area.left() + camera.size * n for n in range(box.columns + 1)]
    ys = [area.top() + camera.size * n for n in range(box.rows + 1)]
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(QPen(faded(theme.paper, 0.7 if camera.size > 20 else 0.3), 1))
    lines = [QLineF(x, area.top(), x, area.bottom()) for x in xs]
    painter.drawLines(lines + [QLineF(area.left(), y, area.right(), y) for y in ys])
    painter.restore()


def _reward_text(grid: Grid, key: int) -> str:
    reward, noise = grid.reward_of(key), grid.specials[key].noise
    return (
        "+" * (reward > 0) + engine.signed(reward, 3) + f"±{engine.signed(noise, 2)}" * bool(noise)
    )


def _jumps(painter: QPainter, camera: Camera, grid: Grid) -> None:
    for row, column in np.argwhere(grid.kinds == Kind.JUMP)[:_MOST_JUMPS].tolist():
        to = grid.specials[int(grid.cells[row, column])].to
        if to and to != [row, column]:
            line = shapes.arc(
                camera.point(row + 0.8, column + 0.8), camera.point(to[0] + 0.3, to[1] + 0.75), 0.18
            )
            shapes.haloed(painter, line, shapes.JUMP, max(camera.size / 30, 1))
            shapes.arrowhead(painter, line, max(camera.size / 5, 5), shapes.JUMP)


def paint_terrain(
    painter: QPainter, stamper: Stamper, camera: Camera, area: QRectF, grid: Grid, theme: Theme
) -> None:
    box = camera.visible(area, grid.shape)
    centres, kinds, size = camera.centres(box), grid.kinds[box.slices], camera.size
    small = size < BADGES_FROM

    def pattern(painter: QPainter, kind: int) -> None:
        if kind == Kind.START and small:
            shapes.start_frame(painter)
        else:
            shapes.terrain(painter, kind, theme)

    plain = np.isin(kinds, [Kind.FLOOR, *[Kind.WALL] * (size < 14), *[Kind.CLIFF] * (size < 8)])
    stamper.stamp(painter, camera, ("terrain", theme), pattern, np.where(plain, -1, kinds), centres)
    if size >= 9:
        _lines(painter, camera, box, theme)

    def wind(painter: QPainter, key: int) -> None:
        shapes.wind(painter, COMPASS[key % 4], key // 4, small)

    down, right = np.moveaxis(grid.wind[box.slices].astype(int), -1, 0)
    way = np.select([down < 0, right > 0, down > 0], [0, 1, 2], 3)
    blows = ((down | right) != 0) & (kinds != Kind.WALL) & (size >= 4)
    stamper.stamp(
        painter, camera, "wind", wind, np.where(blows, 4 * np.abs(down + right) + way, -1), centres
    )

    cells = grid.cells[box.slices].astype(int)
    texts = {
        key: "•" if small else _reward_text(grid, key)
        for key in np.unique(cells).tolist()
        if key in grid.specials
    }

    def reward(painter: QPainter, key: int) -> None:
        if small:
            painter.fillPath(shapes.disc(0.22), QColor("#ffcf33"))
        else:
            shapes.badge(painter, texts[key], -0.32, -0.32, QColor("#ffe28a"), shapes.INK)

    stamper.stamp(
        painter,
        camera,
        tuple(texts.items()),
        reward,
        np.where(cells > Kind.JUMP, cells, -1),
        centres,
    )

    def thin_walls(painter: QPainter, sides: int) -> None:
        for below in (False, True):
            if sides >> below & 1:
                shapes.thin_wall(painter, below, theme, max(0.11, 1 / size))

    sides = grid.thin_walls[box.slices] @ np.array([1, 2])
    stamper.stamp(painter, camera, ("thin", theme), thin_walls, np.where(sides, sides, -1), centres)
    _jumps(painter, camera, grid)
