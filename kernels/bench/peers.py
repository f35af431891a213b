"""What an engineer would otherwise pick, each used as well as we know how.

Whatever depends only on the map is built outside the timed call, which the kernels do not get.
What a library leaves to its caller is done by compiled code.
"""

import math
from collections.abc import Callable

import numpy as np
from scipy.sparse import csgraph, csr_array
from scipy.spatial import cKDTree

from kernels.arrays import Floats, Ints, Longs
from kernels.bench.timing import Result
from kernels.jit import compiled
from kernels.paths.scenarios import Chase
from kernels.push.rule import HEIGHT, NEAREST, STRENGTH, WIDTH

NEEDED = ("tcod", "pyastar2d")


def push_by_tree(x: Floats, y: Floats, z: Floats) -> Floats:
    axes = [x, z] if np.ptp(y) < HEIGHT else [x, z, y * (WIDTH / HEIGHT)]
    tree = cKDTree(np.column_stack(axes), balanced_tree=False, compact_nodes=False)
    return _sum_pairs(x, y, z, tree.query_pairs(WIDTH + 1e-6, p=np.inf, output_type="ndarray"))


@compiled
def _sum_pairs(x: Floats, y: Floats, z: Floats, pairs: Longs) -> Floats:
    changes = np.zeros((len(x), 2))
    for index in range(len(pairs)):
        one, other = np.uint64(pairs[index, 0]), np.uint64(pairs[index, 1])
        dx, dz = x[other] - x[one], z[other] - z[one]
        distance = max(abs(dx), abs(dz))
        if NEAREST <= distance < WIDTH and abs(y[other] - y[one]) < HEIGHT:
            scale = STRENGTH / math.sqrt(distance)
            changes[one, 0] += dx * scale
            changes[one, 1] += dz * scale
            changes[other, 0] -= dx * scale
            changes[other, 1] -= dz * scale
    return changes


def path_peers(chase: Chase) -> dict[str, Callable[[], Result]]:
    """Other libraries' searches for one target. Each name begins with the method that it rivals."""
    import pyastar2d
    import tcod.path

    walkable, starts, ((row, column),), _ = chase
    target, mobs = (int(row), int(column)), [(down, across) for down, across in starts.tolist()]
    costs = walkable.astype(np.int8)
    weights = np.where(walkable, 1, np.inf).astype(np.float32)
    numbers = np.arange(walkable.size, dtype=np.int32).reshape(walkable.shape)
    graph, finder = _graph_of(chase, numbers), tcod.path.AStar(costs, diagonal=0)

    def by_dijkstra() -> Result:
        steps: Ints = tcod.path.maxarray(walkable.shape)
        steps[target] = 0
        tcod.path.dijkstra2d(steps, costs, 1, 0, out=steps)
        return steps[starts[:, 0], starts[:, 1]]

    def by_breadth_first() -> Result:
        order, parents = csgraph.breadth_first_order(graph, numbers[target])
        return _depths(order, parents)[numbers[starts[:, 0], starts[:, 1]]]

    return {
        "field_tcod": by_dijkstra,
        "field_csgraph": by_breadth_first,
        "astar_tcod": lambda: np.array(
            [len(finder.get_path(down, across, *target)) for down, across in mobs]
        ),
        "astar_pyastar2d": lambda: np.array(
            [len(pyastar2d.astar_path(weights, mob, target)) - 1 for mob in mobs]
        ),
    }


def _graph_of(chase: Chase, numbers: Ints) -> "csr_array[np.float64]":
    across = chase.walkable[:, :-1] & chase.walkable[:, 1:]
    down = chase.walkable[:-1] & chase.walkable[1:]
    one = np.concatenate([numbers[:, :-1][across], numbers[:-1][down]])
    other = np.concatenate([numbers[:, 1:][across], numbers[1:][down]])
    both_ways = np.concatenate([one, other]), np.concatenate([other, one])
    return csr_array((np.ones(2 * len(one)), both_ways), shape=(numbers.size, numbers.size))


@compiled
def _depths(order: Ints, parents: Ints) -> Ints:
    depths = np.zeros(len(parents), np.int32)
    for cell in order[1:]:
        depths[np.uint32(cell)] = depths[np.uint32(parents[np.uint32(cell)])] + 1
    return depths
