"""The control for a plot's moving averages."""

from PySide6.QtWidgets import QLabel, QWidget

from engine.charts.chart import Chart
from gui.widgets.fields import Choice
from gui.widgets.layouts import row

_WINDOWS = 5, 10, 20, 50, 100, 500, 2000


def _title(window: int) -> str:
    return f"{window:,}" if window > 1 else "none"


class Smoothing(QWidget):
    """How many episodes a moving average spans. It hides while there is nothing to smooth."""

    def __init__(self) -> None:
        super().__init__()
        titles: dict[int | None, str] = {None: "auto (1,000)"}
        titles |= {window: _title(window) for window in (1, *_WINDOWS)}
        self.choice = Choice(
            "Smoothing", "How many episodes each point of a line is the mean of.", titles
        ).roomy()
        self.choice.setFixedWidth(self.choice.sizeHint().width())
        self.setLayout(row(QLabel("Smoothing"), self.choice, gap=4))

    @property
    def window_size(self) -> int | None:
        """None leaves it to the chart."""
        return self.choice.value()  # type: ignore[no-any-return]

    def follow(self, chart: Chart) -> None:
        self.setVisible(bool(chart.window))
        text = f"auto ({_title(chart.window)})" if self.window_size is None else "auto"
        if text != self.choice.itemText(0):
            self.choice.setItemText(0, text)
