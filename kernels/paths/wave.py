"""A flow field by breadth-first search on bits: one vector step covers 8 rows of 128 columns.

A step grows one colour's board from the other's. In a lap the front moves at most one block, so
each lap works only on the blocks around it.
"""

import numpy as np

from kernels.arrays import Bytes, Indices, Ints, Longs, Words
from kernels.jit import compiled, inlined, pasted
from kernels.paths.boards import (
    FIRST_PLANE,
    LAP,
    MOST_PLANES,
    REACHED,
    ROWS,
    USUAL_PLANES,
    clear,
    new_boards,
    read_steps,
    strip_length,
    word_at,
    write_steps,
)
from kernels.simd import (
    DOUBLES,
    count_bits,
    lanes_after,
    lanes_before,
    load,
    lowest_bit,
    select,
    store,
    to_bits,
    to_mask,
)

# In corridors few cells advance at a time, and a queue is faster. So the wave gives up when
# two vector steps reach fewer than three cells, a free start apart.
_FREE_STEPS = 256
_CELLS_PER_READ = 24  # So many are written out together in the time that one takes alone.
_WEST_EDGE, _EAST_EDGE = np.uint64(0x0101010101010101), np.uint64(0x8080808080808080)  # Bytes.


@pasted
def _step(boards: Words, colour: int, plane: int, blocks: Indices, count: int, length: int) -> None:
    """Grows one colour's reached cells from the other's, and flips them in a plane."""
    size = boards.shape[2]
    source, target = (2 * REACHED + 1 - colour) * size, (2 * REACHED + colour) * size
    flipped = (2 * (FIRST_PLANE + plane) + colour) * size
    in_even_columns = to_mask(np.uint8(0x55 << colour))
    for index in range(count):
        at = np.int64(blocks[index])
        here = load(boards, source + at, ROWS)
        # One sideways neighbour has the cell's own bit number; the other is west or east of it.
        sideways = here | select(in_even_columns, here << 1, here >> 1)
        if size > length:
            west = load(boards, source + at - length, ROWS)
            east = load(boards, source + at + length, ROWS)
            sideways = sideways | select(in_even_columns, west >> 63, east << 63)
        if DOUBLES == ROWS:
            vertical = lanes_before(load(boards, source + at - ROWS, ROWS), here)
            vertical = vertical | lanes_after(here, load(boards, source + at + ROWS, ROWS))
        else:  # Moving lanes between registers costs more than reading them again.
            vertical = load(boards, source + at - 1, ROWS) | load(boards, source + at + 1, ROWS)
        grown = (sideways | vertical) & load(boards, colour * size + at, ROWS)
        store(boards, target + at, grown)
        store(boards, flipped + at, load(boards, flipped + at, ROWS) ^ grown)


