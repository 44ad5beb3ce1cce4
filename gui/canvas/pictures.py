"""One or several worlds as a picture, with their titles, their rulers and one key."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QPainter

from engine.charts.chart import Pictured
from engine.worlds.grid import Grid
from engine.worlds.world import World
from gui.canvas import rulers
from gui.canvas.key import entries_of, key_height, paint_key
from gui.canvas.painting import extent, paint_scene
from gui.canvas.scene import Options, Scene, shown_together
from gui.canvas.sprites import Stamper
from gui.theme import Theme


def title_height(font: QFont) -> int:
    return round(QFontMetricsF(font).height()) + 2


def paint_title(painter: QPainter, area: QRectF, title: str, theme: Theme) -> None:
    """One that is too long for a line is set smaller."""
    font, shrinking = (
        painter.font(),
        area.width() / (painter.fontMetrics().horizontalAdvance(title) + 8),
    )
    painter.save()
    if shrinking < 1:
        font.setPixelSize(max(int(QFontInfo(font).pixelSize() * shrinking), 9))
        painter.setFont(font)
    painter.setPen(QColor(theme.text))
    shown = painter.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, int(area.width()))
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, shown)
    painter.restore()


class Tiling(NamedTuple):
    """How some pictures of a world share an area, and the room that they take of it."""

    columns: int
    rows: int
    cell: float
    width: float
    height: float

    @classmethod
    def best(cls, count: int, world: World, font: QFont, width: float, height: float) -> "Tiling":
        """That in which they come out largest. Each of several has a title."""
        edges, (down, across) = rulers.margins(world, font), extent(world)
        beside = edges.left() + edges.right()
        above = edges.top() + edges.bottom() + (title_height(font) if count > 1 else 0)

        def in_columns(columns: int) -> Tiling:
            rows = -(-count // columns)
            cell = max(
                min((width / columns - beside) / across, (height / rows - above) / down), 0.1
            )
            return cls(
                columns,
                rows,
                cell,
                columns * (cell * across + beside),
                rows * (cell * down + above),
            )

        return max(map(in_columns, range(1, count + 1)), key=lambda tiling: tiling.cell)


def scenes_of(pictures: Sequence[Pictured]) -> list[Scene]:
    """Those of a figure. Beside a method that seeks a policy, prediction's arrows are greedy too."""
    scenes, look_ahead = [], not all(run_state.method.follows_policy for _, run_state in pictures)
    for label, run_state in pictures:
        routed = (
            run_state.mdp.can_end
            and run_state.clock.episodes > 1
            and not run_state.method.follows_policy
        )
        options = Options(agent=False, greedy_path=routed, look_ahead=look_ahead)
        scenes.append(Scene(run_state.world, run_state, options=options, title=label))
    return shown_together(*scenes)


def height_for(scenes: Sequence[Scene], font: QFont, width: float, tallest: float) -> float:
    key = key_height(entries_of(scenes), QFontMetricsF(rulers.ruler_font(font)), width)
    return Tiling.best(len(scenes), scenes[0].world, font, width, tallest - key).height + key


def paint_worlds(
    painter: QPainter,
    area: QRectF,
    scenes: Sequence[Scene],
    theme: Theme,
    stamper: Stamper | None = None,
) -> None:
    if not scenes:
        return
    font, entries = painter.font(), entries_of(scenes)
    key = key_height(entries, QFontMetricsF(rulers.ruler_font(font)), area.width())
    tiling = Tiling.best(len(scenes), scenes[0].world, font, area.width(), area.height() - key)
    width, height = area.width() / tiling.columns, tiling.height / tiling.rows
    top = area.top() + (area.height() - key - tiling.height) / 2
    line = title_height(font) if len(scenes) > 1 else 0
    for number, scene in enumerate(scenes):
        down, across = divmod(number, tiling.columns)
        own = QRectF(area.left() + across * width, top + down * height, width, height)
        if line:
            paint_title(painter, QRectF(own.left(), own.top(), width, line), scene.title, theme)
        own.setTop(own.top() + line)
        room = own.marginsRemoved(rulers.margins(scene.world, font))
        projection = paint_scene(painter, room, scene, theme, stamper, own)
        if isinstance(scene.world, Grid):
            rulers.paint_rulers(painter, projection, scene.world, theme)
    painter.setFont(rulers.ruler_font(font))
    paint_key(painter, QRectF(area.left(), top + tiling.height, area.width(), key), entries, theme)
    painter.setFont(font)
