"""The columns of a recording's CSV file, as numbers and labels."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Integers
from engine.checking.recording import check_size
from engine.errors import InputError, excerpt
from engine.files.recording_header import REQUIRED, Header, beginning_of, header_in
from engine.wording import listed

ABOUT = "about"
_NUMBERS = ("reward", "new", "old")
_LABELS = (
    *("state", "action", "next_state", "next_action", "changed_state", "changed_action"),
    *("episode", "table", "terminated", "truncated"),
)
_ROWS_AT_ONCE = 500
_MOST_OTHER_LINES = 10_000


class Labels(NamedTuple):
    """A column of text."""

    names: list[str]
    """Each distinct cell, in the order that they come in."""
    codes: Integers
    """For each step, its cell's place among the names."""

    def first_step_with(self, name: str) -> int:
        return int(np.argmax(self.codes == self.names.index(name))) + 1


class Columns(NamedTuple):
    """By name. An empty cell among numbers is NaN."""

    numbers: dict[str, Floats]
    labels: dict[str, Labels]
    about: str


def _header_of(path: Path) -> Header:
    beginning = beginning_of(path)
    if "\0" in beginning:
        raise InputError("It is not UTF-8 text. Save it as CSV, in UTF-8.")
    header = header_in(beginning)
    names = header.names if header else []
    missing = [name for name in REQUIRED if name not in names]
    if header is None or missing:
        raise InputError(
            f"It has no column {listed(missing)}. A recording's first row names its columns, "
            f"which must include {', '.join(REQUIRED)}."
        )
    for name in (*_NUMBERS, *_LABELS):
        if names.count(name) > 1:
            raise InputError(f"It has two columns named {name}. Remove or rename one.")
    return header


def _check_length(path: Path) -> None:
    """Counting lines refuses a long file in a fraction of the time that parsing would."""
    lines = 0
    with path.open("rb") as file:
        for block in iter(partial(file.read, 2**20), b""):
            lines += block.count(b"\n")
            check_size(lines - _MOST_OTHER_LINES)


def _numbers(cells: Sequence[str], name: str, before: int, decimal_comma: bool) -> Floats:
    try:
        return np.array([cell or "nan" for cell in cells], float)
    except ValueError:
        pass
    values = []
    for step, cell in enumerate(cells, before + 1):
        text = cell.strip().replace("−", "-")
        try:
            values.append(float((text.replace(",", ".") if decimal_comma else text) or "nan"))
        except ValueError:
            raise InputError(
                f"Step {step:,}: {name} must be a number, not {excerpt(cell)}."
            ) from None
    return np.array(values)


def _rows(reader: Iterator[list[str]], header: Header, about: list[str]) -> Iterator[list[str]]:
    """Those that are steps, each as long as the header. What is under `about` is set aside."""
    width, steps = len(header.names), 0
    place = header.names.index(ABOUT) if ABOUT in header.names else None
    least = max(map(header.names.index, REQUIRED)) + 1
    for row in reader:
        if len(row) != width:
            if "".join(row[width:]).strip() or (len(row) < least and "".join(row).strip()):
                raise InputError(
                    f"Step {steps + 1:,} has {len(row)} cells, and the header {width}. "
                    "Every row needs all its cells, with quotes round any that holds a comma."
                )
            row = (row + [""] * width)[:width]
        if place is not None and row[place]:
            about.append(row[place])
            row[place] = ""
        if row[0].strip() or "".join(row).strip():
            steps += 1
            yield row


def _as_written(cell: str) -> str:
    """Without the mark that keeps a spreadsheet from running it."""
    text = cell.strip()
    return text[1:] if text.startswith(("'=", "'+", "'-", "'@")) else text


def _labels(cells: list[str], codes: Integers) -> Labels:
    places: dict[str, int] = {}
    merged = [places.setdefault(_as_written(cell), len(places)) for cell in cells]
    return Labels(list(places), np.array(merged, np.int32)[codes])


def _parse(rows: Iterator[list[str]], header: Header, about: list[str]) -> Columns:
    numbers: dict[str, list[Floats]] = {name: [] for name in _NUMBERS if name in header.names}
    codes: dict[str, list[Integers]] = {name: [] for name in _LABELS if name in header.names}
    seen = {name: defaultdict[str, int](count().__next__) for name in codes}
    steps = 0
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        cells = dict(zip(header.names, zip(*batch, strict=True), strict=True))
        for name, values in numbers.items():
            values.append(_numbers(cells[name], name, steps, header.delimiter != ","))
        for name, parts in codes.items():
            parts.append(np.fromiter(map(seen[name].__getitem__, cells[name]), np.int32))
        steps += len(batch)
        check_size(steps)
    if not steps:
        raise InputError("There are no steps under its header.")
    return Columns(
        {name: np.concatenate(values) for name, values in numbers.items()},
        {name: _labels(list(seen[name]), np.concatenate(codes[name])) for name in codes},
        "".join(cell[1:] for cell in about),
    )


def read_columns(path: Path) -> Columns:
    header = _header_of(path)
    _check_length(path)
    about: list[str] = []
    with path.open(encoding="utf-8-sig", newline="") as file:
        lines = islice(file, header.lines_above + 1, None)
        reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True)
        try:
            return _parse(_rows(reader, header, about), header, about)
        except UnicodeDecodeError:
            raise InputError("It is not UTF-8 text. Save it as CSV, in UTF-8.") from None
        except csv.Error as error:
            line = header.lines_above + 1 + reader.line_num
            raise InputError(f"Line {line:,} is not valid CSV: {error}.") from None
