"""Saved states to replay from, within a fixed budget however long the run."""

import copy
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.core.state import Memory
from engine.runs.events import Clock
from engine.settings.options import Settings
from engine.worlds.world import World

BUDGET = 220 * 10**6
MOST = 400
_NEAR = 0.01
"""Within this share of the whole run from the present, checkpoints are kept closer together."""


@dataclass(eq=False)
class Checkpoint:
    """A copy of a run's memory at one tick."""

    clock: Clock
    events: int
    """How many events had taken effect."""
    memory: Memory
    world: World
    settings: Settings
    policy: bytes | None
    seconds: float
    """How long it takes to replay from the checkpoint before."""

    def __post_init__(self) -> None:
        layers = [value for value in vars(self.world).values() if isinstance(value, np.ndarray)]
        self.size = sum(array.nbytes for array in (*self.memory, *layers))
        self.order = self.clock.ticks, self.events


class Checkpoints:
    """A run's checkpoints in order of time, thinned as they grow."""

    def __init__(self, budget: int = BUDGET) -> None:
        self._kept: list[Checkpoint] = []
        self.budget = budget
        self.size = 0

    def __len__(self) -> int:
        return len(self._kept)

    def copy(self) -> "Checkpoints":
        """The saved states never change, so the copy shares them."""
        twin = copy.copy(self)
        twin._kept = list(map(copy.copy, self._kept))
        return twin

    @property
    def last(self) -> Checkpoint:
        return self._kept[-1]

    def _index(self, order: tuple[int, int]) -> int:
        return bisect_left(self._kept, order, key=lambda checkpoint: checkpoint.order)

    def has(self, order: tuple[int, int]) -> bool:
        index = self._index(order)
        return index < len(self._kept) and self._kept[index].order == order

    def latest(self, is_early: Callable[[Checkpoint], bool]) -> Checkpoint:
        """The last one that is early enough, or else the first."""
        return self._kept[max(bisect_left(self._kept, True, key=lambda c: not is_early(c)) - 1, 0)]

    def add(self, checkpoint: Checkpoint) -> None:
        index = self._index(checkpoint.order)
        if index < len(self._kept):
            after = self._kept[index]
            after.seconds = max(after.seconds - checkpoint.seconds, 0.0)
        self._kept.insert(index, checkpoint)
        self.size += checkpoint.size
        self._thin(checkpoint, self.budget)

    def drop_after(self, order: tuple[int, int]) -> None:
        self._kept = [checkpoint for checkpoint in self._kept if checkpoint.order <= order]
        self.size = sum(checkpoint.size for checkpoint in self._kept)

    def shrink_to(self, budget: int) -> None:
        self._thin(self.last, budget)

    def _thin(self, present: Checkpoint, budget: int) -> None:
        """Drop those that leave the smallest gaps, sparing the first, the last and the present."""
        while len(self._kept) > 3 and (self.size > budget or len(self._kept) > MOST):
            seconds = np.array([checkpoint.seconds for checkpoint in self._kept]) + 1e-9
            clock = np.cumsum(seconds)
            away = np.abs(clock - clock[self._index(present.order)])[1:-1]
            with np.errstate(divide="ignore"):
                loss = (seconds[1:-1] + seconds[2:]) * (1 + _NEAR * clock[-1] / away)
            index = int(loss.argmin()) + 1
            dropped = self._kept.pop(index)
            self._kept[index].seconds += dropped.seconds
            self.size -= dropped.size
