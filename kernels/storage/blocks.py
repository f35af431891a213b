"""Sections of block states: dense, or as a palette with indices of 8 bits or fewer.

In the arena of 16-bit words a section is room for its palette, then its indices. A dense one is
just its states. A section that outgrows its width moves to the arena's end, one width up.
"""

import numpy as np
from numpy.typing import ArrayLike

from kernels.arrays import Bytes, Indices, Ints
from kernels.jit import compiled, inlined
from kernels.storage.store import CELLS, Store, Values

DENSE = 16
WIDTHS = {"dense": (DENSE,), "bytes": (0, 8, DENSE), "packed": (0, 1, 2, 4, 8, DENSE)}
"""The bits per block that each layout may use. With 0, a section is its one state."""
_START, _BITS, _ENTRIES = range(3)
_u = np.uint64  # so that numba emits no test for a negative index


class Sections(Store):
    VALUES = 2**16

    def __init__(self, states: ArrayLike, layout: str = "packed") -> None:
        if layout not in WIDTHS:
            raise ValueError(f"layout must be one of {', '.join(WIDTHS)}, not {layout!r}")
        rows = self._rows(states)
        self._widths = np.array(WIDTHS[layout], np.int32)
        self._headers = np.zeros((len(rows), 3), np.int32)
        self._arena = np.empty(len(rows) * sum(map(_words, WIDTHS[layout])), np.uint16)
        self._slots = np.zeros(self.VALUES, np.uint16)
        self._used = _encode_all(self._headers, self._arena, self._widths, self._slots, rows)

    @property
    def bits(self) -> Ints:
        """The bits per block of each section."""
        return self._headers[:, _BITS].copy()

    @property
    def nbytes(self) -> int:
        return int(self.bits.sum()) * CELLS // 8 + 2 * int(self._headers[:, _ENTRIES].sum())

    def _read(self, places: Indices, values: Values) -> None:
        _read(self._headers, self._arena, places, values)

    def _write(self, places: Indices, values: Values) -> None:
        self._used = _write(
            self._headers, self._arena, self._widths, self._slots, self._used, places, values
        )

    def _decode(self, rows: Indices, cells: Values) -> None:
        _decode_rows(self._headers, self._arena, rows, cells)


@compiled
def _words(bits: int) -> int:
    return CELLS if bits == DENSE else (1 << bits) + CELLS * bits // 16


@inlined
def _pack(states: Values, slots: Values, bits: int, indices: Bytes) -> None:
    for byte in range(CELLS * bits // 8):
        packed = 0
        for part in range(8 // bits):
            packed |= (slots[states[_u(byte * (8 // bits) + part)]] - 1) << bits * part
        indices[_u(byte)] = packed


@inlined
def _unpack(indices: Bytes, palette: Values, bits: int, states: Values) -> None:
    for byte in range(CELLS * bits // 8):
        packed = indices[_u(byte)]
        for part in range(8 // bits):
            index = packed >> bits * part & (1 << bits) - 1
            states[_u(byte * (8 // bits) + part)] = palette[_u(index)]


@compiled
def _encode(
    header: Ints, arena: Values, widths: Ints, slots: Values, used: int, states: Values
) -> int:
    """Encodes a section in the first of `widths` that fits, and returns the arena's new end.

    `slots` holds zeros before and after, and meanwhile each state's palette index plus one.
    """
    palette, entries = arena[used:], 0
    for cell in range(CELLS if widths[0] != DENSE else 0):
        if not slots[states[cell]]:
            palette[entries] = states[cell]
            entries += 1
            slots[states[cell]] = entries
    bits = DENSE
    for width in widths[::-1]:
        if entries <= 1 << width:
            bits = width

    if 0 < bits < DENSE:
        indices = arena[used + (1 << bits) :].view(np.uint8)
        # With the width as a constant, the compiler unrolls each loop.
        if bits == 1:
            _pack(states, slots, 1, indices)
        elif bits == 2:
            _pack(states, slots, 2, indices)
        elif bits == 4:
            _pack(states, slots, 4, indices)
        else:
            _pack(states, slots, 8, indices)
    for entry in range(entries):
        slots[palette[entry]] = 0
    if bits == DENSE:
        entries = 0
        for cell in range(CELLS):
            palette[cell] = states[cell]
    header[_START], header[_BITS], header[_ENTRIES] = used, bits, entries
    return used + _words(bits)


@compiled
def _decode(header: Ints, arena: Values, states: Values) -> None:
    bits, palette = header[_BITS], arena[header[_START] :]
    if bits == DENSE:
        for cell in range(CELLS):
            states[cell] = palette[cell]
    elif bits == 0:
        states[:] = palette[0]
    else:
        indices = palette[1 << bits :].view(np.uint8)
        if bits == 1:
            _unpack(indices, palette, 1, states)
        elif bits == 2:
            _unpack(indices, palette, 2, states)
        elif bits == 4:
            _unpack(indices, palette, 4, states)
        else:
            _unpack(indices, palette, 8, states)


@compiled
def _encode_all(headers: Ints, arena: Values, widths: Ints, slots: Values, rows: Values) -> int:
    used = 0
    for row in range(len(rows)):
        used = _encode(headers[row], arena, widths, slots, used, rows[row])
    return used


@compiled
def _decode_rows(headers: Ints, arena: Values, rows: Indices, cells: Values) -> None:
    for index in range(len(rows)):
        _decode(headers[rows[index]], arena, cells[index])


@compiled
def _read(headers: Ints, arena: Values, places: Indices, values: Values) -> None:
    arena_bytes = arena.view(np.uint8)
    for turn in range(len(places)):
        row, cell = _u(places[turn] >> 12), places[turn] & CELLS - 1
        start, bits = headers[row, _START], headers[row, _BITS]
        if bits == DENSE:
            index = cell
        elif bits == 0:
            index = 0
        elif bits == 8:
            index = arena_bytes[_u(2 * (start + 256) + cell)]
        else:
            packed = arena_bytes[_u(2 * (start + (1 << bits)) + (cell * bits >> 3))]
            index = packed >> (cell * bits & 7) & (1 << bits) - 1
        values[turn] = arena[_u(start + index)]


@compiled
def _write(
    headers: Ints,
    arena: Values,
    widths: Ints,
    slots: Values,
    used: int,
    places: Indices,
    values: Values,
) -> int:
    arena_bytes, scratch = arena.view(np.uint8), np.empty(CELLS, np.uint16)
    for turn in range(len(places)):
        row, cell, state = _u(places[turn] >> 12), places[turn] & CELLS - 1, values[turn]
        start, bits, entries = headers[row, _START], headers[row, _BITS], headers[row, _ENTRIES]
        if bits == DENSE:
            arena[_u(start + cell)] = state
            continue
        index = 0
        while index < entries and arena[_u(start + index)] != state:
            index += 1
        if index == 1 << bits:
            _decode(headers[row], arena, scratch)
            scratch[cell] = state
            wider = 0
            while widths[wider] <= bits:
                wider += 1
            used = _encode(headers[row], arena, widths[wider:], slots, used, scratch)
            continue
        if index == entries:
            arena[_u(start + index)], headers[row, _ENTRIES] = state, entries + 1
        if bits == 8:
            arena_bytes[_u(2 * (start + 256) + cell)] = index
        elif bits:
            at, shift = _u(2 * (start + (1 << bits)) + (cell * bits >> 3)), cell * bits & 7
            arena_bytes[at] = arena_bytes[at] & ~((1 << bits) - 1 << shift) | index << shift
    return used
