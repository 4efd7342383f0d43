"""Short vectors as Numba values, so that SIMD does not depend on the compiler's vectoriser.

Each becomes a plain LLVM vector, which LLVM splits into whatever registers the machine has
(AVX-512, AVX2, SSE2, NEON) with the same results on all. Lanes are unsigned and wrap around.
Operators work lane by lane, and a scalar on the right stands for that value in every lane.
The functions work only inside jitted code, and do not check bounds.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

LANES = 128
STREAMS = 8

# Callers leave out an intrinsic's first argument, which Numba's own annotations do not allow for.
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic


class Vector(types.Type):
    def __init__(self, bits: int, count: int) -> None:
        self.bits, self.count = bits, count
        self.llvm = ir.VectorType(ir.IntType(bits), count)
        # The module's name keeps two copies of the package on one worker apart.
        super().__init__(f"{__name__}.Vector({bits}, {count})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.llvm)  # type: ignore[no-untyped-call]


MASK, BYTES, WORDS = Vector(1, LANES), Vector(8, LANES), Vector(16, LANES)
LONG_WORDS, STATE = Vector(32, LANES), Vector(64, STREAMS)


def _lower(result: Any, arguments: tuple[Any, ...], emit: Callable[..., Any]) -> tuple[Any, Any]:
    """What an intrinsic returns: its signature, and code made by `emit(builder, *values)`."""
    return result(*arguments), lambda _context, builder, _signature, values: emit(builder, *values)


def _spread(builder: Any, value: Any, vector: Any) -> Any:
    """`value` if it is a vector already, else the integer `value` in every lane."""
    if isinstance(value.type, ir.VectorType):
        return value
    resize = builder.trunc if value.type.width > vector.element.width else builder.zext
    first = builder.insert_element(vector(None), resize(value, vector.element), ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), vector.count)(None))


def _row(context: Any, builder: Any, signature: Any, values: Any, vector: Vector) -> Any:
    """The address of a row, given the array and the row's number as the first two arguments."""
    array = context.make_array(signature.args[0])(context, builder, values[0])
    row = context.cast(builder, values[1], signature.args[1], types.intp)
    first = builder.gep(array.data, [builder.mul(row, row.type(vector.count))])
    return builder.bitcast(first, vector.llvm.as_pointer())


@intrinsic
def load(_typing: Any, array: Any, row: Any) -> Any:
    """A row of a C-ordered array: uint8 or uint32 (row, LANES), or uint64 (row, STREAMS)."""
    vector = {types.uint8: BYTES, types.uint32: LONG_WORDS, types.uint64: STATE}[array.dtype]

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_row(context, builder, signature, values, vector), align=1)

    return vector(array, row), emit


