"""Explicit vectors for numba code.

The kernels' inner loops are a few elements long, too short for the automatic vectoriser.
These are plain LLVM vectors, which LLVM splits to fit whatever CPU it compiles for.
Operators work lane by lane, and a scalar on the right is spread over the lanes.
Nothing here checks bounds.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model
from numpy.typing import NDArray

from kernels.jit import pasted

Lanes = Any  # A vector's Python annotation: it exists only inside compiled code.
Emit = Callable[..., ir.Value]

_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")
# A mask over more than one register is packed and unpacked again, which costs as much as the work.
DOUBLES = 8 if "+avx512f" in _FEATURES else 4
# For each byte, the numbers of its set bits, and then the others.
SET_BITS = np.argsort(~np.arange(256)[:, None] >> np.arange(8) & 1, kind="stable").astype("u4")


class Vector(types.Type):
    def __init__(self, element: types.Type, lanes: int) -> None:
        self.element = element
        self.lanes = lanes
        super().__init__(f"Vector({element}, {lanes})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        element = manager.lookup(vector.element).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.lanes))


def _shuffle(builder: Any, first: Any, second: Any, picks: list[int]) -> ir.Value:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(picks)), picks)
    return builder.shuffle_vector(first, second, mask)


def _spread(context: Any, builder: Any, value: Any, given: Any, vector: Vector) -> ir.Value:
    if isinstance(given, Vector):
        return value
    empty = ir.Constant(context.get_value_type(vector), None)
    scalar = context.cast(builder, value, given, vector.element)
    first = builder.insert_element(empty, scalar, ir.IntType(32)(0))
    return _shuffle(builder, first, empty, [0] * vector.lanes)


def _call(builder: Any, name: str, *values: Any) -> ir.Value:
    """Calls an LLVM intrinsic whose result has the type of its first argument."""
    vector = values[0].type
    if not name.startswith("x86"):
        name += f".v{vector.count}{vector.element.intrinsic_name}"
    kind = ir.FunctionType(vector, [value.type for value in values])
    return builder.call(
        cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}"), values
    )


def _emit(result: Any, arguments: tuple[Any, ...], emit: Emit) -> Any:
    """An intrinsic's signature and code, from `emit(context, builder, *values)`."""
    return result(*arguments), lambda context, builder, _, values: emit(context, builder, *values)


def _define(symbol: Any, on_floats: Emit | None, on_integers: Emit, compares: bool = False) -> None:
    class Typing(AbstractTemplate):
        def generic(self, arguments: tuple[Any, ...], keywords: Any) -> Any:
            left = arguments[0]
            if not isinstance(left, Vector):
                return None
            return (Vector(types.boolean, left.lanes) if compares else left)(*arguments)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> ir.Value:
        vector, other = signature.args
        emit = on_floats if on_floats and vector.element in types.real_domain else on_integers
        return emit(builder, values[0], _spread(context, builder, values[1], other, vector))

    infer_global(symbol)(Typing)
    for right in (Vector, types.Number):
        lower_builtin(symbol, Vector, right)(lower)


def _fusable(name: str) -> Emit:
    return lambda builder, left, right: getattr(builder, name)(left, right, flags=["contract"])


def _define_comparison(symbol: Any, sign: str) -> None:
    _define(
        symbol,
        lambda builder, left, right: builder.fcmp_ordered(sign, left, right),
        lambda builder, left, right: builder.icmp_signed(sign, left, right),
        compares=True,
    )


_define(operator.add, _fusable("fadd"), ir.IRBuilder.add)
_define(operator.sub, _fusable("fsub"), ir.IRBuilder.sub)
_define(operator.mul, _fusable("fmul"), ir.IRBuilder.mul)
_define(operator.and_, None, ir.IRBuilder.and_)
_define(operator.or_, None, ir.IRBuilder.or_)
_define(operator.xor, None, ir.IRBuilder.xor)
_define(operator.lshift, None, ir.IRBuilder.shl)
_define(operator.rshift, None, ir.IRBuilder.lshr)
_define_comparison(operator.lt, "<")
_define_comparison(operator.gt, ">")
_define_comparison(operator.ge, ">=")
_define_comparison(operator.ne, "!=")


