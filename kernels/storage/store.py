"""What stores of blocks and of light have in common: rows of 4,096 cells in one arena."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernels.arrays import Indices

CELLS = 4096
MAX_ROWS = 2**17
Values = NDArray[np.uint16]


def checked(given: ArrayLike, end: int, dtype: type[np.integer[Any]], what: str) -> NDArray[Any]:
    """The values as an array, refused unless below `end`: compiled loops check no bounds."""
    array = np.asarray(given)
    if array.size and (array.dtype.kind not in "iu" or array.min() < 0 or array.max() >= end):
        raise ValueError(f"{what} must be whole numbers from 0 to {end - 1:,}")
    return np.ascontiguousarray(array, dtype)


class Store(ABC):
    """Rows of 4,096 cells. A place is a row's number times 4,096, plus the cell's number."""

    VALUES: int
    """How many different values a cell can hold."""
    _headers: NDArray[Any]
    _arena: NDArray[Any]
    """The memory for all rows, with room to grow. The system backs only the part in use."""
    _used: int

    def __len__(self) -> int:
        return len(self._headers)

    @property
    @abstractmethod
    def nbytes(self) -> int:
        """The size of the contents, without headers or spare room."""

    def read(self, places: ArrayLike) -> Values:
        valid = self._places(places)
        values = np.empty(len(valid), np.uint16)
        self._read(valid, values)
        return values

    def write(self, places: ArrayLike, values: ArrayLike) -> None:
        """Writes the values in order, so the last write to a place stays."""
        valid, new = self._places(places), checked(values, self.VALUES, np.uint16, "values")
        if valid.shape != new.shape:
            raise ValueError("there must be one value for each place")
        self._write(valid, new)

    def decode(self, rows: ArrayLike | None = None) -> Values:
        """The cells of the given rows, or of all."""
        chosen = np.arange(len(self)) if rows is None else rows
        valid = checked(chosen, len(self), np.uint32, "rows").ravel()
        cells = np.empty((len(valid), CELLS), np.uint16)
        self._decode(valid, cells)
        return cells

    def checkpoint(self) -> Callable[[], None]:
        """Returns a function that undoes every later write."""
        headers, contents = self._headers.copy(), self._arena[: self._used].copy()

        def restore() -> None:
            self._used = len(contents)
            self._headers[:], self._arena[: self._used] = headers, contents

        return restore

    def _rows(self, cells: ArrayLike) -> Values:
        rows: Values = checked(cells, self.VALUES, np.uint16, "cells")
        if rows.ndim != 2 or rows.shape[1] != CELLS or len(rows) > MAX_ROWS:
            raise ValueError(f"cells must be at most {MAX_ROWS:,} rows of {CELLS:,}")
        return rows

    def _places(self, places: ArrayLike) -> Indices:
        return checked(places, len(self) * CELLS, np.uint32, "places").ravel()

    @abstractmethod
    def _read(self, places: Indices, values: Values) -> None: ...

    @abstractmethod
    def _write(self, places: Indices, values: Values) -> None: ...

    @abstractmethod
    def _decode(self, rows: Indices, cells: Values) -> None: ...
