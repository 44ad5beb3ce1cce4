"""A run as the window holds it, under Learn and side by side alike."""

from engine.runner.runner import Runner
from engine.runner.snapshot import Progress, Snapshot

SLOW = 15.0
"""Up to this many steps a second, single steps can be followed."""


class LiveRun:
    """An engine thread, and the snapshot of it that is on show."""

    def __init__(self) -> None:
        self.runner = Runner()
        self.snapshot = Snapshot()

    @property
    def is_slow(self) -> bool:
        """Whether it is at rest, or goes slowly enough for its steps to be followed."""
        return not self.snapshot.active or self.runner.pace <= SLOW

    def poll(self) -> bool:
        """Take the newest snapshot. Returns whether there was a new one."""
        newest = self.runner.take()
        if newest.generation == self.snapshot.generation:
            return False
        self.snapshot = newest
        return True

    def progress_of(self, key: int) -> Progress | None:
        """None until the engine thread has come to the run with this key."""
        setup = self.snapshot.setup
        return self.snapshot.progress if setup and setup.key == key else None
