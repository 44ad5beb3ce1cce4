"""What a run takes over from the one before it, when an edit has changed a graph's states or actions."""

import base64
import zlib
from collections.abc import Mapping

import numpy as np

from engine.arrays import Floats, Records
from engine.errors import InputError
from engine.methods.common.method import Method
from engine.tasks.inputs import blank_rows, find_all_greedy
from engine.tasks.task import Task
from engine.tasks.variants import variant_for
from engine.worlds.graph import Graph
from engine.worlds.graph_edits import shared_actions

Inheritance = Mapping[str, bytes]
"""Fields of the rows, by name, as compressed little-endian floats. Actions are cut to the table's width."""


def _fields(method: Method) -> list[str]:
    by_action = ["q", *(table.field for table in method.estimates)] if method.learns_q else []
    return ["v", "visits", "updates", *by_action]


def _used(rows: Records, field: str, width: int) -> Floats:
    values: Floats = rows[field]
    return values[..., :width] if values.ndim > 1 else values


def inheritance(old: Graph, rows: Records, new: Graph, task: Task) -> Inheritance | None:
    """By the names that both graphs have. None if nothing was learned of those."""
    method = task.settings.algorithm
    before, after = shared_actions(old, new)
    if "initial" not in method.settings or not rows["visits"][before[:, 0]].any():
        return None
    fresh = blank_rows(variant_for(method, new), task)
    for field in _fields(method):
        if fresh[field].ndim == 1 or not method.learns_q:
            fresh[field][after[:, 0]] = rows[field][before[:, 0]]
        else:
            fresh[field][after[:, 0], ..., after[:, 1]] = rows[field][
                before[:, 0], ..., before[:, 1]
            ]
    return inheritance_from(fresh, task)


def inheritance_from(rows: Records, task: Task) -> Inheritance:
    """The estimates and counts of these rows, for a run of the same task to begin with."""
    return {
        field: zlib.compress(_used(rows, field, task.mdp.width).astype("<f8").tobytes(), 1)
        for field in _fields(task.settings.algorithm)
    }


def inherit(rows: Records, task: Task, inherited: Inheritance) -> None:
    """Write it into the rows of a run that has not begun."""
    method, mdp = task.settings.algorithm, task.mdp
    for field in _fields(method):
        own = _used(rows, field, mdp.width)
        data = zlib.decompressobj().decompress(inherited.get(field, b""), 8 * own.size + 1)
        if len(data) != 8 * own.size:
            raise InputError("The values that the run began with do not fit its world.")
        own[:] = np.frombuffer(data, "<f8").reshape(own.shape)
    if method.learns_q:
        find_all_greedy(rows, mdp)


def as_text(inherited: Inheritance) -> dict[str, str]:
    return {field: base64.b64encode(data).decode() for field, data in inherited.items()}


def from_text(texts: Mapping[str, str]) -> Inheritance:
    return {field: base64.b64decode(text, validate=True) for field, text in texts.items()}
