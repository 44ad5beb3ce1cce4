"""Reading a finished table of Q-values, from CSV or from a numpy file."""

import csv
import io
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from engine.arrays import Floats
from engine.checking.numbering import LACKING, action_named, state_readings, whole_number
from engine.errors import InputError, excerpt
from engine.exact.solution import padded
from engine.files.disk import decoded, errors_in, read_bytes
from engine.files.importing.binary import text_of_binary
from engine.files.recording_header import is_recording
from engine.worlds.grid import Grid, Kind
from engine.worlds.world import World, compile_world

FROZEN_LAKE_ORDER = ("left", "down", "right", "up")
_NUMPY = b"\x93NUMPY"
_NOT_A_TABLE = "A Q table has a row for each state and a column for each action."


def _array_in(data: bytes) -> Floats:
    try:
        array = np.load(io.BytesIO(data), allow_pickle=False)
    except Exception:  # A damaged header fails in any number of ways.
        raise InputError("It is a numpy file that is damaged, or holds Python objects.") from None
    if array.dtype.kind not in "fiu":
        raise InputError(f"It does not hold numbers. {_NOT_A_TABLE}")
    return np.asarray(array, float)


def _rows_in(data: bytes) -> list[list[str]]:
    text = text_of_binary(data) or decoded(data)
    if is_recording(text):
        raise InputError("It is a recording of updates, not a finished table.")
    lines = [line for line in text.splitlines() if line.strip(",; \t") and line[0] != "#"]
    delimiter = next((mark for mark in ";\t," if lines and mark in lines[-1]), " ")
    reader = csv.reader(
        map(str.strip, lines) if delimiter == " " else lines,
        delimiter=delimiter,
        skipinitialspace=True,
    )
    try:
        rows = [[cell.strip() for cell in row] for row in reader]
    except csv.Error as error:
        raise InputError(f"It is not valid CSV: {error}.") from None
    # Many a loop writes a separator after every value.
    return rows if any(row[-1] for row in rows) else [row[:-1] for row in rows]


def _number(cell: str) -> float | None:
    """A comma that is left in a cell is a decimal one. An empty cell is NaN."""
    try:
        return float(cell.replace(",", ".").replace("−", "-") or "nan")
    except ValueError:
        return None


def _has_header(rows: list[list[str]]) -> bool:
    """Words, or the 0, 1, 2 and so on that pandas writes."""
    first = rows[0]
    counts = [whole_number(cell) for cell in first if cell]
    is_counting = len(counts) > 1 and counts == list(range(len(counts)))
    return is_counting or any(_number(cell) is None for cell in first[1:] or first)


def _values(rows: list[list[str]]) -> Floats:
    for place, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(f"Row {place:,} has {len(row)} values, and the first {len(rows[0])}.")
        for cell in row:
            if _number(cell) is None:
                raise InputError(f"Row {place:,} has {excerpt(cell)}, which is not a number.")
    return np.array([[_number(cell) for cell in row] for row in rows], float)


def _states(world: World, labels: list[str]) -> list[int]:
    readings = [reading.numbers for reading in state_readings(world, labels)]
    numbers = min(readings, key=lambda numbers: numbers.count(LACKING))
    for label, state in zip(labels, numbers, strict=True):
        if not 0 <= state < world.state_count:
            raise InputError(f"The world has no state {excerpt(label)}.")
    if len(set(numbers)) < len(numbers):
        raise InputError(f"A state has several rows. {_NOT_A_TABLE}")
    return numbers


def _from_rows(rows: list[list[str]], world: World) -> tuple[Floats, list[str]]:
    """The values, and the names of their columns if the header has those."""
    width = compile_world(world).width
    header = rows.pop(0) if rows and _has_header(rows) else []
    if not rows:
        raise InputError(f"It has no values. {_NOT_A_TABLE}")
    has_labels = len(rows[0]) == width + 1 or _number(rows[0][0]) is None
    if header[:1] and header[0].lower() in ("", "state"):
        has_labels = True
    values = _values([row[1:] for row in rows] if has_labels else rows)
    if has_labels:
        listed = values
        values = np.zeros((world.state_count, listed.shape[1]))
        values[_states(world, [row[0] for row in rows])] = listed
    names = header[-values.shape[1] :]
    states = range(world.state_count)
    are_names = all(any(action_named(world, s, name) != LACKING for s in states) for name in names)
    return values, names if are_names else []


