"""A run as a file: its first world and settings, its events, and where it stands.

Opening one replays it. `contents` is a hash of what is to be replayed, and shows damage at once.
`checksum` is a hash of the state at the saved tick, and shows a replay that came out differently.
"""

import base64
import binascii
import hashlib
import json
import os
import zlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from engine.core.stopping import StopAt
from engine.errors import InputError
from engine.files.disk import LARGEST_FILE, errors_in, write_text
from engine.files.formats import migrated
from engine.files.reading import Reading, open_world
from engine.files.revisions import revised, revision
from engine.files.schema import describe
from engine.files.writing import check_holds_no, world_text
from engine.methods.common.settings import LARGEST_COUNT
from engine.runs.events import Clock, Event, History, begins_anew, label_for
from engine.runs.inheriting import as_text, from_text
from engine.runs.run import Run
from engine.runs.state import RunState
from engine.settings.options import Settings
from engine.validation import Checked
from engine.worlds.difference import difference, patched
from engine.worlds.world import World

Natural = Annotated[int, Field(ge=0, le=LARGEST_COUNT)]


class _Placed(Checked):
    """A time in a saved run, with the policy that was followed from there."""

    tick: Natural
    step: Natural
    episode: Natural
    policy: str | None = None


class _SavedEvent(_Placed):
    """An edit, a changed setting or a driven move in a saved run."""

    world: dict[str, Any] = Field(default_factory=dict)
    settings: Settings | None = None
    action: Natural | None = None


class _SavedRun(_Placed):
    """The `[run]` section of a file."""

    note: str = ""
    index: Natural = 0
    checksum: str
    contents: str
    inherited: dict[str, str] = Field(default_factory=dict)
    events: list[_SavedEvent] = Field(default_factory=list)


class _Sections(Checked):
    """The part of a file that holds its run."""

    run: _SavedRun


class Replayed(NamedTuple):
    """A saved run that has been replayed, and how it differs from the original, if it does."""

    run: Run
    note: str
    difference: str | None
    """A sentence, if the replay did not reach the saved numbers."""


def _in_full(settings: Settings) -> Settings:
    """With the defaults written out, so that the file does not depend on what they are later."""
    names = set(settings.algorithm.settings)
    # These are idle, and would only make the file need format 2.
    if settings.alpha_schedule != "settling":
        names.discard("alpha_hold")
    if not settings.is_softmax:
        names -= {"exploration", "temperature"}
    return settings.but(**settings.model_dump(include=names))


def _placed(clock: Clock, policy: bytes | None) -> dict[str, Any]:
    data: dict[str, Any] = dict(zip(("tick", "step", "episode"), clock, strict=True))
    return data | ({"policy": base64.b64encode(policy).decode()} if policy else {})


def _contents(world: World, section: Mapping[str, Any]) -> str:
    sealed = {key: value for key, value in section.items() if key not in ("note", "contents")}
    text = json.dumps([describe(replace(world, name="")), sealed], sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def run_text(history: History, run_state: RunState, note: str = "") -> str:
    first = replace(history.world, learning=_in_full(history.settings), source="")
    world = first
    described = describe(first)
    settings = history.settings
    policy = history.policy
    events = []
    for event in history.events:
        data = _placed(event.clock, event.policy if event.policy != policy else None)
        if event.changes:
            world, before = patched(world, event.changes), described
            described = describe(world)
            data["world"] = revision(before, described)
        if event.settings != settings:
            data["settings"] = _in_full(event.settings).given
        events.append(data if event.action is None else data | {"action": event.action})
        settings, policy = event.settings, event.policy
    section = _placed(run_state.clock, history.policy)
    section |= {"index": history.run_index, "checksum": run_state.checksum}
    section |= {"inherited": as_text(history.inherited)} if history.inherited else {}
    section |= {"events": events} if events else {}
    text = world_text(first, run={"note": note, "contents": _contents(first, section), **section})
    if len(text.encode()) > LARGEST_FILE:
        raise InputError(
            f"The run has too many edits to fit in {LARGEST_FILE >> 20} MB. Reset it first."
        )
    return text


def save_run(run: Run, path: str | os.PathLike[str], note: str = "") -> None:
    check_holds_no("lesson", path)
    write_text(path, run_text(run.history, run.run_state, note))


def _policy(text: str | None) -> bytes | None:
    return None if text is None else base64.b64decode(text, validate=True)


def _events(run: Run, saved: _SavedRun, report: Callable[[float], None]) -> list[Event]:
    world = run.world
    settings = run.settings
    policy = _policy(saved.policy)
    events = list[Event]()
    for entry in saved.events:
        report(0.0)
        after = revised(world, entry.world)
        now = migrated(entry.settings) if entry.settings else settings
        if begins_anew(world, settings, after, now) or (
            events and entry.tick <= events[-1].clock.ticks
        ):
            raise InputError(f"The event at tick {entry.tick:,} does not fit this run.")
        changes, policy = difference(world, after), _policy(entry.policy) or policy
        clock = Clock(entry.tick, entry.step, entry.episode)
        events.append(
            Event(clock, changes, now, policy, entry.action, label_for(changes, settings, now))
        )
        world, settings = after, now
    return events


def replay(reading: Reading, report: Callable[[float], None] = lambda share: None) -> Replayed:
    """`report` is told the share done every few milliseconds, and may raise to call it off."""
    if "run" not in reading.sections:
        raise InputError("It holds a world, not a saved run.")
    try:
        saved = _Sections.check({"run": reading.sections["run"]}).run
    except InputError as error:
        raise InputError(f"The saved run is damaged or cut short: {error}") from None
    if saved.contents != _contents(reading.world, reading.sections["run"]):
        raise InputError("The saved run is damaged or cut short: it is not as it was saved.")
    world = replace(reading.world, source="", learning=migrated(reading.world.learning))
    try:
        policy, inherited = _policy(saved.policy), from_text(saved.inherited)
        run = Run(world, index=saved.index, policy=policy, inherited=inherited)
        run.events = _events(run, saved, report)
        while not run.proceed(StopAt(ticks=saved.tick), 0.02):
            report(run.ticks / saved.tick)
    except (zlib.error, binascii.Error):
        raise InputError(
            "The saved run is damaged: its policy or its first values cannot be read."
        ) from None
    differs = (
        f"The replay does not give the numbers that were saved at step {saved.step:,}. "
        "The file may come from another version of TD Lab or, if rewards are noisy, another platform."
    )
    return Replayed(run, saved.note, None if run.run_state.checksum == saved.checksum else differs)


def load_run(path: str | os.PathLike[str]) -> Run:
    """The run in a file, at the step where it was saved. A replay that differs is refused."""
    reading = open_world(path)
    with errors_in(path):
        replayed = replay(reading)
        if replayed.difference:
            raise InputError(replayed.difference)
    return replayed.run
