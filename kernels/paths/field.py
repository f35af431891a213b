"""Flow fields on the CPU. One field is too little work to share, so threads take a target each."""

import numpy as np

from kernels.arrays import Bytes, Ints, Longs
from kernels.jit import compiled, pasted, prange, serial_and_threaded
from kernels.paths.boards import new_field
from kernels.paths.fenced import field_by_queue
from kernels.paths.inputs import first_closed
from kernels.paths.wave import field_by_wave
from kernels.sharing import claim, new_counts


@pasted
def fill(walkable: Bytes, target: Longs, wanted: Longs, field: Ints) -> None:
    """Fills in the distances to one target: of the wanted cells at least, or of all if none is."""
    if not field_by_wave(walkable, target, wanted, field):
        field_by_queue(walkable, target[0, 0], target[0, 1], field)


@compiled
def field_on_cpu(walkable: Bytes, target: Longs) -> Ints:
    field = new_field(walkable.size)
    fill(walkable, target, target[:0], field)
    return field[: walkable.size].reshape(walkable.shape)


@compiled
def group_by_target(starts: Longs, chases: Longs, targets: int) -> tuple[Ints, Ints, Longs]:
    """Sorts the mobs and their cells: target t is chased by mobs[bounds[t] : bounds[t + 1]]."""
    bounds = np.zeros(targets + 2, np.int32)
    mobs, cells = np.empty(len(chases), np.int32), np.empty((len(chases), 2), np.int64)
    for mob in range(len(chases)):
        bounds[chases[mob] + 2] += 1
    for target in range(targets):
        bounds[target + 2] += bounds[target + 1]
    for mob in range(len(chases)):
        at = bounds[chases[mob] + 1]
        mobs[at], cells[at, 0], cells[at, 1] = mob, starts[mob, 0], starts[mob, 1]
        bounds[chases[mob] + 1] += 1
    return bounds[:-1], mobs, cells


@pasted
def serve_by_field(
    walkable: Bytes, target: Longs, mobs: Ints, cells: Longs, field: Ints, out: Ints
) -> None:
    if len(mobs):
        fill(walkable, target, cells, field)
    for at in range(len(mobs)):
        out[mobs[at]] = field[cells[at, 0] * walkable.shape[1] + cells[at, 1]]


@compiled
def lengths_to_one(walkable: Bytes, starts: Longs, target: Longs, out: Ints) -> bool:
    """Checks the cells as it goes, and returns whether all are open."""
    if first_closed(walkable, target) >= 0:
        return False
    field = new_field(walkable.size)
    fill(walkable, target, starts, field)
    rows, columns = np.uint64(walkable.shape[0]), np.uint64(walkable.shape[1])
    for mob in range(len(starts)):
        row, column = np.uint64(starts[mob, 0]), np.uint64(starts[mob, 1])
        if row >= rows or column >= columns:
            return False
        out[mob] = steps = field[row * columns + column]
        if steps < 0 and not walkable[row, column]:
            return False
    return True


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
    field = new_field(walkable.size)
    while True:
        target = claim(taken, share, 1, len(targets))[0]
        if target == len(targets):
            return
        first, last, goal = bounds[target], bounds[target + 1], targets[target : target + 1]
        serve_by_field(walkable, goal, mobs[first:last], cells[first:last], field, out)


def _lengths(
    walkable: Bytes, starts: Longs, targets: Longs, chases: Longs, threads: int, out: Ints
) -> None:
    bounds, mobs, cells = group_by_target(starts, chases, len(targets))
    taken = new_counts(threads)
    for share in prange(threads):
        _serve_targets(walkable, targets, bounds, mobs, cells, taken, share, out)


field_lengths, field_lengths_threaded = serial_and_threaded(_lengths)
