"""Reading episodes as they are typed in homework: `A, 0, B, 1`, or with actions `A, left, 0, B, ...`."""

import math
import re
from typing import NamedTuple

from engine.errors import InputError, excerpt
from engine.validation import LARGEST_REWARD

MOST_STEPS = 2000
NO_CHOICE = "go"
_TERMINALS = ("t", "end", "terminal")
_NUMBERING = re.compile(r"^\s*(?:episode\s*)?\d+\s*[.):]\s+", re.IGNORECASE)
_REPEAT = re.compile(r"[\s,;]*(?:[×*]|(?<![^\s,;])x)\s*(\d{1,9})\s*$", re.IGNORECASE)
_TOKEN = re.compile(r"[^\s,;()→]+")


class Step(NamedTuple):
    state: str
    action: str
    reward: float
    next_state: str | None
    """None where the episode ended."""
    next_action: str | None


def _number(token: str) -> float | None:
    try:
        value = float(token.replace("−", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) and abs(value) <= LARGEST_REWARD else None


def _episode(tokens: list[str], needs_actions: bool) -> list[Step]:
    if len(tokens) > 2 and tokens[-1].lower() in _TERMINALS and _number(tokens[-2]) is not None:
        tokens = tokens[:-1]
    acts = needs_actions or (len(tokens) > 2 and _number(tokens[1]) is None)
    size, form = (3, "state, action, reward") if acts else (2, "state, reward")
    groups = [tokens[at : at + size] for at in range(0, len(tokens), size)]
    steps = []
    for group, after in zip(groups, [*groups[1:], []], strict=True):
        if len(group) < size:
            break
        if (reward := _number(group[-1])) is None:
            raise InputError(f"{excerpt(group[-1])} should be a reward. Write {form}, and so on.")
        next_action = after[1] if acts and len(after) > 1 else None
        action = group[1] if acts else NO_CHOICE
        steps.append(Step(group[0], action, reward, after[0] if after else None, next_action))
    if not steps:
        raise InputError(f"It has no whole step. Write {form}, and so on.")
    return steps


def read_episodes(text: str, needs_actions: bool) -> list[list[Step]]:
    """A line an episode. One that ends in a reward terminated; one that ends in a state was cut."""
    episodes: list[list[Step]] = []
    total = 0
    for number, line in enumerate(text.lstrip("\ufeff").replace(" / ", "\n").splitlines(), 1):
        line = _NUMBERING.sub("", line.partition("#")[0]).replace("->", " ").rstrip()
        repeat = _REPEAT.search(line[-40:])
        tokens = _TOKEN.findall(line[: -len(repeat[0])] if repeat else line)
        if not tokens:
            continue
        try:
            episode = _episode(tokens, needs_actions)
        except InputError as error:
            raise InputError(f"Line {number}: {error}") from None
        times = int(repeat[1]) if repeat else 1
        total += times * len(episode)
        if total > MOST_STEPS:
            raise InputError(f"Line {number}: that is past the limit of {MOST_STEPS:,} steps.")
        episodes += [episode] * times
    if not episodes:
        raise InputError("Type an episode a line, such as A, 0, B, 1.")
    return episodes


def read_initial(text: str) -> dict[tuple[str, ...], float]:
    """`0.5` for all, `A = 1` for a state, `A left = 2` or `Q(A, left) = 2` for an action."""
    values: dict[tuple[str, ...], float] = {}
    text = re.sub(r"\b[VQ]\(([^()]*)\)", lambda match: match[1].replace(",", " "), text)
    for entry in filter(str.strip, re.split(r"[,;\n]", text)):
        name, _, figure = entry.rpartition("=")
        key, value = tuple(name.split()), _number(figure.strip())
        if value is None or len(key) > 2 or key in values:
            raise InputError(
                f"Initial values: cannot use {excerpt(entry.strip())}. "
                "Write 0.5 for all, A = 1 for a state, or A left = 2 for an action."
            )
        values[key] = value
    return values
