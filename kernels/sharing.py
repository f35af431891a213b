"""Dividing a loop among threads."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from kernels.arrays import Longs
from kernels.jit import inlined, pasted


@inlined
def share_of(count: int, share: int, shares: int) -> tuple[int, int]:
    """The first and the past-the-end item of one of `shares` even parts."""
    index = np.int64(share)  # prange counts unsigned, and mixing signs would give a float.
    return int(count * index // shares), int(count * (index + 1) // shares)


@intrinsic
def _fetch_and_add(_: Any, array: Any, amount: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        return builder.atomic_rmw("add", data, values[1], "monotonic")

    return types.int64(array, types.int64), emit


@pasted
def new_counts(shares: int) -> Longs:
    """How much of each share has been claimed, on cache lines of their own."""
    return np.zeros((shares, 16), np.int64)


@inlined
def claim(taken: Longs, share: int, batch: int, count: int) -> tuple[int, int]:
    """The next batch of `count` items that no thread has yet, or (count, count) at the end.

    A thread works through its own share, whose data its cache is likely to hold from the previous
    pass, and then helps with the others, so that a slow core holds up nobody.
    """
    shares = len(taken)
    for turn in range(shares):
        owner = (int(np.int64(share)) + turn) % shares
        begin, end = share_of(count, owner, shares)
        if begin + taken[owner, 0] < end:
            first = begin + _fetch_and_add(taken[owner], batch)
            if first < end:
                return first, min(first + batch, end)
    return count, count
