"""Several methods' updates for the same given step, next to each other."""

from collections.abc import Sequence
from html import escape

from PySide6.QtWidgets import QWidget

from engine.charts.run_charts import Shown
from engine.explain.explanation import Explanation
from engine.explain.hints import left_out_hint
from gui import theme
from gui.learn.diagram import Diagram
from gui.model.comparison import MOST_SHOWN
from gui.panels.typesetting import sums_html
from gui.widgets.layouts import column, row, scrolling
from gui.widgets.text import Note


class _Column(QWidget):
    """One method's last tick."""

    def __init__(self) -> None:
        super().__init__()
        self.heading, self.sums, self.diagram = Note(rich=True), Note(rich=True), Diagram()
        self.setLayout(column(self.heading, self.sums, self.diagram, None, gap=2))

    def show_run(self, shown: Shown) -> None:
        run_state, look = shown.progress.run_state, theme.current()
        step = Explanation(run_state) if run_state.record is not None else None
        colour = look.of_series(run_state.method.colour, shown.shade).name()
        words = f"{step.heading}." if step else "Press Step to see its first update."
        if step and not step.sums:
            words += f" {step.remark}"
        if run_state.status.exhausted:
            words += f" {left_out_hint(run_state)}"
        self.heading.say(f'<b style="color: {colour}">{escape(shown.label)}</b><br>{escape(words)}')
        self.sums.say(sums_html(step.sums, look) if step else "")
        self.diagram.show_tree(step.diagram if step else None)


class Targets(QWidget):
    """A column for each agent."""

    def __init__(self) -> None:
        super().__init__()
        self.columns = [_Column() for _ in range(MOST_SHOWN)]
        columns = row(*self.columns, margin=6, gap=12)
        for each in self.columns:
            columns.setStretchFactor(each, 1)
        self.setLayout(column(scrolling(columns)))

    def show_runs(self, runs: Sequence[Shown]) -> None:
        for place, each in enumerate(self.columns):
            each.setVisible(place < len(runs))
        for each, shown in zip(self.columns, runs, strict=False):
            each.show_run(shown)
