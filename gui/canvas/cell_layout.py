"""Where things lie within a cell of side 1. Numbers have places that no other mark enters."""

from enum import Enum, auto
from typing import NamedTuple

from engine.worlds.moves import Direction

GREEDY_ARROWS_FROM = 5
"""This and the next are in pixels a cell."""
_WEDGES_FROM = 12
_EVERY_ARROW_FROM = 17
_MOST_NUMBERS = 700


class Detail(Enum):
    """What a cell shows of its actions."""

    NONE = auto()
    GREEDY = auto()
    ARROWS = auto()
    WEDGES = auto()


class NumberPlace(NamedTuple):
    """The room for a number, and for the marks that keep clear of it."""

    smallest_cell: int
    width: float
    font: float
    """This is a share of the cell's side too."""
    corner: float
    """How large a mark in a corner may be, against its usual size."""


_IN_THE_MIDDLE = NumberPlace(40, 0.57, 0.178, 1.0)
_IN_FEW_WEDGES = NumberPlace(60, 0.335, 0.11, 0.9)
_IN_MANY_WEDGES = NumberPlace(104, 0.235, 0.08, 0.5)


class CellLayout(NamedTuple):
    """Detail follows zoom: numbers, then every arrow, then the greedy ones, then colour alone."""

    detail: Detail
    numbers: NumberPlace | None
    actions: int

    @classmethod
    def fitting(
        cls, size: float, cells: int, actions: int, detailed: bool, wedges: bool, numbers: bool
    ) -> "CellLayout":
        place = _IN_THE_MIDDLE
        if detailed and wedges and size >= _WEDGES_FROM:
            detail, cells = Detail.WEDGES, cells * actions
            place = _IN_FEW_WEDGES if actions <= 4 else _IN_MANY_WEDGES
        elif detailed and size >= _EVERY_ARROW_FROM:
            detail = Detail.ARROWS
        else:
            detail = Detail.GREEDY if size >= GREEDY_ARROWS_FROM else Detail.NONE
        fits = numbers and size >= place.smallest_cell and cells <= _MOST_NUMBERS
        return cls(detail, place if fits else None, actions)

    @property
    def corner(self) -> float:
        """The size of the marks in corners. Diagonal arrows need some of that room."""
        return min(self.numbers.corner if self.numbers else 1.0, 1.0 if self.actions <= 4 else 0.8)

    @property
    def lane(self) -> tuple[float, float]:
        """How far across and down a path runs. Level with a number, it would pass for a minus sign."""
        if not self.numbers:
            return 0.0, 0.0
        return (0.15, 0.15) if self.detail is Detail.WEDGES else (0.37, 0.28)

    def wedge_number(self, way: Direction) -> tuple[float, float]:
        """The middle of an action's number."""
        if self.actions <= 4:
            return 0.275 * way.right, 0.32 * way.down
        if way.right and way.down:
            return 0.29 * way.right, 0.27 * way.down
        return 0.335 * way.right, 0.37 * way.down

    def arrow(self, way: Direction) -> tuple[float, float, float]:
        """How far out an action's largest arrow begins and ends, and half its width."""
        few = self.actions <= 4
        if self.detail is Detail.WEDGES:
            if self.numbers:
                return (0.0, 0.085, 0.07) if few else (0.14, 0.2, 0.04)
            return (0.06, 0.36, 0.17) if few else (0.2, 0.42, 0.09)
        further = 0.11 if way.right and way.down else 0.0
        if self.numbers:
            return 0.315 + further, 0.485 + further, 0.17 if few else 0.115
        return (0.16, 0.48, 0.24) if few else (0.22 + further, 0.48 + further, 0.13)

    @property
    def stay(self) -> tuple[float, float]:
        """How far below the middle the dot for staying put lies, and its largest radius."""
        if not self.numbers:
            return 0.0, 0.12
        return (0.09, 0.03) if self.detail is Detail.WEDGES else (0.215, 0.07)
