"""The process around the window."""

import gc
import logging
import signal
import sys
import threading
from argparse import Namespace
from functools import partial
from pathlib import Path
from types import TracebackType

from platformdirs import user_data_path
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from engine.cli.arguments import choices_in, read_world
from engine.files.reading import locate
from engine.files.recording_header import holds_a_recording
from engine.tasks.precompile import precompile_the_rest
from gui import icons, theme
from gui.files.recovering import offer_recovery
from gui.panels.importing import attempt_reading
from gui.window import MainWindow

_COLLECT_MS = 2000
_SWITCH_SECONDS = 0.001 if sys.platform == "win32" else 0.0005
"""Windows takes less than a millisecond for none, and a thread that waits then spins."""


def prepare(app: QApplication) -> None:
    app.setApplicationName("TD Lab")
    app.setStyle("Fusion")
    app.setWindowIcon(icons.application())
    theme.apply_look("system")
    # By default a thread that wants the GIL waits 5 ms for it, each time: a third of a frame.
    sys.setswitchinterval(_SWITCH_SECONDS)


def start_gc_timer(window: MainWindow) -> None:
    """Collect garbage on this thread alone, since a collection on another could destroy widgets there."""
    gc.disable()
    timer, loaded = QTimer(window, interval=_COLLECT_MS), False

    def collect() -> None:
        nonlocal loaded
        if loaded:
            gc.collect()
        elif window.session.snapshot.evaluation:
            # All that has been imported by now stays for good, and need not be walked again.
            gc.freeze()
            loaded = True
            threading.Thread(target=precompile_the_rest, name="precompile", daemon=True).start()
        else:
            gc.collect(0)

    timer.timeout.connect(collect)
    timer.start()


def main(app: QApplication, arguments: Namespace) -> int:
    name, read, choices = arguments.world, partial(read_world, arguments), choices_in(arguments)
    # A file that cannot be read is refused on the command line. If it is unclear, the window asks.
    is_recording = bool(name) and holds_a_recording(Path(name))
    reading = attempt_reading(read, choices) if name and not is_recording else None
    prepare(app)
    window = MainWindow(user_data_path("tdlab", appauthor=False))

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        logging.getLogger(__name__).error("A command failed", exc_info=error)
        window.notices.tell(
            f"Something went wrong ({error!r}). Your drawing is safe.", is_problem=True
        )

    sys.excepthook = report
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if reading:
        window.opener.take_in(read, locate(name), choices, reading)
    window.show()
    start_gc_timer(window)

    def begin() -> None:
        window.session.start()
        offer_recovery(window, window.opener)
        if is_recording:
            window.opener.open(Path(name))

    # Loading the engine holds the GIL for a while, so that waits until the window has been painted.
    window.painted.connect(
        lambda: QTimer.singleShot(0, begin), Qt.ConnectionType.SingleShotConnection
    )
    return app.exec()