def _is_a_lake(world: World) -> bool:
    """Whether it has FrozenLake's rules: holes, and no reward but at the goal."""
    if not (isinstance(world, Grid) and world.moves == "cardinal" and Kind.HOLE in world.cells):
        return False
    return [world.rewards.of(name) for name in ("step", "hole", "goal")] == [0, 0, 1]


def _by_name(values: Floats, names: Sequence[str], world: World) -> Floats:
    mdp = compile_world(world)
    q, is_named = np.zeros(mdp.available.shape), np.zeros(mdp.available.shape, bool)
    for state in np.flatnonzero(mdp.live).tolist():
        for name, value in zip(names, values[state], strict=True):
            if (action := action_named(world, state, name)) != LACKING:
                q[state, action], is_named[state, action] = value, True
        if mdp.action_counts[state] == 1 and not is_named[state, 0]:
            # Whatever the program does in an exit, it leaves.
            q[state, 0], is_named[state, 0] = np.nanmax(values[state], initial=-np.inf), True
    for state, action in np.argwhere(mdp.available & ~is_named)[:1].tolist():
        raise InputError(f"It has no column for the action {world.action_names(state)[action]}.")
    return q


def _misfit(q: Floats, world: World) -> float:
    """How far the values are from Bellman's equation, at whichever discount suits them best."""
    mdp = compile_world(world)
    q = np.nan_to_num(np.where(mdp.available, q, 0.0), posinf=0.0, neginf=0.0)
    ahead = mdp.look_ahead(q.max(axis=1), 1.0) - mdp.rewards
    gaps = (q - mdp.rewards - gamma * ahead for gamma in np.linspace(0.5, 1, 11))
    # A row's mean says nothing of the order of its actions.
    return min(float(np.abs(gap - gap.mean(axis=1, keepdims=True)).sum()) for gap in gaps)


def _usual_order(values: Floats, world: World) -> Sequence[str]:
    """A lake's table may be Gymnasium's or TD Lab's. It is read in the order that suits its values."""
    if _is_a_lake(world):
        as_gymnasium = _by_name(values, FROZEN_LAKE_ORDER, world)
        if _misfit(as_gymnasium, world) <= _misfit(values, world):
            return FROZEN_LAKE_ORDER
    return ()


def read_q_table_with_order(
    path: str | os.PathLike[str], world: World, actions: Sequence[str] = ()
) -> tuple[Floats, Sequence[str]]:
    """As `read_q_table`, with the names of the file's columns unless they are in the world's order."""
    mdp = compile_world(world)
    with errors_in(path):
        data = read_bytes(Path(path))
        if data.startswith(_NUMPY):
            values, header = _array_in(data), list[str]()
        else:
            values, header = _from_rows(_rows_in(data), world)
        if isinstance(world, Grid) and values.shape[:-1] == world.shape:
            values = values.reshape(world.state_count, -1)
        names = actions or header
        shape = (world.state_count, len(names) or mdp.width)
        if values.shape != shape:
            raise InputError(
                f"It is {' by '.join(map(str, values.shape)) or 'one number'}, and the world has "
                f"{shape[0]:,} states and {shape[1]} actions. {_NOT_A_TABLE}"
            )
        names = names or _usual_order(values, world)
        q = _by_name(values, names, world) if names else values
        for state, action in np.argwhere(mdp.available & np.isnan(q))[:1].tolist():
            name = world.action_names(state)[action]
            raise InputError(f"It has no number for {name} in {world.state_name(state)}.")
        return padded(mdp, q), names


def read_q_table(path: str | os.PathLike[str], world: World, actions: Sequence[str] = ()) -> Floats:
    """States by actions, laid out as a run's is. `actions` names the file's columns, in order."""
    return read_q_table_with_order(path, world, actions)[0]


def is_q_table(path: str | os.PathLike[str]) -> bool:
    """Whether it is a table of numbers, some with fractions. One of whole numbers may well be a map."""
    try:
        data = read_bytes(Path(path))
        if data.startswith(_NUMPY):
            values = _array_in(data)
        else:
            rows = _rows_in(data)
            if len(rows) < 2 or {"next_state", "to", "probability"} & {c.lower() for c in rows[0]}:
                return False
            values = _values([row[1:] for row in rows[1:]])
    except (InputError, OSError):
        return False
    finite = values[np.isfinite(values)]
    return values.ndim in (2, 3) and bool((finite != np.round(finite)).any())
