"""A first look at the positions: are they valid, and where do they lie?"""

import numpy as np
from numpy.typing import ArrayLike

from kernels.arrays import Floats
from kernels.jit import inlined, prange, serial_and_threaded
from kernels.push.grid import LIMIT
from kernels.sharing import share_of
from kernels.simd import lane, load, select, splat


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


@inlined
def _measure(values: Floats, first: int, last: int, extent: Floats) -> None:
    """The least and the greatest value; the greatest is infinite if any is NaN or beyond LIMIT."""
    low, high, total = splat(np.inf, 16), splat(-np.inf, 16), splat(0.0, 16)
    whole = last - (last - first) % 16
    for index in range(first, whole, 16):
        lanes = load(values, index, 16)
        low, high = select(low < lanes, low, lanes), select(high > lanes, high, lanes)
        total = total + lanes  # Only to carry a NaN.
    least, greatest, carried = np.inf, -np.inf, 0.0
    for at in range(16):
        least, greatest = min(least, lane(low, at)), max(greatest, lane(high, at))
        carried += lane(total, at)
    for index in range(whole, last):
        least, greatest = min(least, values[index]), max(greatest, values[index])
        carried += values[index]
    valid = least > -LIMIT and greatest < LIMIT and abs(carried) < np.inf
    extent[0], extent[1] = least, greatest if valid else np.inf


def _survey(x: Floats, y: Floats, z: Floats, extents: Floats) -> float:
    """Fills extents[0] with the least and greatest x, y and z, using one share of the work per
    entry of `extents`. Returns the ground area covered, which is infinite for invalid positions."""
    shares = len(extents)
    for share in prange(shares):
        first, last = share_of(len(x), share, shares)
        for axis in range(len(extents[0])):  # Not a known 3, or it is compiled three times.
            _measure(x if axis == 0 else y if axis == 1 else z, first, last, extents[share, axis])
    whole = extents[0]
    for axis in range(3):
        for other in range(1, shares):
            whole[axis, 0] = min(whole[axis, 0], extents[other, axis, 0])
            whole[axis, 1] = max(whole[axis, 1], extents[other, axis, 1])
        if whole[axis, 1] == np.inf:
            return np.inf
    return float((whole[0, 1] - whole[0, 0] + 1) * (whole[2, 1] - whole[2, 0] + 1))


survey, survey_threaded = serial_and_threaded(_survey)
