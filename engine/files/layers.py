"""The parts of a grid that a file draws as text, a line a row: the map, wind, thin walls, policies."""

import re
from collections.abc import Collection, Iterable, Mapping
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Flags, Integers
from engine.errors import InputError, excerpt
from engine.worlds.grid import LARGEST_SIDE, STRONGEST_WIND, Kind, check_size, inner_walls
from engine.worlds.moves import COMPASS, DIRECTIONS, DOWN, LEFT, RIGHT, UP

LETTERS: Mapping[str, int] = dict(zip(".#SGHC", Kind, strict=False))
_WINDS = {".": (0, 0)} | {
    f"{d.sign}{strength}": (d.down * strength, d.right * strength)
    for d in COMPASS
    for strength in range(1, STRONGEST_WIND + 1)
}
_SIGNS = [direction.sign for direction in DIRECTIONS]
_TOKEN = re.compile(r"[^\s,;]+")
_SEPARATED = re.compile(r"[^\s,;](?:(?: *+[,;\t] *+| )[^\s,;])*+[,;]?")


def special_id(letter: str) -> int:
    """A special cell's id is its letter's code point, so that it is the same on every reading."""
    if len(letter) != 1 or not letter.isalnum() or letter in LETTERS or ord(letter) > 0xFFFF:
        raise InputError(
            f"cells.{letter[:20]}: name a cell by one letter other than S, G, H and C."
        )
    return ord(letter)


def _lines(text: str) -> list[str]:
    return [line for raw in text.splitlines() if (line := raw.strip())]


def check_rectangle(key: str, rows: list[Any], shape: tuple[int, int], like: str) -> None:
    if len(rows) != shape[0]:
        raise InputError(f"{key} has {len(rows):,} rows, but the map has {shape[0]}.")
    for number, row in enumerate(rows):
        if len(row) != shape[1]:
            raise InputError(
                f"{key} has rows of different lengths: row {number} (counting from 0) "
                f"has {len(row):,} cells, but {like} has {shape[1]}."
            )


def _look_up(key: str, rows: list[Any], meanings: Mapping[str, Any], known: str) -> NDArray[Any]:
    for number, row in enumerate(rows):
        if not meanings.keys() >= set(row):
            column = next(place for place, token in enumerate(row) if token not in meanings)
            raise InputError(
                f"{key} has an unknown {excerpt(row[column])} at row {number}, column {column} "
                f"(counting from 0). {known}"
            )
    return np.array([[meanings[token] for token in row] for row in rows])


def without_separators(rows: list[str]) -> list[str]:
    """Rows such as `S . G` or `S,.,G` as `S.G`, if all of them are written that way."""
    if all(_SEPARATED.fullmatch(row) for row in rows):
        return [re.sub(r"[\s,;]", "", row) for row in rows]
    return rows


def read_map(text: str, special_letters: Collection[str] = ()) -> Integers:
    rows = _lines(text)
    if not rows:
        raise InputError("map is empty.")
    rows = without_separators(rows) if len(rows) <= LARGEST_SIDE else rows
    check_size(len(rows), len(rows[0]))
    exact = {**LETTERS, **{letter: special_id(letter) for letter in special_letters}}
    meanings = {letter.swapcase(): key for letter, key in exact.items()} | exact
    check_rectangle("map", rows, (len(rows), len(rows[0])), "row 0")
    known = "Use . # S G H C, or define another letter in a table such as [cells.A]."
    return _look_up("map", rows, meanings, known).astype(np.uint16)


def _tokens(key: str, text: str, shape: tuple[int, int]) -> list[list[str]]:
    rows = [_TOKEN.findall(line.lower()) for line in _lines(text)] or [["."] * shape[1]]
    rows *= shape[0] if len(rows) == 1 else 1
    check_rectangle(key, rows, shape, "the map")
    return rows


def read_wind(text: str, shape: tuple[int, int]) -> Integers:
    known = f"Use . for calm, or one of ^ v < > and a strength from 1 to {STRONGEST_WIND}."
    return _look_up("wind", _tokens("wind", text, shape), _WINDS, known).astype(np.int8)


def _sets(key: str, text: str, shape: tuple[int, int], signs: list[str], none: str) -> Flags:
    """Rows by columns by signs: whether the cell's token, signs joined by +, has that sign."""
    rows = _tokens(key, text, shape)
    parts = {token: set(token.split("+")) - {"."} for row in rows for token in row}
    meanings = {t: [s in own for s in signs] for t, own in parts.items() if own <= {*signs}}
    return _look_up(
        key, rows, meanings, f"Use . for {none}, or some of {' '.join(signs)} joined by +."
    )


def read_arrows(key: str, text: str, shape: tuple[int, int]) -> Flags:
    return _sets(key, text, shape, _SIGNS, "any action").reshape(-1, len(_SIGNS))


def read_thin_walls(text: str, shape: tuple[int, int]) -> Flags:
    sides = _sets("thin_walls", text, shape, _SIGNS[:4], "no wall")
    walls = sides[..., RIGHT : DOWN + 1].copy()
    walls[:, :-1, 0] |= sides[:, 1:, LEFT]
    walls[:-1, :, 1] |= sides[1:, :, UP]
    return inner_walls(walls)


def write_map(cells: Integers) -> str:
    letters = {key: letter for letter, key in LETTERS.items()}
    return "".join("".join(letters.get(k) or chr(k) for k in row) + "\n" for row in cells.tolist())


def _aligned(rows: Iterable[list[str]]) -> str:
    table = list(rows)
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = [" ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in table]
    return lines[0].rstrip() if len(set(lines)) == 1 else "".join(lines)


def write_wind(wind: Integers) -> str:
    tokens = {vector: token for token, vector in _WINDS.items()}
    return _aligned([tokens[down, right] for down, right in row] for row in wind.tolist())


def _write_sets(sets: Flags, signs: list[str]) -> str:
    rows = sets.tolist()
    return _aligned(["+".join(compress(signs, cell)) or "." for cell in row] for row in rows)


def write_arrows(policy: Flags, shape: tuple[int, int]) -> str:
    return _write_sets(policy.reshape(*shape, -1), _SIGNS)


def write_thin_walls(walls: Flags) -> str:
    return _write_sets(walls, _SIGNS[RIGHT : DOWN + 1])
