"""Drawing a variant of a world: an agent's own, or the one that a run changes to."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import QWidget

from engine.errors import InputError
from engine.files.revisions import changes_between, revised
from engine.worlds.grid import Grid
from engine.worlds.shapes import Box
from engine.worlds.world import World
from gui import theme
from gui.canvas import shapes
from gui.canvas.scene import Scene
from gui.canvas.view import WorldView
from gui.model.document import Document, State
from gui.panels.world_form import WorldForm
from gui.tools.editor import Editor
from gui.tools.input import WorldInput
from gui.tools.palette import Palette
from gui.widgets.actions import action
from gui.widgets.dialogs import Sheet
from gui.widgets.layouts import column, row
from gui.widgets.text import Complaint, Note

_SIZE = QSize(1000, 580)
_MOST_OUTLINED = 2000
_WORDS = {"thin_walls": "thin walls", "wind_chance": "wind chance", "cells": "special cells"}
_OTHER_NUMBERING = (
    "In mid-run a world must keep its size and moves, or its states and actions, "
    "since the agents keep what they have learned. Undo that change."
)


def changes_text(keys: Iterable[str]) -> str:
    """Which keys of a world are changed, in a sentence."""
    words = [_WORDS.get(key, key) for key in dict.fromkeys(keys)]
    if not words:
        return "No difference yet."
    *first, last = words
    return f"Differs in its {', '.join(first)}{' and ' if first else ''}{last}."


class WorldDialog(Sheet):
    """The editor, on a document of its own. Its result is `changes`, to the world it was given."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        base: World,
        changes: Mapping[str, Any],
        in_mid_run: bool = False,
    ) -> None:
        super().__init__(parent, title)
        self._base, self._in_mid_run = base, in_mid_run
        try:
            first = revised(base, changes)
        except InputError:  # The changes no longer fit, as after a resize.
            first = base
        self.document = Document(State(first), self)
        self.editor = Editor(self.document, self)
        self.view, self.tools = WorldView(Scene(first)), Palette(self.editor)
        self._input = WorldInput(self.view, self.editor)
        self._show_tool, self.view.decorate = self.view.decorate, self._decorate
        self.form, self.complaint = WorldForm(self.document, rules_only=True), Complaint()
        self.form.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 44))
        outlined = " Cells that differ are outlined." if isinstance(base, Grid) else ""
        words = Note(f"Change what is to differ from the world on show.{outlined}")
        middle = column(words, self.view, self.complaint)
        middle.setStretchFactor(self.view, 1)
        self.fill(row(self.tools, middle, self.form), "OK")
        stack, keys = self.document.undo_stack, QKeySequence.StandardKey
        self.addAction(action(self, "Undo", "", stack.undo, keys.Undo))
        self.addAction(action(self, "Redo", "", stack.redo, keys.Redo))
        self.editor.changed.connect(self._refresh)
        self.editor.refused.connect(self.complaint.say)
        self.resize(_SIZE.boundedTo(parent.window().size()))
        self._refresh()
        self.view.setFocus()

    @property
    def world(self) -> World:
        return self.document.current.world

    @property
    def changes(self) -> dict[str, Any]:
        return changes_between(self._base, self.world)

    @property
    def _problem(self) -> str | None:
        if self._in_mid_run and not self.world.is_numbered_like(self._base):
            return _OTHER_NUMBERING
        return self.world.problem

    def _refresh(self) -> None:
        shown = self.editor.preview or self.world
        self.view.show_scene(Scene(shown, dragged=self.editor.for_graphs.dragged))
        self.form.refresh()
        self.complaint.say(self._problem)
        self.confirm.setEnabled(self._problem is None)

    def _decorate(self, painter: QPainter) -> None:
        old, new = self._base, self.view.shown.world
        if isinstance(old, Grid) and isinstance(new, Grid) and old.shape == new.shape:
            by_side = (old.wind != new.wind) | (old.thin_walls != new.thin_walls)
            cells = np.argwhere((old.cells != new.cells) | by_side.any(axis=-1))
            painter.setPen(shapes.pen(theme.current().accent, 3))
            for top, left in cells[:_MOST_OUTLINED].tolist():
                painter.drawRect(self.view.projection.rect(Box(top, left, 1, 1)))
        self._show_tool(painter)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter finishes a number, and must not close the dialog too."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
