"""Pushing in a thin crowd, where sorting would cost more than all else.

Each mob in turn looks for company among those before it, and then joins the list of its own cell.
A cell is two mobs wide, so four cells hold all of a mob's neighbours. A list is a word: the heights
that are taken in its low half, and its first mob in its high half. Most mobs are thus known to be
alone after two reads. Every loop queues without branching: write always, advance if wanted.
"""

import math

import numpy as np

from kernels.arrays import Floats, Indices
from kernels.jit import compiled, inlined
from kernels.push.forces import contact
from kernels.push.grid import ROWS_PER_BLOCK, ring_length, winding_stride
from kernels.push.rule import HEIGHT, STRENGTH
from kernels.sharing import share_of
from kernels.simd import (
    SET_BITS,
    count_bits,
    join,
    load,
    lowest_bit,
    magnitude,
    splat,
    store,
    to_bits,
    truncate,
)

FEWEST_MOBS = 8  # One vector.
MOST_MOBS = 2**16  # Their numbers fill half a word.
_BLOCK = 256  # Mobs, whose notes stay in the nearest cache.
_MOST_PAIRS = 12 * _BLOCK  # To test for one block. With more, sorting is faster.
_LEVELS_PER_BLOCK = 1 / (HEIGHT + 1e-4)  # So mobs that touch are at most one level apart.
_LEVELS, _MOB = 0xFFFF, 0xFFFF_0000
_CELL, _CORNER, _ENTRY, _NEAR = range(4)


@inlined
def _note(
    x: Floats,
    y: Floats,
    z: Floats,
    first: int,
    count: int,
    extents: Floats,
    stride: int,
    mask: int,
    notes: Indices,
) -> None:
    """Notes each mob's cell, the first of the four around it, and its height levels modulo 16."""
    west, north = extents[0, 0] * ROWS_PER_BLOCK, extents[2, 0] * ROWS_PER_BLOCK
    floor = extents[1, 0] * _LEVELS_PER_BLOCK
    for step in range(0, count, FEWEST_MOBS):
        at = min(step, count - FEWEST_MOBS)  # The last step goes over some again.
        column = truncate(load(x, first + at, FEWEST_MOBS) * ROWS_PER_BLOCK - west)
        row = truncate(load(z, first + at, FEWEST_MOBS) * ROWS_PER_BLOCK - north)
        level = truncate(load(y, first + at, FEWEST_MOBS) * _LEVELS_PER_BLOCK - floor) & 15
        number = load(SET_BITS, 255 * 8, FEWEST_MOBS) + (first + at)  # That row is 0 to 7.
        near = splat(np.uint32(0x8003_8003), FEWEST_MOBS) << level >> 16  # Rotates three bits.
        store(notes, _CELL * _BLOCK + at, (row + 1 >> 1) * stride + (column + 1 >> 1) & mask)
        store(notes, _CORNER * _BLOCK + at, (row >> 1) * stride + (column >> 1) & mask)
        store(notes, _ENTRY * _BLOCK + at, number << 16 | splat(np.uint32(1), FEWEST_MOBS) << level)
        store(notes, _NEAR * _BLOCK + at, near | _MOB)


@inlined
def _enter(
    first: int,
    count: int,
    stride: int,
    notes: Indices,
    cells: Indices,
    rests: Indices,
    seen: Indices,
) -> None:
    """Lists the mobs. Each keeps the four lists that it saw, with only the levels near it.
    No address here waits on a cell, so the reads of many mobs overlap."""
    ring = len(cells) - 1
    for at in range(np.uint64(count)):
        corner, cell = notes[_CORNER, at], notes[_CELL, at]
        around = join(load(cells, corner, 2), load(cells, corner + stride & ring - 1, 2))
        store(seen, 4 * np.int64(at), around & notes[_NEAR, at])
        rests[np.uint64(first) + at] = rest = cells[cell]
        cells[cell] = rest & _LEVELS | notes[_ENTRY, at]
        if cell == 0:  # The last cell's neighbour.
            cells[ring] = cells[0]


