"""What has been learned, drawn on a grid. Detail follows zoom: numbers, then arrows, then colour alone."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from engine.arrays import Integers
from engine.charts.overlays import Overlay
from engine.wording import signed
from engine.worlds.grid import LEAVING, Grid, Kind
from engine.worlds.moves import Direction
from engine.worlds.shapes import Box
from gui.canvas import shapes
from gui.canvas.colours import LEVELS, is_light
from gui.canvas.projection import Projection
from gui.canvas.scene import ARROW_LEVELS, Scene, arrow_levels
from gui.canvas.sprites import SpriteStamper, Stamper
from gui.canvas.terrain import ground_colours
from gui.theme import Theme, faded

ARROWS_FROM = 5
EVERY_ARROW_FROM = 22
WEDGES_FROM = 12
NUMBERS_FROM = 44
WEDGE_NUMBERS_FROM = 56
_MOST_DETAILED_CELLS = 2600
_MOST_NUMBERS = 700
_MOST_RECTANGLES = 12_000


def _significant(text: str) -> int:
    return len("".join(filter(str.isdigit, text.partition("e")[0])).lstrip("0"))


def cell_text(value: float, width: int) -> str:
    """As many digits as fit in about that many characters."""
    if not np.isfinite(value):
        return signed(value)
    texts = [signed(value, digits) for digits in (3, 2, 1)]
    if abs(value) >= 1e4:
        scale, unit = next(
            (s, u) for s, u in ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")) if abs(value) >= s
        )
        texts = [signed(value / scale, digits) + unit for digits in (3, 2)]
    texts += [text.replace("0.", ".", 1) for text in texts if abs(value) < 1]
    fitting = [text for text in texts if len(text) <= width]
    return max(fitting, key=_significant, default=min(texts, key=len))


class ValuePainter:
    """For one frame."""

    def __init__(
        self,
        painter: QPainter,
        stamper: Stamper,
        projection: Projection,
        area: QRectF,
        scene: Scene,
        theme: Theme,
    ) -> None:
        assert isinstance(scene.world, Grid)
        self.painter = painter
        self.stamper = stamper
        self.projection = projection
        self.scene = scene
        self.theme = theme
        self.grid = scene.world
        self.box = projection.visible(area, self.grid.shape)
        self.states = (
            np.arange(self.grid.state_count).reshape(self.grid.shape)[self.box.slices].ravel()
        )
        self.centres = projection.centres(self.box).reshape(-1, 2)
        self.colours = scene.colours(ground_colours(self.grid, theme))[self.states]
        self.live = scene.live[self.states]
        kinds = self.grid.kinds.ravel()[self.states]
        self.choosing = self.live & ~np.isin(kinds, LEAVING)
        self.exits = self.live & (kinds == Kind.EXIT)
        self.detailed = len(self.states) <= _MOST_DETAILED_CELLS
        overlay = scene.overlay
        wedges = scene.options.wedges and overlay is not None and overlay.by_action is not None
        self.wedges = wedges and self.detailed and projection.size >= WEDGES_FROM
        each = len(self.grid.directions) if self.wedges else 1
        room = WEDGE_NUMBERS_FROM * (1 if each <= 4 else 1.9) if self.wedges else NUMBERS_FROM
        self.numbers = (
            scene.options.numbers
            and projection.size >= room
            and each * len(self.states) <= _MOST_NUMBERS
        )

    def paint_colours(self) -> None:
        box, painter = self.box, self.painter
        if isinstance(self.stamper, SpriteStamper) or len(self.states) > _MOST_RECTANGLES:
            pixels = np.ascontiguousarray(self.colours, np.uint32)
            image = QImage(pixels.data, box.columns, box.rows, QImage.Format.Format_RGB32)
            painter.drawImage(self.projection.rect(box), image)
        else:
            for cell, colour in zip(box.cells, self.colours.tolist(), strict=True):
                painter.fillRect(self.projection.rect(Box(*cell, 1, 1)), QColor(colour))
        if self.wedges and self.scene.overlay:
            self._paint_wedges(self.scene.overlay)

    def _wedge_levels(self, overlay: Overlay) -> Integers:
        """States by actions. LEVELS stands for no colour."""
        assert overlay.by_action is not None
        values, scale = overlay.by_action[self.states], self.scene.scale
        known = overlay.tried[self.states] & np.isfinite(values)
        return (
            np.where(known, scale.levels(values), LEVELS)
            if scale
            else np.full(values.shape, LEVELS)
        )

    def _wedge_table(self) -> Integers:
        table = self.scene.scale.table if self.scene.scale else np.zeros(LEVELS, np.uint32)
        return np.append(table, np.uint32(QColor(self.theme.floor).rgba()))

    def _paint_wedges(self, overlay: Overlay) -> None:
        directions = self.grid.directions
        table = self._wedge_table()
        levels = self._wedge_levels(overlay)
        for action, direction in enumerate(directions):

            def draw(painter: QPainter, level: int, way: Direction = direction) -> None:
                outline = shapes.wedge(way, len(directions))
                painter.fillPath(outline, QColor(int(table[level])))
                painter.strokePath(outline, shapes.pen(faded(self.theme.paper, 0.45), 0.012))

            name = "wedge", direction, len(directions), int(table[0]), self.theme
            keys = np.where(self.live & ~self.exits, levels[:, action] & ~1, -1)
            self.stamper.stamp(self.painter, self.projection, name, draw, keys, self.centres)

    def paint_arrows(self) -> None:
        overlay = self.scene.overlay
        if overlay is None or self.projection.size < ARROWS_FROM:
            return
        if self.detailed and self.projection.size >= EVERY_ARROW_FROM and not self.wedges:
            self._every_arrow(overlay)
        else:
            self._greedy_arrows(overlay)

    def _every_arrow(self, overlay: Overlay) -> None:
        """Untried actions are hollow heads, and those that are not greedy are faint."""
        directions, inner = self.grid.directions, 0.23 if self.numbers else 0.08
        girth = 1.0 if len(directions) <= 4 else 0.78

        def draw(painter: QPainter, key: int) -> None:
            rest, light = divmod(key, 2)
            rest, tried = divmod(rest, 2)
            action, level = divmod(rest, ARROW_LEVELS + 1)
            share, ink = level / ARROW_LEVELS, shapes.INK if light else shapes.CHALK
            outer = inner + (0.46 - inner) * (0.35 + 0.65 * share)
            if tried:
                weight = 1 if share == 1 else 0.4 + 0.35 * share
                shape = shapes.arrow(directions[action], inner, outer, girth * weight)
                painter.fillPath(shape, faded(ink, 1 if share == 1 else 0.5))
            else:
                head = shapes.arrow(directions[action], 0.39 - 0.1 * girth, 0.39, 0.65 * girth)
                painter.strokePath(
                    head, shapes.pen(faded(ink, 0.35), max(0.016, 0.8 / self.projection.size))
                )

        levels = arrow_levels(overlay.q[self.states], overlay.greedy[self.states])
        keys = (np.arange(len(directions)) * (ARROW_LEVELS + 1) + levels) * 2 + overlay.tried[
            self.states
        ]
        keys = np.where(self.choosing[:, None], keys * 2 + is_light(self.colours)[:, None], -1)
        centres = np.repeat(self.centres, len(directions), axis=0)
        self.stamper.stamp(
            self.painter, self.projection, (directions, inner), draw, keys.ravel(), centres
        )

    def _greedy_arrows(self, overlay: Overlay) -> None:
        """One picture a cell, with all its greedy actions."""
        directions, wedges, numbers = self.grid.directions, self.wedges, self.numbers

        def draw(painter: QPainter, key: int) -> None:
            chosen = [
                direction for action, direction in enumerate(directions) if key >> 1 >> action & 1
            ]
            for direction in chosen:
                span = (
                    (0.02, 0.17, 0.75)
                    if numbers
                    else (-0.4, 0.44, 2.6)
                    if len(chosen) == 1
                    else (0, 0.46, 1.5)
                )
                span = (0.0, 0.34, 1.2) if wedges and not numbers else span
                painter.fillPath(
                    shapes.arrow(direction, *span), shapes.INK if key & 1 else shapes.CHALK
                )

        sets = overlay.greedy[self.states] @ (1 << np.arange(len(directions)))
        known = self.choosing & overlay.known[self.states]
        keys = np.where(known, sets * 2 + is_light(self.colours), -1)
        self.stamper.stamp(
            self.painter, self.projection, (directions, wedges, numbers), draw, keys, self.centres
        )

    def paint_numbers(self) -> None:
        overlay, painter, size = self.scene.overlay, self.painter, self.projection.size
        if overlay is None or not self.numbers:
            return
        shown = self.live & overlay.known[self.states]
        spots = self.centres[shown]
        values = overlay.values[self.states][shown]
        light = is_light(self.colours)[shown]
        if self.wedges and overlay.by_action is not None:
            ways = np.array([(d.right, d.down) for d in self.grid.directions]) * (0.29, 0.35)
            shown = self.live[:, None] & overlay.tried[self.states]
            offsets = np.where(self.exits[:, None, None], 0.0, ways * size)
            spots = (self.centres[:, None] + offsets)[shown]
            values = overlay.by_action[self.states][shown]
            light = is_light(self._wedge_table()[self._wedge_levels(overlay)])[shown]
        digits = 5 if self.wedges or size >= 76 else 4
        share = 0.095 if self.wedges and len(self.grid.directions) > 4 else 0.74 / digits
        painter.save()
        font = painter.font()
        font.setPixelSize(max(round(min(size * share, 22)), 9))
        painter.setFont(font)
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
        for (x, y), value, on_light in zip(
            spots.tolist(), values.tolist(), light.tolist(), strict=True
        ):
            painter.setPen(shapes.INK if on_light else shapes.CHALK)
            painter.drawText(QRectF(x, y, 0, 0), flags, cell_text(value, digits))
        painter.restore()
