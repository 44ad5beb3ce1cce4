"""Pseudocode, whose lines are tied to the parts of a tick."""

from enum import Enum
from textwrap import dedent
from typing import NamedTuple


class Phase(Enum):
    """A part of a tick, which has a line of the pseudocode."""

    CHOOSE = "choose"
    ACT = "act"
    CHOOSE_NEXT = "choose next"
    UPDATE = "update"
    PLAN = "plan"
    IMPROVE = "improve"


class CodeLine(NamedTuple):
    """A line of pseudocode, and how far it is indented."""

    depth: int
    text: str
    phase: Phase | None = None


def code_lines(text: str) -> list[CodeLine]:
    """From text that is indented by twos. A comment after a line names its phase."""
    lines = []
    for line in dedent(text).strip().splitlines():
        code, _, phase = line.partition(" # ")
        depth = (len(code) - len(code.lstrip())) // 2
        lines.append(CodeLine(depth, code.strip(), Phase(phase) if phase else None))
    return lines
