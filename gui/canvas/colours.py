"""From values to colours, and the bar that explains them."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pyqtgraph
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QLinearGradient, QPainter

from engine.arrays import Flags, Floats, Integers
from engine.charts.overlays import AnyLayer, Layer
from engine.wording import signed
from gui.theme import Theme

LEVELS = 128
_MOST_SAMPLED = 3000
_FEWEST_TO_CLIP = 12
_MAPS: dict[AnyLayer, str] = {Layer.ERROR: "CET-D1", Layer.VISITS: "cividis"}


@cache
def _table(name: str) -> Integers:
    """ARGB by level. The darkest end is left out, so that terrain stays the darkest thing."""
    start = 0.0 if name == _MAPS[Layer.ERROR] else 0.16
    red, green, blue = (
        pyqtgraph.colormap.get(name).getLookupTable(start, 1.0, LEVELS).T.astype(np.uint32)
    )
    return np.asarray(0xFF000000 | red << 16 | green << 8 | blue, np.uint32)


def is_light(argb: Integers) -> Flags:
    return np.asarray(
        0.3 * (argb >> 16 & 255) + 0.59 * (argb >> 8 & 255) + 0.11 * (argb & 255) > 135
    )


@dataclass(frozen=True)
class Scale:
    """The range of values that the colours span."""

    layer: AnyLayer
    low: float
    high: float
    clips_low: bool = False
    clips_high: bool = False

    @classmethod
    def fitting(cls, layer: AnyLayer, values: Floats) -> "Scale":
        """Values far from all the rest are left off its ends, where they would flatten those."""
        values = values[np.isfinite(values)]
        if not values.size:
            return cls(layer, 0.0, 0.0)
        least, most = float(values.min()), float(values.max())
        if layer is Layer.VISITS:
            return cls(layer, 1.0, max(most, 10.0))
        ranked = np.sort(values[:: len(values) // _MOST_SAMPLED + 1])
        lower, upper = ranked[len(ranked) // 5], ranked[-1 - len(ranked) // 8]
        reach = 2.5 * (upper - lower)
        kept = values[(values >= lower - reach) & (values <= upper + reach)] if reach else values
        low, high = float(kept.min()), float(kept.max())
        if len(values) < _FEWEST_TO_CLIP or high - low > 0.4 * (most - least):
            low, high = least, most
        if layer is Layer.ERROR:
            high = max(-low, high, 1e-6)
            low = -high
        return cls(layer, low, high, least < low, most > high)

    @property
    def table(self) -> Integers:
        return _table(_MAPS.get(self.layer, "viridis"))

    def levels(self, values: Floats) -> Integers:
        if self.layer is Layer.VISITS:
            shares = np.log(np.maximum(values, 1)) / np.log(max(self.high, 2))
        elif self.high > self.low:
            shares = (np.clip(values, self.low, self.high) - self.low) / (self.high - self.low)
        else:
            shares = np.full(values.shape, 0.5)
        return np.asarray(np.minimum(np.nan_to_num(shares) * LEVELS, LEVELS - 1), np.int16)


def bar_width(metrics: QFontMetrics) -> float:
    return metrics.horizontalAdvance("True max Q") + 8


def paint_bar(painter: QPainter, area: QRectF, scale: Scale, title: str, theme: Theme) -> None:
    line = painter.fontMetrics().height()
    height = min(area.height() - 3.4 * line, 12 * line)
    if height < line:
        return
    bar = QRectF(area.center().x() - 6, area.center().y() - height / 2 + line / 2, 12, height)
    gradient = QLinearGradient(bar.bottomLeft(), bar.topLeft())
    for level in range(0, LEVELS, 9):
        gradient.setColorAt(level / (LEVELS - 1), QColor(int(scale.table[level])))
    painter.fillRect(bar, gradient)
    for text, top, colour in (
        (title, bar.top() - 2.1 * line, theme.text),
        (
            ("≥ " if scale.clips_high else "") + signed(scale.high, 3),
            bar.top() - 1.1 * line,
            theme.muted,
        ),
        (
            ("≤ " if scale.clips_low else "") + signed(scale.low, 3),
            bar.bottom() + 0.1 * line,
            theme.muted,
        ),
    ):
        painter.setPen(QColor(colour))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
        painter.drawText(QRectF(area.left(), top, area.width(), line), flags, text)
