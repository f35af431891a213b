"""The inner loop: one mob against a vector of candidates, without branching on any of them."""

import numpy as np

from kernels.arrays import Floats, Indices, Longs, Words
from kernels.jit import compiled, inlined, pasted
from kernels.push.grid import REACH, Grid
from kernels.push.rule import HEIGHT, NEAREST, STRENGTH, WIDTH
from kernels.push.sort import cell_of, mob_of
from kernels.sharing import claim
from kernels.simd import (
    DOUBLES,
    Lanes,
    load,
    magnitude,
    prefetch_for_store,
    rough_inverse_root,
    select,
    splat,
    store,
    sum_each,
)

LANES = DOUBLES
_BATCH = 1024
LOOK_AHEAD = 16  # Mobs. Results go to scattered places, whose cache misses would add up.
# From LANES - n on, n zeros and then what puts a mob out of reach.
_BEYOND_THE_RUN = np.repeat([0.0, HEIGHT], LANES)


@inlined
def weight_of(dx: Lanes, dy: Lanes, dz: Lanes) -> Lanes:
    """1 / sqrt(distance) where mobs touch. One fifth-order step gives full double precision."""
    across, along = magnitude(dx), magnitude(dz)
    distance = select(across > along, across, along)
    rough = rough_inverse_root(distance)
    excess = distance * rough * rough - 1.0
    series = ((excess * 0.2734375 - 0.3125) * excess + 0.375) * excess - 0.5
    touching = (distance < WIDTH) & (distance >= NEAREST) & (magnitude(dy) < HEIGHT)
    return select(touching, rough + rough * excess * series, 0.0)


@inlined
def add_run(
    positions: Floats, mob: int, first: int, last: int, flat: bool, sums: tuple[Lanes, Lanes]
) -> tuple[Lanes, Lanes]:
    sum_x, sum_z = sums
    at, pitch = np.int64(first), positions.shape[1]
    while True:
        dx = load(positions, at, LANES) - positions[0, mob]
        dz = load(positions, 2 * pitch + at, LANES) - positions[2, mob]
        dy = load(_BEYOND_THE_RUN, max(LANES + at - last, 0), LANES)
        if not flat:
            dy = dy + magnitude(load(positions, pitch + at, LANES) - positions[1, mob])
        weight = weight_of(dx, dy, dz)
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
        ahead = min(mob + np.uint64(LOOK_AHEAD), np.uint64(len(entries) - 1))
        prefetch_for_store(changes, 2 * mob_of(entries[ahead]))
        sums = splat(0.0, LANES), splat(0.0, LANES)
        for row in range(-1, 2):
            low = (int(cell_of(entries[mob])) + row * stride - REACH) & mask
            high = low + 2 * REACH + 1
            if high > mask + 1:  # The run crosses the ring's seam.
                sums = add_run(positions, mob, starts[0], starts[high & mask], flat, sums)
                high = mask + 1
            run = starts[np.uint64(low)], starts[np.uint64(high)]
            sums = add_run(positions, mob, run[0], run[1], flat, sums)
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
