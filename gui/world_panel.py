"""The worlds on show, between a bar that chooses what is laid over them and their key."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from engine.charts.overlays import layers_of
from engine.explain.explanation import Explanation
from engine.worlds.world import World
from gui import theme
from gui.canvas.key import Entry, entries_of, key_height, paint_key
from gui.canvas.pictures import Tiling
from gui.canvas.rulers import ruler_font
from gui.canvas.scene import Scene, shown_together
from gui.canvas.step_marks import StepMarks
from gui.canvas.view import WorldView
from gui.model.comparison import AgentRun
from gui.model.window_model import WindowModel
from gui.panels.messages import counter_text
from gui.panels.world_form import QuickRules
from gui.tools.editor import Editor
from gui.tools.input import WorldInput
from gui.tools.tools import Policy
from gui.widgets.fields import Choice
from gui.widgets.layouts import boxed, column, row


class Key(QWidget):
    """The colour bar and the samples, in as many rows as they need."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self.setAccessibleName("Key")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def height_at(self, width: float) -> int:
        return (
            round(key_height(self.entries, QFontMetricsF(ruler_font(self.font())), width - 8)) + 2
        )

    def show_entries(self, entries: list[Entry]) -> None:
        if entries != self.entries:
            self.entries = entries
            self.setFixedHeight(self.height_at(self.width()))
            self.update()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange):
            self.setFixedHeight(self.height_at(self.width()))
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.current().paper))
            painter.setFont(ruler_font(self.font()))
            paint_key(
                painter, QRectF(self.rect()).adjusted(4, 0, -4, 0), self.entries, theme.current()
            )


class WorldPanel(QWidget):
    """Those of the main run, or of the agents that go side by side."""

    redrawn = Signal()
    change_wanted = Signal()
    """The world after the change has been clicked."""

    def __init__(self, model: WindowModel, editor: Editor) -> None:
        super().__init__()
        self.model, self.editor, self.session, self.view_state = (
            model,
            editor,
            model.session,
            model.view_state,
        )
        self.layer = Choice(
            "Show", "What the colours and the numbers show. Hover over a cell for all of it."
        ).roomy()
        self.layer.entered.connect(lambda layer: self.view_state.set_options(layer=layer))
        self.rules = QuickRules(model.document, model.notices)
        self.bar = row(self.layer, self.rules, None, gap=2)
        self.bar.setContentsMargins(6, 2, 2, 2)
        self.views: list[WorldView] = []
        self._inputs: list[WorldInput] = []
        self._grid, self._tiled = QGridLayout(), (0, 0)
        self._grid.setSpacing(0)
        self.key = Key()
        self.content = boxed(column(self._grid, self.key, gap=0))
        self.setLayout(column(self.bar, self.content, gap=0))
        editor.changed.connect(self.refresh)
        self.view_state.options_changed.connect(self.refresh)
        self.view_state.driving_changed.connect(self.refresh)
        self.refresh()
        self.refresh_key()

    @property
    def view(self) -> WorldView:
        """The first, which is always there."""
        return self.views[0]

    @property
    def scenes(self) -> list[Scene]:
        return [view.shown for view in self.views]

    def _with_stroke(self, world: World) -> World:
        preview = self.editor.preview
        return preview if preview and preview.signature == world.signature else world

    def _own_scene(self) -> Scene:
        session, editor = self.session, self.editor
        state, run_state = session.document.current, session.shown_state
        explanation = session.explanation if session.is_slow else None
        paints, evaluates = isinstance(editor.tool, Policy), state.settings.algorithm.follows_policy
        return Scene(
            self._with_stroke(state.world),
            run_state,
            session.snapshot.truth if run_state else None,
            self.view_state.options,
            StepMarks.of(explanation, session.phases, session.hidden)
            if explanation
            else StepMarks(),
            session.pinned,
            paints
            and editor.grid is not None
            and (state.follows_painting or editor.preview is not None or not evaluates),
            editor.for_graphs.dragged,
        )

    def _agents_scene(self, run: AgentRun) -> Scene:
        shown, agent = run.shown, run.agent
        scene = Scene(
            self._with_stroke(agent.world), options=self.view_state.options, title=agent.label
        )
        if shown is None:
            return scene
        run_state, marks = shown.progress.run_state, StepMarks()
        if run_state.record is not None and run.is_slow:
            marks = StepMarks.of(Explanation(run_state))
        return replace(
            scene,
            world=self._with_stroke(run_state.world) if shown.progress.in_the_past else scene.world,
            run_state=run_state,
            truth=shown.truth,
            step=marks,
            title=f"{agent.label}    {counter_text(run_state)}",
        )

    def _own_scenes(self) -> list[Scene]:
        """Above a figure in which the world changes, it is shown before and after."""
        own, after = self._own_scene(), self.model.world_after_change
        if after is None:
            return [own]
        return [replace(own, title="At first"), Scene(after, title="After the change")]

    def refresh(self) -> None:
        runs = self.model.comparison.runs if self.model.is_side_by_side else []
        settings = [run.agent.settings for run in runs] or [self.model.document.current.settings]
        self.layer.offer(layers_of(*(each.algorithm for each in settings)))
        self.layer.show_value(self.view_state.options.layer)
        self.rules.refresh()
        scenes = shown_together(*([self._agents_scene(run) for run in runs] or self._own_scenes()))
        self._have_views(scenes, editable=len(runs) or 1)
        for own_input in self._inputs:
            own_input.driving = self.view_state.driving
        for view, scene in zip(self.views, scenes, strict=True):
            view.show_scene(scene)
        self._tile()
        self.redrawn.emit()

    def refresh_key(self) -> None:
        """By itself, since the worlds are often changed several times before they are painted."""
        self.key.show_entries(entries_of(self.scenes))

    def _have_views(self, scenes: list[Scene], editable: int) -> None:
        """The tools work in the first so many."""
        kept = len(scenes) if editable == len(self._inputs) else min(editable, len(self._inputs))
        del self._inputs[kept:]
        while len(self.views) > kept:
            spare = self.views.pop()
            self._grid.removeWidget(spare)
            spare.hide()
            spare.deleteLater()
        for scene in scenes[len(self.views) :]:
            view = WorldView(scene)
            self.views.append(view)
            self._tiled = 0, 0
            if len(self._inputs) < editable:
                self._inputs.append(WorldInput(view, self.editor))
                self._inputs[-1].pinned.connect(self._pin)
                self._inputs[-1].driven.connect(self.session.drive)
            else:
                view.setCursor(Qt.CursorShape.PointingHandCursor)
                view.clicked.connect(self.change_wanted)

    def _pin(self, state: int | None) -> None:
        if not self.model.is_side_by_side:
            self.session.pin(None if state == self.session.pinned else state)

    def tiling(self, width: float, height: float) -> Tiling:
        """What the worlds would come to, if the panel had that size. It includes the bar and the key."""
        fixed = self.bar.sizeHint().height() + self.key.height_at(width)
        best = Tiling.best(
            len(self.views), self.view.shown.world, self.content.font(), width, height - fixed
        )
        return best._replace(height=best.height + fixed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._tile()

    def _tile(self) -> None:
        count = len(self.views)
        columns = self.tiling(self.width(), self.height()).columns if count > 1 else 1
        if (count, columns) != self._tiled:
            self._tiled = count, columns
            for place, view in enumerate(self.views):
                self._grid.addWidget(view, *divmod(place, columns))
