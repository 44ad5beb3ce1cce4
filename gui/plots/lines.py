"""A chart's series and marks, as items in a ViewBox."""

from typing import Any, TypeVar

import numpy as np
import pyqtgraph
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QPen

from engine.arrays import Floats, Integers
from engine.charts.chart import Chart, Mark, Series, Style
from gui.plots import labels
from gui.plots.items import Band, Curve, Markers
from gui.plots.ranges import Range
from gui.plots.styles import colour_of, colour_of_mark, pen_for, symbol_of, symbols_of
from gui.theme import Theme, faded

_Item = TypeVar("_Item", Band, Curve, Markers)
_MOST_POINTS = 1200
_MARKERS_A_LINE = 5
_CAP = 0.007
"""Half the width of an error bar's ends, as a share of the plot's."""


def _thinned(values: Floats) -> Floats:
    """Means of neighbours, where there are more points than can be told apart."""
    size = -(-len(values) // _MOST_POINTS)
    if size < 2:
        return values
    firsts = np.arange(0, len(values), size)
    return np.asarray(np.add.reduceat(values, firsts) / np.diff(firsts, append=len(values)))


class Lines:
    """The items of one plot."""

    def __init__(self, box: pyqtgraph.ViewBox, for_file: bool) -> None:
        self.box, self._for_file = box, for_file
        self._items: dict[type, list[Any]] = {Band: [], Curve: [], Markers: []}

    def show(self, chart: Chart, ranges: tuple[Range, Range], look: Theme, weight: float) -> None:
        self.chart = chart
        self.ranges = ranges
        self.look = look
        self.weight = weight
        self._used = dict.fromkeys(self._items, 0)
        for line in chart.series:
            self._add_series(line)
        for mark in chart.marks:
            self._add_mark(mark)
        for kind, items in self._items.items():
            for item in items[self._used[kind] :]:
                item.hide()

    def _next(self, kind: type[_Item]) -> _Item:
        """An item to fill. They are kept from one chart to the next, since adding one is slow."""
        items = self._items[kind]
        if self._used[kind] == len(items):
            items.append(kind())
            items[-1].for_file = self._for_file
            items[-1].setZValue(list(self._items).index(kind))
            self.box.addItem(items[-1], ignoreBounds=True)
        item: _Item = items[self._used[kind]]
        self._used[kind] += 1
        item.show()
        return item

    def _near(self, y: Floats) -> Floats:
        """Qt is slow to clip what lies very far outside. What is not finite becomes a gap."""
        low, high = self.ranges[1]
        reach = 20 * (high - low)
        return np.where(np.isfinite(y), np.clip(y, low - reach, high + reach), np.nan)

    def _add_curve(self, x: Floats, y: Floats, pen: QPen, connect: str = "finite") -> None:
        curve, is_solid = self._next(Curve), pen.style() == Qt.PenStyle.SolidLine
        if not self._for_file:
            # pyqtgraph's pens count the device's pixels.
            pen = QPen(pen)
            pen.setWidthF(pen.widthF() * self.box.getViewWidget().devicePixelRatioF())
        # Qt draws a wide line far faster piece by piece, but its dashes would then start anew in each.
        curve.setSegmentedLineMode("on" if is_solid else "off")
        curve.setData(x, self._near(y), pen=pen, connect=connect, antialias=connect == "finite")

    def _add_markers(
        self, x: Floats, y: Floats, symbol: str, colour: QColor, hollow: bool = False
    ) -> None:
        known, paper = np.isfinite(y), QColor(self.look.paper)
        pen, brush = (QPen(colour, 1.6), paper) if hollow else (QPen(paper, 0.8), colour)
        pen.setCosmetic(True)
        markers = self._next(Markers)
        markers.opts.update(
            symbol=symbol, size=(7 if hollow else 9) * self.weight, pen=pen, brush=QBrush(brush)
        )
        markers.setData(x=x[known], y=self._near(y[known]))

    def _add_series(self, line: Series) -> None:
        chart, x, y = self.chart, line.x, line.y
        colour = colour_of(line, chart, self.look)
        pen = pen_for(line.style, colour, self.weight)
        if not x.size:
            return
        if line.margin is not None:
            self._add_margin(line, line.margin, colour)
        if line.style is Style.BARS:
            x, y = np.repeat(x, 2), np.pad(np.repeat(y, 2), 1)
            self._next(Band).fill(pyqtgraph.arrayToQPath(x, y), faded(colour, 0.35))
            self._add_curve(x, y, pen)
        elif line.style is Style.POINTS:
            self._add_markers(x, y, "o", colour, hollow=True)
        elif line.style is Style.FAINT:
            self._add_dots(x, y, pen)
        else:
            self._add_line(line, pen)

    def _add_margin(self, line: Series, margin: Floats, colour: QColor) -> None:
        """A band pale enough to read lines through, with error bars in the full colour."""
        known = np.isfinite(line.y + margin)
        if bounds := self.chart.y_bounds:
            # That of a value far off the axis would reach across the whole plot.
            known &= (line.y >= bounds[0]) & (line.y <= bounds[1])
        if not known.any():
            return
        x, middle, margin = (_thinned(part[known]) for part in (line.x, line.y, margin))
        low, high = self._near(middle - margin), self._near(middle + margin)
        outline = pyqtgraph.arrayToQPath(np.append(x, x[::-1]), np.append(low, high[::-1]))
        self._next(Band).fill(outline, faded(colour, 0.2))
        barred = np.arange(len(x)) if line.marked else self._staggered(line, x)
        x, low, high = x[barred], low[barred], high[barred]
        cap = _CAP * (self.ranges[0][1] - self.ranges[0][0])
        across = np.column_stack([x, x, x - cap, x + cap, x - cap, x + cap])
        up = np.column_stack([low, high, low, low, high, high])
        pen = pen_for(Style.BARS, colour, self.weight)
        self._add_curve(across.ravel(), up.ravel(), pen, "pairs")

    def _staggered(self, line: Series, x: Floats) -> Integers:
        """A few of its points, other than those of the other lines."""
        symbol, symbols = symbol_of(line, self.chart), list(symbols_of(self.chart).values())
        stagger = (symbols.index(symbol) + 0.5) / len(symbols) if symbol else 0.5
        places = x[0] + (np.arange(_MARKERS_A_LINE) + stagger) / _MARKERS_A_LINE * (x[-1] - x[0])
        return np.asarray(np.minimum(np.searchsorted(x, places), len(x) - 1))

    def _add_dots(self, x: Floats, y: Floats, pen: QPen) -> None:
        """As very short lines, which pyqtgraph draws several times faster than as many symbols."""
        (left, right), known = self.ranges[0], np.isfinite(y)
        pen.setWidthF(pen.widthF() * (2 if len(x) < 60 else 1))
        ends = x[known, None] + np.array([-2e-5, 2e-5]) * (right - left)
        self._add_curve(ends.ravel(), np.repeat(y[known], 2), pen, "pairs")

    def _add_line(self, line: Series, pen: QPen) -> None:
        """Its markers are staggered against the others', so that lines which coincide all show."""
        first, last = (
            np.searchsorted(line.x, self.ranges[0])
            if len(line.x) > _MOST_POINTS
            else (0, len(line.x))
        )
        x, y = (_thinned(part[max(first - 1, 0) : last + 1]) for part in (line.x, line.y))
        self._add_curve(x, y, pen)
        symbol = symbol_of(line, self.chart)
        if line.marked or len(x) == 1:
            self._add_markers(x, y, symbol or "o", pen.color())
        elif symbol:
            nearest = self._staggered(line, x)
            self._add_markers(x[nearest], y[nearest], symbol, pen.color())

    def _add_mark(self, mark: Mark) -> None:
        colour = colour_of_mark(mark, self.look)
        pen, across = pen_for(Style.DASHED, colour, self.weight), self.ranges[0]
        if mark.upright:
            self._add_curve(np.full(2, mark.at), np.array(self.ranges[1]), pen)
        else:
            span = np.clip([mark.since, mark.until], across[0], labels.last_x(self.chart, across))
            self._add_curve(span, np.full(2, mark.at), pen)
