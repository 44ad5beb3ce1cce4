"""The parts of a grid that change only when it is edited: those under the values, and those above."""

import numpy as np
from PySide6.QtCore import QLineF
from PySide6.QtGui import QColor, QPainter, QPen

from engine.arrays import Flags, Integers
from engine.wording import signed
from engine.worlds.grid import Grid, Kind
from engine.worlds.moves import COMPASS
from gui.canvas import shapes
from gui.canvas.frame import Frame
from gui.theme import faded

REWARD_PAPER = QColor("#ffe28a")
_CORNERS_FROM = 34
_SMALLEST_PIN = 17
"""In pixels: a start or a goal is never smaller, unless there are many."""
_MOST_PINS = 12
_MOST_JUMPS = 300
_SIGNS = "↑→↓←"


def _lines(painter: QPainter, frame: Frame) -> None:
    area, size, box = frame.projection.rect(frame.box), frame.size, frame.box
    xs = [area.left() + size * n for n in range(1, box.columns)]
    ys = [area.top() + size * n for n in range(1, box.rows)]
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(
        QPen(faded(shapes.INK, (0.35 if frame.theme.dark else 0.13) * min(size / 40, 1)), 1)
    )
    lines = [QLineF(x, area.top(), x, area.bottom()) for x in xs]
    painter.drawLines(lines + [QLineF(area.left(), y, area.right(), y) for y in ys])
    painter.restore()


def _patterns(painter: QPainter, frame: Frame) -> None:
    def draw(painter: QPainter, kind: int) -> None:
        if kind in (Kind.WALL, Kind.CLIFF):
            painter.fillRect(shapes.CELL, QColor(shapes.ground(kind, frame.theme)))
        shapes.terrain(painter, kind)

    smallest = {Kind.FLOOR: np.inf, Kind.START: np.inf, Kind.GOAL: np.inf, Kind.WALL: 12}
    keys = np.array([kind if frame.size >= smallest.get(kind, 0) else -1 for kind in Kind])[
        frame.kinds
    ]
    if (keys == Kind.CLIFF).any():
        # Only the far side of a drop has a face. The rest is its dark depth.
        under_a_cliff = np.pad(frame.grid.kinds[:-1] == Kind.CLIFF, ((1, 0), (0, 0))).ravel()
        keys[(keys == Kind.CLIFF) & frame.in_view(under_a_cliff)] = -1
    frame.stamp(painter, "terrain", draw, keys)


def _wind_keys(grid: Grid, cells: Flags) -> Integers:
    """Rows by columns: four times the strength plus the way, in those of the cells that are not calm."""
    down, right = np.moveaxis(grid.wind.astype(int), -1, 0)
    way = np.select([down < 0, right > 0, down > 0], [0, 1, 2], 3)
    return np.where(((down | right) != 0) & cells, 4 * np.abs(down + right) + way, -1)


