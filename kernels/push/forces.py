"""The inner loop: one mob against a vector of candidates, without branching on any of them."""

import numpy as np

from kernels.arrays import Floats, Indices, Longs, Words
from kernels.jit import inlined, pasted
from kernels.push.grid import REACH, Grid
from kernels.push.rule import HEIGHT, NEAREST, STRENGTH, WIDTH
from kernels.push.sort import cell_of, mob_of
from kernels.sharing import claim
from kernels.simd import (
    DOUBLES,
    Lanes,
    load,
    magnitude,
    on_cache_line,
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
def contact(dx: Lanes, dy: Lanes, dz: Lanes) -> tuple[Lanes, Lanes]:
    """The distance, and whether the mobs touch. `dy` must not be negative."""
    across, along = magnitude(dx), magnitude(dz)
    distance = select(across > along, across, along)
    return distance, (distance < WIDTH) & (distance >= NEAREST) & (dy < HEIGHT)


@inlined
def rough_weight(dx: Lanes, dy: Lanes, dz: Lanes) -> tuple[Lanes, Lanes]:
    """The distance; and about 1 / sqrt(distance) where mobs touch, or else 0."""
    distance, touching = contact(dx, dy, dz)
    return distance, select(touching, rough_inverse_root(distance), 0.0)


@inlined
def exact_weight(distance: Lanes, rough: Lanes) -> Lanes:
    """Refines a rough 1 / sqrt(distance) to double precision, by one fifth-order step."""
    excess = distance * rough * rough - 1.0
    series = ((excess * 0.2734375 - 0.3125) * excess + 0.375) * excess - 0.5
    return rough + rough * excess * series


@inlined
def meet_run(
    positions: Floats, mob: int, first: int, last: int, flat: bool, met: Floats, count: int
) -> int:
    """Notes four vectors for each vector of candidates, and returns the new count of doubles."""
    pitch, own = positions.shape[1], np.uint64(mob)
    x, y, z = positions[0, own], positions[1, own], positions[2, own]
    at = np.int64(first)
    while True:
        dx, dz = load(positions, at, LANES) - x, load(positions, 2 * pitch + at, LANES) - z
        dy = load(_BEYOND_THE_RUN, max(LANES + at - last, 0), LANES)
        if not flat:
            dy = dy + magnitude(load(positions, pitch + at, LANES) - y)
        distance, rough = rough_weight(dx, dy, dz)
        store(met, count, dx)
        store(met, count + LANES, dz)
        store(met, count + 2 * LANES, distance)
        store(met, count + 3 * LANES, rough)
        at, count = at + LANES, count + 4 * LANES
        if at >= last:
            return count


@inlined
def sum_met(met: Floats, count: int) -> Lanes:
    """Sums the noted pushes. A single loop would chain too many steps for a core to overlap."""
    sum_x = sum_z = splat(0.0, LANES)
    for at in range(0, count, 4 * LANES):
        weight = exact_weight(load(met, at + 2 * LANES, LANES), load(met, at + 3 * LANES, LANES))
        sum_x = sum_x + load(met, at, LANES) * weight
        sum_z = sum_z + load(met, at + LANES, LANES) * weight
    return sum_each(sum_x, sum_z)


@pasted
def _push_batch(
    grid: Grid,
    entries: Words,
    positions: Floats,
    starts: Indices,
    first: int,
    last: int,
    met: Floats,
    changes: Floats,
) -> None:
    stride, mask, _, flat = grid[2:]
    for mob in range(np.uint64(first), np.uint64(last)):
        ahead = min(mob + np.uint64(LOOK_AHEAD), np.uint64(len(entries) - 1))
        prefetch_for_store(changes, 2 * mob_of(entries[ahead]))
        count = int(np.int64(0))  # A literal would have the helpers compiled twice.
        for row in range(-1, 2):
            low = (int(cell_of(entries[mob])) + row * stride - REACH) & mask
            high = low + 2 * REACH + 1
            if high > mask + 1:  # The run crosses the ring's seam.
                count = meet_run(positions, mob, starts[0], starts[high & mask], flat, met, count)
                high = mask + 1
            run = starts[np.uint64(low)], starts[np.uint64(high)]
            count = meet_run(positions, mob, run[0], run[1], flat, met, count)
        store(changes, 2 * mob_of(entries[mob]), sum_met(met, count) * STRENGTH)


@pasted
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
    met = on_cache_line(np.empty(4 * (len(entries) + 8 * LANES)))
    while True:
        first, last = claim(taken, share, _BATCH, len(entries))
        if first == last:
            return
        _push_batch(grid, entries, positions, starts, first, last, met, changes)