@inlined
def _pair_up(count: int, notes: Indices, seen: Indices, rests: Indices, pairs: Indices) -> int:
    """Pairs each mob with those in its lists. Returns how many pairs, or more than fit.
    A pair is a list whose levels have made way for the mob's place in the block."""
    found = done = 0
    for at in range(0, 4 * count, 64):
        in_block = ~np.uint64(0) >> max(at + 64 - 4 * count, 0)
        lists = to_bits(load(seen, at, 64) << 16 != 0) & in_block
        end = found + count_bits(lists)
        while True:
            for _ in range(4):  # Mostly enough, so that the loop's end is foreseen.
                pairs[np.uint64(found)] = at + lowest_bit(lists | np.uint64(2**63))
                lists, found = lists & lists - np.uint64(1), found + 1
            if not lists:
                break
        found = end
    for index in range(found):
        pairs[index] = seen[pairs[index]] & _MOB | pairs[index] >> 2
    while done < found <= _MOST_PAIRS:
        heads = found - done
        for index in range(heads):
            seen[index] = rests[np.uint64(pairs[np.uint64(done + index)] >> 16)]
        for index in range(heads):
            mob, rest = np.uint16(pairs[np.uint64(done + index)]), seen[index]
            pairs[np.uint64(found)] = rest & _MOB | mob
            found += np.uint16(rest & notes[_NEAR, mob]) != 0
        done += heads
    return found


@inlined
def _push_pairs(
    x: Floats,
    y: Floats,
    z: Floats,
    first: int,
    pairs: Indices,
    count: int,
    gaps: Floats,
    touching: Indices,
    changes: Floats,
) -> None:
    for index in range(count):
        mob, other = np.uint64(first + np.uint16(pairs[index])), np.uint64(pairs[index] >> 16)
        gaps[0, index], gaps[1, index] = x[other] - x[mob], z[other] - z[mob]
        gaps[2, index] = y[other] - y[mob]
    found, pitch = 0, gaps.shape[1]
    for at in range(0, count, 8):
        dy = magnitude(load(gaps, 2 * pitch + at, 8))
        near = to_bits(contact(load(gaps, at, 8), dy, load(gaps, pitch + at, 8))[1])
        near &= (1 << min(count - at, 8)) - 1
        store(touching, found, load(SET_BITS, 8 * near, 8) + at)
        found += count_bits(near)
    for at in range(found):
        pair, dx, dz = pairs[touching[at]], gaps[0, touching[at]], gaps[1, touching[at]]
        mob, other = np.uint64(first + np.uint16(pair)), np.uint64(pair >> 16)
        scale = STRENGTH / math.sqrt(max(abs(dx), abs(dz)))
        changes[mob, 0] += dx * scale
        changes[mob, 1] += dz * scale
        changes[other, 0] -= dx * scale
        changes[other, 1] -= dz * scale


@compiled
def push_thin(x: Floats, y: Floats, z: Floats, extents: Floats, changes: Floats) -> bool:
    """Adds to `changes`; or declines, with a part added, once it meets a throng."""
    ring = ring_length(len(x))
    stride = int((extents[0, 1] - extents[0, 0]) * ROWS_PER_BLOCK) // 2 + 2
    rows = int((extents[2, 1] - extents[2, 0]) * ROWS_PER_BLOCK) // 2 + 2
    if rows * stride > ring:
        stride = winding_stride(ring)
    while 2 * rows * stride <= ring:
        ring //= 2
    cells, rests = np.zeros(ring + 1, np.uint32), np.empty(len(x), np.uint32)
    notes, seen = np.empty((4, _BLOCK), np.uint32), np.empty(_MOST_PAIRS + 8, np.uint32)
    pairs, gaps = np.empty(_MOST_PAIRS + 4 * _BLOCK, np.uint32), np.empty((3, _MOST_PAIRS + 72))
    blocks = (len(x) - 1) // _BLOCK + 1
    for block in range(blocks):
        first, last = share_of(len(x), block, blocks)
        _note(x, y, z, first, last - first, extents, stride, ring - 1, notes)
        _enter(first, last - first, stride, notes, cells, rests, seen)
        count = _pair_up(last - first, notes, seen, rests, pairs)
        if count > _MOST_PAIRS:
            return False
        _push_pairs(x, y, z, first, pairs, count, gaps, seen, changes)
    return True
