"""Pushing on one core or all of them: sort the mobs by cell, then sum each one's neighbours."""

import math
import threading

import numpy as np

from kernels.arrays import Floats, Indices, Words
from kernels.jit import prange, serial_and_threaded, thread_count
from kernels.push.forces import LANES, push_ordered
from kernels.push.grid import fit_grid, ring_length
from kernels.push.sifted import push_sifted, suits_sifting
from kernels.push.sort import counts_to_cursors, deal_to_bands, enter_mobs, gather, sort_bands
from kernels.push.survey import out_of_range, survey, survey_threaded
from kernels.push.thin import FEWEST_MOBS, MOST_MOBS, push_thin
from kernels.sharing import new_counts, share_of

# Less work than this, counted in mobs of a thin crowd, is done before sleeping threads wake.
THREADED_WORK = 12_000
_WORK_PER_DENSITY = 1 / 20  # What a mob per square block adds to each mob's cost.
_THIN = 1.25  # Mobs per square block.
_WIDEST_BAND_SHIFT = 15
_CACHE_LINE = 16  # In counters; it keeps two threads' counters apart.


class _Workspace(threading.local):
    """Buffers that are kept between calls, since fresh pages cost as much as the sort."""

    capacity = 0

    def reserve(self, mobs: int) -> tuple[Words, Floats, Indices]:
        if mobs > self.capacity:
            self.capacity = mobs + mobs // 8
            self.arrays = (
                np.zeros((2, self.capacity), np.uint64),
                np.zeros((3, self.capacity + LANES)),  # Vector loads run past the last mob.
                np.zeros(ring_length(self.capacity) + 1, np.uint32),
            )
        return self.arrays


_workspace = _Workspace()


def push_on_cpu(x: Floats, y: Floats, z: Floats, all_cores: bool) -> Floats:
    mobs = len(x)
    threads = thread_count() if all_cores else 1
    shares = threads if mobs >= THREADED_WORK else 1
    extents = np.empty((shares, 3, 2))
    area = (survey if shares == 1 else survey_threaded)(x, y, z, extents)
    if area == math.inf:
        raise out_of_range(x, y, z)
    if FEWEST_MOBS <= mobs <= min(_THIN * area, MOST_MOBS):
        changes = np.zeros((mobs, 2))
        if push_thin(x, y, z, extents[0], changes):
            return changes
    shares = threads if mobs * (1 + _WORK_PER_DENSITY * mobs / area) >= THREADED_WORK else 1
    changes = np.empty((mobs, 2))
    entries, positions, starts = _workspace.reserve(mobs)
    sifts = _sort[shares > 1](x, z, extents, shares, entries, starts)
    ordered = entries[0, :mobs]
    # Apart, so that only the method in use is compiled.
    if sifts:
        _sift_all[shares > 1](x, y, z, extents, shares, ordered, starts, changes)
    else:
        _push_all[shares > 1](x, y, z, extents, shares, ordered, starts, positions, changes)
    return changes


@serial_and_threaded
def _sort(
    x: Floats, z: Floats, extents: Floats, shares: int, entries: Words, starts: Indices
) -> bool:
    """Sorts the mobs by cell, and returns whether the crowd suits sifting."""
    mobs = len(x)
    # numba cannot hand a named tuple to its threads, so each fits the grid for itself.
    cells = fit_grid(extents[0], mobs).cells
    shift = _WIDEST_BAND_SHIFT
    while shift > 0 and cells >> shift < 8 * (shares - 1):
        shift -= 1
    bands = ((cells - 1) >> shift) + 1
    cursors = np.empty((shares, bands + _CACHE_LINE), np.uint32)
    ordered, banded = entries[0], entries[1]
    entered = entries[int(bands == 1)]  # One band needs no dealing.

    for share in prange(shares):
        first, last = share_of(mobs, share, shares)
        grid = fit_grid(extents[0], mobs)
        enter_mobs(grid, x[first:], z[first:], first, entered[first:last], shift, cursors[share])
    if bands > 1:
        counts_to_cursors(cursors, bands)
        for share in prange(shares):
            first, last = share_of(mobs, share, shares)
            deal_to_bands(ordered[first:last], shift, cursors[share], banded)
    sorted_bands = new_counts(shares)
    for share in prange(shares):
        # The last share's cursors have come to rest at the ends of the bands.
        sort_bands(
            banded, cursors[shares - 1][:bands], shift, cells, sorted_bands, share, starts, ordered
        )
    return suits_sifting(fit_grid(extents[0], mobs), ordered[:mobs], starts)


@serial_and_threaded
def _sift_all(
    x: Floats,
    y: Floats,
    z: Floats,
    extents: Floats,
    shares: int,
    entries: Words,
    starts: Indices,
    out: Floats,
) -> None:
    taken = new_counts(shares)
    for share in prange(shares):
        push_sifted(fit_grid(extents[0], len(out)), entries, x, y, z, starts, taken, share, out)


@serial_and_threaded
def _push_all(
    x: Floats,
    y: Floats,
    z: Floats,
    extents: Floats,
    shares: int,
    entries: Words,
    starts: Indices,
    positions: Floats,
    out: Floats,
) -> None:
    flat = fit_grid(extents[0], len(out)).flat
    gathered, taken = new_counts(shares), new_counts(shares)
    for share in prange(shares):
        gather(x, y, z, flat, entries, gathered, share, positions)
    for share in prange(shares):
        push_ordered(fit_grid(extents[0], len(out)), entries, positions, starts, taken, share, out)
