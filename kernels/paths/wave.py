"""A flow field by breadth-first search on bits: one vector step covers 8 rows of 128 columns.

Colour the map as a chessboard. Every step changes colour, so each colour has its own board, a bit
per cell, and a step grows one board from the other. A board is stored as strips of 128 columns,
each a run of one word per row, followed by empty ones.

Distances are never written cell by cell. Each cell counts, in bit planes, the rounds (a step to
either colour) since it was reached. The count is in Gray code, so that a round flips one plane.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernels.arrays import Bytes, Ints, Words
from kernels.jit import compiled, inlined, pasted
from kernels.simd import (
    DOUBLES,
    Lanes,
    as_int16,
    count_bits,
    interleave_as_int32,
    lanes_after,
    lanes_before,
    load,
    select,
    splat,
    store,
    to_bits,
    to_mask,
    unzip,
)

ROWS = 8  # Words in a vector.
STRIP = 128
SPARE_CELLS = 64
MOST_PLANES = 12
_USUAL_PLANES = 7  # Always decoded, since a fixed count unrolls.
_OPEN, _EMPTY, _REACHED, _FIRST_PLANE = range(4)  # Layers, each a board of either colour.
# In corridors few cells advance at a time, and a queue is faster. So the wave gives up when it has
# taken more vector steps than it has reached cells, a free start apart.
_FREE_STEPS = 256
_CHECK_EVERY = 4  # Rounds.


@inlined
def _strip_length(rows: int) -> int:
    return (rows + ROWS - 1) // ROWS * ROWS + ROWS


@inlined
def _word_at(row: int, column: int, length: int) -> np.uint64:
    return np.uint64(column // STRIP * length + row)


@inlined
def _on_cache_line(memory: NDArray[Any]) -> NDArray[Any]:
    """All but 64 bytes of it, starting on a cache line."""
    line = 64 // memory.itemsize
    skip = -(np.int64(memory.ctypes.data) // memory.itemsize) % line
    return memory[skip : skip + len(memory) - line]


@compiled
def new_boards(walkable: Bytes) -> Words:
    """The map as bits, and room for a search, indexed by layer, colour and word."""
    rows, columns = walkable.shape
    length = _strip_length(rows)
    size = (columns + STRIP - 1) // STRIP * length
    memory = np.empty((_FIRST_PLANE + MOST_PLANES) * 2 * size + ROWS, np.uint64)
    boards = _on_cache_line(memory).reshape(-1, 2, size)
    _clear(boards, _OPEN)
    _clear(boards, _EMPTY)
    for left in range(0, columns, STRIP):
        width = min(STRIP, columns - left)
        for row in range(rows):
            if row * columns + left + STRIP <= walkable.size:
                even_cells, odd_cells = unzip(load(walkable, row * columns + left, STRIP))
                even, odd = to_bits(even_cells != 0), to_bits(odd_cells != 0)
                if width < STRIP:
                    even &= _low_bits((width + 1) // 2)
                    odd &= _low_bits(width // 2)
            else:
                even = odd = np.uint64(0)
                for column in range(width):
                    bit = np.uint64(walkable[row, left + column] != 0) << np.uint64(column // 2)
                    even, odd = (even, odd | bit) if column % 2 else (even | bit, odd)
            word = _word_at(row, left, length)
            boards[_OPEN, row & 1, word], boards[_OPEN, ~row & 1, word] = even, odd
    return boards


@inlined
def _low_bits(count: int) -> np.uint64:
    return ~np.uint64(0) >> np.uint64(64 - count) if count else np.uint64(0)


@inlined
def _clear(boards: Words, layer: int) -> None:
    size = 2 * boards.shape[2]
    for at in range(layer * size, (layer + 1) * size, ROWS):
        store(boards, at, splat(np.uint64(0), ROWS))


@pasted
def _step(boards: Words, colour: int, plane: int, top: int, bottom: int, length: int) -> None:
    """Grows one colour's reached cells from the other's, and flips them in a plane."""
    size = boards.shape[2]
    # Offsets from a word of this colour's open cells to the same word of other boards.
    source = (2 * _REACHED + 1 - 2 * colour) * size
    target, flipped = 2 * _REACHED * size, 2 * (_FIRST_PLANE + plane) * size
    in_even_columns = to_mask(np.uint8(0x55 << colour))
    first, last = colour * size, (colour + 1) * size - length
    strip = first
    while strip <= last:  # A range would divide by its step.
        to_west = source - length if strip > first else 2 * _EMPTY * size
        to_east = source + length if strip < last else 2 * _EMPTY * size
        above, here = splat(np.uint64(0), ROWS), load(boards, source + strip + top, ROWS)
        for at in range(strip + top, strip + bottom, ROWS):
            below = load(boards, source + at + ROWS, ROWS)
            # One sideways neighbour has the cell's own bit number; the other is west or east of it.
            west = here << 1 | load(boards, to_west + at, ROWS) >> 63
            east = here >> 1 | load(boards, to_east + at, ROWS) << 63
            sideways = here | select(in_even_columns, west, east)
            if DOUBLES == ROWS:
                vertical = lanes_before(above, here) | lanes_after(here, below)
            else:  # Moving lanes between registers costs more than reading them again.
                vertical = load(boards, source + at - 1, ROWS) | load(boards, source + at + 1, ROWS)
            grown = (sideways | vertical) & load(boards, at, ROWS)
            store(boards, target + at, grown)
            store(boards, flipped + at, load(boards, flipped + at, ROWS) ^ grown)
            above, here = here, below
        strip += length


@inlined
def _count_reached(boards: Words, colour: int) -> int:
    board, cells = boards[_REACHED][colour], 0
    for word in range(len(board)):
        cells += count_bits(board[word])
    return cells


@compiled
def _flood(boards: Words, rows: int, row: int, column: int) -> int:
    """Returns how many rounds were made, or 0 where a queue would do better."""
    length, home = _strip_length(rows), (row + column) & 1
    strips = boards.shape[2] // length
    for layer in range(_REACHED, _FIRST_PLANE + _USUAL_PLANES):
        _clear(boards, layer)
    boards[_REACHED, home, _word_at(row, column, length)] = np.uint64(1) << (column // 2 % 64)
    planes, spent, reached = _USUAL_PLANES, 0, 0
    for round_ in range(1, 1 << MOST_PLANES):
        plane = count_bits(np.uint64((round_ & -round_) - 1))
        if plane == planes:
            _clear(boards, _FIRST_PLANE + plane)
            planes += 1
        # The wave cannot be further out than this.
        top, bottom = max(row - 2 * round_, 0) // ROWS * ROWS, min(row + 2 * round_ + 1, rows)
        for colour in (1 - home, home):
            _step(boards, colour, plane, top, bottom, length)
        spent += 2 * strips * (bottom - top) // ROWS
        if round_ % _CHECK_EVERY == 0:
            reached, before = _count_reached(boards, home), reached
            if reached == before:
                return round_ if reached else 0  # A walled-in target is not grown back.
            if spent > _FREE_STEPS + 2 * reached:
                break
    return 0


@inlined
def _flip(halves: NDArray[np.uint32], layer: int, at: int, plane: int, count: Lanes) -> Lanes:
    """A Gray bit stands for its own and all lower bits."""
    bits = halves[np.uint64((_FIRST_PLANE + plane) * layer + at)]
    return select(to_mask(bits), count ^ ((2 << plane) - 1), count)


@inlined
def _decode(
    halves: NDArray[np.uint32], layer: int, at: int, rounds: int, first_steps: int
) -> Lanes:
    """The distances of 32 cells of a colour whose first round takes `first_steps`."""
    narrow = splat(np.int8(0), 32)
    for plane in range(_USUAL_PLANES):
        narrow = _flip(halves, layer, at, plane, narrow)
    count = as_int16(narrow) ^ rounds  # Flipped back, it is the round before a cell's first.
    plane = _USUAL_PLANES
    while rounds >> plane:
        count = _flip(halves, layer, at, plane, count)
        plane += 1
    reached = to_mask(halves[np.uint64(_REACHED * layer + at)])
    return select(reached, count + count + first_steps, -1)


@compiled
def _write_steps(boards: Words, rounds: int, home: int, columns: int, field: Ints) -> None:
    """Stores 64 cells at a time, hence the field's SPARE_CELLS."""
    rows = (len(field) - SPARE_CELLS) // columns
    halves = boards.reshape(-1).view(np.uint32)
    length, board = _strip_length(rows), 2 * boards.shape[2]
    for row in range(rows):
        away = (row + home) & 1  # Are this row's even columns an odd number of steps out?
        for left in range(0, columns, 64):
            half = 2 * np.int64(_word_at(row, left, length)) + left // 64 % 2
            even = _decode(halves, 2 * board, half + (row & 1) * board, rounds, 2 - away)
            odd = _decode(halves, 2 * board, half + (~row & 1) * board, rounds, 1 + away)
            store(field, row * columns + left, interleave_as_int32(even, odd))


@inlined
def new_field(cells: int) -> Ints:
    return _on_cache_line(np.empty(cells + SPARE_CELLS + 16, np.int32))


@pasted
def field_by_wave(boards: Words, columns: int, row: int, column: int, field: Ints) -> bool:
    """Fills a `new_field`; or declines, if the map does not suit."""
    rounds = _flood(boards, (len(field) - SPARE_CELLS) // columns, row, column)
    if rounds:
        _write_steps(boards, rounds, (row + column) & 1, columns, field)
        field[row * columns + column] = 0
    return rounds > 0
