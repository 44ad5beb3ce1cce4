"""Ten minutes flat out on the cliff, in the window."""

import psutil

import engine
from gui.model.document import State
from tests.benchmarks.measuring import show
from tests.benchmarks.watching import frames, run_for_ever, watched


def main():
    with watched() as user:
        run_for_ever(user, State(engine.load_world("cliff")))
        for minute in range(1, 11):
            frames(user, lambda seconds: seconds > 60)
            megabytes = psutil.Process().memory_info().rss / 1e6
            show(
                f"after {minute} min and {user.run_state.clock.steps:,} steps",
                f"{megabytes:.0f} MB",
            )
