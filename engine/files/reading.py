"""Opening a world, by path or by built-in name."""

import os
import tomllib
from pathlib import Path
from typing import Any

import assets
from engine.errors import InputError, suggestion
from engine.files.disk import blaming, read_text
from engine.files.schema import world_from
from engine.validation import tidy_name
from engine.worlds.world import World


def built_in_worlds() -> dict[str, Path]:
    return {path.stem: path for path in sorted((assets.FOLDER / "worlds").glob("*.toml"))}


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"It is not valid TOML: {error}.") from None


def parse_world(text: str) -> World:
    """The world that a file's text describes. It may still lack a start."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return world_from(parse_toml(text), text)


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


def open_world(name: str | os.PathLike[str]) -> World:
    """As `load_world`, but a drawing that is not finished is let through, for the editor."""
    with blaming(name):
        return parse_world(read_text(locate(name)))


def load_world(name: str | os.PathLike[str]) -> World:
    """Read a world file, or a built-in world such as "cliff"."""
    world = open_world(name)
    if world.problem:
        raise InputError(f"{name}: {world.problem}")
    return world
