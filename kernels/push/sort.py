"""Counting sort of mobs by cell, in two passes: into bands of cells, then within each band.

A band fits the cache and belongs to one thread. Both passes are stable, so any number of threads
gives the same order. What is sorted is an entry per mob: its cell above its number, in one word.
"""

import numpy as np

from kernels.arrays import Floats, Indices, Longs, Words
from kernels.jit import inlined
from kernels.push.grid import COLUMNS_PER_BLOCK, ROWS_PER_BLOCK, Grid
from kernels.sharing import claim, share_of

_GATHER_BATCH = 8192


@inlined
def cell_of(entry: np.uint64) -> np.uint32:
    return np.uint32(entry >> np.uint64(32))


@inlined
def mob_of(entry: np.uint64) -> np.uint32:
    return np.uint32(entry)


@inlined
def enter_mobs(
    grid: Grid, x: Floats, z: Floats, first: int, entries: Words, shift: int, counts: Indices
) -> None:
    """Makes entries for the mobs from `first` on, and counts them by band of 2 ** shift cells."""
    counts[:] = 0
    for index in range(len(entries)):
        row = np.int32((z[index] - grid.north) * ROWS_PER_BLOCK)
        column = np.int32((x[index] - grid.west) * COLUMNS_PER_BLOCK)
        entries[index] = ((row * grid.stride + column) & grid.mask) << 32 | (first + index)
    if grid.cells <= 1 << shift:
        counts[0] = len(entries)
        return
    for index in range(len(entries)):
        counts[np.uint32(cell_of(entries[index]) >> shift)] += 1


@inlined
def counts_to_cursors(counts: Indices, bands: int) -> None:
    """Turns the count of mobs per share and band into where each share starts writing there."""
    total = 0
    for band in range(bands):
        for share in range(len(counts)):
            counts[share, band], total = total, total + counts[share, band]


@inlined
def deal_to_bands(entries: Words, shift: int, cursors: Indices, banded: Words) -> None:
    for index in range(len(entries)):
        entry = entries[index]
        band = np.uint32(cell_of(entry) >> shift)
        place = cursors[band]
        cursors[band] = place + 1
        banded[place] = entry


@inlined
def _sort_band(
    band: Words, first: int, low: int, high: int, starts: Indices, ordered: Words
) -> None:
    """Puts the entries of cells `low` to `high` in order, from ordered[first] on.
    Afterwards cell c holds those from starts[c] up to starts[c + 1]."""
    cursors = starts[1:]
    own = cursors[low:high]
    own[:] = 0
    for index in range(len(band)):
        cursors[cell_of(band[index])] += 1
    total = first
    for index in range(len(own)):
        own[index], total = total, total + own[index]
    for index in range(len(band)):
        entry = band[index]
        place = cursors[cell_of(entry)]
        cursors[cell_of(entry)] = place + 1
        ordered[place] = entry


@inlined
def sort_bands(
    banded: Words,
    ends: Indices,
    shift: int,
    cells: int,
    taken: Longs,
    share: int,
    starts: Indices,
    ordered: Words,
) -> None:
    while True:
        band = claim(taken, share, 1, len(ends))[0]
        if band == len(ends):
            return
        first = ends[band - 1] if band else 0
        low, high = band << shift, min((band + 1) << shift, cells)
        _sort_band(banded[first : ends[band]], first, low, high, starts, ordered)


@inlined
def gather(
    x: Floats,
    y: Floats,
    z: Floats,
    flat: bool,
    entries: Words,
    taken: Longs,
    share: int,
    positions: Floats,
) -> None:
    """Copies the positions into the entries' order, y only if it matters. One axis is finished
    before the next, as it may fit the cache where three would not."""
    shares, axes = len(taken), 2 if flat else 3
    batches = len(x) // (shares * _GATHER_BATCH) + 1  # Per share and axis.
    jobs = shares * axes * batches
    while True:
        job = claim(taken, share, 1, jobs)[0]
        if job == jobs:
            return
        owner, turn = divmod(job // batches, axes)
        axis, values = (0, x) if turn == 0 else (2, z) if turn == 1 else (1, y)
        first, last = share_of(len(x), owner * batches + job % batches, shares * batches)
        source, target = entries[first:last], positions[axis][first:]
        for index in range(len(source)):
            target[index] = values[mob_of(source[index])]
