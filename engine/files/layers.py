"""The parts of a grid that a file draws as text, a line a row: the map, the wind and policies."""

import re
from collections.abc import Collection, Iterable, Mapping
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Flags, Integers
from engine.errors import InputError, excerpt
from engine.worlds.grid import LARGEST_SIDE, STRONGEST_WIND, Kind, check_size
from engine.worlds.moves import COMPASS, DIRECTIONS

LETTERS: Mapping[str, int] = dict(zip(".#SGHC", Kind, strict=False))
_WINDS = {".": (0, 0)} | {
    f"{d.sign}{strength}": (d.down * strength, d.right * strength)
    for d in COMPASS
    for strength in range(1, STRONGEST_WIND + 1)
}
_SIGNS = [direction.sign for direction in DIRECTIONS]
_TOKEN = re.compile(r"[^\s,;]+")
_SEPARATED = re.compile(r"[^\s,;](?:(?: *[,;\t] *| )[^\s,;])*[,;]?")


def special_id(letter: str) -> int:
    """A special cell's id is its letter's code point, so that it is the same on every reading."""
    if len(letter) != 1 or not letter.isalnum() or letter in LETTERS or ord(letter) > 0xFFFF:
        raise InputError(f"cells.{letter[:20]}: name a cell by one letter other than S, G, H and C.")
    return ord(letter)


def _lines(text: str) -> list[str]:
    return [line for raw in text.splitlines() if (line := raw.strip())]


def _check_rectangle(key: str, rows: list[Any], shape: tuple[int, int], like: str) -> None:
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


def read_map(text: str, special_letters: Collection[str] = ()) -> Integers:
    rows = _lines(text)
    if not rows:
        raise InputError("map is empty.")
    if len(rows) <= LARGEST_SIDE and all(_SEPARATED.fullmatch(row[:5000]) for row in rows):
        rows = [re.sub(r"[\s,;]", "", row) for row in rows]
    check_size(len(rows), len(rows[0]))
    exact = {**LETTERS, **{letter: special_id(letter) for letter in special_letters}}
    meanings = {letter.swapcase(): key for letter, key in exact.items()} | exact
    _check_rectangle("map", rows, (len(rows), len(rows[0])), "row 0")
    known = "Use . # S G H C, or define another letter in a table such as [cells.A]."
    return _look_up("map", rows, meanings, known).astype(np.uint16)


def _tokens(key: str, text: str, shape: tuple[int, int]) -> list[list[str]]:
    rows = [_TOKEN.findall(line.lower()) for line in _lines(text)] or [["."] * shape[1]]
    rows *= shape[0] if len(rows) == 1 else 1
    _check_rectangle(key, rows, shape, "the map")
    return rows


def read_wind(text: str, shape: tuple[int, int]) -> Integers:
    known = f"Use . for calm, or one of ^ v < > and a strength from 1 to {STRONGEST_WIND}."
    return _look_up("wind", _tokens("wind", text, shape), _WINDS, known).astype(np.int8)


def read_arrows(key: str, text: str, shape: tuple[int, int]) -> Flags:
    rows = _tokens(key, text, shape)
    parts = {token: set(token.split("+")) - {"."} for row in rows for token in row}
    meanings = {t: [s in signs for s in _SIGNS] for t, signs in parts.items() if signs <= {*_SIGNS}}
    known = f"Use . for any action, or some of {' '.join(_SIGNS)} joined by +."
    return _look_up(key, rows, meanings, known).reshape(-1, len(_SIGNS))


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


def write_arrows(policy: Flags, shape: tuple[int, int]) -> str:
    rows = policy.reshape(*shape, -1).tolist()
    return _aligned(["+".join(compress(_SIGNS, cell)) or "." for cell in row] for row in rows)
