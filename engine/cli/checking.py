"""`tdlab check`: a recording against its method, or a finished table against the exact answer."""

import math
from argparse import Namespace
from pathlib import Path
from typing import Any, NamedTuple

from engine.checking.diagnosis import check_recording
from engine.checking.q_comparison import check_q_table
from engine.checking.q_tables import is_q_table, read_q_table_with_order
from engine.checking.recording_files import read_recording
from engine.cli.arguments import settings_in
from engine.errors import InputError
from engine.files.disk import errors_in
from engine.files.recording_header import beginning_of, header_in
from engine.settings.options import Settings
from engine.worlds.world import World


class Checked(NamedTuple):
    """What was found, for the exit status, for --json and for a person."""

    is_right: bool
    data: dict[str, Any]
    sentences: list[str]


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _recording(path: str, world: World | None, given: Settings) -> Checked:
    recording = read_recording(path, world)
    saved = recording.settings or Settings()
    report = check_recording(recording, saved.but(**given.given))
    wrong = None
    if first := report.first_wrong:
        wrong = first._asdict() | {"expected": _finite(first.expected), "got": _finite(first.got)}
    data = {"steps": report.steps, "first_wrong": wrong, "settings": report.settings.given}
    return Checked(first is None, data, report.sentences)


def _table(path: str, world: World, given: Settings, actions: list[str]) -> Checked:
    q, order = read_q_table_with_order(path, world, actions)
    report = check_q_table(q, world, given)
    names = ("start_value", "greedy_return", "exact_return", "largest_error")
    data = {
        "right": report.is_right,
        **{name: _finite(getattr(report, name)) for name in names},
        "wrong_states": [world.state_name(state) for state in report.wrong_states],
    }
    reading = [f"Its columns are read as {', '.join(order)}."] if order else []
    return Checked(report.is_right, data, [*report.sentences, *reading])


def checked(arguments: Namespace, world: World | None) -> Checked:
    path, given = arguments.file, Settings(**settings_in(arguments))
    with errors_in(path):
        has_steps = header_in(beginning_of(Path(path))) is not None
    if has_steps or (world is None and not is_q_table(path)):
        return _recording(path, world, given)
    if world is None:
        raise InputError(
            f"{path}: It is a table of values. Say of which world, with --world WORLD."
        )
    actions = [name.strip() for name in arguments.actions.split(",") if name.strip()]
    return _table(path, world, given, actions)
