"""The study's algorithms, plainly compiled. The search also gives the lengths to check against."""

import numpy as np

from kernels.arrays import Bools, Ints, Longs
from kernels.jit import compiled, pasted
from kernels.paths.heap import heap_pop, heap_push

_MOVES = ((1, 0), (-1, 0), (0, 1), (0, -1))


@compiled
def breadth_first(walkable: Bools, target_row: int, target_column: int) -> Ints:
    rows, columns = walkable.shape
    steps = np.full((rows, columns), -1, np.int32)
    queue = np.empty((rows * columns, 2), np.int32)
    steps[target_row, target_column] = 0
    queue[0, 0], queue[0, 1] = target_row, target_column
    head, tail = 0, 1
    while head < tail:
        from_row, from_column = queue[head, 0], queue[head, 1]
        head += 1
        for down, across in _MOVES:
            row, column = from_row + down, from_column + across
            on_map = 0 <= row < rows and 0 <= column < columns
            if on_map and walkable[row, column] and steps[row, column] < 0:
                steps[row, column] = steps[from_row, from_column] + 1
                queue[tail, 0], queue[tail, 1] = row, column
                tail += 1
    return steps


@compiled
def field_baseline(walkable: Bools, starts: Longs, targets: Longs, chases: Longs) -> Ints:
    lengths = np.empty(len(starts), np.int32)
    for target in range(len(targets)):
        steps = breadth_first(walkable, targets[target, 0], targets[target, 1])
        for mob in range(len(starts)):
            if chases[mob] == target:
                lengths[mob] = steps[starts[mob, 0], starts[mob, 1]]
    return lengths


@pasted
def _astar(walkable: Bools, start: Longs, target: Longs) -> int:
    """A binary heap keyed on f alone, a closed set, and fresh arrays for each mob."""
    rows, columns = walkable.shape
    best = np.full(rows * columns, 2**30, np.int32)
    closed = np.zeros(rows * columns, np.bool_)
    keys, cells = np.empty(4 * rows * columns, np.int32), np.empty(4 * rows * columns, np.int32)
    keys[0], cells[0], size = 0, start[0] * columns + start[1], 1
    best[cells[0]] = 0
    while size:
        size -= 1
        cell = heap_pop(keys, cells, size)
        if closed[cell]:
            continue
        closed[cell] = True
        from_row, from_column = divmod(cell, columns)
        if from_row == target[0] and from_column == target[1]:
            return int(best[cell])
        for down, across in _MOVES:
            row, column = from_row + down, from_column + across
            on_map = 0 <= row < rows and 0 <= column < columns
            if on_map and walkable[row, column] and best[cell] + 1 < best[row * columns + column]:
                best[row * columns + column] = best[cell] + 1
                key = best[cell] + 1 + abs(row - target[0]) + abs(column - target[1])
                heap_push(keys, cells, size, key, row * columns + column)
                size += 1
    return -1


@compiled
def astar_baseline(walkable: Bools, starts: Longs, targets: Longs, chases: Longs) -> Ints:
    lengths = np.empty(len(starts), np.int32)
    for mob in range(len(starts)):
        lengths[mob] = _astar(walkable, starts[mob], targets[chases[mob]])
    return lengths
