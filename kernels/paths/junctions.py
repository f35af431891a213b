"""A* from stop to stop, on a map of corridors. Dead ends are closed, unless a target lies there."""

import numpy as np

from kernels.arrays import Bytes, Ints, Longs, Shorts
from kernels.jit import compiled, inlined, prange, serial_and_threaded
from kernels.paths.corridors import is_stop, looks_narrow, turns_of, ways
from kernels.paths.heap import heap_pop, heap_push
from kernels.sharing import claim, new_counts

_BATCH = 16
_UNKNOWN = 2**31 - 1
_ROW, _COLUMN, _EXITS, _FIRST_EXIT = range(4)  # Of a stop. An exit is where to, and how far.


@compiled
def suits_junctions(walkable: Bytes, starts: Longs, targets: Longs, chases: Longs) -> bool:
    """Whether searching cell by cell would cost more than finding all stops."""
    cells = 0
    for mob in range(len(starts)):
        goal = targets[chases[mob]]
        cells += (abs(goal[0] - starts[mob, 0]) + abs(goal[1] - starts[mob, 1])) ** 2
        if cells > 2 * walkable.size:
            return looks_narrow(walkable)
    return False


@inlined
def _next_stop(turns: Shorts, start: int, step: int) -> tuple[int, int]:
    """The next stop along a corridor, and its distance. A ring without one leads to the start."""
    cell, steps = start + step, 1
    while not is_stop(turns[np.uint64(cell)]) and cell != start:
        step += turns[np.uint64(cell)]
        cell, steps = cell + step, steps + 1
    return cell, steps


@inlined
def _find_exits(walkable: Bytes, turns: Shorts, numbers: Ints, stop: Ints) -> None:
    rows, columns = walkable.shape
    row, column, at = stop[_ROW], stop[_COLUMN], _FIRST_EXIT
    cell = row * columns + column
    on_map = column > 0, column < columns - 1, row > 0, row < rows - 1
    for side, way in enumerate(ways(columns)):
        if on_map[side] and walkable.flat[cell + way]:
            end, steps = _next_stop(turns, cell, way)
            if end != cell:
                stop[at], stop[at + 1], at = numbers[end], steps, at + 2
    stop[_EXITS] = (at - _FIRST_EXIT) // 2


@inlined
def _close(stop: Ints, dead_end: int) -> bool:
    """Returns whether the way there was still open."""
    last = _FIRST_EXIT + 2 * stop[_EXITS] - 2
    for at in range(_FIRST_EXIT, last + 1, 2):
        if stop[at] == dead_end:
            stop[at], stop[at + 1] = stop[last], stop[last + 1]
            stop[_EXITS] -= 1
            return True
    return False


@compiled
def _survey(walkable: Bytes, targets: Longs) -> tuple[Shorts, Ints, Ints]:
    """Returns each cell's turn, each cell's number as a stop, and the stops with one to spare."""
    turns, columns = turns_of(walkable, targets), walkable.shape[1]
    numbers, cells, count = np.empty(walkable.size, np.int32), np.empty(walkable.size, np.int32), 0
    for cell in range(walkable.size):
        numbers[cell], cells[np.uint64(count)] = count, cell
        count += is_stop(turns[cell]) & (walkable.flat[cell] != 0)
    stops, is_target = np.empty((count + 1, _FIRST_EXIT + 8), np.int32), np.zeros(count, np.bool_)
    for number in range(count):
        stops[number, _ROW], stops[number, _COLUMN] = divmod(cells[number], columns)
        _find_exits(walkable, turns, numbers, stops[number])
    for index in range(len(targets)):
        is_target[numbers[targets[index, 0] * columns + targets[index, 1]]] = True
    for first in range(count):
        number = first
        while stops[number, _EXITS] == 1 and not is_target[number]:
            dead_end, number = number, stops[number, _FIRST_EXIT]
            if not _close(stops[number], dead_end):
                break
    return turns, numbers, stops


@inlined
def _search(stops: Ints, target: int, best: Ints, seen: Ints, keys: Ints, heap: Ints) -> int:
    """The steps from the last stop to the target, or -1. It leaves `best` as it found it."""
    number, size, count = len(stops) - 1, 0, 0
    row, column, steps = stops[target, _ROW], stops[target, _COLUMN], 0
    while True:
        for at in range(_FIRST_EXIT, _FIRST_EXIT + 2 * stops[number, _EXITS], 2):
            to, total = stops[number, at], steps + stops[number, at + 1]
            if total < best[to]:
                best[to], seen[count] = total, to
                estimate = total + abs(stops[to, _ROW] - row) + abs(stops[to, _COLUMN] - column)
                heap_push(keys, heap, size, estimate, to)
                size, count = size + 1, count + 1
        if size == 0 or heap[0] == target:
            break
        size -= 1
        number = heap_pop(keys, heap, size)
        steps = best[number]
    steps = best[target] if size else -1
    for index in range(count):
        best[seen[index]] = _UNKNOWN
    return steps


@compiled
def _search_claimed(
    walkable: Bytes,
    starts: Longs,
    targets: Longs,
    chases: Longs,
    taken: Longs,
    share: int,
    out: Ints,
) -> None:
    turns, numbers, stops = _survey(walkable, targets)
    best, own = np.full(len(stops), _UNKNOWN, np.int32), stops[len(stops) - 1]
    lists = np.empty((3, 4 * len(stops)), np.int32)
    seen, keys, heap = lists[0], lists[1], lists[2]
    while True:
        first, last = claim(taken, share, _BATCH, len(starts))
        if first == last:
            return
        for mob in range(first, last):
            row, column = targets[chases[mob], 0], targets[chases[mob], 1]
            own[_ROW], own[_COLUMN], out[mob] = starts[mob, 0], starts[mob, 1], 0
            if own[_ROW] != row or own[_COLUMN] != column:
                _find_exits(walkable, turns, numbers, own)
                target = numbers[row * walkable.shape[1] + column]
                out[mob] = _search(stops, target, best, seen, keys, heap)


def _lengths(
    walkable: Bytes, starts: Longs, targets: Longs, chases: Longs, threads: int, out: Ints
) -> None:
    taken = new_counts(threads)
    for share in prange(threads):
        _search_claimed(walkable, starts, targets, chases, taken, share, out)


junction_lengths, junction_lengths_threaded = serial_and_threaded(_lengths)
