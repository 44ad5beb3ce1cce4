"""A computed figure, as plain data that any painter can draw."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple

from engine.arrays import Floats
from engine.core.measures import Measure
from engine.runs.curve import Points
from engine.runs.state import RunState
from engine.settings.options import Settings

MEASURE_TITLES = {
    Measure.RETURN: "Return",
    Measure.REWARDS: "Sum of rewards",
    Measure.LENGTH: "Episode length",
    Measure.EPISODES: "Episodes against time steps",
    Measure.RMS_ERROR: "RMS error",
    Measure.ESTIMATE: "A state's estimate",
    Measure.CHOICE: "How often an action is chosen",
}


_FOR_SWEEPS = {
    Measure.RETURN: "Start's value",
    Measure.REWARDS: "Largest change",
    Measure.LENGTH: "Backups",
}


def measure_title(measure: Measure, settings: Settings) -> str:
    """What a measure is for one agent. Sweeps have no episodes, and keep other things in their place."""
    if settings.algorithm.sweeps and measure in _FOR_SWEEPS:
        return _FOR_SWEEPS[measure]
    if settings.starts_at_random and measure.is_earned:
        return f"{MEASURE_TITLES[measure]} from random starts"
    return MEASURE_TITLES[measure]


class Style(Enum):
    """How a series is drawn."""

    SOLID = "solid"
    DASHED = "dashed"
    DOTTED = "dotted"
    FAINT = "faint"
    """Single episodes, as dots."""
    POINTS = "points"
    BARS = "bars"
    """`x` has one more entry than `y`: the edges of the bars."""


class Series(NamedTuple):
    """One line of a chart, with its margin of error if it has one."""

    label: str
    colour: str
    """Empty for the colour of the text."""
    x: Floats
    y: Floats
    margin: Floats | None = None
    style: Style = Style.SOLID
    shade: float | None = None
    """Where several share a method's colour, its place on a ramp from 0 to 1."""
    marked: bool = False
    ranged: bool = True
    """Whether the y axis should make room for it. Where it is -inf, it is marked at the foot."""
    raw: Points | None = None
    """The episodes behind it, if it can be smoothed."""


class Mark(NamedTuple):
    """A line across the chart."""

    label: str
    at: float
    upright: bool = False
    quiet: bool = False
    """Its label is shown only on request."""
    since: float = -math.inf
    until: float = math.inf
    """The part of the x axis over which a level holds."""
    colour: str = ""
    """That of the series that it belongs to, if any."""


class Pictured(NamedTuple):
    """A run whose world is drawn as part of a figure."""

    label: str
    run_state: RunState


@dataclass(frozen=True, eq=False)
class Chart:
    """A figure's axes, lines, pictures and table."""

    title: str = ""
    x_label: str = ""
    y_label: str = ""
    series: Sequence[Series] = ()
    marks: Sequence[Mark] = ()
    x_names: Sequence[str] = ()
    """Names for the whole numbers on the x axis, from 0."""
    x_limit: float | None = None
    """The x axis runs from 0 to this, if it is given."""
    window: int = 0
    """The episodes that its moving averages span, or 0 if it has nothing to smooth."""
    trimmed: bool = False
    """A few extreme early values may be left off the y axis."""
    y_bounds: tuple[float, float] | None = None
    """The y axis makes no room for values outside these."""
    y_limits: tuple[float, float] | None = None
    """The y axis never reaches past these, as for a percentage."""
    pictures: Sequence[Pictured] = ()
    table: Sequence[Sequence[str]] = ()
    """For reading, with a heading row."""
    table_rows: Sequence[Sequence[object]] = ()
    """The same in full, for CSV."""
    caption: str = ""
    """The settings and the seed that made it."""

    share: float = 1.0
    """How much of the work is done."""


def blank_if_unknown(value: float) -> float | None:
    return value if math.isfinite(value) else None


def smoothed(chart: Chart, window: int | None) -> Chart:
    """With moving averages over that many episodes in place of the chart's own. None leaves those."""
    if window is None or not chart.window:
        return chart

    def averaged(line: Series) -> Series:
        raw, margin = line.raw, line.margin
        if raw is None:
            return line
        if margin is not None:
            margin = raw._replace(mean=margin).smoothed(window)
        return line._replace(y=raw.smoothed(window), margin=margin)

    note = f" Moving averages over {window:,} episodes." if window > 1 else ""
    series = list(map(averaged, chart.series))
    return replace(chart, series=series, window=window, caption=chart.caption + note)
