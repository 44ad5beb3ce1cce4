"""Noticing what a program changes in its table, without ever changing it."""

import math
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from numbers import Real
from typing import Any

import numpy as np

from engine.errors import InputError, excerpt

Change = tuple[int, int, float]
"""A state, an action and the new value."""
_BYTES_COMPARED_A_STEP = 2**16
_SEVERAL = 3
_STEPS_A_ROW = 4
"""All of a dict is compared once in this many steps for each of its rows."""
_FIRST_STEPS = 200
"""A mistake in the entry usually shows at once, so at first all of the table is compared."""


class ArrayWatcher:
    """A numpy array of V or Q. A small one is compared whole, which takes about a microsecond."""

    def __init__(self, table: Any, states: int, actions: int) -> None:
        self._is_transposed = table.shape == (actions, states) and actions != states
        is_v = table.size == states
        is_q = table.size == states * actions and (
            table.shape[-1] == actions or self._is_transposed
        )
        if not (is_v or is_q) or table.dtype.kind not in "fiu":
            raise InputError(
                f"The table must hold numbers for {states:,} states, or for those by {actions} "
                f"actions, but it is {' by '.join(map(str, table.shape))} of {table.dtype}."
            )
        self.width = 1 if is_v else actions
        self.number_type = table.dtype.name
        self._bytes = bytearray(self._upright(table).tobytes())
        self._copy = np.frombuffer(self._bytes, table.dtype)
        self.initial = self._copy.astype(float).reshape(states, self.width)
        self._interval = table.nbytes // _BYTES_COMPARED_A_STEP + 1
        self._looks = 0
        self.fresh: Change | None = None

    def _upright(self, table: Any) -> Any:
        return table.T if self._is_transposed else table

    def is_set_back(self, table: Any) -> bool:
        """Whether several entries had been learned, and all are now as they began."""
        initial = self.initial.ravel()
        if not np.array_equal(self._upright(table).ravel(), initial):
            return False
        return int(np.count_nonzero(self._copy != initial)) >= _SEVERAL

    def changes(self, table: Any, state: int, action: int, after: int, whole: bool) -> list[Change]:
        """Since the last look. The step's own entry comes first."""
        table, width = self._upright(table), self.width
        if table.dtype != self._copy.dtype:
            self._bytes = bytearray(self._copy.astype(table.dtype).tobytes())
            self._copy = np.frombuffer(self._bytes, table.dtype)
        action = action if width > 1 else 0
        entry, found = state * width + action, []
        value = table.item(entry)
        if value != self._copy.item(entry):
            self._copy[entry] = value
            found.append((state, action, value))
        self._looks += 1
        is_due = whole or self._looks <= _FIRST_STEPS or self._looks % self._interval == 0
        if is_due and self._bytes != table.tobytes():
            now = table.ravel()
            differs = (now != self._copy) & ~(np.isnan(now) & np.isnan(self._copy))
            found += [(*divmod(n, width), now.item(n)) for n in np.flatnonzero(differs).tolist()]
            self._copy[:] = now
            if differs.any():
                self._interval = 1
        return found


