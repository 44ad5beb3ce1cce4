"""The usual mistakes, each as a rule of its own and a sentence."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.checking.rules import FUTURES, THIS, Place, Rule
from engine.methods import METHODS

CAUSES = (
    "bootstraps-terminal",
    "ends-at-truncation",
    "integer-table",
    "other-method",
    "other-setting",
    "other-entry",
    "redraws-action",
)
"""The most specific first."""

_STATES = {
    "this": "S",
    "next": "S′",
    "first": "the episode's first state",
    "previous": "the state before S",
}
_ACTIONS = {
    "this": "A",
    "next": "A′",
    "first": "the episode's first action",
    "previous": "the action before A",
}
_ENTRIES: tuple[tuple[Place, Place], ...] = (
    ("next", "this"),
    ("first", "this"),
    ("previous", "this"),
    ("this", "next"),
    ("next", "next"),
    ("this", "first"),
    ("first", "first"),
    ("previous", "previous"),
)


class Mistake(NamedTuple):
    """A rule that a program may be following instead of the right one."""

    cause: str
    rule: Rule
    sentence: str
    """It follows "The program"."""


def _other_entries(rule: Rule) -> Iterator[tuple[Rule, str]]:
    learns_q = METHODS[rule.method].learns_q

    def name(places: tuple[Place, Place]) -> str:
        state, action = _STATES[places[0]], _ACTIONS[places[1]]
        return f"Q({state}, {action})" if learns_q else f"V({state})"

    right = name(THIS)
    if rule.method == "q-learning":
        yield rule._replace(picks_here=True), "takes its argmax in S, where it should take it in S′"
    yield rule._replace(future_state="this"), "looks ahead from S, where it should use S′"
    if learns_q:
        same = rule._replace(future_of_same_action=True)
        yield same, "looks ahead to Q(S′, A), with the action that it has just taken"
    for places in _ENTRIES:
        if learns_q or places[1] == "this":
            moved = rule._replace(written=places, read=places)
            yield moved, f"updates {name(places)}, where it should update {right}"
            yield rule._replace(written=places), f"writes the new {right} into {name(places)}"
            yield (
                rule._replace(read=places),
                f"starts from {name(places)} in place of the old {right}",
            )


def mistakes(rule: Rule) -> Iterator[Mistake]:
    """All but another α or γ, which is not another rule."""
    yield Mistake(
        "bootstraps-terminal",
        rule._replace(bootstraps_terminal=True),
        "adds the terminal state's value to the target. Where the episode has terminated, "
        "the target is the reward alone",
    )
    yield Mistake(
        "ends-at-truncation",
        rule._replace(ends_at_truncation=True),
        "treats a time limit as the end. Leave out the value of S′ only if `terminated`, "
        "and not if `truncated`",
    )
    for to_integer in np.trunc, np.floor, np.round:
        yield Mistake(
            "integer-table",
            rule._replace(to_integer=to_integer),
            "stores its values in integers, which loses their fractions. Make the table of floats",
        )
    for name in FUTURES:
        if name != rule.method:
            titles = METHODS[name].title, METHODS[rule.method].title
            sentence = "follows {}, not {}".format(*titles)
            yield Mistake("other-method", rule._replace(method=name), sentence)
    for other, sentence in _other_entries(rule):
        yield Mistake("other-entry", other, sentence)
    if METHODS[rule.method].chooses_first:
        yield Mistake(
            "redraws-action",
            rule._replace(any_next_action=True),
            "takes another action than the A′ in its target. Choose A′ once, and then take it",
        )
