"""The study's algorithm, plainly compiled: 1-block cells over the bounding box, 3 x 3 searched."""

import math

import numpy as np

from kernels.arrays import Floats
from kernels.jit import compiled
from kernels.push.rule import HEIGHT, NEAREST, STRENGTH, WIDTH


@compiled
def push_baseline(x: Floats, y: Floats, z: Floats) -> Floats:
    """The study's pushing. It needs at least one mob, and memory for the whole area."""
    mobs = len(x)
    west, east, north, south = x[0], x[0], z[0], z[0]
    for mob in range(mobs):
        west, east = min(west, x[mob]), max(east, x[mob])
        north, south = min(north, z[mob]), max(south, z[mob])
    columns, rows = int(east - west) + 1, int(south - north) + 1

    cells = np.empty(mobs, np.int32)
    starts = np.zeros(rows * columns + 1, np.int32)
    for mob in range(mobs):
        cells[mob] = int(z[mob] - north) * columns + int(x[mob] - west)
        starts[cells[mob] + 1] += 1
    for cell in range(rows * columns):
        starts[cell + 1] += starts[cell]
    cursors = starts.copy()
    order = np.empty(mobs, np.int32)
    for mob in range(mobs):
        order[cursors[cells[mob]]] = mob
        cursors[cells[mob]] += 1

    changes = np.empty((mobs, 2))
    for mob in range(mobs):
        own_row, own_column = int(z[mob] - north), int(x[mob] - west)
        change_x = change_z = 0.0
        for row in range(max(own_row - 1, 0), min(own_row + 2, rows)):
            for column in range(max(own_column - 1, 0), min(own_column + 2, columns)):
                cell = row * columns + column
                for place in range(starts[cell], starts[cell + 1]):
                    other = order[place]
                    dx, dz = x[other] - x[mob], z[other] - z[mob]
                    if abs(dx) < WIDTH and abs(dz) < WIDTH and abs(y[other] - y[mob]) < HEIGHT:
                        distance = max(abs(dx), abs(dz))
                        if distance >= NEAREST:
                            root = math.sqrt(distance)
                            scale = STRENGTH * min(1.0, 1.0 / root) / root
                            change_x += dx * scale
                            change_z += dz * scale
        changes[mob, 0], changes[mob, 1] = change_x, change_z
    return changes
