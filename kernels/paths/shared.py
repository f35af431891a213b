"""A* that shares work between the mobs after one target.

They search one by one, which shows what a search costs on average, over all targets so far. Where a
target's other mobs would cost more than a field at that rate, a field serves them.
"""

import numpy as np

from kernels.arrays import Bytes, Ints, Longs
from kernels.jit import compiled, prange, serial_and_threaded
from kernels.paths.astar import search
from kernels.paths.boards import new_field
from kernels.paths.fenced import fence
from kernels.paths.field import group_by_target, serve_by_field
from kernels.sharing import claim, new_counts

_CELLS_PER_SEARCHED = 12  # A field covers this many in the time that A* takes for one.


@compiled
def _serve_targets(
    walkable: Bytes,
    targets: Longs,
    bounds: Ints,
    mobs: Ints,
    cells: Longs,
    taken: Longs,
    share: int,
    out: Ints,
) -> None:
    unseen, field, pitch = fence(walkable), new_field(walkable.size), walkable.shape[1] + 1
    stack, done = np.empty(len(unseen), np.uint32), np.empty(len(unseen), np.uint32)
    searches = spent = 0
    while True:
        target = claim(taken, share, 1, len(targets))[0]
        if target == len(targets):
            return
        at, last = bounds[target], bounds[target + 1]
        while at < last and _CELLS_PER_SEARCHED * spent * (last - at) <= searches * walkable.size:
            out[mobs[at]], searched = search(cells[at], targets[target], pitch, unseen, stack, done)
            at, searches, spent = at + 1, searches + 1, spent + searched
        goal = targets[target : target + 1]
        serve_by_field(walkable, goal, mobs[at:last], cells[at:last], field, out)


def _lengths(
    walkable: Bytes, starts: Longs, targets: Longs, chases: Longs, threads: int, out: Ints
) -> None:
    bounds, mobs, cells = group_by_target(starts, chases, len(targets))
    taken = new_counts(threads)
    for share in prange(threads):
        _serve_targets(walkable, targets, bounds, mobs, cells, taken, share, out)


shared_lengths, shared_lengths_threaded = serial_and_threaded(_lengths)
