"""Mobs pushing each other apart."""

import numpy as np
from numpy.typing import ArrayLike

from kernels.arrays import Floats
from kernels.backends import Backend, check_backend
from kernels.push.cpu import push_on_cpu
from kernels.push.gpu import push_on_gpu
from kernels.push.survey import as_positions


def push(x: ArrayLike, y: ArrayLike, z: ArrayLike, backend: Backend = "cpu") -> Floats:
    """Each mob's change of velocity along x and z, as an (n, 2) array."""
    check_backend(backend)
    xs, ys, zs = as_positions(x, y, z)
    if len(xs) == 0:
        return np.empty((0, 2))
    if backend == "gpu":
        return push_on_gpu(xs, ys, zs)
    return push_on_cpu(xs, ys, zs, all_cores=backend == "cpu")
