"""Unpacks sections, and counts the blocks that differ between two chunks."""

import numpy as np
from numpy.typing import NDArray

from tickbench.base.compiled import Bytes, Ints, compiled
from tickbench.worlds.comparison import BAND_FLOORS
from tickbench.worlds.regions import Damage
from tickbench.worlds.scan import DATA_AT, ENTRIES, FIRST_ENTRY, LONGS, SECTION_ROWS
from tickbench.worlds.states import NAME_BITS, SHAPE_BITS

BLOCKS = 4096
Indices = NDArray[np.uint16]
Chunk = tuple[Bytes, Ints, Ints, bool]
"""A chunk's NBT, sections, and palette entries' codes, and whether its indices span longs."""

_HALF = BLOCKS // 2  # every band starts at a multiple of 8 layers
_LANES = 4
_ROW_OF_ZERO = SECTION_ROWS // 2


@compiled
def _long_at(data: Bytes, at: int) -> np.uint64:
    value = np.uint64(0)
    for offset in range(8):
        value = value << np.uint64(8) | np.uint64(data[np.uint64(at + offset)])
    return value


@compiled
def _unpack_nibbles(packed: Bytes, indices: Indices) -> None:
    for long in range(BLOCKS // 16):
        for byte in range(8):
            pair = packed[np.uint64(8 * long + 7 - byte)]
            indices[np.uint64(16 * long + 2 * byte)] = pair & 15
            indices[np.uint64(16 * long + 2 * byte + 1)] = pair >> 4


@compiled
def _unpack_five_bits(packed: Bytes, indices: Indices) -> None:
    """Unpacks the second commonest width. Knowing it, the compiler unrolls the inner loop."""
    whole = BLOCKS // 12
    for long in range(whole):
        value = _long_at(packed, 8 * long)
        for slot in range(12):
            indices[np.uint64(12 * long + slot)] = value >> np.uint64(5 * slot) & np.uint64(31)
    _unpack_padded(packed[8 * whole :], 5, indices[12 * whole :])


@compiled
def _unpack_padded(packed: Bytes, bits: int, indices: Indices) -> None:
    mask, per_long = np.uint64((1 << bits) - 1), 64 // bits
    for long in range(len(packed) // 8):
        value = _long_at(packed, 8 * long)
        for index in range(long * per_long, min(len(indices), (long + 1) * per_long)):
            indices[np.uint64(index)] = value & mask
            value >>= np.uint64(bits)


@compiled
def _unpack_spanning(packed: Bytes, bits: int, indices: Indices) -> None:
    for index in range(BLOCKS):
        long, shift = divmod(index * bits, 64)
        value = _long_at(packed, 8 * long) >> np.uint64(shift)
        if shift + bits > 64:
            value |= _long_at(packed, 8 * long + 8) << np.uint64(64 - shift)
        indices[index] = value & np.uint64((1 << bits) - 1)


@compiled
def unpack(chunk: Chunk, row: int, indices: Indices) -> None:
    """Fills in a section's palette indices: x runs fastest, then z, then y."""
    data, sections, _, spans = chunk
    entries, start, longs = sections[row, ENTRIES], sections[row, DATA_AT], sections[row, LONGS]
    if entries <= 1:
        for index in range(BLOCKS):
            indices[index] = 0
        return
    bits = 4
    while 1 << bits < entries:
        bits += 1
    if longs != (BLOCKS * bits // 64 if spans else -(-BLOCKS // (64 // bits))):
        raise Damage("a section's block data has the wrong length for its palette")
    packed = data[start : start + 8 * longs]
    if bits == 4:
        _unpack_nibbles(packed, indices)
    elif spans:
        _unpack_spanning(packed, bits, indices)
    elif bits == 5:
        _unpack_five_bits(packed, indices)
    else:
        _unpack_padded(packed, bits, indices)
    largest = np.uint16(0)
    for index in range(BLOCKS):
        largest = max(largest, indices[index])
    if largest >= entries:
        raise Damage("a block lies outside its section's palette")


@compiled
def _code(chunk: Chunk, row: int, index: int) -> int:
    _, sections, codes, _ = chunk
    return int(codes[sections[row, FIRST_ENTRY] + index]) if sections[row, ENTRIES] else 0


@compiled
def _note(code_a: int, code_b: int, blocks: int, counts: Ints, substitutions: Ints) -> None:
    if code_a != code_b:
        name_a = code_a >> SHAPE_BITS & (1 << NAME_BITS) - 1
        name_b = code_b >> SHAPE_BITS & (1 << NAME_BITS) - 1
        substitutions[name_a, name_b] += blocks
        counts[1] += blocks
        counts[2] += blocks * (name_a != name_b)
        counts[3] += blocks * ((code_a ^ code_b) % (1 << SHAPE_BITS) != 0)


@compiled
def _is_stored_alike(a: Chunk, b: Chunk, row: int) -> bool:
    entries, longs = a[1][row, ENTRIES], a[1][row, LONGS]
    if entries != b[1][row, ENTRIES] or longs != b[1][row, LONGS] or a[3] != b[3]:
        return False
    for index in range(entries):
        if _code(a, row, index) != _code(b, row, index):
            return False
    data_a, data_b = a[0][a[1][row, DATA_AT] :], b[0][b[1][row, DATA_AT] :]
    changed = np.uint8(0)
    for index in range(8 * longs):
        changed = max(changed, np.uint8(data_a[index] ^ data_b[index]))
    return bool(changed == 0)


@compiled
def _count_half(
    a: Chunk,
    b: Chunk,
    row: int,
    half_a: Indices,
    half_b: Indices,
    pairs: Indices,
    counts: Ints,
    substitutions: Ints,
) -> None:
    """Tallies pairs of indices first, so that states are looked at per pair and not per block."""
    size_a, size_b = max(1, a[1][row, ENTRIES]), max(1, b[1][row, ENTRIES])
    if size_a * size_b * _LANES > len(pairs):
        for index in range(_HALF):
            _note(
                _code(a, row, half_a[index]), _code(b, row, half_b[index]), 1, counts, substitutions
            )
        return
    for index in range(_HALF):
        half_a[index] = (half_a[index] * size_b + half_b[index]) * _LANES
    # Neighbours are mostly alike: with a counter for each lane, they do not wait for one another.
    for group in range(_HALF // _LANES):
        for lane in range(_LANES):
            pairs[np.uint64(half_a[np.uint64(group * _LANES + lane)] + lane)] += 1
    for index_a in range(size_a):
        for index_b in range(size_b):
            cell, blocks = (index_a * size_b + index_b) * _LANES, 0
            for lane in range(_LANES):
                blocks += pairs[np.uint64(cell + lane)]
                pairs[np.uint64(cell + lane)] = 0
            if blocks:
                _note(_code(a, row, index_a), _code(b, row, index_b), blocks, counts, substitutions)


@compiled
def _rows_in_use(a: Chunk, b: Chunk) -> tuple[int, int]:
    """The sections to compare: y 0 to 255, or -64 to 319 with blocks below 0, and any beyond."""
    first, end = _ROW_OF_ZERO, _ROW_OF_ZERO + 16
    for row in range(SECTION_ROWS):
        if a[1][row, ENTRIES] or b[1][row, ENTRIES]:
            first, end = min(first, row), max(end, row + 1)
    if first < _ROW_OF_ZERO:
        return min(first, _ROW_OF_ZERO - 4), max(end, _ROW_OF_ZERO + 20)
    return first, end


@compiled
def count_differences(
    a: Chunk, b: Chunk, scratch: Indices, by_band: Ints, substitutions: Ints
) -> None:
    """Adds the blocks compared, and those that differ in state, name and shape, to `by_band`.

    `scratch` has three rows, of which the last holds zeros before and after.
    """
    first, end = _rows_in_use(a, b)
    for row in range(first, end):
        is_uniform = a[1][row, ENTRIES] <= 1 and b[1][row, ENTRIES] <= 1
        is_alike = not is_uniform and _is_stored_alike(a, b, row)
        if not is_uniform:
            unpack(a, row, scratch[0])  # even if alike, since both may have the same damage
        if not is_uniform and not is_alike:
            unpack(b, row, scratch[1])
        for half in range(2):
            band = 0
            for floor in BAND_FLOORS:
                band += 16 * (row - _ROW_OF_ZERO) + 8 * half >= floor
            counts = by_band[band]
            counts[0] += _HALF
            if is_uniform:
                _note(_code(a, row, 0), _code(b, row, 0), _HALF, counts, substitutions)
            elif not is_alike:
                half_a, half_b = scratch[0][half * _HALF :], scratch[1][half * _HALF :]
                _count_half(a, b, row, half_a, half_b, scratch[2], counts, substitutions)
