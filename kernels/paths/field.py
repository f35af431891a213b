"""Flow fields on the CPU. One field is too little work to share, so threads take a target each."""

import numpy as np

from kernels.arrays import Bytes, Ints, Longs, Words
from kernels.jit import compiled, pasted, prange, serial_and_threaded
from kernels.paths.fenced import field_by_queue
from kernels.paths.wave import field_by_wave, new_boards, new_field
from kernels.sharing import claim, new_counts


@pasted
def fill(walkable: Bytes, boards: Words, row: int, column: int, field: Ints) -> None:
    if not field_by_wave(boards, walkable.shape[1], row, column, field):
        field_by_queue(walkable, row, column, field)


@compiled
def field_on_cpu(walkable: Bytes, target: Longs) -> Ints:
    field = new_field(walkable.size)
    fill(walkable, new_boards(walkable), target[0, 0], target[0, 1], field)
    return field[: walkable.size].reshape(walkable.shape)


@compiled
def group_by_target(chases: Longs, targets: int) -> tuple[Ints, Ints]:
    """Target t is chased by mobs[bounds[t] : bounds[t + 1]]. Returns bounds and mobs."""
    bounds = np.zeros(targets + 2, np.int32)
    mobs = np.empty(len(chases), np.int32)
    for mob in range(len(chases)):
        bounds[chases[mob] + 2] += 1
    for target in range(targets):
        bounds[target + 2] += bounds[target + 1]
    for mob in range(len(chases)):
        mobs[bounds[chases[mob] + 1]] = mob
        bounds[chases[mob] + 1] += 1
    return bounds[:-1], mobs


@compiled
def lengths_to_one(walkable: Bytes, starts: Longs, target: Longs, out: Ints) -> None:
    field = new_field(walkable.size)
    fill(walkable, new_boards(walkable), target[0, 0], target[0, 1], field)
    columns = walkable.shape[1]
    for mob in range(len(starts)):
        out[mob] = field[np.uint64(starts[mob, 0] * columns + starts[mob, 1])]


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
    boards = new_boards(walkable)
    field = new_field(walkable.size)
    while True:
        target = claim(taken, share, 1, len(targets))[0]
        if target == len(targets):
            return
        chasers = mobs[bounds[target] : bounds[target + 1]]
        if len(chasers):
            fill(walkable, boards, targets[target, 0], targets[target, 1], field)
        for mob in chasers:
            out[mob] = field[starts[mob, 0] * walkable.shape[1] + starts[mob, 1]]


def _lengths(
    walkable: Bytes, starts: Longs, targets: Longs, chases: Longs, threads: int, out: Ints
) -> None:
    bounds, mobs = group_by_target(chases, len(targets))
    taken = new_counts(threads)
    for share in prange(threads):
        _serve_targets(walkable, starts, targets, bounds, mobs, taken, share, out)


field_lengths, field_lengths_threaded = serial_and_threaded(_lengths)
