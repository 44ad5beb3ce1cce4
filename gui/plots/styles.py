"""What each series of a chart looks like. Lines differ in their markers as well as their colours."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPen

from engine.charts.chart import Chart, Mark, Series, Style
from engine.notation.symbols import Role
from gui.plots.items import SYMBOLS
from gui.theme import Theme

_DASHES = {Style.DASHED: Qt.PenStyle.DashLine, Style.DOTTED: Qt.PenStyle.DotLine}
_LINES = (Style.SOLID, Style.DOTTED)


def colour_of(line: Series, chart: Chart, look: Theme) -> QColor:
    """The episodes behind a chart's only average are grey, so that the average stands out."""
    is_alone = sum(other.style is Style.FAINT for other in chart.series) == 1
    if line.style is Style.FAINT and is_alone:
        return look.of_series("#808894", 0.0)
    return look.of_series(line.colour, line.shade)


def colour_of_mark(mark: Mark, look: Theme) -> QColor:
    if mark.quiet:
        return look.of_role(Role.REWARD)
    return look.of_series(mark.colour) if mark.colour else QColor(look.muted)


def pen_for(style: Style, colour: QColor, weight: float) -> QPen:
    width = {Style.DASHED: 1.3, Style.BARS: 1.3, Style.FAINT: 2.0}.get(style, 2.0)
    pen = QPen(colour, width * weight, _DASHES.get(style, Qt.PenStyle.SolidLine))
    pen.setCosmetic(True)
    return pen


def symbols_of(chart: Chart) -> dict[tuple[str, float | None], str]:
    """By colour and shade. A line that is alone needs none."""
    kinds = dict.fromkeys(
        (line.colour, line.shade) for line in chart.series if line.style in _LINES
    )
    if len(kinds) < 2:
        return {}
    return {kind: SYMBOLS[place % len(SYMBOLS)] for place, kind in enumerate(kinds)}


def symbol_of(line: Series, chart: Chart) -> str | None:
    return symbols_of(chart).get((line.colour, line.shade)) if line.style in _LINES else None
