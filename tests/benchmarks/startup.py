"""Whole processes, beside the least that Python could do with the same libraries."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.measuring import command, median_seconds, ms, show
from tests.support import ROOT

TRIVIAL = "import numba\n@numba.njit(cache=True)\ndef one(): return 1\none()\n"
EMPTY = """
import os, pyqtgraph
class Shown(pyqtgraph.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        print("shown", flush=True)
        os._exit(0)
pyqtgraph.mkQApp()
window = Shown()
window.show()
pyqtgraph.exec()
"""
OURS = """
import pathlib, sys, main
from gui import application
from gui.canvas.view import WorldView
paint, said = WorldView.paintEvent, set()
def watched(view, event):
    paint(view, event)
    for word in {"shown", *["ready"] * bool(view.shown.run_state)} - said:
        said.add(word)
        print(word, flush=True)
    if len(said) == 2:
        application.QTimer.singleShot(0, view.window().close)
WorldView.paintEvent = watched
sys.argv[1:], home = [], sys.argv[1]
application.user_data_path = lambda *_, **__: pathlib.Path(home)
main.main()
"""


def milestones(code, *arguments, **environment):
    """The seconds until each line that a program prints, and until it ends."""
    began = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-c", code, *arguments],
        stdout=subprocess.PIPE,
        cwd=ROOT,
        env=os.environ | environment,
    ) as process:
        seconds = [time.perf_counter() - began for _ in process.stdout]
    return [*seconds, time.perf_counter() - began]


def main():
    with tempfile.TemporaryDirectory() as folder:
        empty = statistics.median(milestones(EMPTY)[0] for _ in range(5))
        later = list(
            map(statistics.median, zip(*(milestones(OURS, folder) for _ in range(5)), strict=True))
        )
        for name, (shown, ready, ended) in {
            "first": milestones(OURS, folder, NUMBA_CACHE_DIR=folder),
            "later": later,
        }.items():
            show(
                f"{name} launch: window on screen",
                f"{ms(shown)}, {shown / empty:.2f}x an empty pyqtgraph window",
            )
            show(f"{name} launch: ready to step; closing", f"{ms(ready)}; {ms(ended - ready)}")
        script = Path(folder, "trivial.py")
        script.write_text(TRIVIAL, encoding="utf-8")
        trivial = median_seconds(lambda: subprocess.run([sys.executable, script], check=True), 7)
        ours = median_seconds(lambda: command("run", "cliff"), 7)
        show("tdlab run cliff", f"{ms(ours)}, {ours / trivial:.2f}x a trivial cached numba script")
        show(
            "tdlab compare cliff, 2 methods, 1,000 runs",
            ms(
                median_seconds(
                    lambda: command(
                        "compare", "cliff", "--method", "sarsa,q-learning", "--runs", 1000
                    ),
                    3,
                )
            ),
        )
        show(
            "tdlab render cliff",
            ms(
                median_seconds(
                    lambda: command("render", "cliff", "-o", Path(folder, "cliff.png")), 3
                )
            ),
        )
