"""Searches cell by cell. They use a flat copy of the map with a wall all round, so that no step
needs a bounds check, and they queue cells without branching: write always, advance if new."""

import numpy as np

from kernels.arrays import Bytes, Indices, Ints
from kernels.jit import compiled, inlined


@compiled
def fence(walkable: Bytes) -> Bytes:
    """The map, flat, inside a wall. Cell (row, column) is at (row + 1) * (columns + 1) + column."""
    rows, columns = walkable.shape
    fenced = np.zeros((rows + 2) * (columns + 1) + 16, np.uint8)  # A vector may run past it.
    for row in range(rows):
        first = np.uint64((row + 1) * (columns + 1))
        for column in range(np.uint64(columns)):
            fenced[first + column] = walkable[row, column] != 0
    return fenced


@inlined
def visit(cell: int, unseen: Bytes, queue: Indices, length: int) -> int:
    """Queues the cell if it is open and unseen, and returns the queue's new length."""
    index = np.uint32(cell)
    is_new = unseen[index]
    unseen[index] = 0
    queue[np.uint64(length)] = index
    return int(length + is_new)


@inlined
def visit_around(cell: int, pitch: int, unseen: Bytes, queue: Indices, length: int) -> int:
    around = (
        np.uint32(cell - 1),
        np.uint32(cell + 1),
        np.uint32(cell - pitch),
        np.uint32(cell + pitch),
    )
    # All reads come first: a read waits for earlier writes whose place is not yet known.
    are_new = unseen[around[0]], unseen[around[1]], unseen[around[2]], unseen[around[3]]
    for side in range(4):
        unseen[around[side]] = 0
        queue[np.uint64(length)] = around[side]
        length += are_new[side]
    return length


@inlined
def flood(
    start: int, end: int, pitch: int, unseen: Bytes, queue: Indices, steps: Ints | Indices
) -> tuple[int, int]:
    """Breadth-first search as far as `end`. Returns its distance or -1, and the cells queued."""
    length = visit(start, unseen, queue, 0)
    head, level, level_end = 0, 0, length
    while head < length:
        # Levels in a corridor are too short and uneven for a loop each.
        is_next_level = head == level_end
        level += is_next_level
        level_end = length if is_next_level else level_end
        cell = queue[np.uint64(head)]
        if cell == end:
            return level, length
        steps[cell] = level
        length = visit_around(cell, pitch, unseen, queue, length)
        head += 1
    return -1, length


@compiled
def field_by_queue(walkable: Bytes, row: int, column: int, field: Ints) -> None:
    """Breadth-first search into the flat field."""
    rows, columns = walkable.shape
    pitch = columns + 1
    unseen = fence(walkable)
    queue = np.empty(len(unseen), np.uint32)
    steps = np.empty(len(unseen), np.int32)
    flood((row + 1) * pitch + column, -1, pitch, unseen, queue, steps)
    for line in range(rows):
        first, target, is_open = (line + 1) * pitch, field[line * columns :], walkable[line]
        source, missed = steps[first:], unseen[first:]
        for index in range(columns):
            target[index] = source[index] | -int((is_open[index] == 0) | (missed[index] != 0))
