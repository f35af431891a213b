"""A* without a heap.

With unit steps and the Manhattan heuristic, a step towards the target keeps f and any other adds 2.
So the search floods one value of f at a time, towards the target and deepest cell first, and only
when that fails takes the sideways steps that seed the next. No cell is queued twice.

Once the path has proved far longer than its estimate, the estimate spares few cells. A search
breadth first, which takes a third of the time for each cell, then takes over.
"""

import numpy as np

from kernels.arrays import Bytes, Indices, Ints, Longs
from kernels.jit import compiled, inlined, prange, serial_and_threaded
from kernels.paths.fenced import fence, flood, visit, visit_around
from kernels.sharing import claim, new_counts

_BATCH = 4
_FREE_DETOURS = 8


@inlined
def search(
    start: Longs, goal: Longs, pitch: int, unseen: Bytes, stack: Indices, done: Indices
) -> tuple[int, int]:
    """The length of a shortest path or -1, and its cost in cells of A*.
    Leaves `unseen` as it found it."""
    target_row, target_column = goal[0] + 1, goal[1]
    target = target_row * pitch + target_column
    origin = (start[0] + 1) * pitch + start[1]
    direct = abs(goal[0] - start[0]) + abs(goal[1] - start[1])
    height, most_detours = visit(origin, unseen, stack, 0), _FREE_DETOURS + direct // 4
    detours = count = seeded = 0
    while height and unseen[np.uint32(target)] and detours <= most_detours:
        height -= 1
        cell = stack[np.uint64(height)]
        done[np.uint64(count)] = cell
        count += 1
        row = np.uint32(cell // np.uint32(pitch))
        down, across = target_row - row, target_column - (cell - row * pitch)
        # A step of zero lands on the cell itself, which is already seen.
        vertical = pitch * (int(down > 0) - int(down < 0))
        sideways = int(across > 0) - int(across < 0)
        # The longer way is tried first, which keeps both directions available for longest.
        first = vertical if abs(down) > abs(across) else sideways
        height = visit(cell + vertical + sideways - first, unseen, stack, height)
        height = visit(cell + first, unseen, stack, height)
        if height == 0:
            detours += 1
            for index in range(seeded, count):
                height = visit_around(done[np.uint64(index)], pitch, unseen, stack, height)
            seeded = count
    for index in range(count):
        unseen[done[index]] = 1
    for index in range(height):
        unseen[stack[index]] = 1
    if not height or detours <= most_detours:
        return direct + 2 * detours if height else -1, count
    steps, queued = flood(origin, target, pitch, unseen, stack, done)
    for index in range(queued):
        unseen[stack[index]] = 1
    return steps, count + queued // 3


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
    pitch = walkable.shape[1] + 1
    unseen = fence(walkable)
    stack, done = np.empty(len(unseen), np.uint32), np.empty(len(unseen), np.uint32)
    while True:
        first, last = claim(taken, share, _BATCH, len(starts))
        if first == last:
            return
        for mob in range(first, last):
            out[mob] = search(starts[mob], targets[chases[mob]], pitch, unseen, stack, done)[0]


def _lengths(
    walkable: Bytes, starts: Longs, targets: Longs, chases: Longs, threads: int, out: Ints
) -> None:
    taken = new_counts(threads)
    for share in prange(threads):
        _search_claimed(walkable, starts, targets, chases, taken, share, out)


astar_lengths, astar_lengths_threaded = serial_and_threaded(_lengths)
