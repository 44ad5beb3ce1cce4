"""A plot's axes."""

import math
from collections.abc import Sequence
from typing import Any

import pyqtgraph
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF, QPainter

from engine.wording import signed
from gui.plots.items import renew_clip


class Axis(pyqtgraph.AxisItem):  # type: ignore[misc]
    """An axis whose numbers have real minus signs, and M and G for large ones."""

    def boundingRect(self) -> QRectF:
        """pyqtgraph leaves out a label that reaches past this, as that of the last tick does."""
        reach = 0 if self.orientation == "left" else 60
        return QRectF(super().boundingRect()).adjusted(-reach, 0, reach, 0)

    def paint(self, painter: QPainter, *rest: Any) -> None:
        renew_clip(self, painter)
        super().paint(painter, *rest)

    def tickSpacing(self, low: float, high: float, pixels: float) -> list[tuple[float, float]]:
        """One level of ticks, so that each has its label."""
        metrics = QFontMetricsF(self.style["tickFont"] or self.font())
        room = (
            max(1.35 * metrics.height(), pixels / 10)
            if self.orientation == "left"
            else metrics.horizontalAdvance("0" * 8)
        )
        least = abs(high - low) * room / max(pixels, room)
        if not 0 < least < math.inf:
            return []
        unit = 10.0 ** math.floor(math.log10(least))
        return [(next(unit * step for step in (1, 2, 5, 10) if unit * step >= least), 0)]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        size = max(map(abs, values), default=0)
        divisor, unit = next(
            ((d, u) for d, u in ((1e9, " G"), (1e6, " M")) if size >= d and spacing >= d / 100),
            (1, ""),
        )
        tidy = (round(value / spacing) * spacing / divisor for value in values)
        return [signed(value, 12) + (unit if value else "") for value in tidy]
