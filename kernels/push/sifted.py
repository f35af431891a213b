"""Pushing where a mob has few neighbours, so that most lanes of `forces` would be empty.

Positions rounded to a byte an axis sift eight candidates at once. What is left is a list of pairs,
each once, which fills every lane. A batch also sifts the row before it and keeps only its own sums.
So each mob's sum has one order, however the batches are cut.
"""

import numpy as np

from kernels.arrays import Floats, Indices, Longs, Words
from kernels.jit import inlined, pasted
from kernels.push.forces import LOOK_AHEAD, exact_weight, rough_weight
from kernels.push.grid import REACH, ROWS_PER_BLOCK, Grid
from kernels.push.rule import HEIGHT, STRENGTH, WIDTH
from kernels.push.sort import cell_of, mob_of
from kernels.sharing import claim
from kernels.simd import (
    DOUBLES,
    SET_BITS,
    Lanes,
    bytes_within,
    count_bits,
    gather_twos,
    load,
    magnitude,
    prefetch_for_store,
    select,
    splat,
    store,
    to_bits,
    transfer_twos,
    transpose_twos,
)

_SIFTED = 8
_ROWS_PER_BATCH = 32
_PAIRS_AT_ONCE = 256
_SAMPLES, _MOST_IN_A_RUN = 64, 20
# Touching mobs are at most this many steps apart. Bytes wrap round, which only adds candidates.
_STEPS_ACROSS, _STEPS_UP = 48, 8
_REACHES = _STEPS_ACROSS | _STEPS_ACROSS << 8 | _STEPS_UP << 16
_CHOSEN = 2 * SET_BITS  # A mob has two doubles in each array.


@inlined
def _start(starts: Indices, cell: np.uint32) -> int:
    return int(np.int64(starts[np.uint64(cell)]))


