"""A worksheet with its key, as plain text."""

from typing import NamedTuple

from engine.notation.equations import Sum
from engine.worksheets.request import StepKind

Cells = list[list[str]]
"""A table, whose first row and first column are headings."""
SEPARATOR = ";   "
"""Between the items of a cell that has several."""


class Question(NamedTuple):
    """One update to make."""

    text: str
    facts: list[str]
    outcomes: Cells
    """For a backup, what each action can lead to."""
    blanks: list[str]
    """The names of the numbers that are asked for. The key has a sum for each."""
    sums: list[Sum]
    """This and the next are for the key alone."""
    kinds: frozenset[StepKind]


class Part(NamedTuple):
    """The questions on one episode or, where episodes make no difference, all of them."""

    title: str
    steps: Cells
    """Those of the episode, if its updates look further than their own step."""
    questions: list[Question]


class Worksheet(NamedTuple):
    """One variant."""

    letter: str
    """Blank if it is the only one."""
    facts: list[str]
    """Those that hold for all its questions, such as γ."""
    rules: list[str]
    tables: list[Cells]
    """The estimates that the questions need, as they stand before the first."""
    parts: list[Part]

    @property
    def questions(self) -> list[Question]:
        return [question for part in self.parts for question in part.questions]
