"""One method's last tick: its sums and its backup diagram."""

from collections.abc import Collection
from html import escape

from PySide6.QtWidgets import QBoxLayout, QWidget

from engine.explain.explanation import Explanation
from engine.explain.hints import left_out_hint
from engine.notation.symbols import Notation, Role
from engine.runs.state import RunState
from gui import theme
from gui.learn.diagram import Diagram
from gui.panels.typesetting import sums_html, symbols_html
from gui.widgets.layouts import column, row
from gui.widgets.text import Note, with_cells_unbroken


class WorkingPanel(QWidget):
    """Narrow, to stand beside those of other methods, or wide, with the rule in symbols too."""

    def __init__(self) -> None:
        super().__init__()
        self.heading, self.symbols, self.sums = (Note(rich=True) for _ in range(3))
        self.diagram = Diagram()
        words = column(self.heading, self.symbols, self.sums, gap=2)
        self._parts = row(words, self.diagram, gap=2)
        self.setLayout(column(self._parts, None))

    def show_tick(
        self,
        run_state: RunState,
        label: str,
        shade: float | None = None,
        notation: Notation | None = None,
        hidden: Collection[Role] = (),
    ) -> None:
        """With a notation it is wide. `hidden` are the terms that would give an answer away."""
        look, direction = theme.current(), QBoxLayout.Direction
        step = Explanation(run_state) if run_state.record is not None else None
        colour = look.of_series(run_state.method.colour, shade).name()
        words = f"{step.heading}." if step else "Press Step to see its first update."
        if step and (not step.sums or (notation and not hidden)):
            words += f" {step.remark}"
        if run_state.status.exhausted:
            words += f" {left_out_hint(run_state)}"
        self.heading.say(
            f'<b style="color: {colour}">{escape(label)}</b><br>{escape(with_cells_unbroken(words))}'
        )
        self.symbols.say(symbols_html(step.symbols(notation), look) if step and notation else "")
        self._parts.setDirection(direction.LeftToRight if notation else direction.TopToBottom)
        for place, share in enumerate((4, 3)):
            self._parts.setStretch(place, share if notation else 0)
        if step is None:
            self.sums.say("")
            self.diagram.show_tree(None)
            return
        sums = step.all_sums if notation and not hidden else step.sums
        self.sums.say(sums_html(sums, look, hidden))
        self.diagram.show_tree(step.diagram.unmarked() if hidden else step.diagram)
