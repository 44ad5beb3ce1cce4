"""Handing the marked functions to numba."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

import numba
from numba.core import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import overload_method, register_jitable

from engine.jit import lowering, marks  # noqa: F401 (importing `lowering` registers it)
from engine.jit.cache import SealedCache


class _InlinedLibrary(JITCodeLibrary):  # type: ignore[misc]
    """The code of a function that is only ever inlined. It is optimised once, in the entry point.

    By itself numba optimises each function with all that it calls, and makes machine code of that.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _InliningCompiler(Compiler):  # type: ignore[misc]
    """numba's compiler, stopping short of machine code."""

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        context = self.state.targetctx
        self.state.library = _InlinedLibrary(context.codegen(), function.__qualname__)
        self.state.flags.no_compile = True
        result = super().compile_extra(function)
        # Callers find it by its entry point, which has to be a built-in function but is never called.
        stand_in = object().__sizeof__
        context.insert_user_function(stand_in, result.fndesc, [result.library])
        return result._replace(entry_point=stand_in)


_INLINED = {
    "pipeline_class": _InliningCompiler,
    "forceinline": True,
    "no_cfunc_wrapper": True,
    "no_cpython_wrapper": True,
    "error_model": "numpy",
    "_nrt": False,
}


_methods: dict[str, dict[type, Callable[..., Any]]] = {}
"""By name and owner. numba asks only the first overload of a name, so that one serves all owners."""


def _register_method(owner: type, method: Callable[..., Any]) -> None:
    owners = _methods.setdefault(method.__name__, {})
    owners[owner] = method
    if len(owners) > 1:
        return

    @wraps(method)
    def implementation(self: Any, *arguments: Any) -> Any:
        return owners.get(self.instance_class)

    register = overload_method(
        types.NamedTuple, method.__name__, jit_options=_INLINED, strict=False
    )
    register(implementation)


def _register(marked: Any, decorator: str) -> None:
    if decorator == "compiled":
        register_jitable(**_INLINED)(marked)
    elif decorator == "allocating":
        register_jitable(_nrt=True, error_model="numpy")(marked)
    else:
        for name, method in inspect.getmembers(marked, inspect.isfunction):
            if not name.startswith("_"):
                _register_method(marked, method)


def dispatcher_for(function: Callable[..., Any], name: str) -> Any:
    with global_compiler_lock:
        while marks.unregistered:
            _register(*marks.unregistered.pop())
    # Its symbols are named after it, and must differ from those of its other variants.
    function.__qualname__ = name
    dispatcher = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, _nrt=False)(
        function
    )
    dispatcher._cache = SealedCache(name)
    return dispatcher
