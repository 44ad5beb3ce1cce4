"""Choosing what part of a chart to show."""

import numpy as np

from engine.charts.chart import Chart, Style

Range = tuple[float, float]
_EARLY = 0.2


def x_range(chart: Chart) -> Range:
    if chart.x_limit:
        return 0.0, chart.x_limit
    x = np.concatenate(
        [np.zeros(0), *(line.x for line in chart.series), [m.at for m in chart.marks if m.upright]]
    )
    if not x.size:
        return 0.0, 1.0
    low, high = float(x.min()), float(x.max())
    has_ends = any(line.marked or line.style is Style.BARS for line in chart.series)
    margin = 0.03 * (high - low or 1) if has_ends else 0.0
    return low - margin, max(high + margin, low + 1e-9)


def y_range(chart: Chart, across: Range) -> Range:
    """A trimmed chart is fitted to what comes after its first fifth, with room to show the way there."""
    every, later = [np.array([mark.at for mark in chart.marks if not mark.upright])], []
    for line in chart.series:
        if line.style is Style.BARS:
            every.append(np.append(line.y, 0.0))
        elif line.ranged and line.x.size:
            shown = np.isfinite(line.y) & (line.x >= across[0]) & (line.x <= across[1])
            if chart.y_bounds:
                shown &= (line.y >= chart.y_bounds[0]) & (line.y <= chart.y_bounds[1])
            every.append(line.y[shown])
            if line.style is not Style.FAINT:
                later.append(line.y[shown & (line.x > _EARLY * line.x[-1])])
    values, settled = np.concatenate(every), np.concatenate([np.zeros(0), *later])
    if values.size == every[0].size:
        values = np.concatenate([values * 0, values * 2])
    if not values.size:
        return -1.0, 0.0
    low, high = float(values.min()), float(values.max())
    if chart.trimmed and settled.size > 20:
        inner = np.append(np.quantile(settled, [0.03, 0.97], method="nearest"), every[0])
        is_raw = any(line.style is Style.FAINT and line.ranged for line in chart.series)
        room = max(0.4 * np.ptp(inner), (1.0 if is_raw else 0.5) * np.abs(inner).max())
        low, high = max(low, inner.min() - room), min(high, inner.max() + room)
    margin = 0.07 * (high - low or abs(high) or 1)
    starts_at_zero = low == 0 and not chart.trimmed
    low, high = _stepped(low if starts_at_zero else low - margin, high + margin)
    least, most = chart.y_limits or (low, high)
    return max(low, least), min(high, most)


def _stepped(low: float, high: float) -> Range:
    """Outwards to round numbers, so that the axis does not tremble as a run goes on."""
    unit = 10 ** np.floor(np.log10(high - low)) / 4
    return float(np.floor(low / unit) * unit), float(np.ceil(high / unit) * unit)
