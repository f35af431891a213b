"""Carving masks of one bit a cell: whole from the start, or a section's as carving reaches it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernels.arrays import Bytes, Indices
from kernels.jit import compiled
from kernels.storage.store import CELLS, checked

SECTIONS = 24
_ABSENT = 2**32 - 1


class CarvingMasks:
    """A place is a section's number times 4,096, plus a cell's. Each chunk has 24 sections."""

    def __init__(self, chunks: int, is_lazy: bool) -> None:
        rows = chunks * SECTIONS
        self._arena = np.empty((rows, CELLS // 8), np.uint8)
        self._is_lazy, self._used = is_lazy, 0 if is_lazy else rows
        self._rows = np.full(rows, _ABSENT, np.uint32) if is_lazy else np.arange(rows, dtype="u4")
        self._arena[: self._used] = 0

    @property
    def nbytes(self) -> int:
        return self._arena[: self._used].nbytes + self._rows.nbytes * self._is_lazy

    def carve(self, places: ArrayLike) -> NDArray[np.bool_]:
        """Marks the places in order. Returns whether each was carved already."""
        valid = checked(places, len(self._rows) * CELLS, np.uint32, "places").ravel()
        was_carved = np.empty(len(valid), bool)
        self._used = _carve(self._rows, self._arena, self._used, valid, was_carved)
        return was_carved


@compiled
def _carve(rows: Indices, arena: Bytes, used: int, places: Indices, was: NDArray[np.bool_]) -> int:
    for turn in range(len(places)):
        section, cell = places[turn] >> 12, places[turn] & CELLS - 1
        if rows[section] == _ABSENT:
            rows[section], arena[used] = used, 0
            used += 1
        was[turn] = arena[rows[section], cell >> 3] >> (cell & 7) & 1
        arena[rows[section], cell >> 3] |= 1 << (cell & 7)
    return used
