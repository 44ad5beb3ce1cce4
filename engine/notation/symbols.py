"""The symbols of each lecture deck, and the pieces that equations are made of."""

import math
import re
from collections.abc import Iterable, Mapping
from enum import Enum
from string import Template
from typing import NamedTuple

from engine.wording import signed


class Role(Enum):
    """What a term is. Each has one colour, in the equation and in the world."""

    PLAIN = "plain"
    OLD = "old value"
    REWARD = "reward"
    FUTURE = "bootstrap term"
    TARGET = "target"
    ERROR = "TD error"
    NEW = "new value"


class Piece(NamedTuple):
    """A term or a sign in an equation."""

    text: str
    """In symbols, `_{...}` is a subscript. Anything else is plain text."""
    role: Role = Role.PLAIN
    value: float | None = None
    """For a number, the one that was recorded, in full."""


class Notation(NamedTuple):
    """One course's way of writing an update."""

    title: str
    symbols: Mapping[str, str]
    assigns: str
    names_target: bool
    """Whether the target gets a line and a hat of its own."""
    advance: str = ""
    """If its pseudocode has indexes too, the line that goes on to the next step."""

    def piece(self, template: str, role: Role = Role.PLAIN, table: int = 0) -> Piece:
        """Of two tables, `$own` is the number of the one that is updated, and `$other` the other's."""
        text = Template(template).substitute(self.symbols, own=table + 1, other=2 - table)
        return Piece(text, role)

    def in_code(self, line: str) -> str:
        """A line of pseudocode, which comes as in the book's boxes: with S, A, R, S′ and ←."""
        if not self.advance:
            return line
        if line.startswith("S ← S′"):
            return self.advance
        spelled = _IN_CODE.sub(lambda found: self.symbols[_KEYS[found[0]]], line)
        return spelled.replace("←", self.assigns)


def _symbols(*spelled: str) -> dict[str, str]:
    return dict(zip(("s", "a", "r", "s2", "a2", "g", "g2"), spelled, strict=True))


def _n_steps_on(*spelled: str) -> dict[str, str]:
    """The state, action and reward n steps on, and the returns up to there from S and from S′."""
    return dict(zip(("sn", "an", "rn", "gn", "gn2"), spelled, strict=True))


NOTATIONS = {
    "stuttgart": Notation(
        "Stuttgart (Sutton and Barto)",
        _symbols("S_{t}", "A_{t}", "R_{t+1}", "S_{t+1}", "A_{t+1}", "G_{t}", "G_{t+1}")
        | _n_steps_on("S_{t+n}", "A_{t+n}", "R_{t+n}", "G_{t:t+n}", "G_{t+1:t+n}"),
        "←",
        False,
    ),
    "illinois": Notation(
        "Illinois",
        _symbols("s_{i}", "a_{i}", "r_{i}", "s_{i+1}", "a_{i+1}", "G_{i}", "G_{i+1}")
        | _n_steps_on("s_{i+n}", "a_{i+n}", "r_{i+n−1}", "G_{i:i+n}", "G_{i+1:i+n}"),
        "=",
        True,
        "i = i + 1",
    ),
}
BRIEF = Notation("", _symbols("S", "A", "R", "S′", "A′", "G", "G′"), "←", False)
_KEYS = {symbol: key for key, symbol in BRIEF.symbols.items()}
_IN_CODE = re.compile(r"\b(?:[SAG]′|[SARG]\b(?!_))")


class Rounding:
    """Writes the numbers of one sum to the same decimal place, so that they can be checked by hand."""

    def __init__(self, values: Iterable[float]) -> None:
        largest = max((abs(value) for value in values if math.isfinite(value)), default=0.0)
        self._places = max(4 - math.floor(math.log10(largest)), 1) if largest else 0

    def rounded(self, value: float) -> float:
        return round(float(value), self._places)

    def piece(self, value: float, role: Role, inner: bool = False) -> Piece:
        """Inside a sum, a negative number gets brackets."""
        text = signed(self.rounded(value), 12)
        return Piece(f"({text})" if inner and text[0] == "−" else text, role, float(value))

    def equals(self, *values: float) -> Piece:
        exact = all(math.isclose(self.rounded(value), value, rel_tol=1e-12) for value in values)
        return Piece(" = " if exact else " ≈ ")
