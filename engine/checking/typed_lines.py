"""Cutting typed episodes into lines, brackets and words, before any meaning is given to those."""

import math
import re
from fractions import Fraction
from typing import NamedTuple

from engine.validation import LARGEST_REWARD

_PAIR = re.compile(r"[(\[]\s*(-?\d{1,9})\s*,\s*(-?\d{1,9})\s*[)\]]")
_HIDDEN = str.maketrans("(,)", "\x01\x02\x03")
_SHOWN = str.maketrans("\x01\x02\x03", "(,)")
_MINUSES = str.maketrans("−–", "--")
_GROUP = re.compile(r"[(\[⟨]([^()\[\]⟨⟩]*)[)\]⟩]")
_WORD = re.compile(r"[^\s,;|()\[\]⟨⟩→]+")
_ARROW_ALONE = re.compile(r"(?<=[,;|\t]) *→ *(?=[,;|\t])")
"""Between two separators an arrow is an action. Elsewhere it leads from one word to the next."""
_HEADING = re.compile(r"\s*(?:episode|trial|trajectory)\s*\d+(?:\s*[.):]|\s*$)", re.IGNORECASE)
_NUMBERING = re.compile(r"^\s*\d+\s*[.):]\s+")
_REPEAT = re.compile(r"[\s,;]*(?:[×*]|(?<![^\s,;)\]])(?<!exit )x)\s*(\d{1,9})\s*$", re.IGNORECASE)
_RULE = re.compile(r"[\s|:=-]*")


class TypedLine(NamedTuple):
    """A line of the text, cut into words and bracketed groups."""

    number: int
    words: list[str]
    groups: list[list[str]]
    """The words bracket by bracket, if all stand in brackets. Otherwise it is empty."""
    times: int
    headed: bool
    """A heading such as "Episode 2" stands before it, on a line of its own."""
    apart: bool
    """A heading or a blank line stands before it."""


def number_in(word: str) -> float | None:
    word = word.translate(_MINUSES)
    try:
        value = float(Fraction(word)) if "/" in word and len(word) < 40 else float(word)
    except (ValueError, ZeroDivisionError):
        return None
    return value if math.isfinite(value) and abs(value) <= LARGEST_REWARD else None


def with_coordinates_whole(text: str) -> str:
    """Each pair such as (2, 1) becomes one word, which `words_in` gives as (2,1)."""
    return _PAIR.sub(lambda pair: f" ({pair[1]},{pair[2]}) ".translate(_HIDDEN), text)


def words_in(text: str) -> list[str]:
    words = [word.translate(_SHOWN) for word in _WORD.findall(text)]
    return [word[1:-1] if re.fullmatch(r"""(["']).+\1""", word) else word for word in words]


def lines_of(text: str) -> list[TypedLine]:
    lines, headed, apart = [], False, False
    typed = enumerate(text.lstrip("\ufeff").splitlines(), 1)
    parts = [(n, part) for n, line in typed for part in line.replace(" / ", "\n\n").split("\n")]
    for number, line in parts:
        apart |= not line.strip()
        line = _ARROW_ALONE.sub(" right ", line.partition("#")[0]).replace("->", " ").rstrip()
        if heading := _HEADING.match(line):
            line = line[heading.end() :]
            headed, apart = not line.strip(), True
        line = _NUMBERING.sub("", line)
        if repeat := _REPEAT.search(line[-40:]):
            line = line[: -len(repeat[0])]
        # Pairs alone, as in (1, 0), (2, 1), are states with their rewards.
        if words_in(_PAIR.sub("", line)):
            line = with_coordinates_whole(line)
        if _RULE.fullmatch(line) or not words_in(line):
            continue
        groups = [] if words_in(_GROUP.sub("", line)) else list(map(words_in, _GROUP.findall(line)))
        times = int(repeat[1]) if repeat else 1
        lines.append(TypedLine(number, words_in(line), groups, times, headed, apart))
        headed = apart = False
    return lines
