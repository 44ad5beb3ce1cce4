"""Panels that wait to be brought up to date, so that no frame has to do them all."""

import time
from collections.abc import Callable, Collection

Chore = Callable[[], None]
_SECONDS_APART = 0.045


class Chores:
    """Each waits once, however often it is asked for. Every other one that is done is a favourite."""

    def __init__(self, favourites: Collection[Chore]) -> None:
        self._favourites = favourites
        self._waiting: dict[Chore, None] = {}
        self._last_was_a_favourite = False
        self._last_done_at = 0.0

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, *chores: Chore) -> None:
        self._waiting |= dict.fromkeys(chores)

    def _do_one(self) -> None:
        chore = min(
            self._waiting, key=lambda c: (c in self._favourites) == self._last_was_a_favourite
        )
        self._last_was_a_favourite = chore in self._favourites
        del self._waiting[chore]
        chore()

    def do_all(self) -> None:
        while self._waiting:
            self._do_one()

    def do_one_if_due(self) -> bool:
        now = time.perf_counter()
        if not self._waiting or now < self._last_done_at + _SECONDS_APART:
            return False
        self._last_done_at = now
        self._do_one()
        return True
