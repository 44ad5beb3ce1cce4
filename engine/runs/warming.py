"""Compiling in another process. On a thread it would hold the GIL, and the window would stutter.

Run as a program, this compiles its arguments into the cache: `solver`, or `METHOD:WIDTH`.
"""

import atexit
import subprocess
import sys
import threading
from importlib import import_module
from pathlib import Path

import engine
from engine.learning.variants import Variant
from engine.settings.methods import METHODS

SOLVER = "solver"
_SOLVER_ENTRIES = ("search_back", "spread_ruin", "sweep_values")
_processes: dict[str, subprocess.Popen[bytes]] = {}
_lock = threading.Lock()


def _key(variant: Variant) -> str:
    return f"{variant.method.name}:{variant.width}"


def _wait_for(keys: list[str], entries: tuple[str, ...], give_up: threading.Event) -> bool:
    """Have all the keys compiled, and wait for the first. Returns False if told to give up."""
    is_cached = import_module("engine.jit").is_cached
    while not all(map(is_cached, entries)):
        with _lock:
            if keys[0] not in _processes:
                process = subprocess.Popen(
                    [sys.executable, "-m", __name__, *keys],
                    cwd=Path(engine.__file__).parents[1],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
                _processes.update(dict.fromkeys(keys, process))
        if _processes[keys[0]].poll() is not None:
            break  # If it failed, the caller compiles, and meets the error where it can be shown.
        if give_up.wait(0.05):
            return False
    return True


def warm_loop(variant: Variant, give_up: threading.Event) -> bool:
    """Methods of the same kind follow, since they cost little more and are likely to be tried next."""
    method = variant.method
    kin = [m for m in METHODS.values() if (m.family, m.driver) == (method.family, method.driver)]
    keys = [_key(variant._replace(method=m)) for m in dict.fromkeys([method, *kin])]
    return _wait_for(keys, (variant.name,), give_up)


def warm_solver(give_up: threading.Event) -> bool:
    return _wait_for([SOLVER], _SOLVER_ENTRIES, give_up)


@atexit.register
def stop_compiling() -> None:
    with _lock:
        for process in _processes.values():
            process.kill()
            process.wait()


def _compile(key: str) -> None:
    world = engine.blank_grid(2, 2)
    if key == SOLVER:
        engine.solve(world)
    else:
        name, width = key.split(":")
        task = engine.Task(engine.compile_world(world), engine.Settings(method=name))
        machine = import_module("engine.learning.machine").Machine
        machine(Variant(METHODS[name], int(width)), task, 2048).work(engine.Orders(ticks=0))


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        _compile(argument)
