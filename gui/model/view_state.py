"""How the user has chosen to look at things. None of it is part of the document."""

from dataclasses import replace
from enum import Enum, auto

from PySide6.QtCore import QObject, Signal

from engine.notation.symbols import NOTATIONS
from engine.runner.commands import AUTOMATIC
from gui.canvas.scene import Options


class Page(Enum):
    """What the window is for at the moment."""

    LEARN = "Learn", "One agent, step by step."
    SIDE_BY_SIDE = "Side by side", "Two to four agents in this world, under one control bar."
    FIGURES = "Figures", "Many seeds and sweeps, computed in this world."

    def __init__(self, title: str, tooltip: str) -> None:
        self.title, self.tooltip = title, tooltip


class LessonView(Enum):
    """What takes the place of the editor."""

    PLAYER = auto()
    AUTHORING = auto()


class Detail(Enum):
    """The parts of the step panel that fold away."""

    DIAGRAM = auto()
    PSEUDOCODE = auto()
    OTHER_TARGETS = auto()


class ViewState(QObject):
    """Each of these has a signal that says it changed. The widgets follow those."""

    page_changed = Signal()
    lesson_view_changed = Signal()
    figure_changed = Signal()
    options_changed = Signal()
    details_changed = Signal()
    notation_changed = Signal()
    look_changed = Signal()
    speed_changed = Signal()
    driving_changed = Signal(bool)
    presenting_changed = Signal(bool)
    zoom_wanted = Signal(object)
    """By a factor or, for None, to fit."""
    focus_wanted = Signal()
    """The keys are to go to the world."""
    world_form_wanted = Signal()
    given_wanted = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.page = Page.LEARN
        self.figure_number = 0
        """Of the lesson's figures. It may be past the last."""
        self.lesson_view: LessonView | None = None
        self.lesson_page = 0
        """The one that the view opens on."""
        self.options = Options()
        self.open_details: frozenset[Detail] = frozenset([Detail.DIAGRAM])
        self.notation = next(iter(NOTATIONS))
        self.speed: float = AUTOMATIC
        self.driving = False
        self.presenting = False

    def set_page(self, page: Page) -> None:
        if page is not self.page:
            self.page = page
            self.page_changed.emit()

    def set_lesson_view(self, view: LessonView | None, page: int | None = None) -> None:
        if view or self.lesson_view:
            self.lesson_view = view
            self.lesson_page = self.lesson_page if page is None else page
            self.lesson_view_changed.emit()

    def set_figure(self, number: int) -> None:
        self.figure_number = number
        self.figure_changed.emit()

    def set_options(self, **changes: object) -> None:
        self.options = replace(self.options, **changes)  # type: ignore[arg-type]
        self.options_changed.emit()

    def set_detail(self, detail: Detail, is_open: bool) -> None:
        self.open_details = (
            self.open_details | {detail} if is_open else self.open_details - {detail}
        )
        self.details_changed.emit()

    def set_notation(self, name: str) -> None:
        self.notation = name
        self.notation_changed.emit()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.speed_changed.emit()

    def set_driving(self, on: bool) -> None:
        if on != self.driving:
            self.driving = on
            self.driving_changed.emit(on)

    def set_presenting(self, on: bool) -> None:
        self.presenting = on
        self.presenting_changed.emit(on)
