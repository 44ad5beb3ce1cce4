"""The key under one or several worlds: the colour bar, and a sample of each mark."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QLinearGradient, QPainter

from engine.methods.common.traces import TRACES
from engine.notation.symbols import Role
from engine.runs.state import RunState
from engine.wording import signed
from engine.worlds.graph import Graph
from engine.worlds.grid import Grid, Kind
from engine.worlds.moves import COMPASS, RIGHT, UP
from gui.canvas import glow, marks, model_marks, paths, shapes, tags, values
from gui.canvas.colours import FAR_BELOW, LEVELS, Scale
from gui.canvas.graphs.placing import has_dots
from gui.canvas.scene import Scene
from gui.canvas.terrain import REWARD_PAPER
from gui.theme import LIGHT, Theme

_BAR_LINES = 4.5
"""The colour bar's length, in heights of a line of text, as are the next."""
_END_LINES = 3.3
_SAMPLE_LINES, _GAP_LINES = 1.2, 0.55
_ARROW = shapes.triangle(COMPASS[RIGHT], -0.22, 0.28, 0.36)
_SMALL_ARROW = shapes.triangle(COMPASS[RIGHT], -0.15, 0.2, 0.2)
_CELL_COLOUR = QColor("#9bdb86")
_LINE = shapes.path([(-0.5, 0), (0.5, 0)])


class Entry(NamedTuple):
    """A colour bar, or else a sample that is drawn in a cell of side 1, and what it stands for."""

    label: str
    sample: Callable[[QPainter, Theme], None] | None = None
    scale: Scale | None = None


def _in_pixels(paint: Callable[[QPainter], None]) -> Callable[[QPainter, Theme], None]:
    """For a line, whose halo is a number of pixels wide."""

    def sample(painter: QPainter, theme: Theme) -> None:
        painter.scale(1 / 14, 1 / 14)
        paint(painter)

    return sample


def _chosen(painter: QPainter, theme: Theme) -> None:
    painter.fillRect(shapes.CELL, _CELL_COLOUR)
    painter.fillPath(_ARROW, shapes.INK)


def _valued(argb: int, painter: QPainter, theme: Theme) -> None:
    painter.fillRect(shapes.CELL, _CELL_COLOUR)
    values.paint_valued_arrow(painter, _ARROW, argb, 0.06)


def _untouched(painter: QPainter, theme: Theme) -> None:
    painter.fillRect(shapes.CELL, QColor(theme.floor))
    painter.scale(0.6, 0.6)
    values.paint_untouched_arrow(painter, _ARROW, theme, 0.1)


def _lit(role: Role, painter: QPainter, theme: Theme) -> None:
    painter.fillRect(shapes.CELL, _CELL_COLOUR)
    painter.fillPath(_ARROW, LIGHT.of_role(role))


def _framed(role: Role, painter: QPainter, theme: Theme) -> None:
    painter.strokePath(
        shapes.rounded(shapes.square(QPointF(), 0.8), 0.1), shapes.pen(theme.of_role(role), 0.14)
    )


def _painted(painter: QPainter, theme: Theme) -> None:
    painter.fillPath(_ARROW, QColor(shapes.POLICY))


def _agent(painter: QPainter, theme: Theme) -> None:
    shapes.agent(painter, QPointF(), 0.5)


def _imagined(painter: QPainter, theme: Theme) -> None:
    for down in -0.25, 0, 0.25:
        painter.strokePath(
            _LINE.translated(0, down), shapes.pen(paths.imagined_colour(theme), 0.09)
        )


def _glow(look: int, painter: QPainter, theme: Theme) -> None:
    glow.paint_glow(painter, shapes.rounded(shapes.square(QPointF(), 0.7), 0.1), look, 0.3)


def _ghost(painter: QPainter, theme: Theme) -> None:
    shapes.ghost(painter, QPointF(), 0.5)


def _tag(colour: str, painter: QPainter, theme: Theme) -> None:
    tags.paint_plate(painter, QRectF(-0.5, -0.32, 1, 0.64), colour, filled=True)


def _belief(way: int, wrong: bool, painter: QPainter, theme: Theme) -> None:
    painter.scale(2.4, 2.4)
    painter.translate(-0.28, 0)
    model_marks.paint_belief(painter, theme, COMPASS[RIGHT], way, wrong)


