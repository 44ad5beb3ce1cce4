"""The real window, with its frames driven and timed from here."""

import gc
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtWidgets import QApplication

from gui.model.session import FRAME_MS
from tests.gui.user import User


@contextmanager
def watched(size=(1400, 820)):
    watched.app = QApplication.instance() or QApplication([])
    with tempfile.TemporaryDirectory() as home:
        user = User(Path(home), size)
        user.truth()
        user.home = Path(home)
        gc.freeze()
        yield user
        user.leave()


def frames(user, until, each=lambda: None):
    """The seconds that each frame took: taking the snapshot, updating the panels, and painting."""
    user.session.timer.stop()
    seconds, first = [], time.perf_counter()
    while not until(time.perf_counter() - first):
        began = time.perf_counter()
        each()
        user.session.on_frame()
        QApplication.processEvents()
        seconds.append(time.perf_counter() - began)
        time.sleep(max(FRAME_MS / 1000 - seconds[-1], 0))
    user.session.timer.start()
    return seconds


def run_for_ever(user, state):
    user.window.model.start_over(state.with_settings(episodes=10**15))
    user.window.running.speed.choose(99)
    user.truth()
    user.window.running.run.trigger()
