"""Pushing in a thin crowd, where sorting would cost more than all else.

Each mob in turn looks for company among those before it, and then joins the list of its own cell.
A cell is two mobs wide, so four cells hold all of a mob's neighbours. Its word has the heights
that are taken in its low half, and the head of its list in its high half. Most mobs are thus known
to be alone after four reads. Every loop queues without branching: write always, advance if wanted.
"""

import math

import numpy as np

from kernels.arrays import Floats, Indices, Words
from kernels.jit import compiled, inlined
from kernels.push.grid import ROWS_PER_BLOCK, ring_length, winding_stride
from kernels.push.rule import HEIGHT, NEAREST, STRENGTH, WIDTH
from kernels.sharing import share_of
from kernels.simd import load, splat, store, truncate

FEWEST_MOBS = 8  # One vector.
_BLOCK = 256  # Mobs, whose notes stay in the nearest cache.
_MOST_PAIRS = 12 * _BLOCK  # To test for one block. With more, sorting is faster.
_LEVELS_PER_BLOCK = 2 / (HEIGHT + 1e-4)  # So mobs that touch share one of their three levels.
_HALF = np.uint64(32)
_LOW_HALF = np.uint64(2**32 - 1)
_CELL, _CORNER, _LEVELS, _IN_COMPANY = range(4)


@inlined
def _note(
    x: Floats, y: Floats, z: Floats, extents: Floats, stride: int, mask: int, notes: Indices
) -> None:
    """Each mob's cell, the first of the four around it, and its levels of 32 that repeat."""
    west, floor, north = extents[0, 0], extents[1, 0], extents[2, 0]
    for step in range(0, len(x), FEWEST_MOBS):
        at = min(step, len(x) - FEWEST_MOBS)  # The last step goes over some again.
        column = truncate((load(x, at, FEWEST_MOBS) - west) * ROWS_PER_BLOCK)
        row = truncate((load(z, at, FEWEST_MOBS) - north) * ROWS_PER_BLOCK)
        level = truncate((load(y, at, FEWEST_MOBS) - floor) * _LEVELS_PER_BLOCK) & 31
        three = splat(np.uint32(7), FEWEST_MOBS)
        store(notes, _CELL * _BLOCK + at, (row + 1 >> 1) * stride + (column + 1 >> 1) & mask)
        store(notes, _CORNER * _BLOCK + at, (row >> 1) * stride + (column >> 1) & mask)
        store(notes, _LEVELS * _BLOCK + at, three << level | three >> 1 >> (level ^ 31))


@inlined
def _enter(
    first: int, count: int, stride: int, notes: Indices, cells: Words, earlier: Indices
) -> int:
    """Lists the mobs, numbered from 1, and returns how many may have company."""
    mask, found = len(cells) - 1, 0
    for at in range(count):
        corner, levels, cell = notes[_CORNER, at], notes[_LEVELS, at], notes[_CELL, at]
        taken = cells[corner] | cells[np.uint64(corner + 1 & mask)]
        taken |= cells[np.uint64(corner + stride & mask)]
        taken |= cells[np.uint64(corner + stride + 1 & mask)]
        own, number = cells[cell], np.uint64(first + at + 1)
        earlier[number] = own >> _HALF
        cells[cell] = number << _HALF | own & _LOW_HALF | levels
        notes[_IN_COMPANY, np.uint64(found)] = at
        found += taken & levels != 0
    return found


@inlined
def _pair_up(
    first: int,
    found: int,
    stride: int,
    notes: Indices,
    cells: Words,
    earlier: Indices,
    pairs: Indices,
) -> int:
    """Pairs each mob in company with all in its lists. Returns how many pairs, if they fit."""
    count = done = 0
    for index in range(found):
        at = notes[_IN_COMPANY, index]
        for offset in (0, 1, stride, stride + 1):
            cell = cells[np.uint64(notes[_CORNER, at] + offset & len(cells) - 1)]
            pairs[np.uint64(count), 0], pairs[np.uint64(count), 1] = first + at + 1, cell >> _HALF
            count += cell & notes[_LEVELS, at] != 0
    while done < count < _MOST_PAIRS:
        mob, other = pairs[np.uint64(done), 0], earlier[pairs[np.uint64(done), 1]]
        pairs[np.uint64(count), 0], pairs[np.uint64(count), 1] = mob, other
        count += other != 0
        done += 1
    return count


@inlined
def _push_pairs(
    x: Floats, y: Floats, z: Floats, pairs: Indices, count: int, changes: Floats
) -> None:
    touching = 0
    for index in range(count):
        mob, other = np.uint32(pairs[index, 0] - 1), np.uint32(pairs[index, 1] - 1)
        distance = max(abs(x[other] - x[mob]), abs(z[other] - z[mob]))
        pairs[np.uint64(touching), 0], pairs[np.uint64(touching), 1] = mob, other
        is_near = (distance < WIDTH) & (distance >= NEAREST) & (abs(y[other] - y[mob]) < HEIGHT)
        touching += is_near & (other < mob)  # The lists have grown since it looked.
    for index in range(touching):
        mob, other = pairs[index, 0], pairs[index, 1]
        dx, dz = x[other] - x[mob], z[other] - z[mob]
        scale = STRENGTH / math.sqrt(max(abs(dx), abs(dz)))
        changes[mob, 0] += dx * scale
        changes[mob, 1] += dz * scale
        changes[other, 0] -= dx * scale
        changes[other, 1] -= dz * scale


@compiled
def push_thin(x: Floats, y: Floats, z: Floats, extents: Floats, changes: Floats) -> bool:
    """Adds to `changes`; or declines, with a part added, once it meets a throng."""
    ring = ring_length(2 * len(x))
    stride = int((extents[0, 1] - extents[0, 0]) * ROWS_PER_BLOCK) // 2 + 2
    rows = int((extents[2, 1] - extents[2, 0]) * ROWS_PER_BLOCK) // 2 + 2
    if rows * stride > ring:
        stride = winding_stride(ring)
    while 2 * rows * stride <= ring:
        ring //= 2
    cells, earlier = np.zeros(ring, np.uint64), np.empty(len(x) + 1, np.uint32)
    notes, pairs = np.empty((4, _BLOCK), np.uint32), np.empty((_MOST_PAIRS, 2), np.uint32)
    blocks = (len(x) - 1) // _BLOCK + 1
    for block in range(blocks):
        first, last = share_of(len(x), block, blocks)
        _note(x[first:last], y[first:last], z[first:last], extents, stride, ring - 1, notes)
        found = _enter(first, last - first, stride, notes, cells, earlier)
        count = _pair_up(first, found, stride, notes, cells, earlier, pairs)
        if count == _MOST_PAIRS:
            return False
        _push_pairs(x, y, z, pairs, count, changes)
    return True
