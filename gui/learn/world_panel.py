"""The main run's world, under a bar that chooses what is laid over it."""

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from engine.charts.overlays import layers_of
from engine.notation.pseudocode import Phase
from engine.notation.symbols import Role
from gui.canvas.scene import Scene
from gui.canvas.view import WorldView
from gui.model.session import Session
from gui.model.view_state import ViewState
from gui.tools.editor import Editor
from gui.tools.input import WorldInput
from gui.tools.tools import Policy
from gui.widgets.fields import Choice
from gui.widgets.layouts import column, row
from gui.widgets.text import Line

_NEEDS_THE_MODEL = "Arrows look ahead from V, which needs the model."
_NOT_ITS_POLICY = " They are not its policy."


class WorldPanel(QWidget):
    """The main run's world, with the list of layers above it."""

    def __init__(self, session: Session, editor: Editor, view_state: ViewState) -> None:
        super().__init__()
        self.session, self.editor, self.view_state = session, editor, view_state
        self.view = WorldView(Scene(session.document.current.world))
        self.input = WorldInput(self.view, editor)
        self.input.pinned.connect(
            lambda state: session.pin(None if state == session.pinned else state)
        )
        self.input.driven.connect(session.drive)
        self.layer = Choice(
            "Show", "What the colours and the numbers show. Hover over a cell for all of it."
        ).roomy()
        self.layer.entered.connect(lambda layer: view_state.set_options(layer=layer))
        self.remark = Line()
        self.remark.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.bar = row(self.layer, self.remark, gap=2)
        self.bar.setContentsMargins(6, 3, 6, 3)
        self.setLayout(column(self.bar, self.view, gap=0))
        editor.changed.connect(self.refresh)
        view_state.options_changed.connect(self.refresh)
        view_state.driving_changed.connect(self._let_drive)
        self.refresh()

    def _let_drive(self, on: bool) -> None:
        self.input.driving = on

    def refresh(self) -> None:
        session, editor = self.session, self.editor
        state, run_state = session.document.current, session.shown_state
        settings = state.settings
        self.layer.offer(layers_of(settings.algorithm))
        self.layer.show_value(self.view_state.options.layer)
        explanation = session.explanation if session.is_slow else None
        reached = Phase.UPDATE in session.phases
        highlights = (
            [h for h in explanation.highlights if reached or h.role is Role.REWARD]
            if explanation
            else []
        )
        paints, evaluates = isinstance(editor.tool, Policy), settings.algorithm.follows_policy
        scene = Scene(
            editor.preview or state.world,
            run_state,
            session.snapshot.truth if run_state else None,
            self.view_state.options,
            highlights if session.phases != [Phase.CHOOSE] else (),
            session.is_slow,
            session.pinned,
            state.follows_painting or (paints and (editor.preview is not None or not evaluates)),
        )
        self.view.show_scene(scene)
        remark = _NEEDS_THE_MODEL + (_NOT_ITS_POLICY if evaluates else "")
        self.remark.say(remark if run_state and run_state.method.looks_ahead else "")
