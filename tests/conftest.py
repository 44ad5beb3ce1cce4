import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import engine
from engine.tasks import precompile
from gui.requirements import missing_libraries
from tests.support import ROOT

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None,
    suppress_health_check=list(HealthCheck),
)  # fmt: skip
settings.load_profile("seeded")

try:
    import PySide6.QtWidgets  # noqa: F401
except ImportError as error:
    if os.environ.get("CI"):
        raise
    NO_QT = missing_libraries(str(error))
    collect_ignore = ["gui"]
else:
    NO_QT = None
    pytest_plugins = ["pytestqt.plugin"]


def pytest_terminal_summary(terminalreporter):
    if NO_QT:
        terminalreporter.write_line(f"The window's tests were left out. {NO_QT}", yellow=True)


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session):
    """Most of a first run is compiling. The cores share it out, so that no two workers do it twice."""
    config = session.config
    is_worker = hasattr(config, "workerinput")
    if is_worker or not all(Path(name).is_dir() for name in config.args):
        return
    keys = [f"{name}:{width}" for width in (4, 16) for name in engine.METHODS]
    keys += [f"{name}:{width}" for width in (2, 8) for name in ("sarsa", "q-learning")]
    keys.append(precompile.SOLVER)
    count = min(os.cpu_count() or 1, 4)
    command = [sys.executable, "-m", precompile.__name__]
    for process in [subprocess.Popen([*command, *keys[n::count]], cwd=ROOT) for n in range(count)]:
        process.wait()


@pytest.fixture(autouse=True)
def no_thread_is_left_behind():
    before = set(threading.enumerate())
    yield
    for thread in set(threading.enumerate()) - before:
        thread.join(10)
        assert not thread.is_alive(), f"the thread {thread.name} was left running"
