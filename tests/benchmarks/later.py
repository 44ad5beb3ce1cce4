"""The n-step methods, traces and planning, in M steps a second. Time a peer beside them with --peer."""

import statistics

from engine import Run, Settings
from tests.benchmarks.measuring import large_and_small, show, timed

SETTINGS = {"alpha": 0.5, "n": 4, "lambda_": 0.9, "planning_steps": 10, "kappa": 0.001}
PREDICTION = {"alpha": 0.05, "policy": "random", "eligibility": "accumulating"}
STEPS_AT_100X100 = {
    "n-step-sarsa": 1_000_000,
    "tree-backup": 1_000_000,
    "dyna-q": 500_000,
    "dyna-q-plus": 500_000,
    "prioritized-sweeping": 100_000,
    "td-lambda": 50_000,
    "sarsa-lambda": 50_000,
    "q-lambda": 50_000,
}


def rate(world, method, steps):
    settings = SETTINGS | (PREDICTION if method == "td-lambda" else {})

    def run(seed):
        return timed(
            lambda: Run(world, Settings(method=method, seed=seed, **settings)).advance(steps=steps)
        )

    return steps / statistics.median(map(run, range(5))) / 1e6


def main():
    worlds = large_and_small()
    show("", "cliff | 100x100")
    for method, steps in STEPS_AT_100X100.items():
        show(
            method,
            f"{rate(worlds['cliff'], method, 500_000):.3g} | {rate(worlds['100x100'], method, steps):.3g}",
        )
