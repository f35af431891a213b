"""A ratio between two sets of trials, its interval, and the verdict."""

import bisect
import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, variance
from typing import Literal

MIN_TRIALS = 3
MAX_REPEATS_ADVISED = 1000
Verdict = Literal["better", "worse", "same", "inconclusive", "broken"]


@dataclass(frozen=True)
class Ratio:
    value: float | None = None
    interval: tuple[float, float] | None = None
    """95%, and only with enough trials on both sides."""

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
    values: Sequence[float], baseline: Sequence[float], as_if_trials: int | None = None
) -> Ratio:
    """Of geometric means, by Welch's t on the logs. Each value is one trial's."""
    if not values or not baseline or min(*values, *baseline) <= 0:
        return Ratio()
    sides = [[math.log(value) for value in side] for side in (values, baseline)]
    difference = fmean(sides[0]) - fmean(sides[1])
    if min(map(len, sides)) < MIN_TRIALS:
        return Ratio(math.exp(difference))
    counts = [as_if_trials or len(side) for side in sides]
    shares = [(variance(side) / n, n - 1) for side, n in zip(sides, counts, strict=True)]
    total = sum(share for share, _ in shares)
    margin = 0.0
    if total > 0:
        from scipy.special import stdtrit  # slow to load, and most commands never need it

        freedom = 1 / sum((share / total) ** 2 / degrees for share, degrees in shares)
        margin = float(stdtrit(freedom, 0.975)) * math.sqrt(total)
    return Ratio(
        math.exp(difference), (math.exp(difference - margin), math.exp(difference + margin))
    )


def repeats_to_settle(
    values: Sequence[float], baseline: Sequence[float], *, same_within: float
) -> int | None:
    """The fewest that give a verdict, if the ratio and the scatter stay as they are."""

    def settles(repeats: int) -> bool:
        ratio = ratio_of(values, baseline, repeats)
        return ratio.verdict(lower_is_better=True, same_within=same_within) != "inconclusive"

    candidates = range(min(len(values), len(baseline)) + 1, MAX_REPEATS_ADVISED + 1)
    first = bisect.bisect_left(candidates, True, key=settles)
    return candidates[first] if first < len(candidates) else None