@intrinsic
def store(_typing: Any, array: Any, row: Any, vector: Any) -> Any:
    """Write a vector to a row of an array of the kind that `load` reads."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _row(context, builder, signature, values, vector), align=1)

    return types.void(array, row, vector), emit


@intrinsic
def full(_typing: Any, value: Any) -> Any:
    """The byte `value` in every lane."""
    return _lower(BYTES, (value,), lambda builder, value: _spread(builder, value, BYTES.llvm))


@intrinsic
def where(_typing: Any, mask: Any, yes: Any, no: Any) -> Any:
    return _lower(yes, (mask, yes, no), lambda builder, *values: builder.select(*values))


@intrinsic
def count(_typing: Any, mask: Any) -> Any:
    """How many lanes of a mask are true."""

    def emit(builder: Any, mask: Any) -> Any:
        return builder.trunc(
            builder.ctpop(builder.bitcast(mask, ir.IntType(LANES))), ir.IntType(64)
        )

    return _lower(types.int64, (mask,), emit)


@intrinsic
def next_lane(_typing: Any, mask: Any, start: Any) -> Any:
    """The first true lane from `start` on, or LANES if there is none. `start` may be LANES."""
    bits, number = ir.IntType(LANES), ir.IntType(64)

    def emit(builder: Any, mask: Any, start: Any) -> Any:
        from_start = builder.shl(bits(-1), builder.zext(start, bits))
        lane = builder.cttz(builder.and_(builder.bitcast(mask, bits), from_start), ir.IntType(1)(0))
        is_inside = builder.icmp_unsigned("<", start, number(LANES))
        return builder.select(is_inside, builder.trunc(lane, number), number(LANES))

    return _lower(types.int64, (mask, types.int64), emit)


@intrinsic
def high_half(_typing: Any, words: Any, factor: Any) -> Any:
    """(words * factor) >> 16, as bytes."""
    wide = ir.VectorType(ir.IntType(32), LANES)

    def emit(builder: Any, words: Any, factor: Any) -> Any:
        factors = builder.zext(_spread(builder, factor, WORDS.llvm), wide)
        product = builder.mul(builder.zext(words, wide), factors)
        return builder.trunc(builder.lshr(product, wide([16] * LANES)), BYTES.llvm)

    return _lower(BYTES, (words, factor), emit)


@intrinsic
def low_byte(_typing: Any, words: Any) -> Any:
    return _lower(BYTES, (words,), lambda builder, words: builder.trunc(words, BYTES.llvm))


@intrinsic
def as_words(_typing: Any, parts: Any) -> Any:
    """Reinterpret the bits of four STATE vectors as a 16-bit word for each lane."""

    def emit(builder: Any, parts: Any) -> Any:
        vectors = cgutils.unpack_tuple(builder, parts)
        while len(vectors) > 1:
            length = 2 * vectors[0].type.count
            both = ir.VectorType(ir.IntType(32), length)(list(range(length)))
            pairs = zip(vectors[::2], vectors[1::2], strict=True)
            vectors = [builder.shuffle_vector(low, high, both) for low, high in pairs]
        return builder.bitcast(vectors[0], WORDS.llvm)

    return _lower(WORDS, (parts,), emit)


def _every_other(first: int) -> Callable[..., Any]:
    places = ir.VectorType(ir.IntType(32), LANES)(list(range(first, 2 * LANES, 2)))
    return lambda builder, low, high: builder.shuffle_vector(low, high, places)


@intrinsic
def evens(_typing: Any, low: Any, high: Any) -> Any:
    """Lanes 0, 2, 4, ... of two vectors laid end to end."""
    return _lower(BYTES, (low, high), _every_other(0))


@intrinsic
def odds(_typing: Any, low: Any, high: Any) -> Any:
    """Lanes 1, 3, 5, ... of two vectors laid end to end."""
    return _lower(BYTES, (low, high), _every_other(1))


def _define(function: Any, emit: Callable[..., Any], result: Vector | None = None) -> None:
    """Teach Numba `function(vector, vector or scalar)`, as code made by `emit(builder, a, b)`."""

    def infer(left: Any, right: Any) -> Vector | None:
        return (result or left) if isinstance(left, Vector) else None

    def lower(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        left, right = values
        return emit(builder, left, _spread(builder, right, left.type))

    register: Callable[..., Any] = type_callable(function)
    register(lambda _context: infer)
    for right in (Vector, types.Integer):
        lower_builtin(function, Vector, right)(lower)


def _compare(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.icmp_unsigned(sign, a, b)


def _choose(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(builder.icmp_unsigned(sign, a, b), a, b)


_define(operator.add, ir.IRBuilder.add)
_define(operator.sub, ir.IRBuilder.sub)
_define(operator.mul, ir.IRBuilder.mul)
_define(operator.and_, ir.IRBuilder.and_)
_define(operator.or_, ir.IRBuilder.or_)
_define(operator.xor, ir.IRBuilder.xor)
_define(operator.lshift, ir.IRBuilder.shl)
_define(operator.rshift, ir.IRBuilder.lshr)
_define(operator.eq, _compare("=="), MASK)
_define(operator.lt, _compare("<"), MASK)
_define(operator.le, _compare("<="), MASK)
_define(operator.ge, _compare(">="), MASK)
_define(min, _choose("<"))
_define(max, _choose(">"))
