"""Long work on a plain thread, watched from the window by a timer."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QProgressDialog, QWidget

from engine.errors import CancelledError, InputError

_Result = TypeVar("_Result")
_POLL_MS = 30
_AT_ONCE_SECONDS = 0.03


class Job(Generic[_Result]):
    """`work` is given the job, to report through and to see whether it has been called off."""

    def __init__(self, work: Callable[["Job[_Result]"], _Result]) -> None:
        self.cancelled = threading.Event()
        self.progress: Any = None
        self.result: _Result | None = None
        self.error: str | None = None
        self._thread = threading.Thread(target=self._run, args=(work,), name="job", daemon=True)
        self._thread.start()

    def _run(self, work: Callable[["Job[_Result]"], _Result]) -> None:
        try:
            self.result = work(self)
        except CancelledError:
            pass
        except InputError as error:
            self.error = str(error)
        except Exception as error:
            logging.getLogger(__name__).exception("A job failed")
            self.error = f"It failed unexpectedly ({error!r}). Your work is safe."

    def report(self, progress: Any = None) -> None:
        """Called by the work, which this stops once the job is cancelled."""
        self.progress = self.progress if progress is None else progress
        if self.cancelled.is_set():
            raise CancelledError

    @property
    def is_done(self) -> bool:
        return not self._thread.is_alive()

    def cancel(self, wait: float = 0.0) -> None:
        self.cancelled.set()
        self._thread.join(wait)


class Waiter(QObject):
    """Shows a job's progress, a share from 0 to 1, in a dialog that can cancel it."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        job: Job[_Result],
        done: Callable[[_Result], object],
        failed: Callable[[str], object],
    ) -> None:
        super().__init__(parent)
        self.job, self._done, self._failed = job, done, failed
        self._dialog = QProgressDialog(title, "Cancel", 0, 1000, parent, minimumDuration=300)
        self._dialog.setWindowTitle("TD Lab")
        self._dialog.setWindowModality(Qt.WindowModality.WindowModal)
        self._dialog.setValue(0)
        self._dialog.canceled.connect(job.cancelled.set)
        self._timer = QTimer(self, singleShot=True, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)
        self._timer.start()

    def _poll(self) -> None:
        job = self.job
        if not job.is_done:
            self._dialog.setValue(int(999 * (job.progress or 0)))
            self._timer.start()
            return
        self._dialog.reset()
        self._dialog.deleteLater()
        self.deleteLater()
        if job.error:
            self._failed(job.error)
        elif job.result is not None and not job.cancelled.is_set():
            self._done(job.result)


def wait_for(work: Callable[[], _Result]) -> _Result:
    """Do work that cannot be called off. The window goes on painting, and input waits for the end."""
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(work)
        if wait([future], _AT_ONCE_SECONDS).not_done:
            QGuiApplication.setOverrideCursor(Qt.CursorShape.BusyCursor)
            while wait([future], 0.008).not_done:
                QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
            QGuiApplication.restoreOverrideCursor()
        return future.result()


class Latest(Generic[_Result]):
    """The one job whose result is still wanted. Those before it are called off."""

    def __init__(self) -> None:
        self.job: Job[_Result] | None = None
        self._retired: list[Job[_Result]] = []

    def start(self, work: Callable[[Job[_Result]], _Result]) -> None:
        self.retire()
        self.job = Job(work)

    def retire(self) -> None:
        if self.job:
            self.job.cancel()
            self._retired = [job for job in (*self._retired, self.job) if not job.is_done]
        self.job = None

    def close_down(self) -> None:
        self.retire()
        for job in self._retired:
            job.cancel(0.2)
