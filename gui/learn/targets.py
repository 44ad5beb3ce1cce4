"""Several methods' updates for the same given step, next to each other."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from engine.charts.run_charts import Shown
from engine.experiments.specs import MOST_SHOWN
from gui.learn.working import WorkingPanel
from gui.widgets.layouts import column, row, scrolling


class Targets(QWidget):
    """A column for each agent."""

    def __init__(self) -> None:
        super().__init__()
        self.columns = [WorkingPanel() for _ in range(MOST_SHOWN)]
        columns = row(*self.columns, margin=6, gap=12)
        for each in self.columns:
            columns.setStretchFactor(each, 1)
        self.setLayout(column(scrolling(columns)))

    def show_runs(self, runs: Sequence[Shown]) -> None:
        for place, each in enumerate(self.columns):
            each.setVisible(place < len(runs))
        for each, shown in zip(self.columns, runs, strict=False):
            each.show_tick(shown.progress.run_state, shown.label, shown.shade)
