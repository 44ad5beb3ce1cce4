"""The one-step updates, and the usual ways of getting them wrong, for many steps at once.

Each is new = old + α (reward + γ × future − old), from the program's own table. So one mistake does
not make all later updates wrong.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from engine.arrays import Flags, Floats, Integers
from engine.checking.history import History
from engine.core.records import NO_ACTION
from engine.mdp.table import Happened

Place = Literal["this", "next", "first", "previous"]
THIS: tuple[Place, Place] = ("this", "this")
_STEPS_AT_ONCE = 2**15
Actions = Literal["own", "all", "moving", "kindred", "unseen"]


class Rule(NamedTuple):
    """A way to update. With only its method given, it is that method as the book has it."""

    method: str
    actions: Actions = "own"
    """Those of S′ that count: its own, every column, or those that move. In an implied world also
    those that other states have beside its own, or all and one that was never taken."""
    temperature: float = 0.0
    """Of the policy that an expected target averages over, if that is softmax."""
    bootstraps_terminal: bool = False
    ends_at_truncation: bool = False
    any_next_action: bool = False
    may_restart: bool = False
    """Whether a move into a start may have been its episode's last, so that A′ was never taken."""
    to_integer: Callable[[Floats], Floats] | None = None
    future_state: Place = "next"
    future_of_same_action: bool = False
    picks_here: bool = False
    """Whether the action valued in S′ is the one that is greedy in S."""
    written: tuple[Place, Place] = THIS
    """The steps whose state and action name the entry that is written."""
    read: tuple[Place, Place] = THIS
    """The same for the old value."""


class Terms(NamedTuple):
    """One way in which each update may have been made. A tie or an unseen action makes for several."""

    possible: Flags
    old: Floats
    reward: Floats
    future: Floats
    per_epsilon: Floats
    """What the future gains for each unit of ε."""
    got: Floats
    in_place: Flags
    """Whether no other entry was written."""
    slack: Floats


class Future(NamedTuple):
    """A value that S′ may have been given."""

    value: Floats
    possible: Flags | bool = True
    per_epsilon: Floats | float = 0.0


class Sample:
    """Some steps of a history, with a value for the initial estimates that are not known."""

    def __init__(self, history: History, times: Integers, fill: float) -> None:
        self.history, self.times, self.fill = history, times, fill
        self.recording = history.recording
        self._rows: dict[tuple[int, Place], Floats] = {}
        self._columns: dict[str, np.ndarray] = {}

    def parts(self) -> Iterator["Sample"]:
        """Its steps in stretches, whose arithmetic takes little memory."""
        for start in range(0, len(self.times), _STEPS_AT_ONCE):
            yield _Part(self, slice(start, start + _STEPS_AT_ONCE))

    def column(self, name: str) -> np.ndarray:
        if name not in self._columns:
            self._columns[name] = self.recording.steps[name][self.times]
        return self._columns[name]

    @cached_property
    def reward(self) -> Floats:
        return self.column("reward")

    def _times_of(self, place: Place) -> Integers:
        """Within the same episode."""
        if place == "this":
            return self.times
        episodes = self.recording.episodes
        first = np.searchsorted(episodes, episodes[self.times])
        return first if place == "first" else np.maximum(self.times - 1, first)

    def state(self, place: Place) -> Integers:
        if place == "next":
            return np.asarray(np.minimum(self.column("next_state"), self.history.nowhere))
        return self.recording.steps["state"][self._times_of(place)]

    @cached_property
    def next_column(self) -> Integers:
        """NO_ACTION where it is not known."""
        is_last = self.times == len(self.recording.steps) - 1
        stops = self.column("terminated") | self.column("truncated") | is_last
        following = self.recording.taken[np.where(stops, 0, self.times + 1)]
        return np.where(stops, self.column("next_action"), following)

    def same_action_in(self, states: Integers, place: Place = "this") -> Integers:
        """The column that the action of some step has in those states."""
        own = self.recording.steps["own_action"][self._times_of(place)]
        return np.asarray(self.recording.columns[states % self.history.nowhere, own])

    def entries(self, table: int, places: tuple[Place, Place]) -> Integers:
        state = self.state(places[0])
        if places[1] != "next":
            return self.history.entry(table, state, self.same_action_in(state, places[1]))
        # Where A′ was never taken, only the write itself shows it.
        shown = np.where(
            self.next_column == NO_ACTION, self.column("changed_action"), self.next_column
        )
        return self.history.entry(table, state, np.where(shown == NO_ACTION, 0, shown))

    def rows(self, table: int, place: Place) -> Floats:
        if (table, place) not in self._rows:
            states = self.state(place)
            self._rows[table, place] = self.history.rows(self.times, table, states, self.fill)
        return self._rows[table, place]

    def slack(self, *estimates: Floats) -> Floats:
        sizes = np.abs(estimates[0])
        for values in estimates[1:]:
            sizes = np.fmax(sizes, np.abs(values))
        return self.history.rounding.slack(np.where(np.isfinite(sizes), sizes, 0.0), self.reward)


class _Part(Sample):
    """A stretch of a sample, which shares the rows that it has looked up."""

    def __init__(self, whole: Sample, stretch: slice) -> None:
        super().__init__(whole.history, whole.times[stretch], whole.fill)
        self._whole, self._stretch = whole, stretch

    def rows(self, table: int, place: Place) -> Floats:
        return self._whole.rows(table, place)[self._stretch]


