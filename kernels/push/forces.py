"""The inner loop: one mob against eight candidates at a time, without branching on any of them."""

import numpy as np

from kernels.arrays import Floats, Indices, Longs, Words
from kernels.jit import compiled, inlined, pasted
from kernels.push.grid import REACH, Grid
from kernels.push.rule import HEIGHT, NEAREST, STRENGTH, WIDTH
from kernels.push.sort import cell_of, mob_of
from kernels.sharing import claim
from kernels.simd import (
    Lanes,
    lane_numbers,
    load,
    magnitude,
    prefetch_for_store,
    rough_inverse_root,
    select,
    splat,
    store,
    sum_each,
)

LANES = 8
_BATCH = 1024
_LOOK_AHEAD = 16  # Mobs. Results go to scattered places, whose cache misses would add up.


@inlined
def _inverse_root(value: Lanes) -> Lanes:
    """One fourth-order step takes the estimate to full double precision."""
    rough = rough_inverse_root(value)
    excess = value * rough * rough - 1.0
    return rough + rough * excess * ((excess * -0.3125 + 0.375) * excess - 0.5)


@inlined
def _add_run(
    positions: Floats, mob: int, first: int, last: int, flat: bool, sums: tuple[Lanes, Lanes]
) -> tuple[Lanes, Lanes]:
    sum_x, sum_z = sums
    at, pitch = np.int64(first), positions.shape[1]
    while True:
        dx = load(positions, at, LANES) - positions[0, mob]
        dz = load(positions, 2 * pitch + at, LANES) - positions[2, mob]
        across, along = magnitude(dx), magnitude(dz)
        distance = select(across > along, across, along)
        touching = (lane_numbers(LANES) < last - at) & (distance < WIDTH) & (distance >= NEAREST)
        if not flat:
            dy = load(positions, pitch + at, LANES) - positions[1, mob]
            touching = touching & (magnitude(dy) < HEIGHT)
        weight = select(touching, _inverse_root(distance), 0.0)
        sum_x, sum_z = sum_x + dx * weight, sum_z + dz * weight
        at += LANES
        if at >= last:
            return sum_x, sum_z


@pasted
def _push_batch(
    grid: Grid,
    entries: Words,
    positions: Floats,
    starts: Indices,
    first: int,
    last: int,
    changes: Floats,
) -> None:
    stride, mask, _, flat = grid[2:]
    for mob in range(np.uint64(first), np.uint64(last)):
        ahead = min(mob + np.uint64(_LOOK_AHEAD), np.uint64(len(entries) - 1))
        prefetch_for_store(changes, 2 * mob_of(entries[ahead]))
        sums = splat(0.0, LANES), splat(0.0, LANES)
        for row in range(-1, 2):
            low = (int(cell_of(entries[mob])) + row * stride - REACH) & mask
            high = low + 2 * REACH + 1
            if high > mask + 1:  # The run crosses the ring's seam.
                sums = _add_run(positions, mob, starts[0], starts[high & mask], flat, sums)
                high = mask + 1
            run = starts[np.uint64(low)], starts[np.uint64(high)]
            sums = _add_run(positions, mob, run[0], run[1], flat, sums)
        store(changes, 2 * mob_of(entries[mob]), sum_each(sums[0], sums[1]) * STRENGTH)


@compiled
def push_ordered(
    grid: Grid,
    entries: Words,
    positions: Floats,
    starts: Indices,
    taken: Longs,
    share: int,
    changes: Floats,
) -> None:
    """Writes the velocity changes of the ordered mobs, in the caller's order."""
    while True:
        first, last = claim(taken, share, _BATCH, len(entries))
        if first == last:
            return
        _push_batch(grid, entries, positions, starts, first, last, changes)
