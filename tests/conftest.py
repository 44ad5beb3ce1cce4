import os
import threading

import pytest
from hypothesis import HealthCheck, settings

from gui.requirements import missing_libraries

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


@pytest.fixture(autouse=True)
def no_thread_is_left_behind():
    before = set(threading.enumerate())
    yield
    for thread in set(threading.enumerate()) - before:
        thread.join(10)
        assert not thread.is_alive(), f"the thread {thread.name} was left running"
