"""The main window, which only puts the parts together."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QPaintEvent
from PySide6.QtWidgets import QMainWindow

from engine.files.reading import built_in_worlds, load_world, read_any
from engine.runner.evaluator import Evaluation
from engine.worlds.graph import Graph
from gui.files.opening import Opener
from gui.files.places import Places
from gui.files.saving import Saver
from gui.lessons.stage import Stage
from gui.menus.edit import EditMenu
from gui.menus.export import ExportMenu
from gui.menus.file import FileMenu
from gui.menus.help import add_help
from gui.menus.lessons import LessonsMenu
from gui.menus.run import RunMenu
from gui.menus.view import ViewMenu
from gui.model.document import State
from gui.model.jobs import Waiter
from gui.model.view_state import LessonView, Page
from gui.model.window_model import WindowModel
from gui.pages import Pages
from gui.panels.messages import counter_text, news, truth_text
from gui.tools.editor import Editor
from gui.widgets.actions import Reworded, action
from gui.widgets.text import Line

FIRST_SIZE = QSize(1400, 820)
_FIGURES_FOLLOW = (
    "Change the world or a setting, and the figure follows. Learn steps through one agent."
)
_BLANK_GRAPH = (
    "Double-click a state to rename it, or empty space for another. Then choose Connect, and drag "
    "from state to state. Or type or paste rows in the table."
)
_VISITING = "This is run {} of a figure, in a copy of its world. Figures goes back."
_MENUS = ("File", "Edit", "World", "Run", "View", "Lessons", "Help")


class MainWindow(QMainWindow):
    """Makes the models, the pages and the menus, and remembers its own size."""

    painted = Signal()

    def __init__(self, home: Path) -> None:
        """`home` is the folder for preferences and unsaved work."""
        super().__init__()
        self.preferences = QSettings(str(home / "preferences.ini"), QSettings.Format.IniFormat)
        first = State(load_world(built_in_worlds()["cliff"]))
        model = self.model = WindowModel(first, home / "recovery", self)
        self.document, self.session, self.notices = model.document, model.session, model.notices
        self.editor = Editor(self.document, self)
        self.pages, self.truth = Pages(model, self.editor), Line()
        self.places = Places(self, self.document, self.preferences)
        self.saver = Saver(self, model, self.places)
        self.opener = Opener(self, model, self.places, self.saver)
        self._evaluation: Evaluation | None = None
        self.stage = Stage(model, self.pages)
        self.setCentralWidget(self.stage)
        self.statusBar().addPermanentWidget(self.truth, 1)
        self.statusBar().setSizeGripEnabled(False)
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.reworded = Reworded()
        self._add_commands()
        self.pages.changed.connect(self._refresh)
        self.notices.changed.connect(self._refresh)
        model.view_state.presenting_changed.connect(self._present)
        model.view_state.lesson_view_changed.connect(self._follow_lesson_view)
        self.document.undo_stack.cleanChanged.connect(self._refresh)
        self.editor.refused.connect(lambda text: self.notices.tell(text, is_problem=True))
        self.document.replaced.connect(self.editor.for_graphs.put_tool_away)
        self.editor.for_graphs.chosen.connect(lambda tool: self.notices.tell(tool.value.tooltip))
        self._restore_layout()
        self.pages.refresh()
        self.pages.focus_world()

    def _add_commands(self) -> None:
        menus = self.menus = {title: self.menuBar().addMenu(f"&{title}") for title in _MENUS}
        bar = self._bar = self.addToolBar("Controls")
        bar.setMovable(False)
        bar.setIconSize(QSize(18, 18))
        model = self.model
        pages = self.pages
        editor = self.editor
        opener = self.opener
        self.files = FileMenu(menus["File"], opener, self.saver)
        exports = self._export_menu = menus["File"].addMenu("&Export")
        self.exports = ExportMenu(exports, self, model, pages, self.places, self.reworded)
        menus["File"].addSeparator()
        action(menus["File"], "&Quit", "Close TD Lab.", self.close, "Ctrl+Q")
        self.editing = EditMenu(menus["Edit"], menus["World"], model, editor, pages.tools, opener)
        self.running = RunMenu(menus["Run"], bar, model, self.reworded)
        self.viewing = ViewMenu(
            menus["View"], bar, model.view_state, editor, self.preferences, self.reset_layout
        )
        self.teaching = LessonsMenu(menus["Lessons"], self, model, opener)
        add_help(self, menus)
        pages.add_buttons(self.viewing.world_buttons, self.running.timeline_buttons)
        self.stage.typed_wanted.connect(self.teaching.show_homework)
        self.stage.gallery_wanted.connect(self.teaching.show_gallery)
        self.stage.saving_wanted.connect(self.saver.save)
        self.stage.finished.connect(self.teaching.mark_finished)
        self.stage.strip.keeping_wanted.connect(self.teaching.capture)
        pages.given.model_wanted.connect(self.teaching.open_implied)
        pages.compare.agents.runs.wanted.connect(self.teaching.open_run)

    def _follow_lesson_view(self) -> None:
        """The editor's commands, and their keys, go with it. An author keeps Undo and Redo."""
        view_state = self.model.view_state
        in_editor = view_state.lesson_view is None
        self._bar.setVisible(in_editor)
        self.statusBar().setVisible(in_editor)
        for menu in self.menus["Edit"], self.menus["World"], self.menus["Run"], self._export_menu:
            menu.menuAction().setEnabled(in_editor)
        for command in self.teaching.of_the_editor:
            command.setEnabled(in_editor)
        if view_state.lesson_view is LessonView.AUTHORING:
            self.stage.authoring.addActions(self.editing.undoing)
        # Its keys must still work, so it is flattened and not hidden.
        is_projected = view_state.presenting and view_state.lesson_view is LessonView.PLAYER
        self.menuBar().setMaximumHeight(0 if is_projected else self.maximumHeight())

    def _refresh(self) -> None:
        snapshot, state = self.model.snapshot, self.document.current
        text, is_problem = news(snapshot, state.settings.algorithm.title, self.session.is_asking)
        if isinstance(state.world, Graph) and not state.world.dynamics.transitions:
            text, is_problem = _BLANK_GRAPH, False
        on_figures = self.model.view_state.page is Page.FIGURES
        if on_figures and not is_problem:
            text = _FIGURES_FOLLOW
        if state.home and not is_problem:
            text = f"{_VISITING.format(state.run_index)} {text}"
        self.pages.banner.say(*self.notices.instead_of(text, is_problem))
        if (evaluation := None if on_figures else snapshot.evaluation) is not self._evaluation:
            self._evaluation = evaluation
            self.truth.say(truth_text(evaluation))
        progress, alone = snapshot.progress, not self.model.is_side_by_side
        counter = counter_text(progress.run_state) if progress and alone else ""
        self.running.refresh(snapshot.active, bool(progress and progress.in_the_past), counter)
        self.viewing.wedges_button.setVisible(not isinstance(state.world, Graph))
        self.reworded.follow(self.model.counts_sweeps)
        self.setWindowTitle(f"{self.document.title.replace('[*]', '[*][*]')}[*] - TD Lab")
        if (is_modified := self.document.is_modified) != self.isWindowModified():
            self.setWindowModified(is_modified)

    def _restore_layout(self) -> None:
        self.reset_layout()
        if isinstance(geometry := self.preferences.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

    def reset_layout(self) -> None:
        if not self.isFullScreen():
            self.resize(FIRST_SIZE.boundedTo(self.screen().availableSize() - QSize(0, 30)))
        self.pages.arrangement.reset()

    def _present(self, on: bool) -> None:
        full = Qt.WindowState.WindowFullScreen
        self.setWindowState(self.windowState() | full if on else self.windowState() & ~full)
        self._follow_lesson_view()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self.painted.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.viewing.presenting.setChecked(False)
        super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasText() or event.mimeData().hasUrls())

    def dropEvent(self, event: QDropEvent) -> None:
        data = event.mimeData()
        paths, text = [url.toLocalFile() for url in data.urls() if url.isLocalFile()], data.text()
        event.acceptProposedAction()
        if paths:
            self.opener.open(Path(paths[0]))
        else:
            self.opener.take_in(partial(read_any, text))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.saver.may_drop_work():
            event.ignore()
            return
        self.viewing.presenting.setChecked(False)
        self.preferences.setValue("geometry", self.saveGeometry())
        self.preferences.sync()
        for waiter in self.findChildren(Waiter):
            waiter.job.cancel(0.2)
        self.pages.figures.close_down()
        self.stage.close_down()
        self.model.close()
