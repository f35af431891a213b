"""A pool of density buffers, which keeps all that it is given back, or only up to a limit."""

import math
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

Buffer = NDArray[np.float64]


class DensityPool:
    def __init__(self, most_bytes: float = math.inf) -> None:
        self._most_bytes, self.nbytes = most_bytes, 0
        self._free: dict[int, list[Buffer]] = defaultdict(list)

    def take(self, length: int) -> Buffer:
        """A buffer of undefined content."""
        if not self._free[length]:
            return np.empty(length)
        buffer = self._free[length].pop()
        self.nbytes -= buffer.nbytes
        return buffer

    def give_back(self, buffer: Buffer) -> None:
        if self.nbytes + buffer.nbytes <= self._most_bytes:
            self._free[len(buffer)].append(buffer)
            self.nbytes += buffer.nbytes
