"""Opening a world, by path or by built-in name, from a world file or another tool's map."""

import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import assets
from engine.errors import InputError, suggestion
from engine.files.disk import decoded, errors_in, read_bytes
from engine.files.importing.binary import text_of_binary
from engine.files.importing.imports import Imported, import_text, with_ends
from engine.files.importing.legends import legend_from
from engine.files.importing.maps import Choices
from engine.files.importing.rows import name_for
from engine.files.recording_header import (
    IsRecordingError,
    holds_a_recording,
    is_recording,
)
from engine.files.schema import world_from
from engine.validation import tidy_name
from engine.worlds.graph import check_transition_count
from engine.worlds.grid import LARGEST_SIDE, Grid, Kind
from engine.worlds.world import World

_TOML_SIGNS = re.compile(
    r"""^[ \t]*(?:(?:map|start|name)[ \t]*=[ \t]*["']|format = \d|\[\[transitions|transitions[ \t]*=)""",
    re.IGNORECASE | re.MULTILINE,
)
_PROGRAM_SIGNS = re.compile(
    r"^[ \t]*(?:import|def|class|for|print)\b|=[ \t]*[\w.]*\(|=[ \t]*\{[^=}]*:|[\[,][ \t]*\(",
    re.MULTILINE,
)
_USUAL = Choices()
_FENCE = re.compile(r"^```\w*[ \t]*\r?(\n|$)", re.MULTILINE)
"""What a chat puts around a map."""
_LAYER = re.compile(r'^[ \t]*map[ \t]*=[ \t]*"""', re.IGNORECASE | re.MULTILINE)
_LONGEST_MAP = 16 * LARGEST_SIDE**2


class _NotTomlError(InputError):
    """The text does not parse."""


class Reading(NamedTuple):
    """An opened file: its world, its other sections, and how it was read if it is another tool's."""

    world: World
    sections: dict[str, Any]
    """Its `run` and `lesson` tables, as plain data."""
    imported: Imported | None = None


def built_in_worlds() -> dict[str, Path]:
    return {path.stem: path for path in sorted((assets.FOLDER / "worlds").glob("*.toml"))}


def _parse_toml(text: str) -> dict[str, Any]:
    # Parsing takes a second for each few megabytes, so what is far too large is spotted first.
    if (found := _LAYER.search(text)) and text.find(
        '"""', found.end()
    ) - found.end() > _LONGEST_MAP:
        raise InputError(f"map is past the limit of {LARGEST_SIDE} by {LARGEST_SIDE} cells.")
    check_transition_count(text.count("\n[[transitions]]"))
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise _NotTomlError(f"It is not valid TOML: {error}.") from None


def read_world_file(text: str) -> Reading:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    data = _parse_toml(text)
    sections = {
        key.lower(): data.pop(key) for key in list(data) if key.lower() in ("run", "lesson")
    }
    if data.pop("holds", None) == "run" and "run" not in sections:
        raise InputError("The file is cut short: it should hold a run, and has no [run] table.")
    return Reading(world_from(data, text), sections)


def read_any(text: str, choices: Choices = _USUAL) -> Reading:
    """A world file or another tool's text, told apart by their content. It may still lack a start."""
    text = text.lstrip("\ufeff")
    if is_recording(text):
        raise IsRecordingError
    if _TOML_SIGNS.search(text):
        try:
            return _own(_FENCE.sub("", text), choices)
        except _NotTomlError:
            # Code has such lines too.
            if not _PROGRAM_SIGNS.search(text):
                raise
    imported = import_text(text, choices)
    return Reading(imported.world, {}, imported)


def _own(text: str, choices: Choices) -> Reading:
    reading = read_world_file(text)
    if choices.legend or choices.table:
        raise InputError("It is a world file, which has no use for --legend or --table.")
    return reading._replace(world=with_ends(reading.world, choices))


def locate(name: str | os.PathLike[str]) -> Path:
    """The file of that name or, failing one, the built-in world."""
    path, known = Path(name), built_in_worlds()
    key = str(tidy_name(str(name)))
    if key in known and not path.is_file():
        return known[key]
    if not path.exists():
        hint = "" if path.suffix or len(path.parts) > 1 else f" {suggestion(key, known)}"
        raise InputError(f"There is no such file, nor a built-in world of that name.{hint}")
    return path


def open_world(name: str | os.PathLike[str], choices: Choices = _USUAL) -> Reading:
    """As `load_world`, but a drawing that is not finished is let through, for the editor."""
    with errors_in(name):
        path = locate(name)
        if holds_a_recording(path):  # It may be far larger than any world.
            raise IsRecordingError
        data = read_bytes(path)
        text = text_of_binary(data) or decoded(data)
        if path.suffix.lower() == ".toml" and not choices.dialect:
            return _own(text, choices)
        return read_any(text, choices)


def finished(reading: Reading, name: object) -> World:
    world = reading.world
    if reading.imported and isinstance(world, Grid) and Kind.START not in world.cells:
        floors = [f"{row},{column}" for row, column in np.argwhere(world.cells == Kind.FLOOR)]
        options = f"--start {floors[0]}" if floors else "--start ROW,COLUMN"
        if len(floors) > 1 and not world.has_goal:
            options += f" --goal {floors[-1]}"
        raise InputError(
            f"{name}: The map has no start. Place it by row and column, as in {options}."
        )
    if world.problem:
        raise InputError(f"{name}: {world.problem}")
    return world


def load_world(
    name: str | os.PathLike[str],
    dialect: str | None = None,
    *,
    legend: str | Mapping[str, str] = "",
    start: object = None,
    goal: object = None,
    table: str | None = None,
) -> World:
    """Read a world file, another tool's map or table, or a built-in world such as "cliff"."""
    starts, goals = ([] if state is None else [name_for(state)] for state in (start, goal))
    choices = Choices(dialect, table, legend_from(legend), starts, goals)
    return finished(open_world(name, choices), name)
