"""What the user has made. Every change goes through the undo stack."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from engine.experiments.lessons import Lesson
from engine.files.writing import world_text
from engine.runner.snapshot import Setup
from engine.runs.events import begins_anew
from engine.runs.run import Run
from engine.settings.options import Settings
from engine.tasks.defaults import resolve
from engine.worlds.world import World

_UNDO_LIMIT = 500
_numbers = count(1)


def new_number() -> int:
    """A number not used before: for a run, a revision or a gesture."""
    return next(_numbers)


class Trial(NamedTuple):
    """A lesson's page that is being tried out, with the state that was left for it."""

    page: int
    left: "State"
    is_authors: bool
    """Whether it was begun to change the page's picture."""


@dataclass(frozen=True)
class State:
    """The whole document at one step of the undo stack."""

    world: World
    chosen: Settings = field(default_factory=Settings)
    """What the user has set, over the world's suggestions."""
    lesson: Lesson = field(default_factory=Lesson)
    run_index: int = 0
    key: int = field(default_factory=new_number, compare=False)
    revision: int = field(default=0, compare=False)
    lineage: int = field(default_factory=new_number, compare=False)
    """It outlasts edits, so that a graph's next run can take over from the last."""
    home: "State | None" = None
    """While one of a figure's runs is on show, the state that was left for it."""
    trial: Trial | None = None

    @cached_property
    def at_home(self) -> "State":
        """Without the figure's run, if one is on show."""
        return replace(self.home, lesson=self.lesson) if self.home else self

    @cached_property
    def own(self) -> "State":
        """What the document's file holds: a figure's run and a trial leave that alone."""
        return self.trial.left if self.trial else self.at_home

    @cached_property
    def settings(self) -> Settings:
        return resolve(self.world, self.chosen)

    @cached_property
    def setup(self) -> Setup:
        return Setup(
            self.world, self.settings, self.key, self.revision, self.run_index, self.lineage
        )

    @cached_property
    def whole_world(self) -> World:
        """The world, suggesting the settings that the user chose."""
        return replace(self.world, learning=self.chosen.folded_into(self.world.learning))

    def visiting(self, run: Run) -> "State":
        """With a run on show whose world is not the document's own."""
        return State(
            run.world, run.settings, self.lesson, run.index, home=self.at_home, trial=self.trial
        )

    def resuming(self, run: Run) -> "State":
        """With a run that was recovered along with it."""
        theirs = run.world.with_notes_of(self.world)
        anew = begins_anew(self.world, self.settings, run.world, run.settings)
        if anew or not (run.in_the_past or theirs == self.world):
            return self.visiting(run)
        return replace(self, run_index=run.index)

    def text(self) -> str:
        return world_text(self.own.whole_world, lesson=self.own.lesson.given)

    def with_settings(self, **changes: object) -> "State":
        """Choosing None gives a setting back to the method and the defaults."""
        chosen, world = self.chosen, self.world
        if "method" in changes:
            chosen = chosen.but(method=self.settings.method).with_method(str(changes["method"]))
        if cleared := {name: None for name, value in changes.items() if value is None}:
            world = replace(world, learning=world.learning.but(**cleared))
        after = replace(self, world=world, chosen=chosen.but(**changes))
        if after.follows_painting and not self.follows_painting and "epsilon" not in changes:
            # The exploration was chosen for something else. What is painted is followed as painted.
            return after.with_settings(epsilon=None)
        return after

    @property
    def follows_painting(self) -> bool:
        return self.settings.algorithm.follows_policy and self.settings.policy == "painted"

    def with_painting(self, world: World) -> "State":
        """A policy has been painted, so it is the one to evaluate, now or when prediction is chosen."""
        state = self if self.follows_painting else self.with_settings(policy=None)
        if state.settings.algorithm.follows_policy and not self.follows_painting:
            state = state.with_settings(epsilon=None)
        return replace(state, world=replace(world, learning=state.world.learning))


