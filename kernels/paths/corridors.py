"""Maps that are mostly corridors one cell wide, where a search has nothing to decide.

A corridor's cell holds the sum of the steps to its two neighbours. Added to the step that led in,
that is the step that leads out. Every other cell is a stop.
"""

import numpy as np

from kernels.arrays import Bytes, Longs, Shorts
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
        # Irrational strides, which cannot fall in step with a maze's own grid.
        row = np.uint64((rows - 1) * (sample * 0.7548777 % 1))
        column = np.uint64((columns - 1) * (sample * 0.5698403 % 1))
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
