"""What the user did to a run, and when."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Flags
from engine.settings.labels import worth_naming
from engine.settings.options import Settings
from engine.worlds.difference import Difference
from engine.worlds.world import World

_BEGIN_A_RUN = {"method", "seed", "initial"}
_WORDS = {
    "cells": "drawing",
    "dynamics": "transitions",
    "specials": "special cells",
    "policies": "policy",
    "thin_walls": "thin walls",
    "wind_chance": "wind's chance",
}


class Change(NamedTuple):
    """Another world or other settings, from now on. Settings that are not given stay as they are."""

    world: World | None = None
    settings: Settings | None = None


class Clock(NamedTuple):
    """A point on the timeline."""

    ticks: int
    steps: int
    episodes: int


@dataclass(frozen=True, eq=False)
class Event:
    """It takes effect between two ticks. A tick has at most one."""

    clock: Clock
    changes: Difference
    settings: Settings
    policy: bytes | None
    """The policy being evaluated from here on, as data, so that a replay need not solve for it."""
    action: int | None
    """The next move, if the user chose it."""
    label: str


class History(NamedTuple):
    """All that determines a run."""

    world: World
    settings: Settings
    policy: bytes | None
    run_index: int
    events: tuple[Event, ...]
    inherited: Mapping[str, bytes] | None = None

    @property
    def handwork(self) -> Event | None:
        """The last move that was driven or edit that was made. Without any, the run is easily had again."""
        by_hand = (e for e in reversed(self.events) if e.action is not None or e.changes)
        return next(by_hand, None)


def pack(policy: Flags | None) -> bytes | None:
    return None if policy is None else zlib.compress(np.packbits(policy).tobytes(), 1)


def unpack(packed: bytes | None, shape: tuple[int, ...]) -> Flags | None:
    if packed is None:
        return None
    size = shape[0] * shape[1]
    bits = np.frombuffer(zlib.decompressobj().decompress(packed, size // 8 + 1), np.uint8)
    return np.unpackbits(bits, count=size).astype(bool).reshape(shape)


def changed_settings(old: Settings, new: Settings) -> list[str]:
    return [name for name in Settings.model_fields if getattr(old, name) != getattr(new, name)]


def label_for(changes: Difference, old: Settings, new: Settings) -> str:
    edits = [f"{_WORDS.get(name, name)} changed" for name in changes]
    names = worth_naming(changed_settings(old, new), world_differs=bool(edits))
    values = [f"{name.replace('_', ' ')} = {getattr(new, name)}" for name in names]
    return ", ".join(edits + values)


def begins_anew(world: World, settings: Settings, other: World, others: Settings) -> bool:
    """Whether what was learned with one world and settings makes no sense with the other."""
    names = set(changed_settings(settings, others)) - {"episodes"}
    # A question has one α and one γ, so its given steps are worked out afresh.
    changed = bool(
        names if world.episodes and not others.algorithm.uses_model else names & _BEGIN_A_RUN
    )
    return changed or not (world.is_numbered_like(other) and world.is_given_like(other))
