"""The grid that finds neighbours: one ring of cells, with the rows wound round it.

A mob's cell is (row * stride + column) mod cells, so its neighbours lie in three short runs of
cells, a stride apart. The ring's length depends only on the number of mobs. Where the area is too
large for it, distant mobs share cells, and the distance test tells them apart.
"""

from typing import NamedTuple

from kernels.arrays import Floats
from kernels.jit import inlined, plain_too
from kernels.push.rule import HEIGHT, WIDTH

LIMIT = 1e8  # Past the world's edge, yet every row and column number fits in 32 bits.
REACH = 2  # Columns searched to either side.
# The slack keeps rounding from putting two touching mobs out of each other's reach.
ROWS_PER_BLOCK = 1 / (WIDTH + 1e-4)
COLUMNS_PER_BLOCK = REACH * ROWS_PER_BLOCK
FEWEST_CELLS = 1024


class Grid(NamedTuple):
    west: float
    north: float
    stride: int
    mask: int  # Cell numbers are cut to these bits.
    cells: int  # How many are in use.
    flat: bool  # All mobs are within HEIGHT of each other, so y plays no part.


@plain_too
def ring_length(mobs: int) -> int:
    cells = FEWEST_CELLS
    while cells < 2 * mobs:
        cells *= 2
    return cells


@plain_too
def winding_stride(cells: int) -> int:
    """A stride for any area. The golden section spreads successive rows evenly round the ring,
    so neither a compact group nor a line of mobs piles up."""
    return int(cells * 0.381966) | 1


@inlined
def fit_grid(extents: Floats, mobs: int) -> Grid:
    """Chooses the grid for a crowd. `extents` has the least and greatest of x, y and z."""
    flat = extents[1, 1] - extents[1, 0] < HEIGHT
    # An empty margin keeps every search clear of the ring's seam.
    west = extents[0, 0] - (REACH + 0.5) / COLUMNS_PER_BLOCK
    north = extents[2, 0] - 1.5 / ROWS_PER_BLOCK
    columns = int((extents[0, 1] - west) * COLUMNS_PER_BLOCK) + REACH + 2
    rows = int((extents[2, 1] - north) * ROWS_PER_BLOCK) + 3
    ring = ring_length(mobs)
    if rows * columns <= ring:
        return Grid(west, north, columns, ring - 1, rows * columns, flat)
    return Grid(west, north, winding_stride(ring), ring - 1, ring, flat)
