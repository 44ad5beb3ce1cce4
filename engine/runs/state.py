"""A run at one tick, frozen. It shares nothing with the run that goes on."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Flags, Floats, Integers, Records, copy_bytes, frozen
from engine.core.records import MOVING, NO_ACTION, NO_STATE, Record
from engine.core.state import Memory, Status
from engine.exact.solution import best_actions, padded
from engine.mdp.table import Mdp
from engine.runs.curve import Curve
from engine.runs.events import Clock
from engine.settings.methods import Driver, Family, Method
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


@dataclass(frozen=True, eq=False)
class ValueTables:
    """What has been learned."""

    task: Task
    rows: Records

    @property
    def mdp(self) -> Mdp:
        return self.task.mdp

    @property
    def settings(self) -> Settings:
        return self.task.settings

    @property
    def method(self) -> Method:
        return self.task.settings.algorithm

    def _by_action(self, name: str) -> Floats:
        return self.rows[name][..., : self.mdp.width]

    @cached_property
    def values(self) -> Floats:
        """By state: V, or max Q. It is 0 where nobody acts."""
        return frozen(np.where(self.mdp.live, self.rows["v"], 0.0))

    @property
    def looks_ahead(self) -> bool:
        """Whether `q` is not learned but worked out from V, which takes the model."""
        return self.method.family is Family.PREDICTION or self.method.sweeps

    @cached_property
    def q(self) -> Floats:
        """States by actions. It is 0 where nobody acts, and -inf for an action a state lacks."""
        if self.looks_ahead:
            return frozen(padded(self.mdp, self.mdp.look_ahead(self.values, self.settings.gamma)))
        return frozen(padded(self.mdp, self._by_action("q")))

    @property
    def estimates(self) -> Floats:
        """What the method itself learns: Q or V."""
        return self.q if self.method.learns_q else self.values

    @property
    def raw_estimates(self) -> Floats:
        """The same as a view of the rows, states by columns, with anything where nobody acts."""
        return self._by_action("q") if self.method.learns_q else self.rows["v"][:, None]

    @cached_property
    def preferred(self) -> Flags:
        """The actions that the agent takes unless it explores."""
        return frozen((self._by_action("greedy") > 0) & self.mdp.available)

    @cached_property
    def greedy(self) -> Flags:
        """The best actions by `q`."""
        return frozen(best_actions(self.mdp, self.q)) if self.looks_ahead else self.preferred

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
        if self.method.driver is Driver.ROLLOUT:
            return np.asarray((self.updates > 0) | (self._by_action("q") != 0))
        known = self.visits[:, None] > 0 if self.looks_ahead else self.updates > 0
        return known & self.mdp.available

    def twin(self, table: int) -> Floats:
        """Double Q's first or second table."""
        return padded(self.mdp, self._by_action("twins")[:, table])

    @property
    def backed_up(self) -> Floats:
        """The action values that a sweep's last backup of each state found."""
        return self._by_action("q")

    @property
    def read_by_backups(self) -> Floats:
        """By state: the previous sweep's values or, for sweeps in place, the newest."""
        if self.settings.sweep == "in-place":
            return self.values
        return np.where(self.mdp.live, self.rows["previous"][:, 0], 0.0)

    @property
    def choices(self) -> Floats:
        """States by actions: how often rollout has chosen each."""
        return self._by_action("choices")

    @property
    def standard_errors(self) -> Floats:
        """Of rollout's simulated returns."""
        return self._by_action("spread")


@dataclass(frozen=True, eq=False)
class RunState(ValueTables):
    """A run at one tick: its tables, with the world, the agent and the latest records."""

    world: World
    status: Status
    records: Records
    """The latest ticks, oldest first."""
    episodes: Records
    """Likewise, the latest episodes."""

    @classmethod
    def of(cls, world: World, task: Task, memory: Memory) -> "RunState":
        status = frozen(copy_bytes(memory.status))[0]
        rows = frozen(copy_bytes(memory.rows))
        episodes = _in_order(memory.episodes, int(status.episodes))
        return cls(task, rows, world, status, cls.records_of(memory), episodes)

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
        tables = [np.ascontiguousarray(self.rows[name], "<f8") for name in ("q", "v", "twins")]
        return hashlib.sha256(b"".join(a.tobytes() for a in (clock, *tables))).hexdigest()[:32]

    @property
    def recently_truncated(self) -> bool:
        """Whether one of the last hundred episodes was cut short."""
        return bool(
            self.status.truncations and self.status.episodes - self.status.last_truncation < 100
        )

    @property
    def record(self) -> Record | None:
        """The last tick, unless an exit has since been drawn over an action that it is about."""
        if not len(self.records):
            return None
        record: Record = self.records[-1]
        pairs = (record.state, record.action), (record.next_state, record.next_action)
        for state, action in pairs:
            named = state != NO_STATE and action != NO_ACTION
            if named and action >= len(self.world.action_names(int(state))):
                return None
        return record

    @cached_property
    def trail(self) -> Records:
        """The latest moves, as far back as the start of their episode."""
        kinds = self.records["kind"]
        moves = self.records[(kinds == MOVING[0]) | (kinds == MOVING[1])]
        return np.compress(moves["episode"] == moves["episode"][-1:], moves)
