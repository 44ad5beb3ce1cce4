"""Reading a recording from CSV: TD Lab's trace, a Recorder's file, or what any program logged."""

import os
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Integers, Records
from engine.checking.numbering import (
    LACKING,
    StateNumbers,
    action_named,
    action_order,
    state_readings,
    whole_number,
)
from engine.checking.recorded_moves import ends_in, implied_world, moves_of
from engine.checking.recording import (
    Recording,
    blank_steps,
    check_size,
    renumber_actions,
    same_columns,
)
from engine.checking.recording_about import About, read_about
from engine.checking.recording_rows import Columns, Labels, read_columns
from engine.core.records import NO_ACTION, NO_STATE
from engine.errors import InputError, excerpt
from engine.files.disk import errors_in
from engine.files.recording_header import is_recording
from engine.validation import LARGEST_REWARD
from engine.wording import listed
from engine.worlds.graph import LARGEST_TABLE, ONLY_ACTION
from engine.worlds.world import World, compile_world

__all__ = ["is_recording", "read_recording"]

_STATES = ("state", "next_state", "changed_state")
_ACTIONS = {"action": "state", "next_action": "next_state", "changed_action": "changed_state"}
"""Each column of actions, with that of their states."""
_YES, _NO = ("1", "1.0", "true", "t", "yes"), ("0", "0.0", "false", "f", "no", "")
_MOVES_TRIED = 2000
"""This many distinct moves settle how states and actions are numbered."""


class _Numbered(NamedTuple):
    """Steps with the world's states and the program's actions."""

    steps: Records
    columns: Integers
    misfits: int = 0
    remarks: tuple[str, ...] = ()


def _flags(table: Columns, name: str) -> Flags:
    if name not in table.labels:
        return np.zeros(len(table.numbers["new"]), bool)
    column = table.labels[name]
    for label in column.names:
        if label.lower() not in _YES + _NO:
            step = column.first_step_with(label)
            raise InputError(f"Step {step:,}: {name} must be 0 or 1, not {excerpt(label)}.")
    return np.array([label.lower() in _YES for label in column.names])[column.codes]


def _tables(column: Labels) -> Integers:
    names = sorted(filter(None, column.names))
    if len(names) > 2:
        raise InputError(f"Its column 'table' names more than two tables: {listed(names)}.")
    return np.array([name in names[1:] for name in column.names], np.uint8)[column.codes]


def _unnumbered(table: Columns) -> Records:
    """The steps, with all but their states and actions."""
    steps = blank_steps(len(table.numbers["new"]))
    for name, values in table.numbers.items():
        steps[name] = values
    for step in np.flatnonzero(~(np.abs(steps["reward"]) <= LARGEST_REWARD))[:1]:
        raise InputError(f"Step {step + 1:,}: the reward is missing, or past ±{LARGEST_REWARD:g}.")
    if "" in (states := table.labels["state"]).names:
        raise InputError(f"Step {states.first_step_with(''):,} has no state.")
    steps["terminated"] = _flags(table, "terminated")
    steps["truncated"] = _flags(table, "truncated")
    if "table" in table.labels:
        steps["table"] = _tables(table.labels["table"])
    return steps


def _labels_in(table: Columns, *columns: str) -> list[str]:
    present = [table.labels[name].names for name in columns if name in table.labels]
    return list(dict.fromkeys(label for names in present for label in names))


def _fill(steps: Records, table: Columns, name: str, numbers: dict[str, int]) -> None:
    if column := table.labels.get(name):
        steps[name] = np.array([numbers[label] for label in column.names])[column.codes]


def _fill_named_actions(steps: Records, table: Columns, world: World) -> str | None:
    """Returns a complaint if an action is not among its state's names."""
    for name, of_state in _ACTIONS.items():
        if name not in table.labels:
            continue
        column = table.labels[name]
        keys = steps[of_state].astype(np.int64) * len(column.names) + column.codes
        pairs, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
        numbers = []
        for pair, step in zip(pairs.tolist(), firsts.tolist(), strict=True):
            state, code = divmod(pair, len(column.names))
            label = column.names[code]
            is_blank = state == NO_STATE or not (label or name == "action")
            numbers.append(NO_ACTION if is_blank else action_named(world, state, label))
            if numbers[-1] == LACKING:
                return (
                    f"Step {step + 1:,}: {world.state_name(state)} has no action {excerpt(label)}. "
                    f"Its actions are {listed(world.action_names(state)) or 'none'}, "
                    "by name or numbered from 0."
                )
        steps[name] = np.array(numbers)[groups]
    return None


