"""Pushing on the GPU: one upload, one launch for few mobs or four for many, one download."""

from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from kernels.arrays import Floats
from kernels.gpu import Device, DeviceArray, compiler_options, device
from kernels.jit import compiled, prange, serial_and_threaded, thread_count
from kernels.push import grid, rule
from kernels.push.survey import out_of_range
from kernels.sharing import share_of

Precision = Literal["float64", "float32"]

SOURCE = Path(__file__).with_name("push.cu")
BLOCK = 128
TILE = grid.FEWEST_CELLS
WARP = 32
# All pairs are tried while that gives each multiprocessor at most this many.
PAIRS_PER_MULTIPROCESSOR = 40_000
THREADED_STAGING = 50_000

_CONSTANTS = {
    "BLOCK": BLOCK,
    "TILE": TILE,
    "WIDTH": rule.WIDTH,
    "HEIGHT": rule.HEIGHT,
    "NEAREST": rule.NEAREST,
    "STRENGTH": rule.STRENGTH,
    "REACH": grid.REACH,
    "ROWS_PER_BLOCK": grid.ROWS_PER_BLOCK,
    "COLUMNS_PER_BLOCK": grid.COLUMNS_PER_BLOCK,
}
OPTIONS = {
    "float64": compiler_options({"REAL": "double", **_CONSTANTS}),
    "float32": compiler_options({"REAL": "float", **_CONSTANTS}),
}


def push_on_gpu(x: Floats, y: Floats, z: Floats, precision: Precision = "float64") -> NDArray[Any]:
    """Each mob's change of velocity, in the given precision. There must be at least one mob."""
    gpu, mobs = device(), len(x)
    with gpu.call():
        staged = gpu.staging(3 * mobs, precision)
        shares = thread_count() if mobs >= THREADED_STAGING else 1
        if (_stage_serial if shares == 1 else _stage_threaded)(x, y, z, shares, staged):
            raise out_of_range(x, y, z)
        positions = gpu.upload("positions", staged)
        changes = gpu.buffer("changes", 2 * mobs, precision)
        with gpu.launches():
            _launch(gpu, precision, positions, mobs, changes)
        return gpu.download(changes, 2 * mobs).reshape(mobs, 2)


def _launch(
    gpu: Device, precision: Precision, positions: DeviceArray, mobs: int, changes: DeviceArray
) -> None:
    def run(name: str, threads: int, *arguments: object) -> None:
        kernel = gpu.kernel(SOURCE, OPTIONS[precision], name)
        kernel((-(-threads // BLOCK),), (BLOCK,), arguments)

    team = WARP
    while team > 1 and team * mobs > gpu.resident_threads:
        team //= 2
    if mobs * mobs <= PAIRS_PER_MULTIPROCESSOR * gpu.multiprocessors:
        run("push_all_pairs", mobs * team, positions, np.uint32(mobs), np.uint32(team), changes)
        return

    cells = grid.ring_length(mobs)
    tiles = cells // TILE
    sizes = np.uint32(mobs), np.uint32(grid.winding_stride(cells)), np.uint32(cells)
    counts = gpu.buffer("counts", cells + tiles, "uint32")
    starts = gpu.buffer("starts", cells + 1, "uint32")
    ranks = gpu.buffer("ranks", mobs, "uint32")
    numbers = gpu.buffer("numbers", mobs, "uint32")
    ordered = gpu.buffer("ordered", 3 * mobs, precision)
    gpu.zero(counts, cells + tiles)
    run("count_cells", mobs, positions, *sizes, counts, ranks)
    run("find_starts", tiles * BLOCK, counts, np.uint32(cells), starts)
    run("order_mobs", mobs, positions, *sizes, starts, ranks, ordered, numbers)
    run("push_ordered", mobs * team, ordered, *sizes, starts, numbers, np.uint32(team), changes)


@compiled
def _copy_checked(values: Floats, target: NDArray[Any]) -> int:
    invalid = 0
    for index in range(len(values)):
        target[index] = values[index]
        invalid += not abs(values[index]) < grid.LIMIT
    return invalid


def _stage(x: Floats, y: Floats, z: Floats, shares: int, staged: NDArray[Any]) -> int:
    """Copies the positions to pinned memory and counts the invalid ones, in one reading."""
    mobs, invalid = len(x), 0
    for share in prange(shares):
        first, last = share_of(mobs, share, shares)
        invalid += (
            _copy_checked(x[first:last], staged[first:])
            + _copy_checked(y[first:last], staged[mobs + first :])
            + _copy_checked(z[first:last], staged[2 * mobs + first :])
        )
    return invalid


_stage_serial, _stage_threaded = serial_and_threaded(_stage)
