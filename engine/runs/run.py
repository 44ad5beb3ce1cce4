"""A run: a world, settings and a seed, with what the user changed on which tick."""

import copy
import math
import time
from typing import Any

from engine.arrays import Floats, Records
from engine.core.records import Why
from engine.core.state import Status
from engine.core.stopping import NEVER, StopAt
from engine.errors import InputError
from engine.methods.common.settings import LARGEST_COUNT
from engine.methods.common.verdicts import why_diverged
from engine.runs.checkpoints import Checkpoint, Checkpoints
from engine.runs.curve import Curve
from engine.runs.events import (
    Change,
    Clock,
    Event,
    History,
    begins_anew,
    changed_settings,
    label_for,
    pack,
    unpack,
)
from engine.runs.inheriting import Inheritance, inherit, inheritance
from engine.runs.state import RunState, ValueTables, curve_of
from engine.settings.options import Settings
from engine.tasks.defaults import resolve
from engine.tasks.machine import Machine
from engine.tasks.preparing import task_for
from engine.tasks.task import Task, check_episodes
from engine.tasks.variants import variant_for
from engine.validation import check_count
from engine.worlds.difference import difference, patched
from engine.worlds.graph import Graph
from engine.worlds.world import World, compile_world

_SECONDS_APART = 0.006
_BYTES_A_SECOND = 100e6
"""Large checkpoints are taken further apart, so that copying them stays a small share of the work."""


def _count(name: str, value: int) -> int:
    return check_count(name, value, 0, LARGEST_COUNT)


def _is_before(clock: Clock, goal: StopAt) -> bool:
    """Many ticks can share a count of steps or episodes, and the goal is the first of them."""
    return clock.steps < goal.steps and clock.episodes < goal.episodes and clock.ticks <= goal.ticks