def _fill_numbered_actions(steps: Records, table: Columns, width: int) -> bool:
    """Returns whether they are all numbers, from 0 or from 1."""
    labels = list(filter(None, _labels_in(table, *_ACTIONS)))
    numbers = [whole_number(label) for label in labels]
    for first in 0, 1:
        places = {
            label: number - first
            for label, number in zip(labels, numbers, strict=True)
            if number is not None and first <= number < first + width
        }
        if len(places) == len(labels) and "" not in table.labels["action"].names:
            for name in _ACTIONS:
                _fill(steps, table, name, places | {"": NO_ACTION})
            return True
    return False


def _with_states(steps: Records, table: Columns, states: list[int]) -> Records:
    steps = steps.copy()
    numbers = dict(zip(_labels_in(table, *_STATES), states, strict=True))
    for name in _STATES:
        _fill(steps, table, name, numbers)
    return steps


def _numbered(blank: Records, table: Columns, world: World, states: StateNumbers) -> _Numbered:
    steps, width = _with_states(blank, table, states.numbers), compile_world(world).width
    complaint = _fill_named_actions(steps, table, world)
    if complaint and not _fill_numbered_actions(steps, table, width):
        raise InputError(complaint)
    steps["own_action"] = steps["action"]
    tried = steps[np.sort(moves_of(steps).firsts)[:_MOVES_TRIED]]
    moves = np.column_stack([tried["state"], tried["action"], tried["next_state"]])
    order, misfits = action_order(world, moves)
    remarks = [states.remark] if states.remark else []
    if not complaint:
        order = sorted(order)
    elif order != sorted(order):
        names = max(map(world.action_names, tried["state"].tolist()), key=len)
        if len(names) == width:
            meant = ", ".join(names[action] for action in order)
            remarks.append(f"By its moves, its actions are in the order {meant}.")
    return _Numbered(steps, same_columns(order, world.state_count), misfits, tuple(remarks))


def _complete_readings(table: Columns, world: World) -> list[StateNumbers]:
    labels = _labels_in(table, *_STATES)
    readings = state_readings(world, labels)
    if complete := [reading for reading in readings if LACKING not in reading.numbers]:
        return complete
    nearest = min(readings, key=lambda reading: reading.numbers.count(LACKING))
    raise _no_such_state(table, world, labels[nearest.numbers.index(LACKING)])


def _no_such_state(table: Columns, world: World, label: str) -> InputError:
    columns = [table.labels[name] for name in _STATES if name in table.labels]
    step = min(column.first_step_with(label) for column in columns if label in column.names)
    last = world.state_count - 1
    return InputError(
        f"Step {step:,}: the world has no state {excerpt(label)}. Its states are 0 to {last:,}, "
        f"or by name {world.state_name(0)} to {world.state_name(last)}."
    )


def _as_labelled(blank: Records, table: Columns, world: World) -> _Numbered:
    """By the reading of its labels that leaves the fewest moves impossible."""
    found: list[_Numbered] = []
    refusals = []
    for states in _complete_readings(table, world):
        try:
            found.append(_numbered(blank, table, world, states))
        except InputError as refusal:
            refusals.append(refusal)
        if found and not found[-1].misfits:
            break
    if not found:
        raise refusals[0]
    return min(found, key=lambda numbered: numbered.misfits)


def _as_saved(blank: Records, table: Columns, world: World, about: About) -> _Numbered:
    labels = _labels_in(table, *_STATES)
    _, from_0, _ = state_readings(world, labels)
    if LACKING in from_0.numbers:
        raise _no_such_state(table, world, labels[from_0.numbers.index(LACKING)])
    steps, columns = _with_states(blank, table, from_0.numbers), about.columns_in(world)
    if not _fill_numbered_actions(steps, table, columns.shape[1]):
        raise InputError(f"Its actions must be numbers from 0 to {columns.shape[1] - 1}.")
    steps["own_action"] = steps["action"]
    return _Numbered(steps, columns)


def _breaks(steps: Records, table: Columns) -> Flags:
    """For each step, whether the next begins another episode."""
    breaks = steps["state"][1:] != steps["next_state"][:-1]
    if episodes := table.labels.get("episode"):
        breaks |= np.diff(episodes.codes) != 0
    return np.append(breaks, False)


def _are_cuts_guessed(table: Columns) -> bool:
    return table.labels.keys().isdisjoint(("episode", "truncated"))


