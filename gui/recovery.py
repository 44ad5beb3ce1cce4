"""Unsaved work, kept in a folder of TD Lab's own so that it outlives a crash.

Each window has one file there and holds a lock on it. A file whose lock is free has been orphaned.
"""

import logging
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

import engine
from gui.background import Job
from gui.document import Document, State

_INTERVAL_MS = 1500


def _lock_for(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    # However old, a lock holds for as long as its process lives.
    lock.setStaleLockTime(0)
    return lock


class Orphan(NamedTuple):
    path: Path
    lock: QLockFile


class Recovery(QObject):
    failed = Signal(str)

    def __init__(self, document: Document, folder: Path, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document, self.folder = document, folder
        self.path = folder / f"{uuid.uuid4().hex}.toml"
        self._lock = _lock_for(self.path)
        self._kept: State | None = None
        self._job: Job[bool] | None = None
        self._timer = QTimer(self, interval=_INTERVAL_MS)
        self._timer.timeout.connect(self.keep)
        self._timer.start()

    def orphans(self) -> Iterator[Orphan]:
        """Newest first. Each is locked until the caller unlocks it, so no two windows offer it."""
        for path in sorted(self.folder.glob("*.toml"), key=_age):
            if path != self.path and (lock := _lock_for(path)).tryLock(0):
                yield Orphan(path, lock)

    def adopt(self, orphan: Orphan) -> None:
        """Its file becomes this window's, so that the work is never without one."""
        self._hold()
        orphan.path.replace(self.path)
        orphan.lock.unlock()

    def keep(self) -> None:
        if self._job and not self._job.is_done:
            return
        if self._job and self._job.error:
            self.failed.emit(
                f"Unsaved work cannot be kept safe from a crash, so save it yourself. {self._job.error}"
            )
        state, self._job = self.document.state if self.document.is_modified else None, None
        if state is not self._kept:
            self._kept, self._job = state, Job(lambda job: self._write(state))

    def _hold(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        if not self._lock.isLocked() and not self._lock.tryLock(0):
            logging.getLogger(__name__).warning("Could not lock %s", self.path)

    def _write(self, state: State | None) -> bool:
        with engine.blaming(self.folder):
            if state is None:
                self.path.unlink(missing_ok=True)
                return True
            self._hold()
        engine.write_text(self.path, state.text())
        return True

    def close(self) -> None:
        """The user has saved the work or let it go."""
        self._timer.stop()
        if self._job:
            self._job.cancel(0.5)
        if self._lock.isLocked():
            self.path.unlink(missing_ok=True)
            self._lock.unlock()


def _age(path: Path) -> float:
    return -path.stat().st_mtime if path.exists() else 0.0
