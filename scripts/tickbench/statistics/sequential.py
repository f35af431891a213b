"""Bounds for an interval that is looked at after every round, and for many intervals at once."""

from tickbench.statistics.ratio import ERROR_RATE

MAX_ROUNDS = 300
# Found by simulation, which tests/statistics/test_sequential.py repeats. Most of the 5% goes to
# the rounds in which most comparisons end.
_SHARE_AT_BEST, _RISING_UNTIL, _FALLING_FROM = 0.12, 6, 20


def error_rate(comparisons: int = 1, look_at_round: int | None = None) -> float:
    """For one interval, so that all of them hold their truth, at every look, 95 times in 100."""
    if look_at_round is None:
        return ERROR_RATE / comparisons
    shape = min((look_at_round / _RISING_UNTIL) ** 2, 1, _FALLING_FROM / look_at_round)
    # Stricter looks overlap less, so each further comparison costs a little over its share.
    return float(ERROR_RATE * _SHARE_AT_BEST * shape / comparisons**1.1)
