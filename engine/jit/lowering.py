"""What `by_reference`, `copy_item` and the vector operations are in compiled code."""

import hashlib
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    lower_builtin,
    lower_getattr_generic,
    models,
    register_model,
    type_callable,
)

from engine.jit.marks import by_reference, copy_item
from engine.jit.vectors import LONGEST, best_of, put

_INT, _WORD = ir.IntType(32), ir.IntType(64)


class Reference(types.Type):  # type: ignore[misc]
    """A pointer to a named tuple on the stack. Once all is inlined, nothing is left of it."""

    def __init__(self, referent: Any) -> None:
        self.referent = referent
        # The name goes into every symbol, so it is kept short.
        digest = hashlib.sha256(referent.name.encode()).hexdigest()[:16]
        super().__init__(f"{referent.instance_class.__name__}_{digest}")

    def field_type(self, name: str) -> Any:
        """A tuple within is a reference too, so that only what is used is loaded."""
        held = self.referent[self.referent.fields.index(name)]
        return Reference(held) if isinstance(held, types.NamedTuple) else held


@register_model(Reference)
class _Pointer(models.PrimitiveModel):  # type: ignore[misc]
    """How a reference is held in machine code."""

    def __init__(self, manager: Any, reference: Reference) -> None:
        held = manager.lookup(reference.referent).get_value_type()
        super().__init__(manager, reference, held.as_pointer())


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    """A reference has its tuple's fields."""

    key = Reference

    def generic_resolve(self, reference: Reference, name: str) -> Any:
        return reference.field_type(name) if name in reference.referent.fields else None


def _load_field(context: Any, builder: Any, reference: Reference, pointer: Any, name: str) -> Any:
    index = reference.referent.fields.index(name)
    field = cgutils.gep_inbounds(builder, pointer, 0, index)
    return field if isinstance(reference.referent[index], types.NamedTuple) else builder.load(field)


def _put_on_stack(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return cgutils.alloca_once_value(builder, arguments[0])


def _copy_bytes(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    def item(place: int) -> Any:
        kind = signature.args[place]
        array = context.make_array(kind)(context, builder, arguments[place])
        index = context.cast(builder, arguments[place + 1], signature.args[place + 1], types.intp)
        return cgutils.get_item_pointer(
            context, builder, kind, array, [index], boundscheck=context.enable_boundscheck
        )

    size = context.get_constant(types.intp, signature.args[0].dtype.size)
    cgutils.raw_memcpy(builder, item(0), item(2), size, 1)
    return context.get_dummy_value()


def _row_pointer(context: Any, builder: Any, kind: Any, row: Any) -> Any:
    vector = ir.VectorType(ir.DoubleType(), min(kind.shape[0], LONGEST))
    return builder.bitcast(
        context.make_array(kind)(context, builder, row).data, vector.as_pointer()
    )


def _shuffled(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, len(order))(order))


def _best_of(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    best = values = builder.load(
        _row_pointer(context, builder, signature.args[0], arguments[0]), align=8
    )
    count, apart = values.type.count, 1
    while apart < count:
        other = _shuffled(builder, best, [min(place ^ apart, count - 1) for place in range(count)])
        best = builder.select(builder.fcmp_ordered(">", other, best), other, best)
        apart *= 2
    equal = builder.fcmp_ordered("==", values, _shuffled(builder, best, [0] * count))
    bits = builder.zext(builder.bitcast(equal, ir.IntType(count)), _WORD)
    return context.make_tuple(
        builder, signature.return_type, [builder.extract_element(best, _INT(0)), bits]
    )


def _put(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    row, place, value = arguments
    pointer = _row_pointer(context, builder, signature.args[0], row)
    count = pointer.type.pointee.count
    bits = ir.VectorType(_WORD, count)
    # The mask is a window on a table. From a comparison LLVM makes a masked store, which is slow.
    table = ir.ArrayType(_WORD, 2 * count - 1)([0] * (count - 1) + [-1] + [0] * (count - 1))
    window = builder.gep(
        context.insert_unique_const(builder.module, ".mask", table),
        [_INT(0), builder.sub(_WORD(count - 1), place)],
    )
    mask = builder.load(builder.bitcast(window, bits.as_pointer()), align=8)
    new = builder.insert_element(bits(None), builder.bitcast(value, _WORD), _INT(0))
    pointer = builder.bitcast(pointer, bits.as_pointer())
    kept = builder.and_(builder.load(pointer, align=8), builder.not_(mask))
    builder.store(
        builder.or_(kept, builder.and_(_shuffled(builder, new, [0] * count), mask)),
        pointer,
        align=8,
    )
    return context.get_dummy_value()


type_callable(best_of)(lambda context: lambda row: types.Tuple((types.float64, types.int64)))
lower_builtin(best_of, types.NestedArray)(_best_of)
type_callable(put)(
    lambda context: lambda row, place, value: types.none(row, types.int64, types.float64)
)
lower_builtin(put, types.NestedArray, types.int64, types.float64)(_put)
lower_getattr_generic(Reference)(_load_field)
type_callable(by_reference)(lambda context: lambda named_tuple: Reference(named_tuple))
lower_builtin(by_reference, types.NamedTuple)(_put_on_stack)
type_callable(copy_item)(lambda context: lambda target, to, source, index: types.none)
lower_builtin(copy_item, types.Array, types.Integer, types.Array, types.Integer)(_copy_bytes)