class EntryWatcher:
    """A dict or a list, which may grow. The rows of S and S′ are compared at every step.

    All of it is compared at first, then now and again, and always once a write has turned up elsewhere.
    """

    def __init__(self, table: Any, states: int, actions: int) -> None:
        self._states, self._actions = states, actions
        self._is_list = isinstance(table, list)
        self._by_pair = self._is_v = False
        self._rows: dict[int, list[float | None]] = {}
        self._first: dict[tuple[int, int], float] = {}
        self._seen: set[float] = set()
        """The initial values so far."""
        self._looks = self._last_whole = 0
        self._is_wary = False
        self.number_type = ""
        self.fresh: Change | None = None
        """The step's own entry, if it appeared only with the last look."""
        self._note_first(self._differences(table, self._all_states(table))[1])

    @property
    def width(self) -> int:
        return 1 if self._is_v else self._actions

    @property
    def initial(self) -> Any:
        """NaN for an entry that never appeared, or only with its first update."""
        values = np.full((self._states, self.width), np.nan)
        for entry, value in self._first.items():
            values[entry] = value
        return values

    def is_set_back(self, table: Any) -> bool:
        """Whether several entries had been learned, and all are now as they began, or gone."""
        learned = 0
        for state, known in self._rows.items():
            row = self._row(table, state) or ()
            for action, (before, now) in enumerate(zip_longest(known, row)):
                first = self._first.get((state, action), 0.0)
                if now not in (None, first):
                    return False
                learned += before not in (None, first)
        return learned >= _SEVERAL

    def _all_states(self, table: Any) -> list[int]:
        """Its keys also show how it is laid out."""
        if not len(table):
            return []
        keys: Any = list(table) if isinstance(table, Mapping) else range(len(table))
        first: Any = keys[0]
        sample = table[first]
        self._by_pair = isinstance(first, tuple)
        self._is_v = isinstance(sample, Real) and not self._by_pair
        if isinstance(sample, np.ndarray | np.generic):
            self.number_type = sample.dtype.name
        if self._by_pair and not (isinstance(sample, Real) and len(first) == 2):
            raise self._unknown_key(first)
        states = {key[0] for key in keys} if self._by_pair else set(keys)
        for state in states.difference(self._rows):
            if state not in range(self._states):
                raise self._unknown_key(state)
        return list(map(int, states))

    def _unknown_key(self, key: object) -> InputError:
        return InputError(
            f"The table has the key {excerpt(key)}. Its keys must be the environment's states, "
            f"0 to {self._states - 1:,}, or pairs of a state and an action."
        )

    def _row(self, table: Any, state: int) -> list[float | None] | None:
        """None stands for what is not there. `get` makes no entry in a defaultdict."""
        if self._by_pair:
            return [table.get((state, action)) for action in range(self._actions)]
        row = table[state] if self._is_list else table.get(state)
        if row is None:
            return None
        if self._is_v:
            return [row]
        if isinstance(row, np.ndarray):
            values: list[float | None] = row.tolist()
            return values
        return list(map(row.get, range(self._actions))) if isinstance(row, dict) else list(row)

    def _differences(self, table: Any, states: Any) -> tuple[list[Change], list[Change]]:
        """The entries that have changed, and those that have appeared."""
        changed: list[Change] = []
        appeared: list[Change] = []
        for state in states:
            row, known = self._row(table, state), self._rows.get(state)
            if row == known or row is None:
                continue
            if known is None and len(row) > self.width:
                raise InputError(f"State {state} has {len(row)} values, for {self.width} actions.")
            self._rows[state] = row
            for action, (value, before) in enumerate(zip_longest(row, known or ())):
                if value == before or value is None:
                    continue
                if before is None:
                    appeared.append((state, action, float(value)))
                elif not (math.isnan(before) and math.isnan(value)):
                    changed.append((state, action, float(value)))
        return changed, appeared

    def _note_first(self, appeared: list[Change]) -> None:
        for state, action, value in appeared:
            self._first.setdefault((state, action), value)
            self._seen.add(value)

    def _written(self, appeared: list[Change], own: tuple[int, int], is_idle: bool) -> list[Change]:
        """Those of the new entries that hold an update, and not an initial value."""
        if written := [change for change in appeared if change[:2] == own]:
            self.fresh = written[0]
            # If it has the value that all others began with, it was only read.
            usual = self._seen | {change[2] for change in appeared if change != self.fresh}
            return [] if usual == {self.fresh[2]} else written
        odd = [change for change in appeared if change[2]]
        return odd if is_idle and len(odd) == 1 and self._seen <= {0.0} else []

    def changes(self, table: Any, state: int, action: int, after: int, whole: bool) -> list[Change]:
        """Since the last look. The step's own entry comes first."""
        self._looks += 1
        self.fresh = None
        near = (state, after)
        is_due = self._looks - self._last_whole >= _STEPS_A_ROW * len(self._rows)
        if whole or self._is_wary or self._looks <= _FIRST_STEPS or is_due:
            self._last_whole = self._looks
            changed, appeared = self._differences(table, self._all_states(table))
            self._is_wary |= any(change[0] not in near for change in changed)
        else:
            changed, appeared = self._differences(table, near)
        own = (state, 0 if self._is_v else action)
        if appeared:
            written = self._written(appeared, own, is_idle=not changed)
            self._note_first([change for change in appeared if change not in written])
            changed += written
        if len(changed) > 1:
            changed.sort(key=lambda change: change[:2] != own)
        return changed


Watcher = ArrayWatcher | EntryWatcher


def _is_table(value: Any) -> bool:
    return isinstance(value, np.ndarray | Mapping | list)


def are_two_tables(q: Any, states: int, actions: int) -> bool:
    """As opposed to one table with two rows."""
    if isinstance(q, np.ndarray):
        return q.size == 2 * states * actions and len(q) == 2
    if not (isinstance(q, tuple | list) and len(q) == 2 and _is_table(q[0])):
        return False
    return states != 2 or isinstance(q, tuple)


def watchers_for(tables: Any, states: int, actions: int) -> Iterator[Watcher]:
    for table in tables:
        if not _is_table(table):
            raise InputError(
                "q must be a numpy array, a dict, a list, a pair of those, or a function that "
                f"returns one, not {excerpt(table)}."
            )
        kind = ArrayWatcher if isinstance(table, np.ndarray) else EntryWatcher
        yield kind(table, states, actions)
