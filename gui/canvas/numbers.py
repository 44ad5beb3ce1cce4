"""The numbers in the cells. Each lies on a plate of its own colour, which lines pass under."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from engine.worlds.grid import Kind
from gui.canvas import shapes
from gui.canvas.cell_layout import Detail
from gui.canvas.frame import Frame
from gui.canvas.spelling import spellings
from gui.canvas.values import wedge_colours

_SMALLEST_FONT, _USUAL_SMALLEST, _LARGEST_FONT = 8, 10, 30


class Number(NamedTuple):
    """A value, written out and placed."""

    text: str
    plate: QRectF
    font: QFont
    paper: int
    changed: bool


@lru_cache(maxsize=64)
def _font(family: str, pixels: int, bold: bool) -> tuple[QFont, QFontMetricsF]:
    font = QFont(family)
    font.setPixelSize(pixels)
    font.setBold(bold)
    return font, QFontMetricsF(font)


@lru_cache(maxsize=4096)
def _fitted(
    value: float, family: str, pixels: int, bold: bool, room: float
) -> tuple[str, int, float]:
    """The most exact text that fits, with its font's size and its width. The font shrinks if it must."""
    for size in range(pixels, _SMALLEST_FONT - 1, -1):
        for text in spellings(value):
            if (width := _font(family, size, bold)[1].horizontalAdvance(text)) <= room:
                return text, size, width
    return "…", _SMALLEST_FONT, min(_SMALLEST_FONT, room)


def _entries(frame: Frame) -> Iterator[tuple[list[float], float, int, bool, bool]]:
    """Each number's middle and value, its background, whether it has changed, and whether it is bold."""
    overlay = frame.scene.overlay
    assert overlay is not None
    centres, papers = frame.centres, frame.colours
    values, changed = frame.in_view(overlay.values), frame.in_view(overlay.changed)
    shown = frame.live & frame.in_view(overlay.known)
    if frame.layout.detail is Detail.WEDGES and overlay.by_action is not None:
        exits = frame.kinds == Kind.EXIT
        offsets = np.array([frame.layout.wedge_number(way) for way in frame.grid.directions])
        each = (frame.live & ~exits)[:, None] & frame.in_view(overlay.tried)
        moved = frame.in_view(overlay.changed_actions)
        parts = (
            centres[:, None] + offsets * frame.size,
            frame.in_view(overlay.by_action),
            wedge_colours(frame),
            moved,
            frame.in_view(overlay.greedy) & moved,
        )
        yield from zip(*(part[each].tolist() for part in parts), strict=True)
        shown = shown & exits
    in_the_middle = centres, values, papers, changed, np.zeros_like(shown)
    yield from zip(*(part[shown].tolist() for part in in_the_middle), strict=True)


def numbers_of(frame: Frame) -> list[Number]:
    place, family = frame.layout.numbers, frame.font.family()
    if place is None or frame.scene.overlay is None:
        return []
    pixels = round(min(max(place.font * frame.size, _USUAL_SMALLEST), _LARGEST_FONT))
    numbers = []
    for (x, y), value, paper, changed, bold in _entries(frame):
        text, size, width = _fitted(value, family, pixels, bold, place.width * frame.size)
        plate = QRectF(x - width / 2, y - size / 2, width, size)
        numbers.append(Number(text, plate, _font(family, size, bold)[0], paper, changed))
    return numbers


def paint_plates(painter: QPainter, numbers: list[Number]) -> None:
    for number in numbers:
        painter.fillRect(number.plate.adjusted(-1.5, -1.5, 1.5, 1.5), QColor(number.paper))


def paint_numbers(painter: QPainter, frame: Frame, numbers: list[Number]) -> None:
    flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
    floor, muted = QColor(frame.theme.floor).rgba(), QColor(frame.theme.muted)
    on_floor = QColor(frame.theme.text)
    for text, plate, font, paper, changed in numbers:
        painter.setFont(font)
        painter.setPen(shapes.INK if paper != floor else on_floor if changed else muted)
        painter.drawText(plate, flags, text)
