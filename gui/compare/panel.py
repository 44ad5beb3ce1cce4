"""The side panel of Side by side and Figures."""

from PySide6.QtWidgets import QWidget

from gui.compare.agents_form import AgentsForm
from gui.compare.change_form import ChangeForm
from gui.compare.figure_form import FigureForm
from gui.model.window_model import WindowModel
from gui.widgets.layouts import boxed, column, rule, scrolling


class ComparePanel(QWidget):
    """The figure's controls and its agents."""

    def __init__(self, model: WindowModel) -> None:
        super().__init__()
        self.model = model
        self.figure_form, self.agents = FigureForm(model), AgentsForm(model)
        self.change = ChangeForm(model)
        self._figure_part = boxed(column(self.figure_form, self.change, rule()))
        self.setLayout(column(scrolling(column(self._figure_part, self.agents, None, margin=8))))

    def refresh(self, with_figure: bool) -> None:
        self._figure_part.setVisible(with_figure)
        self.agents.refresh(with_figure)
        self.figure_form.show_agents(self.agents.resolved)
        self.change.refresh(self.agents.resolved)
