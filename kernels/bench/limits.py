"""Loops that do only what no method can leave out. They compute nothing of use."""

from collections.abc import Callable
from functools import partial

import numpy as np

from kernels.arrays import Bytes, Floats, Indices, Ints, Longs
from kernels.jit import compiled, prange, serial_and_threaded, thread_count
from kernels.paths.scenarios import Chase
from kernels.push.forces import LANES, meet_run, sum_met
from kernels.push.scenarios import Crowd
from kernels.simd import on_cache_line, splat, store

Limits = dict[str, Callable[[], object]]

_RUN = 16 * LANES


def push_limits(crowd: Crowd, pairs: int) -> Limits:
    """Loops that bound the push kernel's speed: moving its data once,
    and summing each pair once."""
    positions, mobs = np.random.default_rng(0).random((3, _RUN)) / 2, len(crowd.x)
    return {
        "memory": partial(_stream, *crowd[1:]),
        "arithmetic": partial(_sum_runs, positions, pairs // _RUN, 1),
        "ideal_cpu1": partial(_sum_runs, positions, mobs // 3, 1),
        "ideal_cpu": partial(_sum_runs_threaded, positions, mobs // 3, thread_count()),
    }


def path_limits(chase: Chase, steps: int) -> Limits:
    """Loops that bound the path kernels' speed: one pass over the map,
    and one read for each step."""
    ring = np.roll(np.arange(1024, dtype=np.uint32), 1)
    return {
        "field_memory": partial(_widen, chase.walkable.view(np.uint8).ravel(), chase.starts),
        "astar_latency": partial(_follow, ring, steps),
    }


@compiled
def _stream(x: Floats, y: Floats, z: Floats) -> Floats:
    changes = np.empty((len(x), 2))
    for mob in range(len(x)):
        changes[mob, 0], changes[mob, 1] = x[mob] + y[mob], z[mob]
    return changes


@compiled
def _sum_own_runs(positions: Floats, runs: int, out: Floats) -> None:
    met, sums = on_cache_line(np.empty(4 * _RUN + 8)), splat(0.0, 2)
    for run in range(runs):
        sums = sums + sum_met(met, meet_run(positions, run % _RUN, 0, _RUN, True, met, 0))
    store(out, 0, sums)


def _share_runs(positions: Floats, runs: int, shares: int) -> Floats:
    out = np.empty((shares, 2))
    for share in prange(shares):
        _sum_own_runs(positions, runs // shares, out[share])
    return out


_sum_runs, _sum_runs_threaded = serial_and_threaded(_share_runs)


@compiled
def _widen(cells: Bytes, starts: Longs) -> Ints:
    field, lengths = np.empty(len(cells), np.int32), np.empty(len(starts), np.int32)
    for cell in range(len(cells)):
        field[cell] = cells[cell]
    for mob in range(len(starts)):
        lengths[mob] = field[np.uint64(starts[mob, 0] + starts[mob, 1])]
    return lengths


@compiled
def _follow(ring: Indices, steps: int) -> int:
    at = np.uint32(0)
    for _ in range(steps):
        at = ring[at]
    return int(at)