def _wind(painter: QPainter, frame: Frame) -> None:
    def draw(painter: QPainter, key: int) -> None:
        shapes.wind(painter, COMPASS[key % 4], key // 4, max(0.02, 0.9 / frame.size))

    frame.stamp(
        painter, "wind", draw, frame.in_view(_wind_keys(frame.grid, frame.grid.standable).ravel())
    )


def _wind_strengths(painter: QPainter, frame: Frame) -> None:
    """In figures, in the cell where each stream of wind begins."""

    def draw(painter: QPainter, key: int) -> None:
        shapes.to_corner(painter, 1, -1, 0.26 * corner)
        shapes.badge(painter, f"{_SIGNS[key % 4]}{key // 4}", widest, QColor("#dcebfb"), -1)

    corner, widest = frame.layout.corner, _widest_badge(frame)
    keys = _wind_keys(frame.grid, frame.grid.kinds != Kind.WALL)
    around, (rows, columns) = np.pad(keys, 1, constant_values=-1), keys.shape
    upwind = np.choose(
        keys % 4, [around[1 - d.down :][:rows, 1 - d.right :][:, :columns] for d in COMPASS]
    )
    firsts = np.where(upwind == keys, -1, keys).ravel()
    frame.stamp(painter, ("strength", frame.layout), draw, frame.in_view(firsts))


def _widest_badge(frame: Frame) -> float:
    """In heights of a badge. Beside the numbers of wedges there is less room."""
    return 1.2 if frame.layout.numbers and frame.scene.options.wedges else 2.0


def _thin_walls(painter: QPainter, frame: Frame) -> None:
    def draw(painter: QPainter, sides: int) -> None:
        for below in (False, True):
            if sides >> below & 1:
                shapes.thin_wall(painter, below, frame.theme, max(0.09, 0.045 + 1 / frame.size))

    sides = frame.in_view(frame.grid.thin_walls.reshape(-1, 2)) @ np.array([1, 2])
    frame.stamp(painter, "thin", draw, np.where(sides, sides, -1))


def _jumps(painter: QPainter, frame: Frame) -> None:
    grid, point = frame.grid, frame.projection.point
    for row, column in np.argwhere(grid.kinds == Kind.JUMP)[:_MOST_JUMPS].tolist():
        to = grid.specials[int(grid.cells[row, column])].to
        if to and to != [row, column]:
            line = shapes.arc(
                point(row + 0.8, column + 0.8), point(to[0] + 0.3, to[1] + 0.75), 0.18
            )
            shapes.haloed(painter, line, shapes.JUMP, max(frame.size / 30, 1))
            shapes.arrowhead(painter, line, max(frame.size / 5, 5), shapes.JUMP)


def paint_terrain(painter: QPainter, frame: Frame) -> None:
    grid = frame.grid
    if frame.size >= 9:
        _lines(painter, frame)
    _patterns(painter, frame)
    if frame.size >= 4 and grid.wind.any():
        _wind(painter, frame)
    if grid.thin_walls.any():
        _thin_walls(painter, frame)
    if grid.specials:
        _jumps(painter, frame)


def _reward_text(grid: Grid, key: int) -> str:
    reward, noise = grid.reward_of(key), grid.specials[key].noise
    text = f"+{signed(reward, 3)}" if reward > 0 else signed(reward, 3)
    return f"{text}±{signed(noise, 2)}" if noise else text


def _rewards(painter: QPainter, frame: Frame) -> None:
    grid, cells = frame.grid, frame.in_view(frame.grid.cells.ravel()).astype(int)
    texts = {key: _reward_text(grid, key) for key in grid.specials}

    def draw(painter: QPainter, key: int) -> None:
        if frame.size >= _CORNERS_FROM:
            shapes.to_corner(painter, -1, -1, 0.26 * frame.layout.corner)
            shapes.badge(painter, texts[key], _widest_badge(frame), REWARD_PAPER, 1)
        elif frame.size >= 12:
            painter.scale(0.6, 0.6)
            shapes.badge(painter, texts[key], 1.6, REWARD_PAPER)
        else:
            painter.fillPath(shapes.disc(0.3), QColor("#ffcf33"))

    name = tuple(texts.items()), frame.layout
    frame.stamp(painter, name, draw, np.where(cells > max(Kind), cells, -1))


def _pins(painter: QPainter, frame: Frame, kind: Kind) -> None:
    """The starts or the goals. In a large cell a start keeps to a corner, to leave room for its values."""

    def draw(painter: QPainter, key: int) -> None:
        if kind is Kind.START and frame.size >= _CORNERS_FROM:
            shapes.to_corner(
                painter, -1, 1, (0.35 if frame.size < 50 else 0.31) * frame.layout.corner
            )
        elif kind is Kind.START:
            painter.scale(*[min(max(_SMALLEST_PIN / frame.size, 0.72), 1)] * 2)
        shapes.terrain(painter, kind)

    here = frame.kinds == kind
    if frame.size >= _SMALLEST_PIN or here.sum() > _MOST_PINS:
        frame.stamp(painter, (kind, frame.layout), draw, here - 1)
        return
    for x, y in frame.centres[here].tolist():
        painter.save()
        painter.translate(x, y)
        painter.scale(_SMALLEST_PIN, _SMALLEST_PIN)
        shapes.terrain(painter, kind)
        painter.restore()


def paint_signs(painter: QPainter, frame: Frame) -> None:
    """Starts, goals, and the figures for wind and rewards."""
    _pins(painter, frame, Kind.GOAL)
    _pins(painter, frame, Kind.START)
    if frame.size >= _CORNERS_FROM and frame.grid.wind.any():
        _wind_strengths(painter, frame)
    if frame.grid.specials:
        _rewards(painter, frame)
