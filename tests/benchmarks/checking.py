"""Recording a tutorial's loop, and checking a million steps."""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from functools import partial
from pathlib import Path

import gymnasium
import numpy as np
import psutil

from engine.gym import Recorder
from tests.benchmarks.measuring import SEED, show, timed
from tests.support import ROOT

TABLES = {
    "array": lambda states, actions: np.zeros((states, actions)),
    "dict": lambda states, actions: defaultdict(lambda: np.zeros(actions)),
}


def learn(env, q, steps):
    rng = random.Random(SEED)
    state, _ = env.reset(seed=SEED)
    for _ in range(steps):
        action = env.action_space.sample() if rng.random() < 0.1 else np.argmax(q[state])
        after, reward, terminated, truncated, _ = env.step(action)
        future = 0.0 if terminated else np.max(q[after])
        q[state][action] += 0.1 * (reward + 0.99 * future - q[state][action])
        state = env.reset()[0] if terminated or truncated else after


def prepared(name, table, is_recorded):
    env = gymnasium.make(name)
    q = TABLES[table](env.observation_space.n, env.action_space.n)
    return Recorder(env, q) if is_recorded else env, q


def checked(path, *options):
    """In a process of its own, from start to exit."""
    began, peak = time.perf_counter(), 0
    line = [sys.executable, ROOT / "main.py", "check", path, "--json", *options]
    with psutil.Popen(line, stdout=subprocess.PIPE) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
        wrong = json.load(process.stdout)["first_wrong"]
    found = ", ".join(wrong["causes"]) or "no cause" if wrong else "right"
    return f"{time.perf_counter() - began:.1f} s, {peak / 1e6:.0f} MB ({found})"


def main():
    for name in "CliffWalking-v1", "Taxi-v4":
        for table in TABLES:
            rounds = [
                [timed(partial(learn, *prepared(name, table, on), 20_000)) for on in (False, True)]
                for _ in range(5)
            ]
            bare, recorded = np.min(rounds, axis=0)
            show(
                f"20,000 steps of {name}, {table}, recorded", f"{recorded / bare:.2f} times as long"
            )
    env, q = prepared("Taxi-v4", "array", is_recorded=True)
    learn(env, q, 10**6)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "taxi.csv")
        show("a million steps of Taxi: Recorder.check", f"{timed(env.check):.1f} s")
        show("Recorder.save", f"{timed(partial(env.save, path)):.1f} s")
        for method, alpha in ("q-learning", "0.1"), ("sarsa", "0.1"), ("sarsa", "0.5"):
            options = ("--method", method, "--alpha", alpha, "--gamma", "0.99")
            show(f"tdlab check, as {method} with alpha {alpha}", checked(path, *options))