@pasted
def on_cache_line(memory: NDArray[Any]) -> NDArray[Any]:
    """A view of the memory, 64 bytes shorter, that starts on a cache line."""
    line = 64 // memory.itemsize
    skip = -(np.int64(memory.ctypes.data) // memory.itemsize) % line
    return memory[skip : skip + len(memory) - line]


def _address(context: Any, builder: Any, array: Any, value: Any, index: Any, vector: Any) -> Any:
    data = context.make_array(array)(context, builder, value).data
    return builder.bitcast(builder.gep(data, [index]), vector.as_pointer())


@intrinsic(prefer_literal=True)
def load(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """Loads `lanes` elements of a contiguous array, from a flat index on."""
    vector = Vector(array.dtype, lanes.literal_value)

    def emit(context: Any, builder: Any, values: Any, at: Any, _: Any) -> ir.Value:
        kind = context.get_value_type(vector)
        return builder.load(_address(context, builder, array, values, at, kind), align=1, typ=kind)

    return _emit(vector, (array, types.intp, lanes), emit)


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, values: Any, at: Any, value: Any) -> ir.Value:
        builder.store(value, _address(context, builder, array, values, at, value.type), align=1)
        return context.get_dummy_value()

    if vector.element != array.dtype:
        return None
    return _emit(types.none, (array, types.intp, vector), emit)


@intrinsic
def prefetch_for_store(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, values: Any, at: Any) -> ir.Value:
        address = _address(context, builder, array, values, at, ir.IntType(8))
        flags = [ir.IntType(32)(flag) for flag in (1, 3, 1)]  # To write, to keep close, data.
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(flag.type for flag in flags)])
        prefetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(prefetch, [address, *flags])
        return context.get_dummy_value()

    return _emit(types.none, (array, types.intp), emit)


@intrinsic(prefer_literal=True)
def splat(_: Any, scalar: Any, lanes: Any) -> Any:
    vector = Vector(types.unliteral(scalar), lanes.literal_value)
    return _emit(vector, (scalar, lanes), lambda c, b, x, _: _spread(c, b, x, scalar, vector))


@intrinsic
def lanes_before(_: Any, previous: Any, vector: Any) -> Any:
    """What a load one element earlier would give."""
    picks = list(range(vector.lanes - 1, 2 * vector.lanes - 1))
    return _emit(vector, (previous, vector), lambda c, b, x, y: _shuffle(b, x, y, picks))


@intrinsic
def lanes_after(_: Any, vector: Any, following: Any) -> Any:
    """What a load one element later would give."""
    picks = list(range(1, vector.lanes + 1))
    return _emit(vector, (vector, following), lambda c, b, x, y: _shuffle(b, x, y, picks))


@intrinsic
def lane(_: Any, vector: Any, index: Any) -> Any:
    return _emit(vector.element, (vector, types.intp), lambda c, b, x, at: b.extract_element(x, at))


@intrinsic
def join(_: Any, first: Any, second: Any) -> Any:
    both = Vector(first.element, 2 * first.lanes)
    return _emit(both, (first, second), lambda c, b, x, y: _shuffle(b, x, y, [*range(both.lanes)]))


@intrinsic
def select(_: Any, mask: Any, chosen: Any, other: Any) -> Any:
    def emit(context: Any, builder: Any, where: Any, yes: Any, no: Any) -> ir.Value:
        return builder.select(where, yes, _spread(context, builder, no, other, chosen))

    return _emit(chosen, (mask, chosen, other), emit)


@intrinsic
def magnitude(_: Any, vector: Any) -> Any:
    return _emit(vector, (vector,), lambda c, b, x: _call(b, "fabs", x))


