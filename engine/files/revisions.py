"""Changes to a world, written in the keys of its file. Saved runs and lessons both use them.

A table changes the keys it names, `false` takes a key away, and a table in place of a map or another
text of rows replaces the rows whose numbers it names.
"""

import tomllib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from engine.errors import InputError, excerpt
from engine.files.disk import errors_in
from engine.files.importing.arithmetic import number_in
from engine.files.schema import describe, world_from
from engine.worlds.world import World


def revision(old: Any, new: Any) -> Any:
    """What turns one world's description into another's."""
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        changed = {
            k: revision(old.get(k), value) for k, value in new.items() if value != old.get(k)
        }
        return dict.fromkeys(sorted(old.keys() - new.keys()), False) | changed
    if isinstance(old, str) and isinstance(new, str) and 1 < old.count("\n") == new.count("\n"):
        pairs = enumerate(zip(old.split("\n"), new.split("\n"), strict=True))
        return {str(number): row for number, (before, row) in pairs if row != before}
    return new


def _revised(old: Any, changes: Any) -> Any:
    if not isinstance(changes, Mapping):
        return changes
    if isinstance(old, str):
        rows = dict(zip(map(str, range(old.count("\n"))), old.split("\n"), strict=False))
        if strays := [
            key for key, row in changes.items() if key not in rows or not isinstance(row, str)
        ]:
            raise InputError(f"A change names row {excerpt(strays[0])}, which it cannot replace.")
        return "".join(f"{row}\n" for row in (rows | dict(changes)).values())
    old = old if isinstance(old, Mapping) else {}
    merged = {**old, **{key: _revised(old.get(key), change) for key, change in changes.items()}}
    return {key: value for key, value in merged.items() if changes.get(key) is not False}


def revised(world: World, changes: Mapping[str, Any]) -> World:
    if not changes:
        return world
    return replace(world_from(_revised(describe(world), changes)), source=world.source)


def changes_between(old: World, new: World) -> dict[str, Any]:
    """What `revised` needs to give the old world the new one's layout and rules."""

    def rules(world: World) -> dict[str, Any]:
        # With its tables stated, one that is emptied loses its keys singly and not as a whole.
        described: dict[str, Any] = {"rewards": {}, "cells": {}} | describe(
            world.with_notes_of(old)
        )
        del described["format"]
        return described

    changes: dict[str, Any] = revision(rules(old), rules(new))
    return changes


def dotted(table: Mapping[str, Any]) -> dict[str, Any]:
    """The values of a table and of those inside it, under keys such as `rewards.step`."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        if isinstance(value, Mapping):
            flat |= {f"{key}.{inner}": part for inner, part in dotted(value).items()}
        else:
            flat[key] = value
    return flat


def with_key(changes: Mapping[str, Any], key: str, value: Any) -> dict[str, Any]:
    """Those changes, with one to a key such as `rewards.step`. None leaves that key unchanged."""
    first, _, rest = key.partition(".")
    if rest:
        inner = changes.get(first)
        value = with_key(inner if isinstance(inner, Mapping) else {}, rest, value) or None
    return {name: part for name, part in {**changes, first: value}.items() if part is not None}


def typed_value(text: str) -> Any:
    """A value as in a world file, where a fraction and a bare word will do too."""
    with suppress(ValueError, RecursionError):
        return tomllib.loads(f"value = {text}")["value"]
    number = number_in(text)
    return text.strip() if number is None else number


def key_and_text(option: str, assignment: str) -> tuple[str, str]:
    """The two sides of an option's `rewards.step=-0.04`."""
    key, sign, text = assignment.partition("=")
    if not (sign and key.strip()):
        raise InputError(f"Write {option} as KEY=VALUE, such as slip=0, not {excerpt(assignment)}.")
    return key.strip(), text


def with_keys(world: World, assignments: Iterable[str]) -> World:
    """Each is such as `rewards.step=-0.04`."""
    for assignment in assignments:
        key, text = key_and_text("--set", assignment)
        with errors_in(f"--set {excerpt(assignment)}"):
            world = revised(world, with_key({}, key, typed_value(text)))
    return world