def _far(painter: QPainter, theme: Theme) -> None:
    painter.strokePath(_LINE, model_marks.far_pen(theme, False, 0.12))


def _ring(wrong: bool, painter: QPainter, theme: Theme) -> None:
    model_marks.paint_ring(painter, theme, QPointF(), 0.36, wrong)


def _wind(painter: QPainter, theme: Theme) -> None:
    shapes.wind(painter, COMPASS[UP], 1, 0.08, (0.0,))


def _reward(painter: QPainter, theme: Theme) -> None:
    shapes.badge(painter, "r", 1, REWARD_PAPER)


def _tile(kind: int, painter: QPainter, theme: Theme) -> None:
    shapes.tile(painter, kind, theme)


_STROKE = shapes.path([(-6, 0), (6, 0)])
_OTHER_ARROWS = [
    Entry("other", partial(_valued, 0xFF5AA4DE)),
    Entry("far lower", partial(_valued, FAR_BELOW)),
]
_GREEDY = Entry("greedy", _chosen)
_HIGHEST = Entry("highest", _chosen)
_LOOKED_AHEAD = Entry("greedy, by the model", _chosen)
_TERMS = {Role.OLD: "updated", Role.FUTURE: "in its target"}
_LIT_ARROWS = [Entry(label, partial(_lit, role)) for role, label in _TERMS.items()]
_FRAMES = [Entry(label, partial(_framed, role)) for role, label in _TERMS.items()]
_POLICY = Entry("the policy", _chosen)
_UNTOUCHED = Entry("unchanged", _untouched)
_AGENT = Entry("agent", _agent)
_IMAGINED = Entry("simulated", _imagined)
_TRACE = Entry("trace", partial(_glow, glow.STRONGEST))
_CUT = Entry("trace cut", partial(_glow, glow.CUT))
_CHAIN = Entry(
    "waiting", _in_pixels(lambda painter: paths.paint_chain_line(painter, _STROKE, [QPointF()], 3))
)
_REWARD_TAG = Entry("reward", partial(_tag, tags.REWARD))
_CHANCE_TAG = Entry("chance", partial(_tag, tags.CHANCE))
_GHOST = Entry("imagined", _ghost)
_BELIEFS = [
    Entry("the model expects a move", partial(_belief, model_marks.MOVES, False)),
    Entry("to stay put", partial(_belief, model_marks.STAYS, False)),
    Entry("to land elsewhere", _far),
    Entry("now wrong", partial(_belief, model_marks.MOVES, True)),
]
_RINGS = [Entry("in the model", partial(_ring, False)), Entry("now wrong", partial(_ring, True))]
_PAINTED = Entry("painted", _painted)
_GREEDY_PATH = Entry(
    "greedy path", _in_pixels(lambda painter: shapes.greedy_line(painter, _STROKE, 3))
)
_OPTIMAL = Entry(
    "optimal route", _in_pixels(lambda painter: shapes.optimal_line(painter, _STROKE, 3))
)
_UNREACHABLE = Entry("unreachable", lambda painter, theme: marks.unreachable_sign(painter))
_NOT_OPTIMAL = Entry("not yet optimal", lambda painter, theme: shapes.not_optimal_sign(painter))
_TERRAIN = {
    kind: Entry(kind.name.lower(), partial(_tile, kind)) for kind in Kind if kind is not Kind.FLOOR
}
_WIND = Entry("wind (more lines, stronger)", _wind)
_REWARD = Entry("own reward", _reward)


def _dot(fill: QColor | None, painter: QPainter, theme: Theme) -> None:
    painter.fillPath(shapes.disc(0.3), fill or QColor(theme.paper))
    painter.strokePath(shapes.disc(0.3), shapes.pen(theme.text, 0.08))


def _branch(width: float, painter: QPainter, theme: Theme) -> None:
    colour = QColor(theme.text if width > 0.1 else theme.muted)
    painter.strokePath(shapes.path([(-0.5, 0), (0.2, 0)]), shapes.pen(colour, width))
    painter.fillPath(shapes.path([(0.5, 0), (0, 0.25), (0, -0.25)], True), colour)


