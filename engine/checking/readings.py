"""Trying each way in which a text can be read, and asking where the numbers differ."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from engine.arrays import Floats
from engine.checking.typed import (
    WHOLE_EPISODES,
    Parse,
    Step,
    is_exit,
    read_episodes,
)
from engine.checking.working_out import Initial, graph_of, own_actions, work_through
from engine.core.records import Record
from engine.errors import InputError
from engine.notation.equations import Sum
from engine.settings.options import Settings
from engine.wording import signed
from engine.worlds.graph import ONLY_ACTION, Graph


class AmbiguousEpisodesError(InputError):
    """Two readings give different numbers. Without `headers`, the question is which actions states have."""

    def __init__(self, message: str, headers: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.headers = headers

    @classmethod
    def between(cls, headers: Sequence[str]) -> "AmbiguousEpisodesError":
        return cls(
            f"This can be read as ({') or as ('.join(headers)}), and the numbers differ. "
            "Put the one you mean on a first line of its own.",
            headers,
        )


class Attempt(NamedTuple):
    """The work under one reading of the text."""

    reading: Parse
    graph: Graph
    updates: list[tuple[Record, list[Sum]]]
    estimates: Floats

    @property
    def numbers(self) -> list[object]:
        """What a student would hand in."""
        states = self.graph.states
        if not self.updates:
            return list(zip(states, self.estimates.tolist(), strict=True))
        return [(states[r.state], float(r.target), float(r.new)) for r, _ in self.updates]


def _attempt(reading: Parse, initial: Initial, settings: Settings, actions: str | None) -> Attempt:
    learns_q = settings.algorithm.learns_q
    own = own_actions(reading.episodes, initial, learns_q)
    graph = graph_of(own, shared=actions != "own")
    attempt = Attempt(reading, graph, *work_through(graph, reading.episodes, initial, settings))
    has_exit = any(is_exit(action) for names in own.values() for action in names)
    other = graph_of(own, shared=False)
    with_fewer = [s for s in own if len(other.choices[s]) < len(graph.choices[s])]
    if learns_q and actions is None and not has_exit and with_fewer:
        rival = Attempt(reading, other, *work_through(other, reading.episodes, initial, settings))
        if rival.numbers != attempt.numbers:
            state = with_fewer[0]
            lacking = next(a for a in graph.choices[state] if a not in other.choices[state])
            raise AmbiguousEpisodesError(
                f"The numbers depend on whether a state has actions that are not taken in it, as "
                f'{lacking} in {state}. Say that actions are "shared" by all states, or each one\'s "own".'
            )
    return attempt


def agreed_reading(text: str, initial: Initial, settings: Settings, actions: str | None) -> Attempt:
    """The likeliest reading, if all that can be worked out give the same numbers."""
    attempts, errors = [], []
    for reading in read_episodes(text, settings.algorithm.learns_q):
        try:
            attempts.append(_attempt(reading, initial, settings, actions))
        except AmbiguousEpisodesError:
            raise
        except InputError as error:
            errors.append(error)
    if not attempts:
        raise errors[0]
    if any(attempt.numbers != attempts[0].numbers for attempt in attempts):
        raise AmbiguousEpisodesError.between([attempt.reading.header for attempt in attempts])
    return attempts[0]


def how_read(reading: Parse, graph: Graph, learns_q: bool) -> list[str]:
    def told(episode: list[Step]) -> str:
        parts = [
            f"{s.state}, {'' if s.action == ONLY_ACTION else f'{s.action}, '}reward {signed(s.reward, 12)}"
            for s in episode
        ]
        last = episode[-1].next_state
        return " → ".join([*parts, "the end" if last is None else f"cut short at {last}"])

    form = "an episode a line" if reading.order == WHOLE_EPISODES else f"steps ({reading.header})"
    lines = [f"Read as {form}."]
    for text, alike in groupby(map(told, reading.episodes)):
        times = len(list(alike))
        lines.append(text if times == 1 else f"{text}, {times} times")
    if learns_q:
        having: dict[str, list[str]] = defaultdict(list)
        for state, names in graph.choices.items():
            having[", ".join(names)].append(state)
        lines += [f"Actions in {', '.join(states)}: {names}" for names, states in having.items()]
    return lines
