"""Dividing a loop among threads."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from kernels.arrays import Longs
from kernels.jit import inlined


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


@inlined
def new_count() -> Longs:
    return np.zeros(1, np.int64)


@inlined
def claim(taken: Longs, batch: int, count: int) -> tuple[int, int]:
    """The next batch of `count` items that no thread has yet, or an empty one at the end.

    `taken` is a `new_count` that the threads share. This way a slow core holds up no other.
    """
    first = min(_fetch_and_add(taken, batch), count)
    return first, min(first + batch, count)