_DOT = Entry("action, with its Q", partial(_dot, _CELL_COLOUR))
_HOLLOW_DOT = Entry("unchanged", partial(_dot, None))
_LIT_DOTS = [Entry(label, partial(_dot, LIGHT.of_role(role))) for role, label in _TERMS.items()]
_BRANCH = Entry("chance, reward", partial(_branch, 0.07))
_GREEDY_BRANCH = Entry("greedy", partial(_branch, 0.17))
_POLICY_BRANCH = Entry("the policy", partial(_branch, 0.17))
_GREEDY_NAME = Entry(
    "greedy action's name",
    lambda painter, theme: painter.fillPath(_SMALL_ARROW, QColor(theme.text)),
)
_TERMINAL = Entry("terminal", shapes.terminal)


def _of_a_graph(scene: Scene, graph: Graph) -> Iterator[Entry]:
    is_dotted, run_state = has_dots(graph.dynamics), scene.run_state
    if is_dotted and run_state:
        yield from (_DOT, _HOLLOW_DOT, _GREEDY_BRANCH if scene.followed is None else _POLICY_BRANCH)
        yield from [_GREEDY_NAME] if graph.state_count > 12 else []
    if run_state and _has_values(scene) and scene.options.agent:
        yield from _LIT_DOTS if is_dotted and run_state.method.learns_q else _FRAMES
    yield from (_BRANCH, _TERRAIN[Kind.START])
    if graph.dynamics.terminal or (run_state and run_state.mdp.can_end):
        yield _TERMINAL


def _has_values(scene: Scene) -> bool:
    return bool(scene.run_state and (scene.run_state.clock.ticks or scene.scale))


def _of_the_method(run_state: RunState) -> Iterator[Entry]:
    method = run_state.method
    if TRACES in method.overlays:
        yield _TRACE
    if method.cuts_traces:
        yield _CUT
    if method.chains_steps:
        yield from (_CHAIN, _REWARD_TAG)
    if method.learns_model:
        yield _GHOST
    if run_state.settings.is_softmax:
        yield _CHANCE_TAG


def _of_the_run(scene: Scene) -> Iterator[Entry]:
    """Once it has values they do not follow its progress, so that the key keeps its height."""
    run_state, options = scene.run_state, scene.options
    if run_state is None:
        return
    if scene.beliefs:
        yield from _BELIEFS if isinstance(scene.world, Grid) else _RINGS
    elif isinstance(scene.world, Grid) and (_has_values(scene) or scene.followed is not None):
        if scene.followed is not None:
            yield _POLICY
        else:
            chosen = _HIGHEST if options.layer in run_state.method.overlays else _GREEDY
            yield _LOOKED_AHEAD if run_state.method.looks_ahead else chosen
            yield from () if options.wedges else _OTHER_ARROWS
        yield _UNTOUCHED
        if options.agent and not run_state.method.imagines:
            yield from _LIT_ARROWS if run_state.method.learns_q else _FRAMES
    if scene.shows_agent:
        yield _AGENT
    if run_state.method.imagines:
        yield _IMAGINED
    if options.agent and _has_values(scene):
        yield from _of_the_method(run_state)
    if scene.painted:
        yield _PAINTED
    if options.greedy_path:
        yield _GREEDY_PATH
    if options.optimal_route:
        yield from (_OPTIMAL, _UNREACHABLE)
    if options.not_optimal:
        yield _NOT_OPTIMAL


def _of_the_world(grid: Grid) -> Iterator[Entry]:
    counts = np.bincount(grid.kinds.ravel(), minlength=len(Kind))
    yield from (entry for kind, entry in _TERRAIN.items() if counts[kind])
    if grid.wind.any():
        yield _WIND
    if grid.specials:
        yield _REWARD


