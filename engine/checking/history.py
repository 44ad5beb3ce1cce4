"""A program's table as it stood at any step, rebuilt from what it wrote."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Floats, Integers
from engine.checking.recording import Recording
from engine.core.records import NO_STATE

_SINGLE_PRECISION = 5e-7
"""A few roundings of a float32, relative to the numbers in the sum."""
_HALF_PRECISION = 2e-3
_SMALLEST = 1e-36
_MOST_DIGITS = 9
_VALUES_TO_SHOW_ONE_DECIMAL = 20


class Rounding(NamedTuple):
    """How far a recording's numbers may be from those that the program had."""

    relative: float
    decimals: int | None = None
    digits: int | None = None
    """The most decimals and significant digits that any value has, if they are few."""

    @property
    def is_visible(self) -> bool:
        return self.decimals is not None or self.digits is not None

    def slack(self, values: Floats, reward: Floats) -> Floats:
        """For updates whose largest estimates have these sizes."""
        unit = 0.0 if self.decimals is None else 10.0**-self.decimals
        if self.digits is not None:
            exponent = np.floor(np.log10(np.maximum(values, _SMALLEST)))
            unit = np.maximum(unit, 10.0 ** (exponent + 1 - self.digits))
        # The new value, the estimates that it was made from and the reward are each out by half.
        return np.asarray(1.5 * unit + self.relative * (2 * values + np.abs(reward)) + _SMALLEST)


def _fewest_decimals(values: Floats) -> int | None:
    for decimals in range(_MOST_DIGITS):
        scaled = values * 10.0**decimals
        if np.allclose(scaled, np.round(scaled), rtol=1e-13, atol=0):
            return decimals
    return None


def rounding_of(recording: Recording) -> Rounding:
    """Whole numbers are not taken to be rounded, nor are a few values such as 0.5."""
    if recording.number_type == "float16":
        return Rounding(_HALF_PRECISION, decimals=7)
    new = recording.steps["new"]
    values = np.unique(np.abs(new[np.isfinite(new) & (np.abs(new) > _SMALLEST)]))
    decimals = _fewest_decimals(values)
    if decimals == 0 or (decimals == 1 and len(values) < _VALUES_TO_SHOW_ONE_DECIMAL):
        return Rounding(_SINGLE_PRECISION)
    after_first = _fewest_decimals(values / 10.0 ** np.floor(np.log10(values)))
    digits = None if after_first is None else max(after_first + 1, 3)
    return Rounding(_SINGLE_PRECISION, decimals, digits)


class History:
    """The tables of a recording, read as V or as Q. One more state stands for an end with no place."""

    def __init__(self, recording: Recording, learns_q: bool, tables: int) -> None:
        self.recording, self.learns_q, self.tables = recording, learns_q, tables
        known = recording.known_initial(learns_q, tables)
        self.initial = np.pad(known, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
        self.nowhere = recording.world.state_count
        self.width = self.initial.shape[2]
        steps, others = recording.steps, recording.other_writes
        (times,) = np.nonzero(steps["changed_state"] != NO_STATE)
        own = (steps[name][times] for name in ("table", "changed_state", "changed_action"))
        entries = np.append(
            self.entry(*own), self.entry(others["table"], others["state"], others["action"])
        )
        # A step reads at 3t, writes at 3t + 1, and any other change comes at 3t + 2.
        moments = np.append(3 * times, 3 * others["step"] + others["is_no_update"]) + 1
        self._span = 3 * len(steps)
        keys = entries * self._span + moments
        order = np.argsort(keys, kind="stable")
        self._keys = np.append(-1, keys[order])
        self._values = np.append(np.nan, np.append(steps["new"][times], others["new"])[order])

    def entry(self, table: Integers | int, state: Integers, action: Integers | int) -> Integers:
        """The place of a value among those of all tables."""
        row = np.asarray(table, np.int64) * (self.nowhere + 1) + state
        return np.asarray(row * self.width + (action if self.learns_q else 0))

    def _at(self, moments: Integers, entries: Integers, fill: float) -> Floats:
        first = entries * self._span
        last = np.searchsorted(self._keys, first + moments, "right") - 1
        initial = np.where(np.isnan(self.initial), fill, self.initial).ravel()
        return np.where(self._keys[last] >= first, self._values[last], initial[entries])

    def before(self, steps: Integers, entries: Integers, fill: float) -> Floats:
        """What the entries held when those steps were taken. `fill` is for unknown initial values."""
        return self._at(3 * steps, entries, fill)

    def after(self, steps: Integers, entries: Integers, fill: float) -> Floats:
        return self._at(3 * steps + 1, entries, fill)

    def rows(self, steps: Integers, table: int, states: Integers, fill: float) -> Floats:
        """Steps by actions: the values of those states when the steps were taken."""
        # Searching is several times faster in order.
        order = np.argsort(states, kind="stable")
        steps, first = steps[order], self.entry(table, states[order], 0)
        rows = np.empty((self.width, len(steps)))
        for action in range(self.width):
            rows[action, order] = self.before(steps, first + action, fill)
        return rows.T

    @cached_property
    def _counted_writes(self) -> tuple[Integers, Integers]:
        """For each step, how many entries it wrote and the last of them. Terminal states do not count."""
        recording, steps = self.recording, self.recording.steps
        ends = np.minimum(steps["next_state"][steps["terminated"]], self.nowhere)
        matters = np.append(recording.mdp.live, False)
        matters[ends] = False
        matters[:-1] |= recording.acted_in
        entries, moments = np.divmod(self._keys[1:], self._span)
        counted = (moments % 3 == 1) & matters[entries // self.width % (self.nowhere + 1)]
        times = moments[counted] // 3
        written = np.zeros(len(steps), np.int64)
        written[times] = entries[counted]
        return np.bincount(times, minlength=len(steps)), written

    def writes_only(self, steps: Integers, entries: Integers) -> Flags:
        """Whether those steps left all but these entries alone."""
        counts, written = (column[steps] for column in self._counted_writes)
        return np.asarray((counts == 0) | ((counts == 1) & (written == entries)))

    @cached_property
    def rounding(self) -> Rounding:
        return rounding_of(self.recording)

    @cached_property
    def learning(self) -> Integers:
        """The steps, without those of episodes that only try out what earlier ones have learned."""
        episodes = self.recording.episodes
        writes = np.bincount(episodes, self.recording.steps["changed_state"] != NO_STATE)
        is_idle = (writes == 0) & (np.cumsum(writes) > 0)
        return np.flatnonzero(~is_idle[episodes])

    @cached_property
    def update_counts(self) -> tuple[Integers, Integers]:
        """For each step, how many earlier ones updated its entry, and how many its state."""
        steps = self.recording.steps
        entries = self.entry(steps["table"], steps["state"], self.recording.taken)
        return _earlier_alike(entries), _earlier_alike(steps["state"])


def _earlier_alike(keys: Integers) -> Integers:
    order = np.argsort(keys, kind="stable")
    ranked, counts = keys[order], np.empty(len(keys), np.int64)
    counts[order] = np.arange(len(keys)) - np.searchsorted(ranked, ranked)
    return counts
