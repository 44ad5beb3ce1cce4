"""Seeking after a billion steps."""

from functools import partial
from random import Random

from engine import Run, Settings
from tests.benchmarks.measuring import SEED, large_and_small, show, spread, timed

STEPS = 10**9


def main():
    random = Random(SEED)
    for name, world in large_and_small().items():
        for method in ("q-learning", "sarsa", "expected-sarsa", "double-q"):
            run = Run(world, Settings(method=method))
            run.advance(steps=STEPS)
            size = run.checkpoints.size / 1e6
            seconds = [timed(partial(run.seek, random.randrange(STEPS))) for _ in range(40)]
            show(f"any seek, {name}, {method} ({size:.0f} MB of history)", spread(seconds))
