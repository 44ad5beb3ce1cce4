"""A recording as CSV, with states and actions as the program numbers them."""

import os
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

import numpy as np

from engine.checking.recording import Recording
from engine.checking.recording_about import about_cells
from engine.checking.recording_rows import ABOUT
from engine.core.records import NO_STATE
from engine.export.csv import write_csv

_COLUMNS = (
    *("step", "episode", "state", "action", "reward", "next_state", "terminated", "truncated"),
    *("new", "changed_state", "changed_action", "table"),
)
_STEPS_AT_ONCE = 10_000


def _rows(recording: Recording) -> Iterator[Sequence[object]]:
    own_actions = np.argsort(recording.columns, axis=1)
    for start in range(0, len(recording.steps), _STEPS_AT_ONCE):
        part = slice(start, start + _STEPS_AT_ONCE)
        steps = recording.steps[part]
        wrote = steps["changed_state"] != NO_STATE
        changed = own_actions[steps["changed_state"] * wrote, steps["changed_action"] * wrote]
        moves = [steps[name] for name in ("state", "own_action", "reward", "next_state")]
        ends = [steps[name].astype(int) for name in ("terminated", "truncated")]
        update = (steps["new"], steps["changed_state"], changed, steps["table"] + 1)
        columns = [
            start + 1 + np.arange(len(steps)),
            recording.episodes[part] + 1,
            *moves,
            *ends,
            *(np.where(wrote, column.astype(object), "") for column in update),
        ]
        yield from zip(*(column.tolist() for column in columns), strict=True)


def save_recording(recording: Recording, path: str | os.PathLike[str]) -> None:
    blank = [None] * len(_COLUMNS)
    pairs = zip_longest(_rows(recording), about_cells(recording))
    rows = ([*(row or blank), about] for row, about in pairs)
    write_csv(path, chain([(*_COLUMNS, ABOUT)], rows))
