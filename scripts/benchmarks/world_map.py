"""The ground of a real world as a map, for `python -m kernels.bench paths --map`.

    python -m benchmarks.world_map WORLD FILE.npy

A column is walkable if its top is ground, with room above it, and no cliff is next to it.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.ndimage import maximum_filter

from tickbench.worlds.blocks import BLOCKS, unpack
from tickbench.worlds.layout import region_files, region_folder
from tickbench.worlds.reader import ChunkReader
from tickbench.worlds.regions import open_region
from tickbench.worlds.scan import ENTRIES, FIRST_ENTRY
from tickbench.worlds.shapes import Shape
from tickbench.worlds.states import SHAPE_BITS, States


def ground_of(chunk, states):
    """Each column's height, and whether a mob can stand there."""
    _, sections, codes, _ = chunk
    blocks, indices = np.zeros((len(sections), BLOCKS), np.int64), np.empty(BLOCKS, np.uint16)
    for row in np.flatnonzero(sections[:, ENTRIES]).tolist():
        unpack(chunk, row, indices)
        blocks[row] = codes[sections[row, FIRST_ENTRY] :].take(indices)
    blocks = blocks.reshape(-1, 16, 16)
    shapes = blocks & (1 << SHAPE_BITS) - 1
    heights = len(shapes) - 1 - (shapes[::-1] != Shape.AIR).argmax(axis=0)
    top, above = (np.take_along_axis(blocks, heights[None] + up, 0)[0] for up in (0, 1))
    trees = [code for name, code in states.codes.items() if "_log" in name or "_leaves" in name]
    return heights, (top & (1 << SHAPE_BITS) - 1 == Shape.GROUND) & ~np.isin(above, trees)


def walkable_layer(world):
    states, chunks = States(), {}
    for place, file in region_files(region_folder(world)).items():
        with open_region(file, place) as region:
            reader = ChunkReader(region)
            for each in filter(reader.read, region.locations):
                chunks[each] = ground_of(reader.blocks(states), states)
    places = np.array(list(chunks))
    corners = 16 * (places - places.min(axis=0))
    heights = np.zeros(corners.max(axis=0)[::-1] + 16, int)
    walkable = np.zeros(heights.shape, bool)
    for (x, z), ground in zip(corners, chunks.values(), strict=True):
        heights[z : z + 16, x : x + 16], walkable[z : z + 16, x : x + 16] = ground
    sides = [[0, 1, 0], [1, 1, 1], [0, 1, 0]]
    return walkable & (maximum_filter(heights, footprint=sides) <= heights + 1)


if __name__ == "__main__":
    np.save(sys.argv[2], walkable_layer(Path(sys.argv[1])))