@intrinsic
def truncate(_: Any, vector: Any) -> Any:
    """Converts each lane to uint32. It must lie between 0 and 2 ** 31."""
    whole = Vector(types.uint32, vector.lanes)
    return _emit(whole, (vector,), lambda c, b, x: b.fptosi(x, c.get_value_type(whole)))


@intrinsic
def rough_inverse_root(_: Any, vector: Any) -> Any:
    """1 / sqrt(x) to at least 11 bits, which is several times faster than to all 53."""

    def emit(context: Any, builder: Any, value: Any) -> ir.Value:
        if vector.lanes == 8 and "+avx512f" in _FEATURES:
            return _call(builder, "x86.avx512.rsqrt14.pd.512", value, value, ir.IntType(8)(-1))
        single = builder.fptrunc(value, ir.VectorType(ir.FloatType(), vector.lanes))
        if vector.lanes == 4 and "+sse" in _FEATURES:
            return builder.fpext(_call(builder, "x86.sse.rsqrt.ps", single), value.type)
        ones = ir.Constant(single.type, [1.0] * vector.lanes)
        return builder.fpext(builder.fdiv(ones, _call(builder, "sqrt", single)), value.type)

    return _emit(vector, (vector,), emit)


@intrinsic
def sum_each(_: Any, first: Any, second: Any) -> Any:
    """Two lanes: the sum of `first` and the sum of `second`."""

    def emit(context: Any, builder: Any, left: Any, right: Any) -> ir.Value:
        lanes = first.lanes
        evens = [lane + side for lane in range(0, lanes, 2) for side in (0, lanes)]
        odds = [lane + 1 for lane in evens]
        sums = builder.fadd(*(_shuffle(builder, left, right, picks) for picks in (evens, odds)))
        while lanes > 2:
            lanes //= 2
            halves = (list(range(lanes)), list(range(lanes, 2 * lanes)))
            sums = builder.fadd(*(_shuffle(builder, sums, sums, picks) for picks in halves))
        return sums

    return _emit(Vector(first.element, 2), (first, second), emit)


@intrinsic
def as_int16(_: Any, vector: Any) -> Any:
    wide = Vector(types.int16, vector.lanes)
    return _emit(wide, (vector,), lambda c, b, x: b.sext(x, c.get_value_type(wide)))


@intrinsic
def interleave_as_int32(_: Any, even: Any, odd: Any) -> Any:
    wide = Vector(types.int32, 2 * even.lanes)
    picks = [lane + side for lane in range(even.lanes) for side in (0, even.lanes)]

    def emit(context: Any, builder: Any, first: Any, second: Any) -> ir.Value:
        return builder.sext(_shuffle(builder, first, second, picks), context.get_value_type(wide))

    return _emit(wide, (even, odd), emit)


