"""Where the panels go. The world's shape decides whether the curve lies under it or beside it."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QSplitter, QWidget

from gui.canvas.painting import extent
from gui.widgets.layouts import boxed, column, row, scrolling
from gui.world_panel import WorldPanel

_SIDE_DIGITS, _STEPS_DIGITS, _SETTINGS_DIGITS = 47, 44, 41
"""Widths, in digits of the text."""
_ROOMY_SIDE = 1.3
"""For long sums the side is this much wider, if the world can spare the room."""
_CURVE_LINES, _CURVE_SHARE = 12.5, 0.33
"""The curve's least height, and its share of the window's where that leaves the cells ample."""
_FIGURES_WORLD_SHARE = 0.44
_TARGET_LINES = 19
_WORTH_MOVING = 1.05
"""The curve goes beside the world if that makes the cells this much larger."""
_AMPLE_CELL_LINES, _SIDE_LINES = 5, 33
"""It stays under cells that are this large anyway. Beside them, it leaves the panels above it this."""


def _digit_width(widget: QWidget) -> int:
    """That of a wide font at least, since controls are no narrower in a font with narrow digits."""
    return max(
        widget.fontMetrics().horizontalAdvance("0"), round(0.63 * widget.fontInfo().pixelSize())
    )


class Panels(NamedTuple):
    """All that there is to arrange."""

    news: QWidget
    worlds: WorldPanel
    curve: QWidget
    tabs: QWidget
    step: QWidget
    details: QWidget
    steps: QWidget
    under_settings: QBoxLayout


class Wants(NamedTuple):
    """What is to be on show, besides the worlds, the curve and the tabs."""

    step: bool
    steps: bool
    figure: bool
    """The curve is a figure, and matters more than the world."""
    long_sums: bool = False
    targets: bool = False
    """In place of the curve are sums and diagrams, which need to lie under their worlds."""


class Arrangement(QSplitter):
    """Two columns, each split in two. Dragged splits hold until the worlds or the window change."""

    def __init__(self, panels: Panels) -> None:
        super().__init__()
        self.panels, self.wants = panels, Wants(step=True, steps=False, figure=False)
        self.is_beside = False
        self._arranged_for: tuple[object, ...] = ()
        self._key, self._dragged = 0, False
        self._left, self._right = (QSplitter(Qt.Orientation.Vertical) for _ in range(2))
        self._with_worlds, self._with_curve = column(panels.worlds, gap=0), row(panels.curve, gap=4)
        self._own_column = column(None, margin=6)
        self._step_area = scrolling(self._own_column)
        self._with_tabs = column(row(panels.tabs, self._step_area, gap=0), gap=0)
        self._curve_box = boxed(self._with_curve)
        self._left.addWidget(boxed(self._with_worlds))
        self._right.addWidget(boxed(self._with_tabs))
        for side in self._left, self._right:
            side.setChildrenCollapsible(False)
            side.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self.addWidget(side)
        for splitter in self, self._left, self._right:
            splitter.splitterMoved.connect(self._note_drag)
        panels.under_settings.addWidget(panels.details)
        self._move_panels()

    def _note_drag(self) -> None:
        self._dragged = True

    def _move_panels(self) -> None:
        panels = self.panels
        if self.is_beside:
            self._with_tabs.insertWidget(0, panels.news)
            self._own_column.insertWidget(0, panels.step)
            self._own_column.insertWidget(1, panels.steps, 1000)
            self._right.addWidget(self._curve_box)
        else:
            self._with_worlds.insertWidget(0, panels.news)
            self._with_curve.addWidget(panels.steps)
            panels.under_settings.insertWidget(0, panels.step)
            self._left.addWidget(self._curve_box)

    def show_parts(self, wants: Wants) -> None:
        self.wants = wants
        self.arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.arrange()

    def reset(self) -> None:
        self._arranged_for = ()
        self.arrange()

    def arrange(self) -> None:
        panels, wants = self.panels, self.wants
        worlds, font = panels.worlds, panels.step.font()
        needs = (
            extent(worlds.view.shown.world),
            len(worlds.views),
            self.size(),
            font,
            wants._replace(steps=False),
        )
        # A longer key is worth making room for, but not worth undoing a drag.
        key = len(worlds.key.entries)
        if needs != self._arranged_for or (key != self._key and not self._dragged):
            self._arranged_for = needs
            self._key = key
            self._dragged = False
            self._share_out()
        panels.steps.setVisible(wants.steps)
        self._step_area.setVisible(wants.step and self.is_beside)

    def _share_out(self) -> None:
        panels, width, height = self.panels, self.width() - self.handleWidth(), self.height()
        text = panels.step.fontMetrics()
        digit = _digit_width(panels.step)
        side, curve = _SIDE_DIGITS * digit, round(_CURVE_LINES * text.height())
        settings = _SETTINGS_DIGITS * max(_digit_width(panels.tabs), round(0.8 * digit))
        both = side + settings if self.wants.step else round(1.4 * side)
        news = panels.news.sizeHint().height()
        under = panels.worlds.tiling(width - side, height - news - curve)
        narrowest = panels.worlds.bar.minimumSize().width()
        beside = panels.worlds.tiling(width - both, height)
        is_cramped = under.cell < min(
            beside.cell / _WORTH_MOVING, _AMPLE_CELL_LINES * text.height()
        )
        # Without a step to show, the side has room for the curve anyway.
        has_room = not self.wants.step and beside.cell >= under.cell / _WORTH_MOVING
        is_beside = (
            (is_cramped or has_room)
            and not (self.wants.figure or self.wants.targets)
            and width - both >= narrowest
        )
        if is_beside != self.is_beside:
            self.is_beside = is_beside
            self._move_panels()
        if is_beside:
            left = min(round(max(beside.width + 4, narrowest, 0.42 * width)), width - both)
            self._step_area.setFixedWidth(max(side, (width - left) // 2))
            panels.steps.setMaximumWidth(width)
            panels.steps.setMinimumWidth(0)
            curve = max(curve - text.height(), round((0.3 if self.wants.step else 0.47) * height))
            curve = max(curve, height - _SIDE_LINES * text.height())
            self.setSizes([left, width - left])
            self._right.setSizes([height - curve, curve])
            return
        smaller = panels.worlds.tiling(width - side, height - news - round(_CURVE_SHARE * height))
        if smaller.height < under.height and smaller.cell >= _AMPLE_CELL_LINES * text.height():
            under = smaller
        wider = round(_ROOMY_SIDE * side)
        cell = panels.worlds.tiling(width - wider, under.height).cell
        if self.wants.long_sums and cell >= min(under.cell, _AMPLE_CELL_LINES * text.height()):
            side = wider
        top = round(
            _FIGURES_WORLD_SHARE * height
            if self.wants.figure
            else max(under.height + news + 4, 0.55 * height)
        )
        if self.wants.targets:
            top = max(height - _TARGET_LINES * text.height(), round(_FIGURES_WORLD_SHARE * height))
        panels.steps.setFixedWidth(_STEPS_DIGITS * _digit_width(panels.steps))
        self.setSizes([width - side, side])
        self._left.setSizes([top, height - top - self._left.handleWidth()])
