"""Checks on maps and cells. The kernels themselves check no bounds."""

import numpy as np
from numpy.typing import ArrayLike

from kernels.arrays import Bytes, Longs
from kernels.jit import compiled

MOST_CELLS = 2**29  # With its fence, even a map one cell wide is indexed in 31 bits.


def as_map(walkable: ArrayLike) -> Bytes:
    array = np.asarray(walkable)
    if array.ndim != 2 or not 0 < array.size <= MOST_CELLS:
        raise ValueError(
            f"walkable must be a two-dimensional map of 1 to {MOST_CELLS:,} cells; "
            f"got shape {array.shape}"
        )
    if array.dtype.kind != "b":
        if array.dtype.kind not in "iuf" or np.isnan(array).any():
            raise ValueError(
                f"walkable must hold booleans or numbers, and no NaN; got {array.dtype}"
            )
        array = array != 0
    return np.ascontiguousarray(array).view(np.uint8)


def _as_whole_numbers(values: ArrayLike, name: str) -> Longs:
    array = np.asarray(values, order="C")
    if array.dtype.kind not in "iu" and array.size:
        raise ValueError(f"{name} must hold integers; got {array.dtype}")
    return array.astype(np.int64, copy=False)


def as_cells(values: ArrayLike, name: str) -> Longs:
    """An (n, 2) array, from one (row, column) pair or many."""
    cells = _as_whole_numbers(values, name)
    if cells.ndim == 2 and cells.shape[1] == 2:
        return cells
    if cells.shape not in ((2,), (0,)):
        raise ValueError(f"each {name} must be a (row, column) pair; got shape {cells.shape}")
    return cells.reshape(-1, 2)


def check_open(cells: Longs, name: str, walkable: Bytes) -> None:
    wrong = first_closed(walkable, cells)
    if wrong >= 0:
        (row, column), (rows, columns) = cells[wrong], walkable.shape
        on_map = 0 <= row < rows and 0 <= column < columns
        where = "in a wall" if on_map else f"off the {rows} x {columns} map"
        raise ValueError(f"{name} ({row}, {column}) is {where}")


def as_chases(chases: ArrayLike | None, mobs: int, targets: int) -> Longs:
    if chases is None:
        if targets != 1 and mobs:
            raise ValueError(f"with {targets} targets, chases must say which one each mob is after")
        return np.zeros(mobs, np.int64)
    array = _as_whole_numbers(chases, "chases")
    if array.shape != (mobs,):
        raise ValueError(f"starts and chases must have equal lengths; got {mobs}, {array.shape}")
    if mobs and not 0 <= array.min() <= array.max() < targets:
        raise ValueError(
            f"chases must be indices into the {targets} targets; got {array.min()} to {array.max()}"
        )
    return array


@compiled
def first_closed(walkable: Bytes, cells: Longs) -> int:
    rows, columns = np.uint64(walkable.shape[0]), np.uint64(walkable.shape[1])
    for index in range(len(cells)):
        row, column = np.uint64(cells[index, 0]), np.uint64(cells[index, 1])
        if row >= rows or column >= columns or not walkable[row, column]:
            return index
    return -1