@intrinsic
def unzip(_: Any, vector: Any) -> Any:
    """The even lanes and the odd lanes."""
    pair = types.UniTuple(Vector(vector.element, vector.lanes // 2), 2)

    def emit(context: Any, builder: Any, value: Any) -> ir.Value:
        picks = (list(range(first, vector.lanes, 2)) for first in (0, 1))
        return context.make_tuple(
            builder, pair, [_shuffle(builder, value, value, p) for p in picks]
        )

    return _emit(pair, (vector,), emit)


@intrinsic
def to_bits(_: Any, mask: Any) -> Any:
    """A mask as an unsigned integer, lane 0 lowest."""
    bits = types.Integer.from_bitwidth(mask.lanes, signed=False)
    return _emit(bits, (mask,), lambda c, b, x: b.bitcast(x, ir.IntType(mask.lanes)))


@intrinsic
def to_mask(_: Any, bits: Any) -> Any:
    mask = Vector(types.boolean, bits.bitwidth)
    return _emit(mask, (bits,), lambda c, b, x: b.bitcast(x, c.get_value_type(mask)))


@intrinsic
def count_bits(_: Any, word: Any) -> Any:
    return _emit(types.int64, (types.uint64,), lambda c, b, x: b.ctpop(x))


@intrinsic
def lowest_bit(_: Any, word: Any) -> Any:
    """The position of the lowest set bit. The word must not be 0."""
    return _emit(types.int64, (types.uint64,), lambda c, b, x: b.cttz(x, cgutils.true_bit))


@intrinsic(prefer_literal=True)
def bytes_within(_: Any, words: Any, others: Any, reaches: Any) -> Any:
    """Whether each byte of a lane is that near the other's, counting round from 255 to 0."""

    def emit(context: Any, builder: Any, left: Any, right: Any, reach: Any) -> ir.Value:
        octets = ir.VectorType(ir.IntType(8), words.lanes * words.element.bitwidth // 8)
        spread = _spread(context, builder, reach, reaches, words)
        value, centre, reach = (builder.bitcast(each, octets) for each in (left, right, spread))
        offset = builder.sub(value, builder.sub(centre, reach))
        excess = _call(builder, "usub.sat", offset, builder.add(reach, reach))
        return builder.icmp_unsigned("==", builder.bitcast(excess, left.type), left.type(None))

    return _emit(Vector(types.boolean, words.lanes), (words, others, reaches), emit)


@intrinsic
def transpose_twos(_: Any, first: Any, second: Any) -> Any:
    """Interleaves two vectors' even lanes, and their odd ones. Doing it again undoes it."""
    pair = types.UniTuple(first, 2)
    evens = [lane + side for lane in range(0, first.lanes, 2) for side in (0, first.lanes)]

    def emit(context: Any, builder: Any, left: Any, right: Any) -> ir.Value:
        picks = evens, [lane + 1 for lane in evens]
        return context.make_tuple(builder, pair, [_shuffle(builder, left, right, p) for p in picks])

    return _emit(pair, (first, second), emit)


def _twos(context: Any, builder: Any, kinds: Any, values: Any, at: Any, base: Any) -> list[Any]:
    """Where the twos of a vector lie in the first array, by the second's indices from `at` on."""
    places, two = [], ir.VectorType(ir.DoubleType(), 2)
    for number in range(DOUBLES // 2):
        entry = builder.add(at, at.type(number))
        index = builder.load(_address(context, builder, kinds[1], values[1], entry, ir.IntType(32)))
        index = builder.add(builder.zext(index, at.type), base)
        places.append(_address(context, builder, kinds[0], values[0], index, two))
    return places


@intrinsic
def gather_twos(_: Any, array: Any, base: Any, indices: Any, at: Any) -> Any:
    """Loads two doubles from each of the places that uint32 `indices` give, counted from `base`."""

    def emit(context: Any, builder: Any, doubles: Any, start: Any, table: Any, at: Any) -> ir.Value:
        places = _twos(context, builder, (array, indices), (doubles, table), at, start)
        parts = [builder.load(place, align=8) for place in places]
        while len(parts) > 1:
            picks = list(range(2 * parts[0].type.count))
            parts = [
                _shuffle(builder, parts[n], parts[n + 1], picks) for n in range(0, len(parts), 2)
            ]
        return parts[0]

    return _emit(Vector(types.float64, DOUBLES), (array, types.intp, indices, types.intp), emit)


@intrinsic
def transfer_twos(_: Any, array: Any, indices: Any, sources: Any, sinks: Any, vector: Any) -> Any:
    """Takes each two from one such place and adds it at another, in order."""

    def emit(context: Any, builder: Any, doubles: Any, table: Any, *rest: Any) -> ir.Value:
        *starts, value = rest
        arrays, zero = ((array, indices), (doubles, table)), starts[0].type(0)
        sides = [_twos(context, builder, *arrays, start, zero) for start in starts]
        for number, places in enumerate(zip(*sides, strict=True)):
            two = _shuffle(builder, value, value, [2 * number, 2 * number + 1])
            for place, change in zip(places, (builder.fsub, builder.fadd), strict=True):
                builder.store(change(builder.load(place, align=8), two), place, align=8)
        return context.get_dummy_value()

    return _emit(types.none, (array, indices, types.intp, types.intp, vector), emit)
