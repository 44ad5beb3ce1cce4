"""A run at one tick, frozen. It shares nothing with the run that goes on."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Floats, Integers, Records, copy_bytes, frozen
from engine.core.action_sets import as_flags
from engine.core.agent import KeptRows, watched
from engine.core.policies import Policy
from engine.core.records import MOVING, NO_ACTION, NO_STATE, Record, Tick
from engine.core.state import TICKS_UNDONE, Memory, Status
from engine.exact.solution import best_actions, padded
from engine.mdp.table import Mdp
from engine.methods.common.method import Method
from engine.methods.common.verdicts import DIVERGED
from engine.runs.curve import Curve
from engine.runs.events import Clock
from engine.settings.options import Settings
from engine.tasks.task import Task
from engine.worlds.world import World


def _in_order(ring: Records, count: int) -> Records:
    """The filled part of a ring, oldest first."""
    whole = np.roll(ring.view(np.uint8), -count % len(ring) * ring.itemsize).view(ring.dtype)
    return frozen(whole[len(ring) - min(count, len(ring)) :])


def curve_of(memory: Memory, bins: Records) -> Curve:
    status: Status = memory.status[0]
    parts = [bins[: status.bins].view(np.uint8), memory.open_bin.view(np.uint8)]
    episodes = int(status.episodes)
    every = frozen(np.concatenate(parts).view(bins.dtype))
    return Curve(episodes, every, _in_order(memory.episodes, episodes))


def entries_of(task: Task, memory: Memory) -> Records | None:
    """A copy of those in use, if the method shows them."""
    if not task.settings.algorithm.shows_entries:
        return None
    return frozen(copy_bytes(memory.entries[0, : memory.status[0].entries]))


@dataclass(frozen=True, eq=False)
class ValueTables:
    """What has been learned."""

    task: Task
    rows: Records
    entries: Records | None = field(default=None, kw_only=True)
    """The method's own entries, where someone may look at them."""

    @property
    def mdp(self) -> Mdp:
        return self.task.mdp

    @property
    def settings(self) -> Settings:
        return self.task.settings

    @property
    def method(self) -> Method:
        return self.task.settings.algorithm

    def by_action(self, field: str) -> Floats:
        """A field of the rows, as states by actions."""
        return self.rows[field][..., : self.mdp.width]

    @cached_property
    def values(self) -> Floats:
        """By state: V, or max Q. It is 0 where nobody acts."""
        return frozen(np.where(self.mdp.live, self.rows["v"], 0.0))

    @cached_property
    def q(self) -> Floats:
        """States by actions. It is 0 where nobody acts, and -inf for an action a state lacks."""
        if self.method.looks_ahead:
            return frozen(padded(self.mdp, self.mdp.look_ahead(self.values, self.settings.gamma)))
        return frozen(padded(self.mdp, self.by_action("q")))

    @property
    def estimates(self) -> Floats:
        """What the method itself learns: Q or V."""
        return self.q if self.method.learns_q else self.values

    @property
    def raw_estimates(self) -> Floats:
        """The same as a view of the rows, states by columns, with anything where nobody acts."""
        return self.by_action("q") if self.method.learns_q else self.rows["v"][:, None]

    @property
    def has_diverged(self) -> bool:
        return self.method.can_diverge and bool(abs(self.raw_estimates).max() > DIVERGED)

    @cached_property
    def preferred(self) -> Flags:
        """The actions that the agent takes unless it explores."""
        return frozen(as_flags(self.rows["greedy"], self.mdp.width) & self.mdp.available)

    @cached_property
    def greedy(self) -> Flags:
        """The best actions by `q`."""
        return frozen(best_actions(self.mdp, self.q)) if self.method.looks_ahead else self.preferred

    @property
    def visits(self) -> Integers:
        return self.rows["visits"]

    @cached_property
    def updates(self) -> Integers:
        """States by actions: how often each estimate has been updated."""
        counts = self.rows["updates"].sum(axis=1)[:, : self.mdp.width]
        return np.broadcast_to(counts, self.mdp.available.shape)

    @cached_property
    def tried(self) -> Flags:
        """States by actions: whether `q` rests on anything but the initial value."""
        return np.asarray(self.method.tried(self) | self.preset)

    @cached_property
    def preset(self) -> Flags:
        """States by actions: whether the world gives the estimate an initial value of its own."""
        initial = self.task.initial
        return self.mdp.available & (False if initial is None else ~np.isnan(initial))

    def policy_in(self, state: int, epsilon: float, temperature: float = 0.0) -> Policy:
        return Policy(
            KeptRows(self.rows, watched(self.method.learns_q)), state, epsilon, temperature
        )


