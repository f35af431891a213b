"""A ratio between two sets of trials, its interval, and the verdict."""

import bisect
import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

MIN_TRIALS = 3
ERROR_RATE = 0.05
MAX_REPEATS_ADVISED = 1000
_LARGEST_EXPONENT = 700
Verdict = Literal["better", "worse", "same", "inconclusive", "broken"]


@dataclass(frozen=True)
class Ratio:
    value: float | None = None
    interval: tuple[float, float] | None = None
    """The 95% interval, if there are enough trials on both sides."""

    def inverted(self) -> "Ratio":
        span = self.interval and (1 / self.interval[1], 1 / max(self.interval[0], math.ulp(1)))
        return Ratio(self.value and 1 / self.value, span)

    @property
    def is_sized(self) -> bool:
        """Whether the interval reaches no further from the estimate than half the effect."""
        if not self.value or not self.interval:
            return False
        return self.interval[1] - self.value <= abs(self.value - 1) / 2

    def verdict(self, *, lower_is_better: bool, same_within: float) -> Verdict:
        if self.interval is None:
            return "inconclusive"
        low, high = self.interval
        if 1 - same_within <= low and high <= 1 + same_within:
            return "same"
        if low <= 1 <= high:
            return "inconclusive"
        return "better" if (high < 1) == lower_is_better else "worse"


def ratio_of(
    values: Sequence[float],
    baseline: Sequence[float],
    as_if_trials: int | None = None,
    error_rate: float = ERROR_RATE,
) -> Ratio:
    """The ratio of geometric means, by Welch's t on the logs. Each value is one trial's."""
    if not values or not baseline or min(*values, *baseline) <= 0:
        return Ratio()
    sides = [[math.log(value) for value in side] for side in (values, baseline)]
    difference = fmean(sides[0]) - fmean(sides[1])
    if min(map(len, sides)) < MIN_TRIALS:
        return Ratio(math.exp(difference))
    counts = [as_if_trials or len(side) for side in sides]
    shares = [(scatter_of(side) ** 2 / n, n - 1) for side, n in zip(sides, counts, strict=True)]
    total = sum(share for share, _ in shares)
    margin = 0.0
    if total > 0:
        freedom = 1 / sum((share / total) ** 2 / degrees for share, degrees in shares)
        margin = t_bound(freedom, error_rate) * math.sqrt(total)
    return _around(difference, margin)


def paired_ratio(
    values: Sequence[float],
    baseline: Sequence[float],
    as_if_trials: int | None = None,
    error_rate: float = ERROR_RATE,
) -> Ratio:
    """The ratio by Student's t on each round's log ratio, so that what a round shares cancels."""
    if not values or min(*values, *baseline) <= 0:
        return Ratio()
    logs = [math.log(own / other) for own, other in zip(values, baseline, strict=True)]
    rounds, mean = as_if_trials or len(logs), fmean(logs)
    if len(logs) < MIN_TRIALS:
        return Ratio(math.exp(mean))
    return _around(mean, t_bound(rounds - 1, error_rate) * scatter_of(logs) / math.sqrt(rounds))


def scatter_of(values: Sequence[float]) -> float:
    """The standard deviation. Python's own works in fractions, which is many times slower."""
    offsets = [each - values[0] for each in values]  # so that equal values give exactly 0
    mean = fmean(offsets)
    return math.hypot(*(each - mean for each in offsets)) / math.sqrt(len(values) - 1)


@functools.lru_cache(maxsize=4096)
def t_bound(freedom: float, error_rate: float) -> float:
    from scipy.special import stdtrit  # slow to load, and most commands never need it

    return float(stdtrit(freedom, 1 - error_rate / 2))


def repeats_to_settle(ratio_at: Callable[[int], Ratio], had: int, same_within: float) -> int | None:
    """The fewest repeats that give a verdict, if the ratio and the scatter stay as they are."""

    def settles(repeats: int) -> bool:
        verdict = ratio_at(repeats).verdict(lower_is_better=True, same_within=same_within)
        return verdict != "inconclusive"

    candidates = range(had + 1, MAX_REPEATS_ADVISED + 1)
    first = bisect.bisect_left(candidates, True, key=settles)
    return candidates[first] if first < len(candidates) else None


def _around(log_ratio: float, margin: float) -> Ratio:
    ends = log_ratio - margin, min(log_ratio + margin, _LARGEST_EXPONENT)
    return Ratio(math.exp(log_ratio), (math.exp(ends[0]), math.exp(ends[1])))