@inlined
def suits_sifting(grid: Grid, entries: Words, starts: Indices) -> bool:
    """The rows must not wind round the ring, and the runs of a sample of mobs must be short."""
    if grid.cells > grid.mask:
        return False
    candidates = 0
    for sample in range(_SAMPLES):
        cell = cell_of(entries[len(entries) * sample // _SAMPLES])
        candidates += _start(starts, cell + REACH + 1) - _start(starts, cell - REACH)
    return candidates <= _SAMPLES * _MOST_IN_A_RUN


@inlined
def _fetch(
    x: Floats, y: Floats, z: Floats, flat: bool, entries: Words, keys: Indices, places: Floats
) -> None:
    """The positions of these mobs, exact and rounded off."""
    across, up = _STEPS_ACROSS * ROWS_PER_BLOCK, _STEPS_UP / (HEIGHT + 1e-4)
    for at in range(len(entries)):
        mob = mob_of(entries[at])
        places[0, 2 * at], places[0, 2 * at + 1] = x[mob], z[mob]
    for at in range(0 if flat else len(entries)):
        places[1, 2 * at] = places[1, 2 * at + 1] = y[mob_of(entries[at])]
    for at in range(len(entries)):
        east, south = places[0, 2 * at], places[0, 2 * at + 1]
        keys[at] = _low_byte(east * across) | _low_byte(south * across) << 8
    for at in range(0 if flat else len(entries)):
        keys[at] |= _low_byte(places[1, 2 * at] * up) << 16


@inlined
def _low_byte(value: float) -> int:
    """The lowest byte of the nearest integer, which this sum leaves in a double's last bits."""
    return np.float64(value + 1.5 * 2**52).view(np.int64) & 255  # type: ignore[return-value]


@inlined
def _sift(keys: Indices, mob: int, first: int, last: int, pairs: Indices, count: int) -> int:
    own = splat(keys[np.uint64(mob)], _SIFTED)
    while True:
        near = to_bits(bytes_within(load(keys, first, _SIFTED), own, _REACHES))
        near &= (1 << min(last - first, _SIFTED)) - 1
        store(pairs, count, splat(np.uint32(2 * mob), _SIFTED))
        store(pairs, pairs.shape[1] + count, load(_CHOSEN, near * _SIFTED, _SIFTED) + 2 * first)
        count += count_bits(near)
        first += _SIFTED
        if first >= last:
            return count


@inlined
def _offsets(places: Floats, row: int, pairs: Indices, at: int) -> tuple[Lanes, Lanes]:
    base, other, half = row * places.shape[1], pairs.shape[1] + at, DOUBLES // 2
    earlier = gather_twos(places, base, pairs, other) - gather_twos(places, base, pairs, at)
    later = gather_twos(places, base, pairs, other + half)
    both: tuple[Lanes, Lanes] = transpose_twos(
        earlier, later - gather_twos(places, base, pairs, at + half)
    )
    return both


@inlined
def _push_pairs(
    places: Floats, flat: bool, pairs: Indices, count: int, work: Floats, sums: Floats
) -> None:
    """Adds the pairs' pushes to `sums`.
    One loop would chain too many steps for a core to overlap."""
    half, others = DOUBLES // 2, pairs.shape[1]
    for side in (0, others):  # The last lanes pair a mob with itself.
        store(pairs, side + count, splat(np.uint32(0), DOUBLES))
    for at in range(0, count, DOUBLES):
        dx, dz = _offsets(places, 0, pairs, at)
        store(work, 3 * at, dx)
        store(work, 3 * at + DOUBLES, dz)
    for at in range(0, 0 if flat else count, DOUBLES):
        is_level = magnitude(_offsets(places, 1, pairs, at)[0]) < HEIGHT
        store(work, 3 * at, select(is_level, load(work, 3 * at, DOUBLES), WIDTH))
    for at in range(0, count, DOUBLES):
        dx, dz = load(work, 3 * at, DOUBLES), load(work, 3 * at + DOUBLES, DOUBLES)
        distance, rough = rough_weight(dx, splat(0.0, DOUBLES), dz)
        store(work, 3 * at + 2 * DOUBLES, exact_weight(distance, rough))
    for at in range(0, count, DOUBLES):
        dx, dz = load(work, 3 * at, DOUBLES), load(work, 3 * at + DOUBLES, DOUBLES)
        weight = load(work, 3 * at + 2 * DOUBLES, DOUBLES)
        earlier, later = transpose_twos(dx * weight, dz * weight)
        transfer_twos(sums, pairs, others + at, at, earlier)
        transfer_twos(sums, pairs, others + at + half, at + half, later)


@pasted
def push_sifted(
    grid: Grid,
    entries: Words,
    x: Floats,
    y: Floats,
    z: Floats,
    starts: Indices,
    taken: Longs,
    share: int,
    changes: Floats,
) -> None:
    """Writes the velocity changes of the ordered mobs, in the caller's order."""
    batch = _ROWS_PER_BATCH * (len(entries) * grid.stride // grid.cells + 1)
    while True:
        first, last = claim(taken, share, batch, len(entries))
        if first == last:
            return
        low = _start(starts, cell_of(entries[first]) - grid.stride - REACH)
        high = _start(starts, cell_of(entries[last - 1]) + grid.stride + REACH + 1)
        keys, places = np.empty(high - low + _SIFTED, np.uint32), np.empty((2, 2 * (high - low)))
        pairs = np.empty((2, _PAIRS_AT_ONCE + high - low + _SIFTED), np.uint32)
        work, sums = np.empty(3 * pairs.shape[1]), np.zeros(2 * (high - low))
        count = int(np.int64(0))  # A literal would have the helpers compiled twice.
        _fetch(x, y, z, grid.flat, entries[low:high], keys, places)
        for mob in range(last - low):
            cell = cell_of(entries[np.uint64(low + mob)])
            ahead = _start(starts, cell + REACH + 1) - low
            left = _start(starts, cell + grid.stride - REACH) - low
            right = _start(starts, cell + grid.stride + REACH + 1) - low
            count = _sift(keys, mob, mob + 1, ahead, pairs, count)
            count = _sift(keys, mob, left, right, pairs, count)
            if count >= _PAIRS_AT_ONCE or mob == last - low - 1:
                _push_pairs(places, grid.flat, pairs, count, work, sums)
                count = 0
        for mob in range(first, last):
            ahead = min(mob + LOOK_AHEAD, last - 1)
            prefetch_for_store(changes, 2 * mob_of(entries[np.uint64(ahead)]))
            own = load(sums, 2 * (mob - low), 2)
            store(changes, 2 * mob_of(entries[np.uint64(mob)]), own * STRENGTH)
