"""Telling a recording of a program's updates from other text, by its header."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

from engine.errors import InputError

REQUIRED = ("state", "action", "reward", "next_state", "new")
_BEGINNING = 8192
"""The header is looked for in this many characters."""


class IsRecordingError(InputError):
    """A recording was opened as a world."""

    def __init__(self) -> None:
        super().__init__(
            "It is a recording of a program's updates, not a world. Check it with 'tdlab check'."
        )


class Header(NamedTuple):
    """The line that names the columns."""

    lines_above: int
    delimiter: str
    names: list[str]


def _column_name(written: str) -> str:
    """'Next State' and 'nextState' both mean 'next_state'."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", written).lower()
    return "_".join(re.findall(r"[^\W_]+", words))


def header_in(text: str) -> Header | None:
    """The first line that names at least two of the required columns."""
    for number, line in enumerate(text[:_BEGINNING].lstrip("\ufeff").splitlines()):
        for delimiter in ",;\t|":
            names = [_column_name(cell) for cell in next(csv.reader([line], delimiter=delimiter))]
            if len(set(names) & set(REQUIRED)) >= 2:
                return Header(number, delimiter, names)
    return None


def is_recording(text: str) -> bool:
    """The beginning of the text is enough. A table of transitions may call its next state `new`."""
    header = header_in(text)
    if header is None or "new" not in header.names:
        return False
    return not {"next_state", "old", "step"}.isdisjoint(header.names)


def beginning_of(path: Path) -> str:
    """Enough of a file to find its header in."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(_BEGINNING)


def holds_a_recording(path: Path) -> bool:
    """A pipe can be read only once, and so is left alone. Whoever reads the file names any fault."""
    try:
        return path.is_file() and is_recording(beginning_of(path))
    except OSError:
        return False
