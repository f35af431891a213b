"""A* that shares work between the mobs after one target.

They search one by one, which shows what a search costs there. Once the rest would cost more than a
field, a field serves them. So a few mobs near their target never pay for the whole map.
"""

import numpy as np

from kernels.arrays import Bytes, Ints, Longs
from kernels.jit import compiled, prange, serial_and_threaded
from kernels.paths.astar import search
from kernels.paths.fenced import fence
from kernels.paths.field import fill, group_by_target
from kernels.paths.wave import new_boards, new_field
from kernels.sharing import claim, new_counts

_CELLS_PER_SEARCHED = 4  # A field covers this many in the time that A* takes for one.


@compiled
def _serve_targets(
    walkable: Bytes,
    starts: Longs,
    targets: Longs,
    bounds: Ints,
    mobs: Ints,
    taken: Longs,
    share: int,
    out: Ints,
) -> None:
    columns = walkable.shape[1]
    unseen, boards, field = fence(walkable), new_boards(walkable), new_field(walkable.size)
    stack, done = np.empty(len(unseen), np.uint32), np.empty(len(unseen), np.uint32)
    while True:
        target = claim(taken, share, 1, len(targets))[0]
        if target == len(targets):
            return
        chasers, goal = mobs[bounds[target] : bounds[target + 1]], targets[target]
        served = spent = 0
        for mob in chasers:
            if _CELLS_PER_SEARCHED * spent * (len(chasers) - served) > served * walkable.size:
                fill(walkable, boards, goal[0], goal[1], field)
                break
            out[mob], searched = search(starts[mob], goal, columns + 1, unseen, stack, done)
            served, spent = served + 1, spent + searched
        for mob in chasers[served:]:
            out[mob] = field[starts[mob, 0] * columns + starts[mob, 1]]


def _lengths(
    walkable: Bytes, starts: Longs, targets: Longs, chases: Longs, threads: int, out: Ints
) -> None:
    bounds, mobs = group_by_target(chases, len(targets))
    taken = new_counts(threads)
    for share in prange(threads):
        _serve_targets(walkable, starts, targets, bounds, mobs, taken, share, out)


shared_lengths, shared_lengths_threaded = serial_and_threaded(_lengths)
