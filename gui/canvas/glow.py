"""The glow of the traces: it lies on what the last TD error moved, and fades as they do."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPainterPath

from engine.arrays import Integers
from engine.methods.common.working import Credit
from engine.worlds.grid import Kind
from gui.canvas import shapes
from gui.canvas.cell_layout import Detail
from gui.canvas.frame import Frame
from gui.canvas.graphs.sight import Sight
from gui.canvas.values import arrow_shape
from gui.theme import faded

GLOW, _CUT_COLOUR = "#ff9a00", "#7c8594"
_NONE, CUT, STRONGEST = -1, 0, 8
"""Looks: nothing, a trace that was cut, and from 1 on ever stronger glows."""
_FAINTEST = 0.01
"""A smaller trace is not drawn."""


def looks_of(credit: Credit) -> Integers:
    """States by columns. The square root keeps a path in sight for a few more steps."""
    strengths = np.ceil(np.sqrt(np.minimum(credit.traces, 1.0)) * STRONGEST).astype(int)
    return np.where(credit.traces >= _FAINTEST, strengths, np.where(credit.cut, CUT, _NONE))


def paint_glow(painter: QPainter, outline: QPainterPath, look: int, width: float) -> None:
    """Round an outline. At its strongest it is as wide as `width`."""
    if look == CUT:
        painter.strokePath(outline, shapes.pen(shapes.CHALK, 0.75 * width))
        painter.strokePath(outline, shapes.pen(_CUT_COLOUR, 0.3 * width))
        return
    share = look / STRONGEST
    painter.strokePath(
        outline, shapes.pen(faded(GLOW, 0.25 + 0.75 * share), (0.35 + 0.65 * share) * width)
    )


def paint_on_grid(painter: QPainter, frame: Frame) -> None:
    """On the arrows where each action has one, and else on the cells."""
    credit, layout, directions = frame.scene.step.credit, frame.layout, frame.grid.directions
    if credit is None:
        return
    looks = frame.in_view(looks_of(credit))
    on_arrows = np.zeros(len(looks), bool)
    if looks.shape[1] > 1 and layout.detail in (Detail.ARROWS, Detail.WEDGES):
        on_arrows = frame.kinds != Kind.EXIT

    def round_a_cell(painter: QPainter, look: int) -> None:
        paint_glow(painter, shapes.rounded(shapes.square(QPointF(), 0.84), 0.1), look, 0.13)

    def round_an_arrow(painter: QPainter, key: int) -> None:
        action, look = divmod(key, STRONGEST + 1)
        paint_glow(painter, arrow_shape(layout, directions[action], 1.15), look, 0.12)

    frame.stamp(painter, "glow", round_a_cell, np.where(on_arrows, _NONE, looks.max(axis=1)))
    if on_arrows.any():
        keys = np.arange(looks.shape[1]) * (STRONGEST + 1) + looks
        shown = on_arrows[:, None] & (looks != _NONE)
        frame.stamp(
            painter, ("glow", directions, layout), round_an_arrow, np.where(shown, keys, _NONE)
        )


def paint_on_graph(painter: QPainter, sight: Sight) -> None:
    """On the dots of the actions that have them, and else on the states."""
    credit = sight.scene.step.credit
    if credit is None:
        return
    looks, run_state = looks_of(credit), sight.scene.run_state
    of_actions = run_state is not None and run_state.method.learns_q
    drawn = np.argwhere(looks[sight.states] != _NONE)
    for state, column in zip(sight.states[drawn[:, 0]].tolist(), drawn[:, 1].tolist(), strict=True):
        centre, radius = sight.spot(state, column if of_actions else None)
        ring = shapes.disc(radius + 3, centre.x(), centre.y())
        paint_glow(painter, ring, int(looks[state, column]), min(2 + radius, 8))