class Changed(NamedTuple):
    """The states whose rows a tick changed, and those rows as they were."""

    states: Integers
    rows: Records


def _changed_by(memory: Memory, tick: int) -> Changed:
    own = tick % TICKS_UNDONE
    places = slice(own, TICKS_UNDONE * memory.old_counts[own], TICKS_UNDONE)
    return Changed(memory.old_states[places].copy(), memory.old_rows[places].copy())


@dataclass(frozen=True, eq=False)
class RunState(ValueTables):
    """A run at one tick: its tables, with the world, the agent and the latest records."""

    world: World
    status: Status
    records: Records
    """The latest ticks, oldest first."""
    episodes: Records
    """Likewise, the latest episodes."""
    changes: tuple[Changed, ...]
    """What the last ticks changed, the latest first."""

    @classmethod
    def of(cls, world: World, task: Task, memory: Memory) -> "RunState":
        status = frozen(copy_bytes(memory.status))[0]
        rows = frozen(copy_bytes(memory.rows[0]))
        episodes = _in_order(memory.episodes, int(status.episodes))
        ticks = range(status.ticks - 1, max(status.ticks - TICKS_UNDONE, 0) - 1, -1)
        changes = tuple(_changed_by(memory, tick) for tick in ticks)
        entries = entries_of(task, memory)
        records = cls.records_of(memory)
        return cls(task, rows, world, status, records, episodes, changes, entries=entries)

    def before(self, ticks: int = 1) -> "RunState":
        """With the tables as they stood before the last tick, or up to TICKS_UNDONE of them."""
        rows = copy_bytes(self.rows)
        for states, old_rows in self.changes[:ticks]:
            rows[states] = old_rows
        return replace(self, rows=frozen(rows))

    @staticmethod
    def records_of(memory: Memory) -> Records:
        return _in_order(memory.records, int(memory.status[0].ticks))

    @property
    def clock(self) -> Clock:
        return Clock(int(self.status.ticks), int(self.status.steps), int(self.status.episodes))

    @property
    def checksum(self) -> str:
        """A hash of the estimates, the agent's place and the generator's state."""
        status = self.status
        clock = np.array([*self.clock, status.state, status.action, status.random], "<u8")
        own = [self.rows[table.field] for table in self.method.estimates]
        parts = [self.rows["q"], self.rows["v"]]
        if own:
            parts.append(np.stack(own, axis=1))
        tables = [np.ascontiguousarray(part, "<f8") for part in parts]
        return hashlib.sha256(b"".join(a.tobytes() for a in (clock, *tables))).hexdigest()[:32]

    @property
    def recently_truncated(self) -> bool:
        """Whether one of the last hundred episodes was cut short."""
        return bool(
            self.status.truncations and self.status.episodes - self.status.last_truncation < 100
        )

    @property
    def record(self) -> Record | None:
        """The last tick, unless a state or an action that it is about has since been drawn over."""
        if not len(self.records):
            return None
        record: Record = self.records[-1]
        pairs = (record.state, record.action), (record.next_state, record.next_action)
        for state, action in pairs:
            if state == NO_STATE:
                continue
            # A model may still hold a cell that is now a wall.
            is_recalled = record.kind == Tick.IMAGINE
            count = (
                len(self.world.action_names(state))
                if is_recalled
                else self.mdp.action_counts[state]
            )
            needed = 1 if action == NO_ACTION else action + 1
            if count < needed:
                return None
        return record

    @cached_property
    def trail(self) -> Records:
        """The latest moves, as far back as the start of their episode."""
        kinds = self.records["kind"]
        moves = self.records[(kinds == MOVING[0]) | (kinds == MOVING[1])]
        return np.compress(moves["episode"] == moves["episode"][-1:], moves)
