"""Every method's rate from Python, in M steps a second, and its share of Q-learning's on the cliff."""

import time
from dataclasses import replace

import engine
from engine import METHODS, Run, Settings
from engine.core.stopping import StopAt
from engine.worlds.generators import maze
from tests.benchmarks.measuring import SEED, large_and_small, show


def rate(world, **settings):
    run, began = Run(world, Settings(**settings)), time.perf_counter()
    run.proceed(StopAt(), seconds=0.3)
    return run.steps / (time.perf_counter() - began) / 1e6


def main():
    worlds = large_and_small() | {
        f"slippery 41x41 maze {SEED}": replace(maze(41, 41, SEED, 0.1), slip=0.2),
        "gusts, 8 moves": engine.load_world("windy-gusts"),
    }
    cliff = worlds["cliff"]
    base = rate(cliff)
    show("", " | ".join(worlds))
    for method in METHODS:
        rates = [rate(world, method=method, simulations=100) for world in worlds.values()]
        show(method, " | ".join(f"{r:.3g}" for r in rates) + f"  ({rates[0] / base:.0%})")
    for name, found in {
        "slip": rate(replace(cliff, slip=0.2)),
        "gusts": rate(replace(engine.load_world("windy"), gusts=True)),
        "schedules": rate(cliff, alpha_schedule="decaying", epsilon_schedule="visits"),
    }.items():
        show(f"q-learning with {name}", f"{found:.3g}  ({found / base:.0%})")
