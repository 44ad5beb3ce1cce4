"""Names for array types, and arrays of named records."""

import mmap
from typing import Annotated, Any, TypeVar, cast, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Records = NDArray[np.void]

# Indices are stored unsigned, which spares compiled code the test for a negative one.
Index = Annotated[int, np.uint32]
Small = Annotated[int, np.uint16]
Byte = Annotated[int, np.uint8]
Bits = Annotated[int, np.uint64]
Count = Annotated[int, np.int64]
Real = Annotated[float, np.float64]
Rough = Annotated[float, np.float32]
Flag = Annotated[bool, np.bool_]
Reals = Annotated[Floats, np.float64]
Counts = Annotated[Integers, np.int64]
Indices = Annotated[Integers, np.uint32]
Smalls = Annotated[Integers, np.uint16]
Marks = Annotated[Integers, np.uint8]

_Array = TypeVar("_Array", bound=NDArray[Any])


def layout(*classes: type, width: int = 0, **shapes: tuple[int, ...]) -> np.dtype[np.void]:
    """The dtype whose records have the annotated attributes of some classes.

    An attribute that is an array has `width` items, unless its shape is given.
    """
    columns = []
    for fields in classes:
        for name, hint in get_type_hints(fields, include_extras=True).items():
            usual = (width,) if hint in (Reals, Counts, Indices, Marks, Smalls) else ()
            columns.append((name, get_args(hint)[1], shapes.get(name, usual)))
    return np.dtype((np.record, np.dtype(columns, align=True)))


def frozen(array: _Array) -> _Array:
    """The same array, made read-only."""
    array.setflags(write=False)
    return array


def copy_bytes(array: _Array) -> _Array:
    """A copy in one piece. numpy copies records field by field, which is many times slower."""
    return cast(
        _Array, array.view(np.uint8).copy().view(array.dtype) if array.size else array.copy()
    )


def reserved(count: int, dtype: np.dtype[np.void]) -> Records:
    """Zeros that take memory only as they are written to, and give it back when they are dropped."""
    return np.frombuffer(mmap.mmap(-1, count * dtype.itemsize), dtype)