def actions_that_count(history: History, actions: Actions) -> Flags:
    """States by columns. A state that would have none has them all."""
    mdp = history.recording.mdp
    counting = np.zeros((history.nowhere + 1, history.width), bool)
    shared = min(history.width, mdp.width)
    if actions == "own":
        counting[:-1, :shared] = mdp.available[:, :shared]
    elif actions == "moving":
        moves = (mdp.landings != mdp.pairs // mdp.width) | mdp.where(Happened.ENDED)
        counting[:-1, :shared] = mdp.total(moves)[:, :shared] > 0
    elif actions == "kindred":
        columns = history.recording.columns
        own = (columns < mdp.action_counts[:, None]).astype(float)
        np.put_along_axis(counting[:-1], columns, own @ (own.T @ own) > 0, axis=1)
    counting[~counting.any(axis=1)] = True
    return counting


def _values_ahead(sample: Sample, rule: Rule, table: int) -> tuple[Floats, Flags]:
    """Steps by actions: the values of S′, and whether each counts."""
    rows = sample.rows(table, rule.future_state)
    counting = actions_that_count(sample.history, rule.actions)[sample.state(rule.future_state)]
    if rule.actions == "unseen":
        unseen = np.full(len(rows), sample.fill)
        return np.column_stack([rows, unseen]), np.pad(counting, ((0, 0), (0, 1)), "edge")
    return rows, counting


def _best(values: Floats, counting: Flags) -> Floats:
    return np.asarray(values.max(axis=1, where=counting, initial=-np.inf))


def _td(sample: Sample, rule: Rule, table: int) -> Iterator[Future]:
    yield Future(sample.rows(table, rule.future_state)[:, 0])


def _q_learning(sample: Sample, rule: Rule, table: int) -> Iterator[Future]:
    yield Future(_best(*_values_ahead(sample, rule, table)))


def _sarsa(sample: Sample, rule: Rule, table: int) -> Iterator[Future]:
    values, _ = _values_ahead(sample, rule, table)
    is_open = (sample.next_column == NO_ACTION) | rule.any_next_action
    if rule.may_restart:
        is_open |= np.isin(sample.state("next"), sample.recording.mdp.starts)
    yield Future(values[np.arange(len(values)), np.where(is_open, 0, sample.next_column)])
    for action in range(1, values.shape[1]):
        yield Future(values[:, action], is_open)


def _expected_sarsa(sample: Sample, rule: Rule, table: int) -> Iterator[Future]:
    values, counting = _values_ahead(sample, rule, table)
    best = _best(values, counting)
    if rule.temperature:
        weights = np.exp((values - best[:, None]) / rule.temperature)
        total = weights.sum(axis=1, where=counting)
        yield Future((weights * values).sum(axis=1, where=counting) / total)
    else:
        yield Future(best, per_epsilon=values.mean(axis=1, where=counting) - best)


def _picked(sample: Sample, picks: Floats, counting: Flags, worths: Floats) -> Iterator[Future]:
    """The worth of each action that is greedy by `picks`."""
    best = _best(picks, counting)
    least = best - sample.slack(best)
    for action in range(picks.shape[1]):
        yield Future(worths[:, action], counting[:, action] & ~(picks[:, action] < least))


def _double_q(sample: Sample, rule: Rule, table: int) -> Iterator[Future]:
    picks, counting = _values_ahead(sample, rule, table)
    yield from _picked(sample, picks, counting, _values_ahead(sample, rule, 1 - table)[0])


def _greedy_here(sample: Sample, rule: Rule, table: int) -> Iterator[Future]:
    picks, counting = _values_ahead(sample, rule._replace(future_state="this"), table)
    yield from _picked(sample, picks, counting, sample.rows(table, "next"))


def _same_action(sample: Sample, rule: Rule, table: int) -> Iterator[Future]:
    rows = sample.rows(table, rule.future_state)
    yield Future(rows[np.arange(len(rows)), sample.same_action_in(sample.state(rule.future_state))])


FUTURES = {
    "q-learning": _q_learning,
    "sarsa": _sarsa,
    "expected-sarsa": _expected_sarsa,
    "double-q": _double_q,
    "td": _td,
}
"""The methods that can be checked, each with the values that it may give S′."""


def _endings(sample: Sample, rule: Rule) -> Iterator[tuple[Flags, Flags | bool]]:
    """Where the future counts for nothing, and for which steps that reading is possible."""
    terminated, truncated = sample.column("terminated"), sample.column("truncated")
    ends = (terminated & (not rule.bootstraps_terminal)) | (truncated & rule.ends_at_truncation)
    yield ends, True
    is_last = sample.times == len(sample.recording.steps) - 1
    if sample.recording.are_ends_guessed:
        yield ~ends, terminated | truncated | is_last
    elif rule.ends_at_truncation:
        yield ~ends, is_last & ~terminated


def terms_of(sample: Sample, rule: Rule) -> Iterator[Terms]:
    history, times = sample.history, sample.times
    futures = FUTURES[rule.method]
    if rule.future_of_same_action:
        futures = _same_action
    elif rule.picks_here and rule.actions != "unseen":
        futures = _greedy_here
    endings = list(_endings(sample, rule))
    for table in range(history.tables):
        written = sample.entries(table, rule.written)
        read = written if rule.read == rule.written else sample.entries(table, rule.read)
        old, got = (
            history.before(times, read, sample.fill),
            history.after(times, written, sample.fill),
        )
        in_place = history.writes_only(times, written)
        # If no entry changed, the coin may have fallen either way.
        has_coin = (sample.column("table") == table) | np.isnan(sample.column("new"))
        for future in futures(sample, rule, table):
            for ends, applies in endings:
                possible = has_coin & future.possible & applies
                if not possible.any():
                    continue
                value = np.where(ends, 0.0, future.value)
                per_epsilon = np.where(ends, 0.0, future.per_epsilon)
                slack = sample.slack(old, got, value, value + per_epsilon)
                yield Terms(possible, old, sample.reward, value, per_epsilon, got, in_place, slack)
