"""Light arrays of 4 bits a cell: each held apart, or the uniform ones shared until written."""

import numpy as np
from numpy.typing import ArrayLike

from kernels.arrays import Bytes, Indices
from kernels.jit import compiled
from kernels.storage.store import CELLS, Store, Values

LAYOUTS = ("apart", "shared")
ARRAY_BYTES = CELLS // 2
_LEVELS = 16
"""The arena starts with a uniform array of each level, which is never written."""


class Light(Store):
    VALUES = _LEVELS

    def __init__(self, levels: ArrayLike, layout: str = "shared") -> None:
        if layout not in LAYOUTS:
            raise ValueError(f"layout must be one of {', '.join(LAYOUTS)}, not {layout!r}")
        rows = self._rows(levels)
        is_own = (rows.min(axis=1) != rows.max(axis=1)) | (layout == "apart")
        self._used = _LEVELS + int(is_own.sum())
        self._headers = rows[:, 0].astype(np.uint32)
        self._headers[is_own] = np.arange(_LEVELS, self._used)
        self._arena = np.empty((_LEVELS + len(rows), ARRAY_BYTES), np.uint8)
        self._arena[:_LEVELS] = 0x11 * np.arange(_LEVELS)[:, None]
        self._arena[_LEVELS : self._used] = rows[is_own, 0::2] | rows[is_own, 1::2] << 4

    @property
    def shared(self) -> int:
        """How many rows have no array of their own."""
        return int((self._headers < _LEVELS).sum())

    @property
    def nbytes(self) -> int:
        return ARRAY_BYTES * len(np.unique(self._headers))

    def _read(self, places: Indices, values: Values) -> None:
        _read(self._headers, self._arena, places, values)

    def _write(self, places: Indices, values: Values) -> None:
        self._used = _write(self._headers, self._arena, self._used, places, values)

    def _decode(self, rows: Indices, cells: Values) -> None:
        _decode(self._headers, self._arena, rows, cells)


def levels_of(arrays: Bytes) -> Values:
    """Unpacks light arrays as the game saves them: two cells to a byte, the low half first."""
    return np.stack([arrays & 15, arrays >> 4], axis=-1).reshape(-1, CELLS).astype(np.uint16)


@compiled
def _read(headers: Indices, arena: Bytes, places: Indices, values: Values) -> None:
    for turn in range(len(places)):
        array, cell = headers[np.uint64(places[turn] >> 12)], places[turn] & CELLS - 1
        values[turn] = arena[array, np.uint64(cell >> 1)] >> 4 * (cell & 1) & 15


@compiled
def _write(headers: Indices, arena: Bytes, used: int, places: Indices, values: Values) -> int:
    for turn in range(len(places)):
        row, cell, level = np.uint64(places[turn] >> 12), places[turn] & CELLS - 1, values[turn]
        if headers[row] < _LEVELS:
            if headers[row] == level:
                continue
            arena[used] = 0x11 * headers[row]
            headers[row] = used
            used += 1
        array, byte, shift = headers[row], np.uint64(cell >> 1), 4 * (cell & 1)
        arena[array, byte] = arena[array, byte] & ~(15 << shift) | level << shift
    return used


@compiled
def _decode(headers: Indices, arena: Bytes, rows: Indices, cells: Values) -> None:
    for index in range(len(rows)):
        array, levels = arena[headers[rows[index]]], cells[index]
        for byte in range(ARRAY_BYTES):
            levels[np.uint64(2 * byte)] = array[byte] & 15
            levels[np.uint64(2 * byte + 1)] = array[byte] >> 4
