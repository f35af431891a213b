"""Maps that are mostly corridors one cell wide, where a search has nothing to decide.

A corridor's cell holds the sum of the steps to its two neighbours. Added to the step that led in,
that is the step that leads out. Every other cell is a stop.
"""

import numpy as np

from kernels.arrays import Bytes, Indices, Ints, Longs, Shorts
from kernels.jit import compiled, inlined
from kernels.paths.fenced import fence
from kernels.simd import Lanes, as_int16, load, select, store

STOP = -(2**15)  # Plus a bit for each open side.
_LANES = 16
_SAMPLES = 64


@inlined
def is_stop(turn: int) -> bool:
    return turn < STOP + 16


@inlined
def ways(columns: int) -> tuple[int, int, int, int]:
    """The step to each side."""
    return -1, 1, -columns, columns


@inlined
def looks_narrow(walkable: Bytes) -> bool:
    """Whether a sample finds hardly any open square of four cells."""
    rows, columns = walkable.shape
    squares = 0
    for sample in range(_SAMPLES if min(rows, columns) > 1 else 0):
        row = np.uint64((rows - 1) * sample // _SAMPLES)
        column = np.uint64((columns - 1) * (sample * 25 % _SAMPLES) // _SAMPLES)
        below, beside = row + np.uint64(1), column + np.uint64(1)
        upper = min(walkable[row, column], walkable[row, beside])
        squares += min(upper, walkable[below, column], walkable[below, beside]) != 0
    return squares <= 2 and columns < 2**14


@compiled
def turns_of(walkable: Bytes, stops: Longs) -> Shorts:
    """For each cell, how a corridor turns there. The cells in `stops` are marked as stops."""
    rows, columns = walkable.shape
    fenced, turns = fence(walkable), np.empty(rows * columns + _LANES, np.int16)
    pitch = columns + 1
    for row in range(rows):
        for left in range(0, columns, _LANES):
            at = (row + 1) * pitch + left
            west, east = _open_from(fenced, at - 1), _open_from(fenced, at + 1)
            north, south = _open_from(fenced, at - pitch), _open_from(fenced, at + pitch)
            stop = west + (east << 1) + (north << 2) + (south << 3) + STOP
            turn = east - west + (south - north) * columns
            store(turns, row * columns + left, select(west + east + north + south != 2, stop, turn))
    for index in range(len(stops)):
        row, column, sides = stops[index, 0], stops[index, 1], 0
        for side, way in enumerate(ways(pitch)):
            sides += fenced[(row + 1) * pitch + column + way] << side
        turns[row * columns + column] = STOP + sides
    return turns


@inlined
def _open_from(fenced: Bytes, at: int) -> Lanes:
    return as_int16(load(fenced, at, _LANES))


@inlined
def _mark(turns: Shorts, cell: int, step: int, steps: int, least: Indices) -> tuple[int, int, int]:
    """Writes the count of steps along a corridor, up to a stop or a cell that has a lower one.
    Returns that cell, the step into it, and the count."""
    cell, steps = cell + step, steps + 1
    beyond = cell + step  # Kept apart, it is known sooner after a bend.
    while True:
        turn = turns[np.uint64(cell)]
        # A bend is mostly followed by a straight cell. That branch is foreseen, so the next read
        # need not wait for this one.
        if turn == 0 and steps < least[np.uint64(cell)]:
            least[np.uint64(cell)] = steps
            cell, steps = beyond, steps + 1
            turn = turns[np.uint64(cell)]
        if is_stop(turn) or steps >= least[np.uint64(cell)]:
            return cell, step, steps
        least[np.uint64(cell)] = steps
        beyond = cell + 2 * step + 2 * turn
        cell, step, steps = cell + step + turn, step + turn, steps + 1


@compiled
def field_by_corridors(walkable: Bytes, target: Longs, field: Ints) -> bool:
    """Fills the flat field; or declines, if the map has many loops.

    Corridors are walked as they are met, and again if a loop brings a shorter way to their start.
    """
    turns, columns, least = turns_of(walkable, target), walkable.shape[1], field.view(np.uint32)
    for cell in range(walkable.size):
        field[cell] = -1  # Unsigned, it is the highest count.
    queue = np.empty((walkable.size + 4, 2), np.int32)
    cell, step, steps = target[0, 0] * columns + target[0, 1], 0, 0
    head = length = walked = met_again = 0
    while True:
        known = least[np.uint64(cell)]
        met_again += field[np.uint64(cell)] >= 0
        onward = turns[np.uint64(cell)] * (steps < known)
        least[np.uint64(cell)] = min(known, np.uint32(steps))
        for side, way in enumerate(ways(columns)):
            queue[np.uint64(length), 0], queue[np.uint64(length), 1] = cell, way
            length += onward >> side & (way != -step)
        if head == length or met_again > 8 + head // 4 or max(length, walked // 2) > walkable.size:
            return head == length
        cell, step = queue[np.uint64(head), 0], queue[np.uint64(head), 1]
        first = field[np.uint64(cell)]
        cell, step, steps = _mark(turns, cell, step, first, least)
        head, walked = head + 1, walked + steps - first