class _Edit(QUndoCommand):
    """A step of the undo stack. Those of one gesture merge."""

    def __init__(self, document: "Document", text: str, after: State, gesture: int | None) -> None:
        super().__init__(text)
        self._document, self._gesture = document, gesture
        self.before, self.after = document.state, after

    def id(self) -> int:
        return -1 if self._gesture is None else self._gesture % 2**31

    def mergeWith(self, other: QUndoCommand) -> bool:
        assert isinstance(other, _Edit)
        self.after = other.after
        self.setObsolete(self.after == self.before and self.after.key == self.before.key)
        return True

    def redo(self) -> None:
        self._document.show(self.after)

    def undo(self) -> None:
        self._document.show(self.before)


class Document(QObject):
    """The state on show, its undo stack, and the file that it is saved to."""

    changed = Signal()
    replaced = Signal()
    """Another document is about to be shown."""

    def __init__(self, state: State, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.state = state
        self.viewed: State | None = None
        """The world and settings of an earlier time, while the user is looking at that."""
        self.path: Path | None = None
        self.origin = ""
        """The name of the file that it came from, where that is not one to save to."""
        self._saved: State | None = state
        """As it was opened or last saved. None if it never was."""
        self.undo_stack = QUndoStack(self)
        self.undo_stack.setUndoLimit(_UNDO_LIMIT)

    @property
    def current(self) -> State:
        """What the user sees, and so what an edit starts from."""
        return self.viewed or self.state

    @property
    def is_modified(self) -> bool:
        return self._differs_in(lambda lesson: lesson)

    @property
    def is_modified_apart_from_typed(self) -> bool:
        return self._differs_in(lambda lesson: lesson.but(typed=None, typed_with=None))

    def _differs_in(self, part: Callable[[Lesson], Lesson]) -> bool:
        """Trying other settings on a world that has no file of its own is not work to be saved."""
        if self.undo_stack.isClean():
            return False
        if self._saved is None or part(self._saved.own.lesson) != part(self.state.own.lesson):
            return True
        was, now = self._saved.own.whole_world, self.state.own.whole_world
        return was != (now if self.path else replace(now, learning=was.learning))

    def mark_saved(self, state: State) -> None:
        """In the past, that need not be the newest state."""
        self._saved = state
        if state == self.state:
            self.undo_stack.setClean()
        else:
            self.undo_stack.resetClean()

    @property
    def title(self) -> str:
        if self.path:
            return self.path.name
        own = self.state.own
        return self.origin or own.lesson.title or own.world.name or "Untitled"

    def show(self, state: State) -> None:
        self.state, self.viewed = state, None
        self.changed.emit()

    def start_over(self, state: State, path: Path | None = None, modified: bool = False) -> None:
        self.path, self.origin = path, ""
        self._saved = None if modified else state
        self.undo_stack.clear()
        if modified:
            self.undo_stack.resetClean()
        self.replaced.emit()
        self.show(state)

    def edit(self, text: str, after: State, gesture: int | None = None) -> None:
        """A change that the run must take in. Edits with the same gesture number are undone as one."""
        before = self.current
        if after == before and after.key == before.key:
            return
        anew = begins_anew(before.world, before.settings, after.world, after.settings)
        if anew and after.key == before.key:
            after = replace(after, key=new_number())
        self.push(text, replace(after, revision=new_number()), gesture)

    def push(self, text: str, after: State, gesture: int | None = None) -> None:
        self.undo_stack.push(_Edit(self, text, after, gesture))

    def go_home(self) -> None:
        """Leave a figure's run, if one is on show."""
        if self.state.home:
            self.push("Close the run", self.state.at_home)

    def end_trial(self) -> None:
        if self.state.trial:
            self.push("Back to the lesson", self.state.own)

    def edit_world(self, text: str, world: World, gesture: int | None = None) -> None:
        self.edit(text, replace(self.current, world=world), gesture)

    def annotate(
        self, text: str, change: Callable[[State], State], gesture: int | None = None
    ) -> None:
        """A change that has no bearing on what is learned, and so leaves the run's future alone."""
        if (after := change(self.state)) != self.state:
            self.push(text, after, gesture)