def _unseen_cuts(steps: Records) -> Integers:
    """Where a time limit cut an episode in a start, so that the next seems to go on from it."""
    ends = np.flatnonzero(steps["terminated"] | steps["truncated"])
    firsts = np.append(0, ends + 1)
    lengths = np.diff(np.append(firsts, len(steps)))
    cut = lengths[:-1][steps["truncated"][ends]]
    if not len(cut):
        return ends[:0]
    places = np.arange(len(steps)) - np.repeat(firsts, lengths)
    (restarts,) = np.nonzero((places > 0) & (places % cut.min() == 0))
    are_starts = np.isin(steps["state"][restarts], steps["state"][places == 0])
    return restarts - 1 if are_starts.all() else ends[:0]


def _finish(steps: Records, table: Columns) -> None:
    """Fill in what the file leaves unsaid: the entries that were written, and where episodes were cut."""
    if "changed_state" not in table.labels:
        steps["changed_state"] = np.where(np.isnan(steps["new"]), NO_STATE, steps["state"])
    if "changed_action" not in table.labels:
        steps["changed_action"] = steps["own_action"]
    unchanged = steps["changed_state"] == NO_STATE
    steps["changed_action"][steps["changed_action"] == NO_ACTION] = 0
    steps["changed_action"][unchanged] = NO_ACTION
    steps["terminated"] |= steps["next_state"] == NO_STATE
    steps["truncated"] = (steps["truncated"] | _breaks(steps, table)) & ~steps["terminated"]
    if _are_cuts_guessed(table):
        steps["truncated"][_unseen_cuts(steps)] = True


def _in_order(labels: list[str]) -> list[str]:
    """Numbers by size, and names as they came."""
    numbers = {label: whole_number(label) for label in labels}
    if None in numbers.values():
        return labels
    return sorted(labels, key=lambda label: numbers[label] or 0)


def _without_world(blank: Records, table: Columns) -> Recording:
    labels = _labels_in(table, *_STATES)
    states = _in_order(list(filter(None, labels)))
    actions = _in_order(list(filter(None, _labels_in(table, *_ACTIONS)))) or [ONLY_ACTION]
    if len(states) * len(actions) > LARGEST_TABLE:
        raise InputError(f"Its states times its actions are past the limit of {LARGEST_TABLE:,}.")
    places = {label: place for place, label in enumerate(states)} | {"": NO_STATE}
    steps = _with_states(blank, table, [places[label] for label in labels])
    places = {label: place for place, label in enumerate(actions)}
    for name in _ACTIONS:
        _fill(steps, table, name, places | {"": 0 if name == "action" else NO_ACTION})
    steps["own_action"] = steps["action"]
    are_ends_guessed = "terminated" not in table.labels and "" not in labels
    if are_ends_guessed:
        acted_in = np.bincount(steps["state"], minlength=len(states)) > 0
        steps["terminated"] = ~acted_in[steps["next_state"]] & ~steps["truncated"]
    _finish(steps, table)
    world, columns = implied_world(steps, states, actions)
    renumber_actions(steps, world, columns)
    return Recording(
        world=world,
        steps=steps,
        columns=columns,
        is_world_implied=True,
        are_ends_guessed=are_ends_guessed,
        are_cuts_guessed=_are_cuts_guessed(table),
    )


def _in_world(
    blank: Records, table: Columns, world: World | None, about: About | None
) -> Recording:
    is_world_implied = world is None and about is not None and about.is_world_implied
    if world is None:
        assert about is not None
        world = about.own_world()
    saved = about if about and about.fits(world) else None
    steps, columns, _, remarks = (
        _as_saved(blank, table, world, saved) if saved else _as_labelled(blank, table, world)
    )
    if "terminated" not in table.labels and "" not in table.labels["next_state"].names:
        steps["terminated"] = ends_in(compile_world(world), steps, columns)
    _finish(steps, table)
    renumber_actions(steps, world, columns)
    recording = Recording(
        world=world,
        steps=steps,
        columns=columns,
        settings=about.settings if about else None,
        is_world_implied=is_world_implied,
        are_cuts_guessed=_are_cuts_guessed(table),
        remarks=remarks,
    )
    return saved.completing(recording) if saved else recording


def read_recording(path: str | os.PathLike[str], world: World | None = None) -> Recording:
    """In the world given, or else the file's own, or else the graph that its steps imply."""
    with errors_in(path):
        table = read_columns(Path(path))
        about = read_about(table.about) if table.about else None
        blank = _unnumbered(table)
        if world is None and about is None:
            recording = _without_world(blank, table)
        else:
            recording = _in_world(blank, table, world, about)
        check_size(len(recording.steps), recording.width)
        return recording
