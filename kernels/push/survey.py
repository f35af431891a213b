"""A first look at the positions: are they valid, and where do they lie?"""

import numpy as np
from numpy.typing import ArrayLike

from kernels.arrays import Floats
from kernels.jit import compiled, prange, serial_and_threaded
from kernels.push.grid import LIMIT
from kernels.sharing import share_of
from kernels.simd import load, magnitude, select, splat, store, to_bits


def as_positions(x: ArrayLike, y: ArrayLike, z: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """Checks all but the values, which the kernels check as they read them."""
    xs, ys, zs = _as_axis(x, "x"), _as_axis(y, "y"), _as_axis(z, "z")
    if not len(xs) == len(ys) == len(zs):
        raise ValueError(f"x, y and z must have equal lengths; got {len(xs)}, {len(ys)}, {len(zs)}")
    return xs, ys, zs


def _as_axis(values: ArrayLike, name: str) -> Floats:
    array = np.asarray(values)
    if array.ndim != 1 or array.dtype.kind not in "fiu":
        raise ValueError(
            f"{name} must be a one-dimensional array of real numbers; "
            f"got {array.dtype} of shape {array.shape}"
        )
    return np.ascontiguousarray(array, np.float64)


def out_of_range(x: Floats, y: Floats, z: Floats) -> ValueError:
    """The error for positions that a kernel refused."""
    positions = np.stack([x, y, z])
    axis, mob = np.argwhere(~(np.abs(positions) < LIMIT))[0]
    return ValueError(
        f"{'xyz'[axis]}[{mob}] is {positions[axis, mob]}; coordinates must be finite, "
        f"not NaN, and within {LIMIT:,.0f} blocks of the origin"
    )


@compiled
def _extent(values: Floats) -> tuple[float, float]:
    """The least and the greatest value; both infinite if any is NaN or beyond LIMIT."""
    low, high = splat(np.inf, 16), splat(-np.inf, 16)
    in_range = np.uint16(0xFFFF)
    whole = len(values) - len(values) % 16
    for index in range(0, whole, 16):
        lanes = load(values, index, 16)
        low, high = select(lanes < low, lanes, low), select(lanes > high, lanes, high)
        in_range &= to_bits(magnitude(lanes) < LIMIT)
    ends = np.empty(32)
    store(ends, 0, low)
    store(ends, 16, high)
    least, greatest, valid = np.inf, -np.inf, in_range == 0xFFFF
    for lane in range(16):
        least, greatest = min(least, ends[lane]), max(greatest, ends[16 + lane])
    for value in values[whole:]:
        least, greatest = min(least, value), max(greatest, value)
        valid &= abs(value) < LIMIT
    return (least, greatest) if valid else (-np.inf, np.inf)


@compiled
def _measure(extents: Floats, x: Floats, y: Floats, z: Floats, first: int, last: int) -> None:
    extents[0, 0], extents[0, 1] = _extent(x[first:last])
    extents[1, 0], extents[1, 1] = _extent(y[first:last])
    extents[2, 0], extents[2, 1] = _extent(z[first:last])


def _survey(x: Floats, y: Floats, z: Floats, extents: Floats) -> float:
    """Fills extents[0] with the least and greatest x, y and z, using one share of the work per
    entry of `extents`. Returns the ground area covered, which is infinite for invalid positions."""
    shares = len(extents)
    for share in prange(shares):
        first, last = share_of(len(x), share, shares)
        _measure(extents[share], x, y, z, first, last)
    whole = extents[0]
    for axis in range(3):
        for other in range(1, shares):
            whole[axis, 0] = min(whole[axis, 0], extents[other, axis, 0])
            whole[axis, 1] = max(whole[axis, 1], extents[other, axis, 1])
        if whole[axis, 1] == np.inf:
            return np.inf
    return float((whole[0, 1] - whole[0, 0] + 1) * (whole[2, 1] - whole[2, 0] + 1))


survey, survey_threaded = serial_and_threaded(_survey)
