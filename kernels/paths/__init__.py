"""Shortest paths on a grid with four neighbours and unit steps."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from kernels.arrays import Ints
from kernels.backends import Backend, check_backend
from kernels.jit import thread_count
from kernels.paths.astar import astar_lengths, astar_lengths_threaded
from kernels.paths.field import field_lengths, field_lengths_threaded, field_on_cpu, lengths_to_one
from kernels.paths.gpu import field_on_gpu, lengths_on_gpu
from kernels.paths.inputs import as_cells, as_chases, as_map, check_open
from kernels.paths.junctions import junction_lengths, junction_lengths_threaded, suits_junctions
from kernels.paths.shared import shared_lengths, shared_lengths_threaded

Method = Literal["field", "astar", "shared"]

# Searches times map cells. Less is done before sleeping threads wake.
THREADED_WORK = {"field": 2**18, "astar": 2**20, "shared": 2**18}
_KERNELS = {
    "field": (field_lengths, field_lengths_threaded),
    "astar": (astar_lengths, astar_lengths_threaded),
    "shared": (shared_lengths, shared_lengths_threaded),
}


def flow_field(walkable: ArrayLike, target: ArrayLike, backend: Backend = "cpu") -> Ints:
    """Steps from each cell to the (row, column) target, or -1 where it cannot be reached."""
    check_backend(backend)
    cells = as_map(walkable)
    targets = as_cells(target, "target")
    check_open(targets, "target", cells)
    if len(targets) != 1:
        raise ValueError(f"a flow field has one target; got {len(targets)}")
    if backend == "gpu":
        return field_on_gpu(cells, targets)
    return field_on_cpu(cells, targets)


def path_lengths(
    walkable: ArrayLike,
    starts: ArrayLike,
    targets: ArrayLike,
    chases: ArrayLike | None = None,
    *,
    method: Method = "field",
    backend: Backend = "cpu",
) -> Ints:
    """Steps from each start to its target, or -1: by a field per target, or by A* per mob.
    `shared` is A* until a field would serve a target's other mobs sooner.

    Mob i is after targets[chases[i]]. With a single target, `chases` can be left out.
    """
    check_backend(backend)
    if method not in _KERNELS:
        raise ValueError(f"method must be field or astar, or shared for both; got {method!r}")
    if method != "field" and backend == "gpu":
        raise ValueError(f"{method} runs on cpu1 or cpu; the GPU has only the field")
    cells = as_map(walkable)
    mobs, goals = as_cells(starts, "start"), as_cells(targets, "target")
    lengths = np.empty(len(mobs), np.int32)
    one_field = method == "field" and backend != "gpu" and len(goals) == 1 and chases is None
    if one_field and lengths_to_one(cells, mobs, goals, lengths):
        return lengths
    check_open(mobs, "start", cells)
    check_open(goals, "target", cells)
    chased = as_chases(chases, len(mobs), len(goals))
    if len(mobs) == 0:
        return lengths
    if backend == "gpu":
        return lengths_on_gpu(cells, mobs, goals, chased)

    searches = len(mobs if method == "astar" else goals)
    worth_threads = backend == "cpu" and searches * cells.size >= THREADED_WORK[method]
    threads = min(thread_count(), searches) if worth_threads else 1
    kernels = _KERNELS[method]
    if method == "astar" and suits_junctions(cells, mobs, goals, chased):
        kernels = junction_lengths, junction_lengths_threaded
    kernels[threads > 1](cells, mobs, goals, chased, threads, lengths)
    return lengths
