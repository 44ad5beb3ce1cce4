"""The decorators that mark code as compiled. It all stays ordinary Python, and loads no numba."""

from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numpy as np

from engine.arrays import Records

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

unsigned = cast(Callable[[Any], int], np.uint32)
word = cast(Callable[[Any], int], np.uint64)
"""numba mixes signed and unsigned 64-bit integers into floats, so random bits meet only these."""

unregistered: list[tuple[Any, str]] = []
"""What has been marked since the compiler last looked, each with the name of its decorator."""


def compiled(function: _Function) -> _Function:
    """Let compiled code call a function. It can neither allocate an array nor return a record."""
    unregistered.append((function, "compiled"))
    return function


def allocating(function: _Function) -> _Function:
    """As `compiled`, for a function that makes arrays. Its arguments must not be record arrays."""
    unregistered.append((function, "allocating"))
    return function


def with_compiled_methods(named_tuple: _Function) -> _Function:
    """Let compiled code call the methods of a NamedTuple."""
    unregistered.append((named_tuple, "with_compiled_methods"))
    return named_tuple


def by_reference(named_tuple: _Result) -> _Result:
    """The same tuple. Compiled code passes it as one pointer, and so compiles much sooner."""
    return named_tuple


def copy_item(target: Records, to: int, source: Records, index: int) -> None:
    """Copy a record in one piece. numba's own assignment shuffles it byte by byte."""
    target[to] = source[index]


class EntryPoint(Generic[_Arguments, _Result]):
    """A compiled function for Python to call. It releases the GIL, and is cached under its name."""

    def __init__(self, function: Callable[_Arguments, _Result], name: str) -> None:
        self._function, self._name = function, name

    @cached_property
    def dispatcher(self) -> Any:
        return import_module("engine.jit.compiler").dispatcher_for(self._function, self._name)

    def __call__(self, *arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        return cast(_Result, self.dispatcher(*arguments, **keywords))