@inlined
def _follow_front(
    reached: Bytes, before: Bytes, blocks: Indices, count: int, strip: int, marks: Bytes
) -> tuple[int, int]:
    """Lists the blocks around the cells that are new in the listed ones. Returns how many blocks,
    and about how many cells. The first row of `marks` says which blocks are on the map; the second
    is for notes, with a margin of a strip and a block."""
    cells, notes = 0, marks.shape[1]
    for index in range(count):
        block = np.int64(blocks[index]) // ROWS
        new = to_bits(load(reached, 64 * block, 64) != load(before, 64 * index, 64))
        cells += count_bits(new)
        marks[1, np.uint64(block + 1)] |= new & _WEST_EDGE != 0
        marks[1, np.uint64(block + 1 + strip)] |= new != 0
        marks[1, np.uint64(block + 1 + 2 * strip)] |= new & _EAST_EDGE != 0
    count = 0
    for first in range(0, len(reached) // 64, 64):
        at = notes + strip + first
        near = load(marks, at, 64) | load(marks, at + 1, 64) | load(marks, at + 2, 64)
        chosen = to_bits(near & load(marks, first, 64) != 0)
        while chosen:
            blocks[np.uint64(count)] = (first + lowest_bit(chosen)) * ROWS
            chosen, count = chosen & chosen - np.uint64(1), count + 1
    for at in range(notes):
        marks[1, at] = 0
    return count, cells


@inlined
def _catch_up(boards: Words, at: int, counted: Indices, rounds: int) -> None:
    """Brings a block's count of laps up to date."""
    behind, size = (counted[np.uint64(at // ROWS)] ^ rounds) // LAP, boards.shape[2]
    counted[np.uint64(at // ROWS)], planes = rounds, np.uint64((behind ^ behind >> 1) * LAP)
    while planes:
        flipped = 2 * (FIRST_PLANE + lowest_bit(planes)) * size
        for word in (at, at + size):
            reached = load(boards, 2 * REACHED * size + word, ROWS)
            store(boards, flipped + word, load(boards, flipped + word, ROWS) ^ reached)
        planes &= planes - np.uint64(1)


@compiled
def _flood(boards: Words, rows: int, row: int, column: int, counted: Indices) -> bool:
    """Returns False where another search would do better."""
    length, home, size = strip_length(rows), (row + column) & 1, boards.shape[2]
    for layer in range(REACHED, FIRST_PLANE + USUAL_PLANES):
        clear(boards, layer)
    reached, word = boards[REACHED][home], word_at(row, column, length)
    reached[word] = np.uint64(1) << (column // 2 % 64)
    blocks, before = np.empty(len(counted), np.uint32), np.zeros(size, np.uint64)
    marks = np.zeros((2, (size + 2 * length) // ROWS + 66), np.uint8)
    for block in range(len(counted)):
        marks[0, block] = to_bits(load(boards, block * ROWS, ROWS) != 0) != 0
        marks[0, block] |= to_bits(load(boards, size + block * ROWS, ROWS) != 0) != 0
    reached_bytes, before_bytes = reached.view(np.uint8), before.view(np.uint8)
    blocks[0], count, planes, credit = word // ROWS * ROWS, 1, USUAL_PLANES, _FREE_STEPS
    for rounds in range(0, 1 << MOST_PLANES, LAP):
        count, front = _follow_front(
            reached_bytes, before_bytes, blocks, count, length // ROWS, marks
        )
        credit += 2 * LAP * (front - 3 * count // 2)
        if front == 0 or credit < 0:
            return front == 0 and reached[word] != 0  # A walled-in target is not grown back.
        if rounds >> planes:
            clear(boards, FIRST_PLANE + planes)
            planes += 1
        for index in range(count):
            _catch_up(boards, int(np.int64(blocks[index])), counted, rounds)
        for step in range(2 * LAP):
            for index in range(count if step == 2 * LAP - 1 else 0):
                store(before, index * ROWS, load(reached, blocks[index], ROWS))
            _step(boards, (home + step + 1) & 1, step >> 1 & 1, blocks, count, length)
    return False


@pasted
def field_by_wave(walkable: Bytes, target: Longs, wanted: Longs, field: Ints) -> bool:
    """Fills a `new_field`, or only its wanted cells if they are few; or declines, if the map does
    not suit. No cells stands for all."""
    (rows, columns), row, column = walkable.shape, target[0, 0], target[0, 1]
    boards, home = new_boards(walkable), (row + column) & 1
    counted = np.zeros(boards.shape[2] // ROWS, np.uint32)
    if not _flood(boards, rows, row, column, counted):
        return False
    if 0 < len(wanted) * _CELLS_PER_READ < walkable.size:
        for index in range(len(wanted)):
            down, across = wanted[index, 0], wanted[index, 1]
            if 0 <= down < rows and 0 <= across < columns:
                field[down * columns + across] = read_steps(
                    boards, counted, home, down, across, rows
                )
    else:
        write_steps(boards, counted, home, columns, field)
    field[row * columns + column] = 0
    return True
