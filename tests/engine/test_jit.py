import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from engine.core.rng import draw
from engine.jit.cache import fingerprint
from engine.jit.marks import EntryPoint
from engine.jit.vectors import best_of, put
from tests.support import ROOT


def test_the_generator_gives_splitmix64s_published_output():
    agent = SimpleNamespace(random=np.uint64(1234567))
    with np.errstate(over="ignore"):
        drawn = [int(draw(agent)) for _ in range(3)]
    assert drawn == [6457827717110365317, 3203168211198807973, 9817491932198370423]


@pytest.mark.parametrize("width", [2, 4, 9])
def test_the_vector_operations_are_the_same_compiled_and_as_python(width):
    def change(rows, places, values, found):
        for n in range(len(rows)):
            put(rows[n].q, places[n], values[n])
            found[n, 0], found[n, 1] = best_of(rows[n].q)

    random = np.random.default_rng(0)
    rows = np.zeros(500, np.dtype((np.record, [("q", float, width)])))
    rows["q"] = random.choice([-np.inf, -1.0, -0.0, 0.0, 2.5], (500, width))
    places, values = random.integers(width, size=500), random.choice([-1.0, 0.0, 2.5, 3.0], 500)
    results = []
    for work in change, EntryPoint(change, f"test_vectors_{width}"):
        changed, found = rows.copy(), np.zeros((500, 2))
        work(changed, places, values, found)
        results.append((changed.tobytes(), found.tobytes()))
    assert results[0] == results[1]
    assert best_of(np.array([2.0, 1.0, 2.0])) == (2, 0b101)


def test_a_change_to_any_compiled_source_changes_the_cache_key(tmp_path):
    root = shutil.copytree(
        ROOT / "engine", tmp_path / "engine", ignore=shutil.ignore_patterns("*.pyc")
    )
    marks = ("@compiled", "@allocating", "= EntryPoint(", "= layout(")
    compiled = [
        path for path in root.rglob("*.py") if any(m in path.read_text("utf-8") for m in marks)
    ]
    keys = {fingerprint(root)}
    for path in compiled:
        path.write_bytes(path.read_bytes() + b"\n")
        keys.add(fingerprint(root))
    assert len(keys) == len(compiled) + 1 > 15


def test_a_second_process_compiles_nothing():
    code = (
        "from engine import Run, load_world; run = Run(load_world('cliff'));"
        "print(sum(run._machine._loop.dispatcher.stats.cache_misses.values()))"
    )
    outputs = [subprocess.check_output([sys.executable, "-c", code], cwd=ROOT) for _ in range(2)]
    assert outputs[1].strip() == b"0"


SEARCH = (
    "import engine; from engine.mdp.reaching import spread; from engine.jit.cache import is_cached;"
    "from engine.worlds.world import compile_world;"
    "found = compile_world(engine.load_world('cliff')).reachable.sum();"
    "print(found, len(spread.dispatcher.stats.cache_misses), is_cached('spread_forward'))"
)


def search(folder):
    """In a new process: its result, how often it compiled, and whether that is now in the cache."""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder)}
    command = [sys.executable, "-c", SEARCH]
    return subprocess.check_output(command, cwd=ROOT, env=environment, text=True).split()


def test_a_damaged_cache_heals(tmp_path):
    assert search(tmp_path) == ["37", "1", "True"]
    (path,) = tmp_path.rglob("*.bin")
    whole = path.read_bytes()
    for damaged in whole[:500], whole[:300] + bytes(2000) + whole[2300:]:
        path.write_bytes(damaged)
        assert search(tmp_path) == ["37", "1", "True"]
    assert search(tmp_path) == ["37", "0", "True"]


def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path):
    (tmp_path / "a file").touch()
    assert search(tmp_path / "a file") == ["37", "1", "False"]
