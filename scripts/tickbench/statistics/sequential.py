"""Bounds for an interval that is looked at after every round, and for many intervals at once."""

from collections.abc import Sequence

from tickbench.statistics.ratio import ERROR_RATE, Ratio, paired_ratio

MAX_ROUNDS = 300
# Chosen by simulation on normal noise, and tested on other noise. Most of the 5% goes to the
# rounds in which most comparisons end.
_SHARE_AT_BEST, _RISING_UNTIL, _FALLING_FROM = 0.12, 6, 20


def error_rate(comparisons: int = 1, look_at_round: int | None = None) -> float:
    """One interval's error rate, such that all of them hold at every look 95 times in 100."""
    if look_at_round is None:
        return ERROR_RATE / comparisons
    shape = min((look_at_round / _RISING_UNTIL) ** 2, 1, _FALLING_FROM / look_at_round)
    # Stricter looks overlap less, so each further comparison costs a little over its share.
    return float(ERROR_RATE * _SHARE_AT_BEST * shape / comparisons**1.1)


def rate_after(rounds: Sequence[float], comparisons: int = 1) -> float:
    return error_rate(comparisons, max(1, len(rounds)))


def sequential_ratio(rounds: Sequence[float], comparisons: int = 1) -> Ratio:
    """The mean of each round's ratio, with an interval that holds at every look."""
    return paired_ratio(rounds, [1] * len(rounds), error_rate=rate_after(rounds, comparisons))
