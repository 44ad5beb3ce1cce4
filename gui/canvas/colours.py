"""From values to colours. All are light enough for dark ink, and far lighter than a wall."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pyqtgraph

from engine.arrays import Flags, Floats, Integers
from engine.charts.overlays import AnyLayer, Layer

LEVELS = 128
FAR_BELOW = 0xFF8C1046
"""For an action whose value is far under the scale, such as a fall."""
_MOST_SAMPLED = 3000
_FEWEST_TO_CLIP = 12
_VALUES = "#8583dc", "#5aa4de", "#4fc4bd", "#9bdb86", "#f8e964"
_MAPS: dict[AnyLayer, tuple[str, ...]] = {
    Layer.ERROR: ("#4f8fe0", "#a5c6f0", "#f7f5f0", "#f6b79a", "#e2694a"),
    Layer.VISITS: ("#fdf0c2", "#fbc873", "#f0954a", "#d9706a"),
}


@cache
def _table(stops: tuple[str, ...]) -> Integers:
    """ARGB by level."""
    colours = pyqtgraph.ColorMap(None, list(stops)).getLookupTable(0.0, 1.0, LEVELS, alpha=False)
    red, green, blue = colours.T.astype(np.uint32)
    return np.asarray(0xFF000000 | red << 16 | green << 8 | blue, np.uint32)


def _without_outliers(values: Floats) -> tuple[float, float]:
    """The range of the values, less any that lie far from the rest and would flatten those."""
    least, most = float(values.min()), float(values.max())
    ranked = np.sort(values[:: len(values) // _MOST_SAMPLED + 1])
    lower, upper = ranked[len(ranked) // 5], ranked[-1 - len(ranked) // 8]
    reach = 2.5 * (upper - lower)
    if len(values) < _FEWEST_TO_CLIP or not reach:
        return least, most
    kept = values[(values >= lower - reach) & (values <= upper + reach)]
    low, high = float(kept.min()), float(kept.max())
    return (least, most) if high - low > 0.4 * (most - least) else (low, high)


@dataclass(frozen=True)
class Scale:
    """The range of values that the colours span. Its ends are never the same."""

    layer: AnyLayer
    low: float
    high: float
    clips_low: bool = False
    clips_high: bool = False

    @classmethod
    def fitting(
        cls, layer: AnyLayer, values: Floats, others: Floats, initial: float
    ) -> "Scale | None":
        """To the values, and as far as there is room to the others. None if there are no numbers."""
        values, others = values[np.isfinite(values)], others[np.isfinite(others)]
        if not values.size or values.min() == values.max():
            values = np.append(values, others)
        if not values.size:
            return None
        every = np.append(values, others)
        least, most = float(every.min()), float(every.max())
        if layer is Layer.VISITS:
            return cls(layer, 1.0, max(most, 10.0))
        low, high = _without_outliers(values)
        near = others[others >= low - 0.25 * (high - low)]
        low = float(near.min(initial=low))
        if layer is Layer.ERROR:
            high = max(-low, high, 1e-6)
            low = -high
        elif high - low <= 1e-9 * abs(high):
            low, high = min(low, initial), max(high, initial)
            low = low if high - low > 1e-9 * abs(high) else high - (abs(high) or 1)
        return cls(layer, low, high, least < low, most > high)

    @property
    def table(self) -> Integers:
        return _table(_MAPS.get(self.layer, _VALUES))

    def levels(self, values: Floats) -> Integers:
        if self.layer is Layer.VISITS:
            shares = np.log(np.maximum(values, 1)) / np.log(self.high)
        else:
            shares = (np.clip(values, self.low, self.high) - self.low) / (self.high - self.low)
        return np.asarray(np.fmin(shares * LEVELS, LEVELS - 1), np.int16)

    def is_far_below(self, values: Floats) -> Flags:
        """By more than the whole scale's length."""
        if self.layer in _MAPS:
            return np.zeros(values.shape, bool)
        return np.asarray(values < self.low - (self.high - self.low))
