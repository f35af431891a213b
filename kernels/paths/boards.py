"""A map as bits, on which `wave` searches, and the distances that the search leaves there.

Colour the map as a chessboard. Every step changes colour, so each colour has its own board, a bit
per cell. A board is stored as strips of 128 columns, each a run of one word per row, followed by
empty ones. Several strips are followed by an empty strip.

Distances are never written cell by cell. Each cell counts, in bit planes, the rounds (a step to
either colour) since it was reached. The count is in Gray code, so that a round flips one plane.
The two lowest planes count round by themselves, so a whole lap of four rounds leaves them as is.
"""

import numpy as np
from numpy.typing import NDArray

from kernels.arrays import Bytes, Indices, Ints, Words
from kernels.jit import compiled, inlined, pasted
from kernels.simd import (
    Lanes,
    as_int16,
    interleave_as_int32,
    load,
    on_cache_line,
    select,
    splat,
    store,
    to_bits,
    to_mask,
    unzip,
)

ROWS = 8  # Words in a vector, which is a block of the map.
STRIP = 128
SPARE_CELLS = 64
LAP = 4  # Rounds.
MOST_PLANES = 12
USUAL_PLANES = 7  # Always decoded, since a fixed count unrolls.
OPEN, EMPTY, REACHED, FIRST_PLANE = range(4)  # Layers, each a board of either colour.


@inlined
def strip_length(rows: int) -> int:
    return (rows + ROWS - 1) // ROWS * ROWS + ROWS


@inlined
def word_at(row: int, column: int, length: int) -> np.uint64:
    return np.uint64(column // STRIP * length + row)


@compiled
def new_boards(walkable: Bytes) -> Words:
    """The map as bits, and room for a search, indexed by layer, colour and word."""
    rows, columns = walkable.shape
    length = strip_length(rows)
    size = ((columns + STRIP - 1) // STRIP + (columns > STRIP)) * length
    memory = np.empty((FIRST_PLANE + MOST_PLANES) * 2 * size + ROWS, np.uint64)
    boards = on_cache_line(memory).reshape(-1, 2, size)
    clear(boards, OPEN)
    clear(boards, EMPTY)  # What a step reads just before the reached cells.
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
            word = word_at(row, left, length)
            boards[OPEN, row & 1, word], boards[OPEN, ~row & 1, word] = even, odd
    return boards


@inlined
def _low_bits(count: int) -> np.uint64:
    return ~np.uint64(0) >> np.uint64(64 - count) if count else np.uint64(0)


@inlined
def clear(boards: Words, layer: int) -> None:
    size = 2 * boards.shape[2]
    for at in range(layer * size, (layer + 1) * size, ROWS):
        store(boards, at, splat(np.uint64(0), ROWS))


@inlined
def _worth(plane: int) -> int:
    """The mask that a Gray code's bit stands for: its own bit, and all lower ones."""
    return (2 << plane) - (1 if plane < 2 else LAP)


@inlined
def _flip(halves: NDArray[np.uint32], layer: int, at: int, plane: int, count: Lanes) -> Lanes:
    bits = halves[np.uint64((FIRST_PLANE + plane) * layer + at)]
    return select(to_mask(bits), count ^ _worth(plane), count)


@inlined
def _decode(
    halves: NDArray[np.uint32], layer: int, at: int, rounds: int, first_steps: int
) -> Lanes:
    """The distances of 32 cells of a colour whose first round takes `first_steps`."""
    narrow = splat(np.int8(0), 32)
    for plane in range(USUAL_PLANES):
        narrow = _flip(halves, layer, at, plane, narrow)
    count = as_int16(narrow) ^ rounds  # Flipped back, it is the round before a cell's first.
    plane = USUAL_PLANES
    while rounds >> plane:
        count = _flip(halves, layer, at, plane, count)
        plane += 1
    reached = to_mask(halves[np.uint64(REACHED * layer + at)])
    return select(reached, count + count + first_steps, -1)


@compiled
def write_steps(boards: Words, counted: Indices, home: int, columns: int, field: Ints) -> None:
    """Writes each cell's distance into the field, 64 cells at a time, hence the SPARE_CELLS."""
    rows = (len(field) - SPARE_CELLS) // columns
    halves = boards.reshape(-1).view(np.uint32)
    length, board = strip_length(rows), 2 * boards.shape[2]
    for row in range(rows):
        away = (row + home) & 1  # Are this row's even columns an odd number of steps out?
        for left in range(0, columns, 64):
            half = 2 * np.int64(word_at(row, left, length)) + left // 64 % 2
            rounds = int(np.int64(counted[np.uint64(half // (2 * ROWS))]))
            even = _decode(halves, 2 * board, half + (row & 1) * board, rounds, 2 - away)
            odd = _decode(halves, 2 * board, half + (~row & 1) * board, rounds, 1 + away)
            store(field, row * columns + left, interleave_as_int32(even, odd))


@inlined
def read_steps(boards: Words, counted: Indices, home: int, row: int, column: int, rows: int) -> int:
    """One cell's distance from the target, or -1 if it was not reached."""
    word, colour = word_at(row, column, strip_length(rows)), np.uint64((row + column) & 1)
    bit, rounds = np.uint64(column // 2 % 64), np.int64(counted[word // np.uint64(ROWS)])
    count, plane = rounds, 0
    while plane < USUAL_PLANES or rounds >> plane:
        is_set = np.int64(boards[np.uint64(FIRST_PLANE + plane), colour, word] >> bit) & 1
        count, plane = count ^ _worth(plane) * is_set, plane + 1
    is_reached = np.int64(boards[REACHED, colour, word] >> bit) & 1
    return 2 * int(count) + 2 - ((row + column + home) & 1) if is_reached else -1


@pasted
def new_field(cells: int) -> Ints:
    return on_cache_line(np.empty(cells + SPARE_CELLS + 16, np.int32))
