"""The worlds of the agents that go side by side."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from gui.canvas.painting import extent
from gui.canvas.pictures import best_columns
from gui.canvas.scene import Options, Scene
from gui.canvas.view import WorldView
from gui.model.comparison import AgentRun, Comparison
from gui.model.view_state import ViewState
from gui.panels.messages import counter_text
from gui.tools.editor import Editor
from gui.tools.input import WorldInput
from gui.widgets.layouts import column
from gui.widgets.text import Line


class AgentView(QWidget):
    """One agent's world and run, under its label."""

    def __init__(self, run: AgentRun, editor: Editor) -> None:
        super().__init__()
        self.run, self.editor = run, editor
        self.title, self.view = Line(), WorldView(Scene(run.agent.world))
        self.view.setMinimumSize(60, 40)
        self.input = WorldInput(self.view, editor)
        self.setLayout(column(self.title, self.view, gap=1))

    def refresh(self, options: Options) -> None:
        shown, agent = self.run.shown, self.run.agent
        world, run_state, truth = agent.world, None, None
        if shown:
            run_state, truth = shown.progress.run_state, shown.truth
            world = run_state.world if shown.progress.in_the_past else world
        if self.editor.preview and self.editor.preview.signature == world.signature:
            world = self.editor.preview
        self.view.show_scene(
            Scene(world, run_state, truth, options, slow=not self.run.snapshot.active)
        )
        self.title.say(f"{agent.label}    {counter_text(run_state) if run_state else ''}")


class SideBySide(QWidget):
    """A view for each run of the comparison, in as many columns as fit best."""

    def __init__(self, comparison: Comparison, editor: Editor, view_state: ViewState) -> None:
        super().__init__()
        self.comparison, self.editor, self.view_state = comparison, editor, view_state
        self.agent_views: list[AgentView] = []
        self._grid, self._arranged = QGridLayout(self), (0, 0)
        self._grid.setContentsMargins(0, 3, 0, 0)
        self._grid.setSpacing(3)
        comparison.regrouped.connect(self._regroup)
        comparison.advanced.connect(self._show_runs)

    def _regroup(self) -> None:
        """Runs come and go at the end of the list."""
        runs = self.comparison.runs
        while self.agent_views and self.agent_views[-1].run not in runs:
            agent_view = self.agent_views.pop()
            agent_view.hide()
            agent_view.deleteLater()
            self._arranged = 0, 0
        self.agent_views += [AgentView(run, self.editor) for run in runs[len(self.agent_views) :]]
        self.refresh()

    def _show_runs(self, runs: list[AgentRun]) -> None:
        for agent_view in self.agent_views:
            if agent_view.run in runs:
                agent_view.refresh(self.view_state.options)

    def refresh(self) -> None:
        self._show_runs(self.comparison.runs)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        if not self.agent_views:
            return
        count, world = len(self.agent_views), self.agent_views[0].run.agent.world
        columns = best_columns(count, extent(world), self.width(), self.height())
        if (count, columns) != self._arranged:
            self._arranged = count, columns
            for place, agent_view in enumerate(self.agent_views):
                self._grid.addWidget(agent_view, *divmod(place, columns))
