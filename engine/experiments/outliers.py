"""Keeping a few runaway values from flattening the rest of a figure."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.arrays import Floats
from engine.charts.chart import Chart
from engine.experiments.study import Result

_RUNAWAY_ERROR, _SHOWN_ERROR = 2.0, 1.2
"""As multiples of the error before any learning: one that is out of hand, and the most then shown."""
_FAR = 20
"""How many times its usual size or spread a sweep's point must be from the median, to be left off."""


def _bounds(chart: Chart, values: Floats, untrained: float) -> tuple[float, float] | None:
    if untrained > 0:
        top = _SHOWN_ERROR * untrained
        return (
            (0.0, top) if values.min() < top and values.max() > _RUNAWAY_ERROR * untrained else None
        )
    if not all(line.marked for line in chart.series):
        return None
    middle = float(np.median(values))
    reach = _FAR * max(abs(middle), float(np.median(np.abs(values - middle))))
    return (middle - reach, middle + reach) if 0 < reach < np.abs(values - middle).max() else None


def with_outliers_left_off(chart: Chart, results: Sequence[Result]) -> Chart:
    """With bounds for its y axis if it needs them, and a caption that says what is not drawn."""
    every = np.concatenate([np.zeros(0), *(line.y for line in chart.series)])
    values = every[np.isfinite(every)]
    untrained = max((result.untrained_error for result in results), default=np.nan)
    bounds = _bounds(chart, values, untrained) if values.size else None
    if bounds is None:
        return chart
    caption = f"{chart.caption} Values far from the rest are off the axis."
    return replace(chart, y_bounds=bounds, caption=caption)
