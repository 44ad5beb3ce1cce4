"""Recording a program's own loop, to check its updates."""

import math
import os
import warnings
from array import array
from collections.abc import Sequence
from typing import Any, SupportsFloat

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete

from engine.arrays import Integers, Records
from engine.checking.diagnosis import check_recording
from engine.checking.recorded_moves import implied_world
from engine.checking.recording import (
    WRITE,
    Recording,
    blank_steps,
    most_steps,
    renumber_actions,
    same_columns,
)
from engine.checking.report import Report
from engine.core.records import NO_ACTION, NO_STATE
from engine.errors import InputError
from engine.gym.saving import save_recording
from engine.gym.tables import Env
from engine.gym.toy_text import world_of
from engine.gym.watching import Change, Watcher, are_two_tables, watchers_for
from engine.settings.options import Settings
from engine.worlds.world import World

_MOVE = ("state", "own_action", "reward", "next_state", "terminated", "truncated")
_UPDATE = ("table", "changed_state", "changed_action", "new")
_NO_UPDATE = (0, NO_STATE, NO_ACTION, math.nan)
_MOST_OTHER_WRITES = 200_000


class Recorder(gymnasium.Wrapper[Any, Any, Any, Any]):
    """An environment that notes each step, and what then changes in the table `q`.

    `q` is an array, a dict or a list, or a function that returns one. Double Q-learning has a pair.
    """

    def __init__(self, env: Env, q: Any) -> None:
        super().__init__(env)
        states, actions = env.observation_space, env.action_space
        if not (isinstance(states, Discrete) and isinstance(actions, Discrete)):
            raise InputError(
                "Only an environment with numbered states and actions can be recorded."
            )
        self._q = q
        self._state_count, self._action_count = int(states.n), int(actions.n)
        self._watchers: list[Watcher] = []
        self._moves, self._updates = array("d"), array("d")
        self._other_writes: list[tuple[int, int, int, int, float, bool]] = []
        self._count, self._most = 0, most_steps(self._action_count)
        self._last_move = (0, 0, 0)
        self._state: int | None = None
        self._remarks: tuple[str, ...] = ()
        self._update: tuple[float, ...] = _NO_UPDATE
        self._was_reset = self._is_full = False
        self._settings: Settings | None = None

    def _tables(self) -> Sequence[Any]:
        q = self._q() if callable(self._q) else self._q
        if self._watchers:
            is_pair = len(self._watchers) == 2
        else:
            is_pair = are_two_tables(q, self._state_count, self._action_count)
        return q if is_pair else (q,)

    def _look(self, whole: bool = False) -> None:
        """Note what has changed since the last look as the last step's update."""
        if not self._count or self._is_full:
            return
        state, action, after = self._last_move
        tables = self._tables()
        watchers = self._watchers
        found = []
        for table, watcher in enumerate(watchers):
            found.append((table, watcher.changes(tables[table], state, action, after, whole)))
        if watchers[0].fresh and len(watchers) == 2:
            found.reverse()  # An entry that is new may have been only read.
        for table, changes in found:
            if changes and self._update is _NO_UPDATE and self._may_be_update(changes):
                self._update = (table, *changes.pop(0))
            for change in changes:
                is_no_update = self._was_reset or change == watchers[table].fresh
                self._other_writes.append((self._count - 1, table, *change, is_no_update))

    def _may_be_update(self, changes: list[Change]) -> bool:
        """After a reset, only a lone change to the last step's own entry is."""
        if not self._was_reset:
            return True
        state, action, _ = self._last_move
        own = state, action if self._watchers[0].width > 1 else 0
        return len(changes) == 1 and changes[0][:2] == own

    def _stop(self) -> None:
        self._look(whole=True)
        self._is_full = True
        warnings.warn(
            f"The recording is full: it keeps the first {self._count:,} steps.", stacklevel=3
        )

    def _end_with_the_first_run(self) -> None:
        """A table that is set back begins another run, and takes the last update with it unseen."""
        if self._is_full or self._was_reset or not self._count:
            return
        tables = zip(self._watchers, self._tables(), strict=True)
        if all(watcher.is_set_back(table) for watcher, table in tables):
            self._count -= 1
            self._update = tuple(self._updates[-len(_UPDATE) :])
            del self._moves[-len(_MOVE) :], self._updates[-len(_UPDATE) :]
            self._is_full = True
            self._remarks = ("The table was then set back for another run, which is left out.",)

    def reset(self, **options: Any) -> tuple[Any, dict[str, Any]]:
        self._end_with_the_first_run()
        self._look()
        if self._count and not self._is_full:
            self._moves[-1] = True  # Whatever has not terminated is cut short here.
        observation, info = self.env.reset(**options)
        self._state, self._was_reset = int(observation), True
        # A dict may get the start's row before the next step, and that is not its update.
        self._last_move = (*self._last_move[:2], self._state)
        return observation, info

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]:
        if self._state is None:
            raise InputError("Call reset on the Recorder before its first step.")
        if not self._watchers:
            counts = self._state_count, self._action_count
            self._watchers = list(watchers_for(self._tables(), *counts))
        self._look()
        is_long = self._count == self._most or len(self._other_writes) > _MOST_OTHER_WRITES
        if is_long and not self._is_full:
            self._stop()
        result = self.env.step(action)
        if not self._is_full:
            observation, reward, terminated, truncated, _ = result
            state, taken, after = self._last_move = self._state, int(action), int(observation)
            self._moves.extend(
                (state, taken, float(reward), after, bool(terminated), bool(truncated))
            )
            self._updates.extend(self._update)
            self._count += 1
            self._state = after
            self._update = _NO_UPDATE
            self._was_reset = False
        return result

    def _steps(self) -> Records:
        steps = blank_steps(self._count)
        # Each update was stored with the step after it.
        updates = np.append(self._updates, self._update)[len(_UPDATE) :]
        for names, values in (_MOVE, np.array(self._moves)), (_UPDATE, updates):
            for name, column in zip(names, np.reshape(values, (-1, len(names))).T, strict=True):
                steps[name] = column
        steps["truncated"] &= ~steps["terminated"]
        return steps

    def _world(self, steps: Records) -> tuple[World, Integers, bool]:
        """With its numbers for the actions, and whether it is only what the steps imply."""
        actions = list(range(self._action_count))
        if known := world_of(self.env, steps["state"][:1].tolist()):
            return known[0], same_columns(known[1] or actions, self._state_count), False
        states = [str(state) for state in range(self._state_count)]
        return *implied_world(steps, states, list(map(str, actions))), True

    def recording(self) -> Recording:
        """All that has been recorded so far."""
        if not self._count:
            raise InputError("Nothing has been recorded. Call step on the Recorder, in your loop.")
        self._look(whole=True)
        steps, writes = self._steps(), np.array(self._other_writes, WRITE)
        world, columns, is_world_implied = self._world(steps)
        renumber_actions(steps, world, columns)
        values = np.array([watcher.initial for watcher in self._watchers])
        if values.shape[2] > 1:
            values = np.take_along_axis(values, np.argsort(columns, axis=1)[None], axis=2)
            writes["action"] = columns[writes["state"], writes["action"]]
        return Recording(
            world=world,
            steps=steps,
            columns=columns,
            settings=self._settings,
            first_values=values,
            number_type=self._watchers[0].number_type,
            other_writes=writes,
            is_world_implied=is_world_implied,
            remarks=self._remarks,
        )

    def check(self, settings: Settings | None = None) -> Report:
        """Hold every update so far to a method. Print the report to read it."""
        report = check_recording(self.recording(), settings)
        self._settings = settings or self._settings
        return report

    def save(self, path: str | os.PathLike[str]) -> None:
        """As CSV, with the world and the settings that it was last checked with."""
        save_recording(self.recording(), path)