def entries_of(scenes: Sequence[Scene]) -> list[Entry]:
    bars: dict[object, tuple[list[str], Scale | None]] = {}
    samples: list[Entry] = []
    for scene in scenes:
        if scene.overlay and _has_values(scene) and not scene.beliefs:
            title = scene.overlay.title
            titles = bars.setdefault(scene.quantity, ([], scene.scale))[0]
            colours_actions = scene.options.wedges or isinstance(scene.world, Graph)
            titles.append(title.replace("max ", "") if colours_actions else title)
        samples += _of_the_run(scene)
    for scene in scenes:
        if isinstance(scene.world, Grid):
            samples += _of_the_world(scene.world)
        else:
            samples += _of_a_graph(scene, scene.world)
    each = [Entry(", ".join(dict.fromkeys(titles)), None, scale) for titles, scale in bars.values()]
    return [*each, *dict.fromkeys(samples)]


def _rows(entries: Sequence[Entry], metrics: QFontMetricsF, width: float) -> list[list[QRectF]]:
    line, rows = metrics.height(), list[list[QRectF]]([[]])
    for entry in entries:
        lines = _SAMPLE_LINES if entry.sample else _BAR_LINES + 2 * _END_LINES
        own = metrics.horizontalAdvance(entry.label) + lines * line
        left = rows[-1][-1].right() + _GAP_LINES * line if rows[-1] else 0.0
        if left and left + own > width:
            rows.append([])
            left = 0.0
        rows[-1].append(QRectF(left, (len(rows) - 1) * (line + 2), own, line + 2))
    return rows


def _places(entries: Sequence[Entry], metrics: QFontMetricsF, width: float) -> list[QRectF]:
    """In rows that are centred and, where that takes no more of them, about equally long."""
    rows = _rows(entries, metrics, width)
    if len(rows) > 1:
        even = sum(row[-1].right() for row in rows) / len(rows) + _BAR_LINES * metrics.height()
        rows = min(_rows(entries, metrics, min(even, width)), rows, key=len)
    return [place.translated((width - row[-1].right()) / 2, 0) for row in rows for place in row]


def key_height(entries: Sequence[Entry], metrics: QFontMetricsF, width: float) -> float:
    return max((place.bottom() for place in _places(entries, metrics, width)), default=0.0)


def end_labels(scale: Scale) -> tuple[str, str]:
    """With as many digits as it takes to tell them apart."""
    digits = next((n for n in range(3, 12) if signed(scale.low, n) != signed(scale.high, n)), 12)
    return (
        ("≤" if scale.clips_low else "") + signed(scale.low, digits),
        ("≥" if scale.clips_high else "") + signed(scale.high, digits),
    )


def _paint_bar(painter: QPainter, area: QRectF, entry: Entry, theme: Theme) -> None:
    line, flags = area.height() - 2, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
    painter.setPen(QColor(theme.text))
    painter.drawText(area, flags, entry.label)
    rest = area.adjusted(area.width() - (_BAR_LINES + 2 * _END_LINES) * line + 0.4 * line, 0, 0, 0)
    painter.setPen(QColor(theme.muted))
    if entry.scale is None:
        painter.drawText(rest, flags, "has not changed yet")
        return
    low, high = end_labels(entry.scale)
    before, after = (painter.fontMetrics().horizontalAdvance(text) + 4 for text in (low, high))
    bar = rest.adjusted(before, 0.28 * line, -after, -0.28 * line)
    gradient = QLinearGradient(bar.topLeft(), bar.topRight())
    for level in (*range(0, LEVELS, 8), LEVELS - 1):
        gradient.setColorAt(level / (LEVELS - 1), QColor(int(entry.scale.table[level])))
    painter.fillRect(bar, gradient)
    painter.drawText(rest, flags, low)
    painter.drawText(rest, flags | Qt.AlignmentFlag.AlignRight, high)


def paint_key(painter: QPainter, area: QRectF, entries: Sequence[Entry], theme: Theme) -> None:
    metrics = QFontMetricsF(painter.font())
    line = metrics.height()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for entry, place in zip(entries, _places(entries, metrics, area.width()), strict=True):
        place.translate(area.topLeft())
        if entry.sample is None:
            _paint_bar(painter, place, entry, theme)
            continue
        painter.save()
        painter.translate(place.left() + line / 2, place.center().y())
        painter.scale(0.95 * line, 0.95 * line)
        entry.sample(painter, theme)
        painter.restore()
        painter.setPen(QColor(theme.muted))
        flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
        painter.drawText(place.adjusted(_SAMPLE_LINES * line, 0, 0, 0), flags, entry.label)
