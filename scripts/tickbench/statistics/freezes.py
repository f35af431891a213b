"""Freezes: ticks so far above the usual one that a short window sees them only by chance."""

import math
from collections.abc import Sequence
from statistics import fmean, median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tickbench.statistics.ticks import TICK_BUDGET_MS

_ONE_FREEZE_WITHIN_SECONDS = 1
_ALIKE_WITHIN = 1.5
_REGULAR_WITHIN, _LEAST_FOR_A_PERIOD = 0.1, 3
_TICKS_IN_A_STRETCH = 300
_NORMAL_95 = 1.96


class Freeze(NamedTuple):
    at_s: float
    """Seconds since the window opened."""
    ms: float
    """The time lost, beyond what usual ticks would have taken."""


def slow_above(durations_ms: NDArray[np.float64]) -> float:
    """The ms above which a tick is slow: over twice the median, and over 50 ms more."""
    usual = float(np.median(durations_ms))
    return usual + max(usual, TICK_BUDGET_MS)


def freezes_in(starts: NDArray[np.float64], durations_ms: NDArray[np.float64]) -> list[Freeze]:
    """Finds the freezes among ticks. Slow ticks that follow each other closely are one."""
    usual, found, last_end = float(np.median(durations_ms)), list[Freeze](), -math.inf
    is_slow = durations_ms > slow_above(durations_ms)
    for start, ms in zip(starts[is_slow].tolist(), durations_ms[is_slow].tolist(), strict=True):
        goes_on = start - last_end < _ONE_FREEZE_WITHIN_SECONDS
        began = found.pop() if goes_on else Freeze(start, 0)
        found.append(Freeze(began.at_s, began.ms + ms - usual))
        last_end = start + ms / 1000
    return found


def are_alike(one: Freeze, other: Freeze) -> bool:
    return max(one.ms, other.ms) <= _ALIKE_WITHIN * min(one.ms, other.ms)


def costliest_series(freezes: Sequence[Freeze]) -> list[Freeze]:
    """The freezes of about one length that together lose the most time."""
    series = ([each for each in freezes if are_alike(each, model)] for model in freezes)
    return max(series, key=lambda alike: sum(each.ms for each in alike), default=[])


def period_of(series: Sequence[Freeze]) -> float | None:
    """The seconds from one freeze to the next, if they come regularly."""
    if len(series) < _LEAST_FOR_A_PERIOD:
        return None
    gaps = np.diff([each.at_s for each in series]).tolist()
    period: float = median(gaps)
    return period if all(abs(gap - period) <= _REGULAR_WITHIN * period for gap in gaps) else None


def margin_ms(freezes: Sequence[Freeze]) -> float:
    """By how much another window as long might differ in the time that it loses, at 95%.

    A regular series has one freeze more or less. All other freezes are taken to come at random.
    """
    series = costliest_series(freezes)
    regular = set(series) if period_of(series) else set()
    edge = fmean(each.ms for each in regular) if regular else 0
    return math.hypot(edge, *(_NORMAL_95 * each.ms for each in freezes if each not in regular))


def usual_around(durations_ms: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each tick, the highest median among its stretch and the two beside it.

    The ticks of a server that has aged are then not all taken for slow ones.
    """
    stretches = np.array_split(durations_ms, max(1, len(durations_ms) // _TICKS_IN_A_STRETCH))
    medians = [float(np.median(each)) for each in stretches]
    highest = [max(medians[max(0, at - 1) : at + 2]) for at in range(len(medians))]
    return np.repeat(highest, [*map(len, stretches)])
