"""Saving a world. What was not changed stays as its author wrote it, comments included."""

import json
import os
import re
from collections.abc import Mapping, MutableMapping, MutableSequence
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import tomli_w
import tomlkit

from engine.errors import InputError
from engine.files.disk import LARGEST_FILE, decoded, read_bytes, write_text
from engine.files.formats import format_needed
from engine.files.reading import Reading, open_world, read_world_file
from engine.files.schema import describe
from engine.worlds.graph import Graph
from engine.worlds.world import World

_ROWS = re.compile(r'[^"\\]*\n')
"""Text that can stand between triple quotes just as it is."""
_MOST_ROWS_KEPT = 1000
_COMMENT = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5}|"(?:\\.|[^"\\])*+"|'[^']*'|(#[^\n]*)''', re.DOTALL
)
"""It matches strings too, so that a # in one is passed over."""
_SECTION = re.compile(r"run|lesson", re.IGNORECASE)


def _item(value: Any) -> Any:
    if isinstance(value, str) and _ROWS.fullmatch(value) and value.replace("\n", "").isprintable():
        return tomlkit.value(f'"""\n{value}"""')
    if isinstance(value, Mapping):
        return {key: _item(part) for key, part in value.items()}
    return value


def _tidy(key: str) -> str:
    """One-letter keys are cells, whose case matters."""
    return key.lower().replace("-", "_").replace(" ", "_") if len(key) > 1 else key


def _spelling(table: Mapping[str, Any], key: str) -> str:
    """The key as a table has it."""
    return key if key in table else next((k for k in table if _tidy(k) == _tidy(key)), key)


def _is_list_of_tables(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, Mapping) for v in value)


def _merge_list(tables: MutableSequence[Any], old: list[Any], new: list[Any]) -> None:
    """Tables that did not change are left alone, and the others are paired in order and merged."""
    if len(old) == len(new):
        stretches = [(0, len(old), 0, len(new))]
    else:
        before, after = ([json.dumps(t, sort_keys=True) for t in side] for side in (old, new))
        stretches = [stretch[1:] for stretch in SequenceMatcher(None, before, after).get_opcodes()]
    for first, last, new_first, new_last in reversed(stretches):
        paired = min(last - first, new_last - new_first)
        for n in range(paired):
            if old[first + n] != new[new_first + n]:
                _merge(tables[first + n], old[first + n], new[new_first + n])
        for place in reversed(range(first + paired, last)):
            del tables[place]
        for table in reversed(new[new_first + paired : new_last]):
            tables.insert(first + paired, _item(table))


def _merge(table: MutableMapping[str, Any], old: Mapping[str, Any], new: Mapping[str, Any]) -> None:
    """Change in a parsed table what differs between two descriptions of it."""
    old = {_spelling(new, key): value for key, value in old.items()}
    for key in old.keys() - new.keys():
        table.pop(_spelling(table, key), None)
    for key, value in new.items():
        written = _spelling(table, key)
        if isinstance(value, Mapping) and isinstance(table.get(written), Mapping):
            _merge(table[written], old.get(key, {}), value)
        elif _is_list_of_tables(value) and _is_list_of_tables(old.get(key)):
            _merge_list(table[written], old[key], value)
        elif value != old.get(key):
            table[written] = _item(value)


def _is_long(world: World) -> bool:
    """Whether it lists so much that saving it takes a while."""
    if (
        max(len(world.initial_values), len(world.episodes.steps) if world.episodes else 0)
        > _MOST_ROWS_KEPT
    ):
        return True
    if not isinstance(world, Graph):
        return False
    rows = max(len(world.dynamics.transitions), world.state_count)
    return rows > _MOST_ROWS_KEPT or len(world.source) > 200 * _MOST_ROWS_KEPT


def _written_anew(keys: Mapping[str, Any], source: str) -> str:
    """Keeping a layout takes ten times as long, so here the comments are only gathered at the top."""
    comments = _COMMENT.findall(source) if "#" in source else []
    holds = {"holds": "run"} if "run" in keys else {}
    text = "".join(f"{line}\n" for line in comments if line) + tomli_w.dumps({**holds, **keys})
    if len(text.encode()) > LARGEST_FILE:
        raise InputError(f"Its file would be past the limit of {LARGEST_FILE >> 20} MB.")
    return text


def world_text(world: World, **sections: Mapping[str, Any] | None) -> str:
    """The text of a world file, with these `run` and `lesson` tables and no others."""
    new = describe(world) | {name: section for name, section in sections.items() if section}
    new["format"] = format_needed(new)
    if _is_long(world):
        return _written_anew(new, world.source)
    document = tomlkit.parse(world.source)
    old: dict[str, Any] = {}
    if world.source:
        reading = read_world_file(world.source)
        old = describe(reading.world) | reading.sections
    old["format"] = document.get(_spelling(document, "format"))
    if sections.get("run"):
        # It comes first, so that a file that is cut short cannot pass for a plain world.
        document["holds"] = "run"
    else:
        document.pop("holds", None)
    _merge(document, old, new)
    return tomlkit.dumps(document)


def _held_by(path: str | os.PathLike[str]) -> Reading | None:
    """What saving to a path would replace, if that is a world and may have a run or a lesson."""
    with suppress(InputError, OSError):
        if os.path.isfile(path) and _SECTION.search(decoded(read_bytes(Path(path)))):  # noqa: PTH113 (it never raises)
            return open_world(path)
    return None


def check_holds_no(section: str, path: str | os.PathLike[str]) -> None:
    if (held := _held_by(path)) and section in held.sections:
        raise InputError(
            f"Cannot write {path}: the {section} that it holds would be lost. Choose another name."
        )


def save_world(world: World, path: str | os.PathLike[str]) -> None:
    """The file keeps its lesson, or else gets the world's own. A run stays only with its own world."""
    sections = {}
    if _SECTION.search(world.source):
        sections["lesson"] = read_world_file(world.source).sections.get("lesson")
    if held := _held_by(path):
        if replace(held.world, name=world.name) != world:
            check_holds_no("run", path)
        sections |= held.sections
    write_text(path, world_text(world, **sections))
