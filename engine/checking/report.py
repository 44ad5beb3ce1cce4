"""What checking a recording found."""

from dataclasses import dataclass, field
from typing import NamedTuple

from engine.arrays import Floats
from engine.settings.options import Settings


class WrongUpdate(NamedTuple):
    """An update that differs from the method's."""

    step: int
    """From 1."""
    expected: float
    got: float
    """What the entry should have held after the step, and what it did."""
    causes: list[str]
    """Those that explain every update in the recording, the most specific first."""


@dataclass(frozen=True, eq=False)
class Report:
    """The first wrong update, if there is one, and all that was found as sentences."""

    steps: int
    first_wrong: WrongUpdate | None
    sentences: list[str]
    settings: Settings
    """Those that it was held to, with any that were worked out."""
    initial: Floats = field(repr=False)
    """Tables by states by actions: the values that it was taken to begin with."""
    expected: Floats = field(repr=False)
    """For each step, the right update of the program's own table. NaN where it was not checked."""
    futures: Floats = field(repr=False)
    """For each step, what that update takes the future to be worth. NaN likewise."""
    alphas: Floats = field(repr=False)
    """For each step, its step size if that was found to fall. Else 0."""

    def __str__(self) -> str:
        return "\n".join(self.sentences)
