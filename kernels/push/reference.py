"""Slow, plain answers that share no search with the kernels, to check them against."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from kernels.arrays import Floats, Longs
from kernels.jit import compiled
from kernels.push.rule import HEIGHT, NEAREST, STRENGTH, WIDTH

Reals = NDArray[np.floating[Any]]


@compiled
def brute_force(x: Floats, y: Floats, z: Floats, chosen: Longs) -> Floats:
    """The velocity changes of the chosen mobs, each tried against every mob."""
    changes = np.zeros((len(chosen), 2))
    for index, mob in enumerate(chosen):
        for other in range(len(x)):
            dx, dz = x[other] - x[mob], z[other] - z[mob]
            distance = max(abs(dx), abs(dz))
            if NEAREST <= distance < WIDTH and abs(y[other] - y[mob]) < HEIGHT:
                root = math.sqrt(distance)
                changes[index, 0] += STRENGTH * min(1.0, 1.0 / root) * dx / root
                changes[index, 1] += STRENGTH * min(1.0, 1.0 / root) * dz / root
    return changes


class PairSum(NamedTuple):
    changes: Reals
    pushing: Longs  # The pairs that push, each as lower number * mobs + higher number.


def sum_over_pairs(x: Reals, y: Reals, z: Reals) -> PairSum:
    """Every mob's velocity change, with all arithmetic in the precision of the positions."""
    tree = KDTree(np.column_stack([x, z]), balanced_tree=False)
    one, other = tree.query_pairs(WIDTH * 1.001, p=np.inf, output_type="ndarray").T
    offsets = np.stack([x[other] - x[one], z[other] - z[one]])
    distance = np.abs(offsets).max(axis=0)
    pushes = (distance >= NEAREST) & (distance < WIDTH) & (np.abs(y[other] - y[one]) < HEIGHT)
    one, other, root = one[pushes], other[pushes], np.sqrt(distance[pushes])
    pushed = STRENGTH * np.minimum(1, 1 / root) * offsets[:, pushes] / root
    changes = np.zeros((2, len(x)), x.dtype)
    for axis in range(2):
        np.add.at(changes[axis], one, pushed[axis])
        np.subtract.at(changes[axis], other, pushed[axis])
    return PairSum(changes.T, one.astype(np.int64) * len(x) + other)
