"""Compiling in another process. On a thread it would hold the GIL, and the window would stutter.

Run as a program, this compiles its arguments into the cache: `solver`, or `METHOD:WIDTH`.
"""

import atexit
import os
import subprocess
import sys
import threading
from importlib import import_module
from pathlib import Path

from engine.core.state import GRAPH_WIDTH
from engine.methods import METHODS
from engine.settings.options import Settings
from engine.tasks.machine import Machine
from engine.tasks.preparing import task_for
from engine.tasks.solving import solve
from engine.tasks.variants import Variant, variant_for
from engine.worlds import edits
from engine.worlds.world import World, compile_world

SOLVER, _IDLY = "solver", "idly"
_SOLVER_ENTRIES = ("search_back", "spread_ruin", "sweep_values")
_processes: dict[str, subprocess.Popen[bytes]] = {}
_ready: set[str] = set()
_lock = threading.Lock()


def _key(variant: Variant) -> str:
    return f"{variant.method.name}:{variant.width}"


def _is_cached(*entries: str) -> bool:
    return all(map(import_module("engine.jit.cache").is_cached, entries))


def _is_wanted(*entries: str) -> bool:
    """Whether another process should compile these: some are not in the cache, and they could be.

    The second is found out by writing a trial file, so this is not one to ask again and again.
    """
    return not _is_cached(*entries) and bool(import_module("engine.jit.cache").can_cache())


def _start(*keys: str) -> subprocess.Popen[bytes]:
    """One process for each first key, however often it is asked for."""
    with _lock:
        if keys[0] not in _processes:
            flags = 0
            if sys.platform == "win32":
                flags = subprocess.CREATE_NO_WINDOW
                if keys[0] == _IDLY:
                    flags |= subprocess.IDLE_PRIORITY_CLASS
            _processes[keys[0]] = subprocess.Popen(
                [sys.executable, "-m", __name__, *keys],
                cwd=Path(__file__).parents[2],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                creationflags=flags,
            )
        return _processes[keys[0]]


def _wait_for(key: str, entries: tuple[str, ...], give_up: threading.Event) -> bool:
    """If the process fails, the caller compiles, and meets the error where it can be shown."""
    if key not in _ready and _is_wanted(*entries):
        while not _is_cached(*entries) and _start(key).poll() is None:
            if give_up.wait(0.05):
                return False
    _ready.add(key)
    return True


def precompile_solver(give_up: threading.Event) -> bool:
    return _wait_for(SOLVER, _SOLVER_ENTRIES, give_up)


def precompile_for(world: World, settings: Settings, give_up: threading.Event) -> bool:
    """Wait until a run can start without compiling. Returns False if told to give up."""
    variant = variant_for(settings.algorithm, world)
    if SOLVER not in _ready and _is_wanted(*_SOLVER_ENTRIES):
        _start(SOLVER)
    ready = _wait_for(_key(variant), (variant.name,), give_up)
    return ready and (settings.algorithm.learns_q or precompile_solver(give_up))


def precompile_the_rest() -> None:
    """In idle time, compile what is likely to be wanted next, so that it then starts at once."""
    variants = [
        Variant(method, width) for width in (4, GRAPH_WIDTH, 8) for method in METHODS.values()
    ]
    missing = [variant for variant in variants if not _is_cached(variant.name)]
    if missing and _is_wanted(missing[0].name):
        _start(_IDLY, *map(_key, missing))


@atexit.register
def stop_compiling() -> None:
    with _lock:
        for process in _processes.values():
            process.kill()
            process.wait()


def compile_now(key: str) -> None:
    world = edits.blank_grid(2, 2)
    _ = compile_world(world).reachable
    if key == _IDLY:
        if hasattr(os, "nice"):
            os.nice(19)
    elif key == SOLVER:
        solve(world)
    else:
        name, width = key.split(":")
        task = task_for(world, Settings(method=name, gamma=0.5, policy="random"))
        Machine(Variant(METHODS[name], int(width)), task).begin(0)


if __name__ == "__main__":
    parent = os.getppid()
    for argument in sys.argv[1:]:
        if os.getppid() == parent:
            compile_now(argument)
