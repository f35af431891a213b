"""The size at which a figure that grows with size reaches a limit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tickbench.statistics.ratio import t_bound

# A power law holds only nearby: fixed costs flatten it below, and overload steepens it above.
_REACH = math.log(2.2)
LEAST_POINTS, _LEAST_SLOPE = 4, 0.1
# A search ends on its interval's width, whatever that holds, so it needs less allowance than a
# verdict does: only for points that lay close to the line by chance, as a few may.
_ERROR_RATE, _STRICTER_BELOW = 0.03, 16


@dataclass(frozen=True)
class Crossing:
    size: float
    interval: tuple[float, float] | None
    """A 95% interval that allows for taking more points until it is narrow enough."""
    sizes: list[float]
    """The sizes that were near enough to enter the last fit."""

    @property
    def share(self) -> float:
        """Half the interval's width, as a share of the size."""
        return (self.interval[1] - self.interval[0]) / 2 / self.size if self.interval else math.inf


def crossing_of(sizes: Sequence[float], values: Sequence[float], limit: float) -> Crossing | None:
    """Fits a power law through all points, and then through those near its answer."""
    if not (rough := _fit(sizes, values, limit)):
        return None
    near = [abs(math.log(size / rough.size)) <= _REACH for size in sizes]
    local = _fit(np.compress(near, sizes).tolist(), np.compress(near, values).tolist(), limit)
    return local or Crossing(rough.size, None, rough.sizes)


def _fit(sizes: Sequence[float], values: Sequence[float], limit: float) -> Crossing | None:
    if len(set(sizes)) < 2:
        return None
    x, y, count = np.log(sizes), np.log(np.divide(values, limit)), len(sizes)
    spread = ((x - x.mean()) ** 2).sum()
    slope = ((x - x.mean()) * y).sum() / spread
    if slope < _LEAST_SLOPE:
        return None
    offset, interval = -y.mean() / slope, None
    if count >= LEAST_POINTS:
        variance = ((y - y.mean() - slope * (x - x.mean())) ** 2).sum() / (count - 2)
        error_rate = _ERROR_RATE * min(1, count / _STRICTER_BELOW) ** 2
        doubt = variance * (t_bound(count - 2, error_rate) / slope) ** 2
        # Fieller's interval, which has ends only where the slope is clearly above zero.
        if (significance := 1 - doubt / spread) > 0:
            reach = math.sqrt(doubt * (significance / count + offset**2 / spread))
            low, high = (offset - reach) / significance, (offset + reach) / significance
            if high - low < 4 * _REACH:
                interval = math.exp(x.mean() + low), math.exp(x.mean() + high)
    return Crossing(math.exp(x.mean() + offset), interval, list(sizes))
