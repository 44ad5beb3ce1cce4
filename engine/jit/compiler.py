"""Handing the marked functions to numba."""

from collections.abc import Callable
from typing import Any

import numba
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import register_jitable

from engine.jit import marks
from engine.jit.cache import SealedCache

_INLINED = {
    "forceinline": True,
    "no_cfunc_wrapper": True,
    "error_model": "numpy",
    "_nrt": False,
}
_REGISTER = {
    "compiled": lambda function: register_jitable(**_INLINED)(function),
    "allocating": lambda function: register_jitable(_nrt=True, error_model="numpy")(function),
}


def dispatcher_for(function: Callable[..., Any], name: str) -> Any:
    with global_compiler_lock:
        while marks.unregistered:
            marked, decorator = marks.unregistered.pop()
            _REGISTER[decorator](marked)
    # Its symbols are named after it, and must differ from those of its other variants.
    function.__qualname__ = name
    dispatcher = numba.njit(nogil=True, error_model="numpy")(function)
    dispatcher._cache = SealedCache(name)
    return dispatcher
