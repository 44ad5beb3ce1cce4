import os
import subprocess
import sys
import threading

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


@pytest.fixture(autouse=True, scope="session")
def another_core_compiles_ahead(request):
    """Most of a first run is compiling. The tests take the methods in order, and this from the end."""
    if len(request.session.items) < 300:
        yield
        return
    names = list(engine.METHODS)
    keys = [f"{name}:4" for name in reversed(names)] + [f"{name}:16" for name in reversed(names)]
    keys += [f"{name}:{width}" for width in (2, 8) for name in ("sarsa", "q-learning")]
    with subprocess.Popen([sys.executable, "-m", precompile.__name__, *keys], cwd=ROOT) as process:
        yield
        process.kill()


@pytest.fixture(autouse=True)
def no_thread_is_left_behind():
    before = set(threading.enumerate())
    yield
    for thread in set(threading.enumerate()) - before:
        thread.join(10)
        assert not thread.is_alive(), f"the thread {thread.name} was left running"
