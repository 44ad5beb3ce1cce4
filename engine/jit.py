"""Compiling with numba, and a cache that cannot serve stale code."""

import hashlib
import sys
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable
from platformdirs import user_cache_path

_Function = TypeVar("_Function", bound=Callable[..., Any])
_config: Any = numba.config
unsigned = cast(Callable[[Any], int], np.uint32)
word = cast(Callable[[Any], int], np.uint64)
"""numba mixes signed and unsigned 64-bit integers into floats, so random bits meet only these."""
_lock = threading.Lock()


def compiled(function: _Function) -> _Function:
    """Let compiled code call a function, inlined and without reference counting.

    It stays an ordinary function to Python. It cannot allocate arrays.
    """
    options = {"forceinline": True, "_nrt": False, "error_model": "numpy"}
    return cast(_Function, register_jitable(no_cfunc_wrapper=True, **options)(function))


def allocating(function: _Function) -> _Function:
    """As `compiled`, for a function that makes arrays. Its arguments must not be record arrays."""
    return cast(_Function, register_jitable(_nrt=True, error_model="numpy")(function))


def fingerprint(root: Path) -> str:
    """A hash of all that compiled code depends on. numba's own check looks at one file only."""
    digest = hashlib.sha256(f"{root}{sys.version}{numba.__version__}{_config.BOUNDSCHECK}".encode())
    patterns = ("*.py", "learning/**/*.py", "exact/*.py", "worlds/mdp.py", "worlds/reaching.py")
    for source in sorted(path for pattern in patterns for path in root.glob(pattern)):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


@cache
def _folder() -> Path:
    base = Path(_config.CACHE_DIR or user_cache_path("tdlab", appauthor=False))
    return base / fingerprint(Path(__file__).parent)


def entry(function: _Function, name: str) -> _Function:
    """A cached function for Python to call, which releases the GIL.

    Each name has cache files of its own, so that processes compiling at once cannot mix them up.
    """
    # The hash is in the name too, as numba turns to another folder if it cannot write to this one.
    function.__qualname__ = f"{name}_{_folder().name}"
    with _lock:
        folder, users = _folder(), _config.CACHE_DIR
        _config.CACHE_DIR = str(folder)
        try:
            return cast(
                _Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function)
            )
        finally:
            _config.CACHE_DIR = users


def is_cached(name: str) -> bool:
    return any(_folder().glob(f"*/*.{name}_{_folder().name}-*.nbc"))
