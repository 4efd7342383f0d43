"""Short vectors as Numba values, so that SIMD does not depend on the compiler's vectoriser.

Each becomes a plain LLVM vector, which LLVM splits into whatever registers the machine has
(AVX-512, AVX2, SSE2, NEON) with the same results on all. Lanes are unsigned and wrap around.
Operators work lane by lane, and a scalar on the right stands for that value in every lane.
The functions work only inside jitted code, and do not check bounds.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from ..stream import BLOCK, QUARTET

LANES = BLOCK
QUARTETS = LANES // QUARTET
GROUP = 16  # neighbouring lanes, within which bytes can be moved about cheaply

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
DOUBLE_WORDS, BITS = Vector(32, LANES), Vector(64, QUARTETS)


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


def _take(builder: Any, low: Any, high: Any, places: Sequence[int]) -> Any:
    """These lanes of two vectors laid end to end."""
    return builder.shuffle_vector(low, high, ir.VectorType(ir.IntType(32), len(places))([*places]))


def _join(builder: Any, vectors: list[Any]) -> Any:
    """Two, four or eight vectors of one length, laid end to end."""
    while len(vectors) > 1:
        pairs = zip(vectors[::2], vectors[1::2], strict=True)
        vectors = [_take(builder, low, high, range(2 * low.type.count)) for low, high in pairs]
    return vectors[0]


def _row(context: Any, builder: Any, signature: Any, values: Any, vector: Vector) -> Any:
    """The address of a row, given the array and the row's number as the first two arguments."""
    array = context.make_array(signature.args[0])(context, builder, values[0])
    row = context.cast(builder, values[1], signature.args[1], types.intp)
    first = builder.gep(array.data, [builder.mul(row, row.type(vector.count))])
    return builder.bitcast(first, vector.llvm.as_pointer())


@intrinsic
def load(_typing: Any, array: Any, row: Any) -> Any:
    """A row of a C-ordered array: uint8 or uint32 (row, LANES), or uint64 (row, QUARTETS)."""
    vector = {types.uint8: BYTES, types.uint32: DOUBLE_WORDS, types.uint64: BITS}[array.dtype]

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
def lane_numbers(_typing: Any) -> Any:
    """0, 1, 2, ..."""
    return _lower(BYTES, (), lambda _builder: BYTES.llvm(list(range(LANES))))


@intrinsic
def where(_typing: Any, mask: Any, yes: Any, no: Any) -> Any:
    return _lower(yes, (mask, yes, no), lambda builder, *values: builder.select(*values))


@intrinsic
def excess(_typing: Any, left: Any, right: Any) -> Any:
    """left - right, or 0 where that would be negative."""

    def emit(builder: Any, *values: Any) -> Any:
        kind, name = ir.FunctionType(BYTES.llvm, [BYTES.llvm] * 2), f"llvm.usub.sat.v{LANES}i8"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)

    return _lower(BYTES, (left, right), emit)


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
def as_words(_typing: Any, bits: Any) -> Any:
    """Reinterpret 64 bits for each quartet as a 16-bit word for each lane."""
    return _lower(WORDS, (bits,), lambda builder, bits: builder.bitcast(bits, WORDS.llvm))


def _lanes_of_two(places: Sequence[int]) -> Callable[..., Any]:
    """A function that takes these lanes from two vectors laid end to end."""

    @intrinsic
    def take(_typing: Any, low: Any, high: Any) -> Any:
        return _lower(low, (low, high), lambda builder, a, b: _take(builder, a, b, places))

    return take


evens, odds = (_lanes_of_two(range(first, 2 * LANES, 2)) for first in (0, 1))
# From lanes in the order (quartet, strip, game of the quartet) to (game, strip).
by_game = _lanes_of_two(
    np.arange(LANES).reshape(-1, GROUP, QUARTET).swapaxes(1, 2).ravel().tolist()
)


@intrinsic
def pick(_typing: Any, table: Any, index: Any) -> Any:
    """In each group of lanes, table[index]. Every index must be less than GROUP.

    Most processors have an instruction for this, but LLVM has no name for it that serves them all.
    """

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        name, width = _pick_instruction(*context.codegen().magic_tuple())
        part, parts = ir.VectorType(ir.IntType(8), width), []
        for first in range(0, LANES, width):
            table, index = (_take(builder, x, x, range(first, first + width)) for x in values)
            if name:
                kind = ir.FunctionType(part, [part, part])
                function = cgutils.get_or_insert_function(builder.module, kind, name)
                picked = builder.call(function, [table, index])
            else:
                picked = table
                for lane in map(ir.IntType(32), range(width)):
                    entry = builder.extract_element(table, builder.extract_element(index, lane))
                    picked = builder.insert_element(picked, entry, lane)
            parts.append(picked)
        return _join(builder, parts)

    return BYTES(table, index), emit


def _pick_instruction(triple: str, _processor: str, features: str) -> tuple[str, int]:
    """LLVM's name for it on this processor, or "" if there is none, and the lanes that it takes."""
    if triple.startswith(("aarch64", "arm64")):
        return "llvm.aarch64.neon.tbl1.v16i8", GROUP
    if "+avx2" in features.split(","):
        return "llvm.x86.avx2.pshuf.b", 2 * GROUP
    if "+ssse3" in features.split(","):
        return "llvm.x86.ssse3.pshuf.b.128", GROUP
    return "", GROUP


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
