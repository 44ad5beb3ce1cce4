"""A figure's change of world in mid-run: when it comes, and what it is."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QLabel, QWidget

from engine.errors import InputError
from engine.experiments.agents import ResolvedAgent, steps_of
from engine.experiments.figures import run_length
from engine.experiments.specs import Figure, WorldChange
from engine.worlds.world import World
from gui.compare.world_dialog import WorldDialog, changes_text
from gui.model.jobs import wait_for
from gui.model.window_model import WindowModel
from gui.widgets.fields import NumberField, button
from gui.widgets.layouts import boxed, column, row
from gui.widgets.text import Complaint, Note


def _counts_steps(agents: Sequence[ResolvedAgent], figure: Figure) -> bool:
    try:
        return steps_of(agents, figure) is not None
    except InputError:  # The world is still being drawn.
        return False


class ChangeForm(QWidget):
    """One button while the world does not change."""

    def __init__(self, model: WindowModel) -> None:
        super().__init__()
        self.model, self.complaint, self.words = model, Complaint(), Note()
        self.adder = button(
            "Change the world in mid-run…",
            "Draw a world that replaces this one partway through. The agents keep what they have learned.",
            self.edit,
        )
        self.after = NumberField("Change after", "When the world changes, from the start of a run.")
        self.after.entered.connect(self._move)
        self.unit = QLabel()
        self.editor = button("Edit…", "Draw the world as it is after the change.", self.edit)
        self.remover = button("Remove", "Keep one world throughout.", self._remove)
        when = row(QLabel("The world changes after"), self.after, self.unit)
        what = row(self.words, self.editor, self.remover)
        what.setStretch(0, 1)
        self._details = boxed(column(when, what, gap=4))
        self.setLayout(column(self.adder, self._details, self.complaint, gap=4))

    def refresh(self, agents: Sequence[ResolvedAgent]) -> None:
        figure = self.model.figure
        change = figure.change
        self.setVisible(figure.can_change_world)
        self.adder.setVisible(change is None)
        self._details.setVisible(change is not None)
        self.complaint.say("")
        if change:
            self.after.show_value(change.after)
            self.unit.setText("steps" if _counts_steps(agents, figure) else "episodes")
            self.words.say(changes_text(change.world))

    @property
    def _world(self) -> World:
        return self.model.document.current.whole_world

    def _set(self, text: str, change: WorldChange | None) -> None:
        self.model.edit_figure(text, lambda figure: figure.but(change=change))

    def edit(self) -> None:
        """A new change comes halfway through. One that changes nothing is dropped."""
        figure = self.model.figure
        base, old = figure.world_in(self._world), figure.change
        title = "The world after the change"
        dialog = WorldDialog(self, title, base, old.world if old else {}, in_mid_run=True)
        if dialog.confirmed():
            after = old.after if old else self._halfway()
            changes = dialog.changes
            self._set(
                "Change of world", WorldChange(after=after, world=changes) if changes else None
            )

    def _halfway(self) -> int:
        """Working out an automatic length can load the solver."""
        try:
            length = wait_for(partial(run_length, self._world, self.model.figure))
        except InputError:  # The figure says what is wrong with it.
            length = 0
        return max(length // 2, 1)

    def _move(self, after: object) -> None:
        if change := self.model.figure.change:
            try:
                self._set("Time of the change", change.but(after=after))
                self.complaint.say("")
            except InputError as error:
                self.after.show_value(change.after)
                self.complaint.say(str(error))

    def _remove(self) -> None:
        self._set("Remove the change of world", None)