class Run:
    """Learning in one world. Any earlier step can be had again, to the bit.

    `index` picks one of the many runs that share a seed. `policy` is for replaying a saved run.
    `inherited` is what it knows from the start.
    """

    def __init__(
        self,
        world: World,
        settings: Settings | None = None,
        *,
        index: int = 0,
        policy: bytes | None = None,
        inherited: Inheritance | None = None,
    ) -> None:
        self.index, self._inherited = _count("index", index), inherited
        self._begin(world, self._task(world, resolve(world, settings), policy))

    def _begin(self, world: World, task: Task) -> None:
        self._machine = Machine(variant_for(task.settings.algorithm, world), task)
        self.status: Status = self._machine.status
        self._machine.begin(self.index)
        if self._inherited:
            inherit(self._machine.rows, task, self._inherited)
        self.world, self._policy = world, pack(task.policy)
        self.events: list[Event] = []
        self.checkpoints = Checkpoints()
        self._applied, self._unsaved_seconds = 0, 0.0
        self.save()
        self.origin = self.checkpoints.last

    @property
    def task(self) -> Task:
        return self._machine.task

    @property
    def settings(self) -> Settings:
        return self.task.settings

    @property
    def ticks(self) -> int:
        """Moves, late updates, imagined steps and backups."""
        return int(self.status.ticks)

    @property
    def steps(self) -> int:
        """Moves or, for dynamic programming, backups."""
        return int(self.status.steps)

    @property
    def episodes(self) -> int:
        """Finished episodes or, for dynamic programming, sweeps."""
        return int(self.status.episodes)

    @property
    def clock(self) -> Clock:
        return Clock(self.ticks, self.steps, self.episodes)

    @property
    def is_stopped(self) -> bool:
        """Whether it can go no further, as it has diverged or has had all its given steps."""
        return bool(self.status.diverged or self.status.exhausted)

    @property
    def tables(self) -> ValueTables:
        """A view of the live tables, good until the run moves on. `run_state` is a copy."""
        return ValueTables(self.task, self._machine.rows)

    @property
    def q(self) -> Floats:
        return self.tables.q

    @property
    def values(self) -> Floats:
        return self.tables.values

    @property
    def run_state(self) -> RunState:
        return RunState.of(self.world, self.task, self._machine.memory)

    @property
    def records(self) -> Records:
        return RunState.records_of(self._machine.memory)

    @property
    def in_the_past(self) -> bool:
        """Whether there is a future that a change made now would replace."""
        return self._has_been_further or self._applied < len(self.events)

    @property
    def _has_been_further(self) -> bool:
        return self._order < self.checkpoints.last.order

    @property
    def furthest(self) -> Clock:
        return self.checkpoints.last.clock if self._has_been_further else self.clock

    @property
    def curve(self) -> Curve:
        """The episodes as far as the run has ever come."""
        memory = self._machine.memory
        last = self.checkpoints.last.memory if self._has_been_further else memory
        return curve_of(last, memory.bins[0])

    @property
    def history(self) -> History:
        origin = self.origin
        return History(
            origin.world,
            origin.settings,
            origin.policy,
            self.index,
            tuple(self.events),
            self._inherited,
        )

    def fork(self) -> "Run":
        """An independent copy, with the same past and future."""
        twin = copy.copy(self)
        twin.events, twin.checkpoints = list(self.events), self.checkpoints.copy()
        twin._machine = self._machine.copy(self.furthest.episodes)
        twin.status = twin._machine.status
        return twin

    def successor(self, world: World, settings: Settings) -> "Run":
        """A new run, which knows what this one learned of the states that are still there."""
        inherited, settings = None, resolve(world, settings)
        is_alike = not begins_anew(world, self.settings, world, settings)
        is_alike &= world.episodes is None and world.is_given_like(self.world)
        if is_alike and isinstance(world, Graph) and isinstance(self.world, Graph):
            inherited = inheritance(
                self.world, self._machine.rows, world, task_for(world, settings)
            )
        return Run(world, settings, index=self.index, inherited=inherited)

    def advance(
        self, *, episodes: int | None = None, steps: int | None = None, ticks: int | None = None
    ) -> None:
        """Go on for that many more. Given several, it stops at the first that is reached.

        A run that diverges stops there, and raises an InputError that says why.
        """
        asked = {"ticks": ticks, "steps": steps, "episodes": episodes}
        more = {name: _count(name, value) for name, value in asked.items() if value is not None}
        if not more:
            raise InputError("Say how far to go, with episodes= or steps=.")
        if more.keys() == {"episodes"} and self.task.given is None:
            check_episodes(self.task.mdp, self.settings, "steps=")
        limits: dict[str, Any] = {name: getattr(self, name) + count for name, count in more.items()}
        self.proceed(StopAt(**limits))
        if self.status.diverged:
            raise InputError(why_diverged(self.settings))

    def seek(self, step: int) -> None:
        """Go to the state after exactly that many steps, backwards or forwards."""
        self.go_to(StopAt(steps=_count("step", step)))

    def go_to(self, goal: StopAt, seconds: float = math.inf) -> bool:
        """Restore the last checkpoint before a goal and replay. See `proceed` for `seconds`."""

        base = self._checkpoint_for(goal)
        if not _is_before(self.clock, goal) or base.order > self._order:
            self._restore(base)
        return self.proceed(goal, seconds)

    def base_for(self, goal: StopAt) -> Clock:
        """Where the replay for a goal would start."""
        return self._checkpoint_for(goal).clock

    def _checkpoint_for(self, goal: StopAt) -> Checkpoint:
        return self.checkpoints.latest(lambda checkpoint: _is_before(checkpoint.clock, goal))

    def has_reached(self, goal: StopAt) -> bool:
        return self._machine.has_reached(goal)

    def proceed(self, goal: StopAt, seconds: float = math.inf) -> bool:
        """Work towards a goal for about that long, replaying events. Returns whether it is reached."""
        deadline, first = time.perf_counter() + seconds, self.ticks
        while True:
            began = time.perf_counter()
            self._replay_due_event()
            pending = self.events[self._applied : self._applied + 1]
            horizon = pending[0].clock.ticks if pending else NEVER
            done = self._machine.work_a_slice(goal._replace(ticks=min(goal.ticks, horizon)))
            if done and self.ticks == horizon:
                done = self.has_reached(
                    goal._replace(watching=goal.watching and self.ticks > first)
                )
                self._replay_due_event()
            self._unsaved_seconds += time.perf_counter() - began
            if self._unsaved_seconds > max(_SECONDS_APART, self.origin.size / _BYTES_A_SECOND):
                self.save()
            if done or time.perf_counter() > deadline:
                return done

    def apply(self, change: Change) -> None:
        """Change the world or the settings now, keeping what was learned.

        In the past, this starts a new future. Changes made between the same two ticks count as one.
        """
        world = change.world or self.world
        settings = self.settings.but(**change.settings.given) if change.settings else self.settings
        self.become(world, settings)

    def become(self, world: World, settings: Settings, action: int | None = None) -> None:
        """As `apply`, with the settings stated in full."""
        if begins_anew(self.world, self.settings, world, settings):
            raise InputError(
                "Another method, seed, initial value, size or set of moves needs a new Run. So does any "
                "other setting, if the steps are given."
            )
        world = world.with_notes_of(self.world)
        settings = settings.but(episodes=self.settings.episodes)
        if action is None and world == self.world and not changed_settings(self.settings, settings):
            return
        task = task_for(world, settings)
        if self.ticks == 0 and action is None:
            # Nothing has happened yet, so it becomes the very run that this world would give.
            self._begin(world, task)
            return
        self._machine.entries_needed(task)
        if self._applied and self.events[self._applied - 1].clock.ticks == self.ticks:
            undone = self.events[self._applied - 1]
            action = undone.action if action is None else action
            self._go_before(undone)
        self.save()
        del self.events[self._applied :]
        self.checkpoints.drop_after(self._order)
        changes = difference(self.world, world)
        label = label_for(changes, self.settings, settings)
        if label or action is not None:
            policy = pack(task.policy) if label else self._policy
            self.events.append(Event(self.clock, changes, settings, policy, action, label))
            self._replay_due_event()

    def drive(self, action: int) -> None:
        """Make the agent take this action, and learn from it."""
        if self.settings.algorithm.uses_model:
            raise InputError(
                f"{self.settings.algorithm.title} plans with the model and cannot be driven."
            )
        if self.task.given is not None:
            raise InputError(
                "Its steps are given, so it cannot be driven. Clear the given episodes first."
            )
        self.advance(steps=0)
        if _count("action", action) >= self.task.mdp.action_counts[self.status.state]:
            raise InputError(f"The agent's state has no action number {action}.")
        self.become(self.world, self.settings, action)
        self.advance(steps=1)

    def _go_before(self, event: Event) -> None:
        before = self.ticks, self._applied - 1
        self._restore(self.checkpoints.latest(lambda checkpoint: checkpoint.order <= before))
        del self.events[before[1] :]
        self.checkpoints.drop_after(before)
        self.proceed(StopAt(ticks=event.clock.ticks))

    @property
    def _order(self) -> tuple[int, int]:
        return self.ticks, self._applied

    @staticmethod
    def _task(world: World, settings: Settings, policy: bytes | None) -> Task:
        return task_for(world, settings, unpack(policy, compile_world(world).available.shape))

    def _replay_due_event(self) -> None:
        if self._applied == len(self.events) or self.events[self._applied].clock.ticks > self.ticks:
            return
        event, status = self.events[self._applied], self.status
        if event.label:
            world = patched(self.world, event.changes)
            self._machine.switch_to(self._task(world, event.settings, event.policy))
            self.world, self._policy = world, event.policy
        actions = self.task.mdp.action_counts[status.state]
        if event.action is not None and event.action < actions and not status.updating:
            status.action, status.why, status.epsilon = event.action, Why.DRIVEN, 0.0
        self._applied += 1

    def save(self) -> None:
        """Leave a checkpoint here."""
        if not self.checkpoints.has(self._order):
            state = self._machine.save(), self.world, self.settings, self._policy
            self.checkpoints.add(
                Checkpoint(self.clock, self._applied, *state, self._unsaved_seconds)
            )
        self._unsaved_seconds = 0.0

    def _restore(self, checkpoint: Checkpoint) -> None:
        if not self._has_been_further:
            self.save()
        self._machine.restore(checkpoint.memory)
        if checkpoint.world is not self.world or checkpoint.settings is not self.settings:
            self._machine.take_on(
                self._task(checkpoint.world, checkpoint.settings, checkpoint.policy)
            )
        self.world, self._policy = checkpoint.world, checkpoint.policy
        self._applied, self._unsaved_seconds = checkpoint.events, 0.0
