"""Intervals that are looked at after every round, and many intervals at once.

The design is Pocock's (1977): every look has the same, stricter level. With Student's t they are
the repeated confidence intervals of Jennison and Turnbull (1989).
"""

from collections.abc import Sequence

from tickbench.statistics.ratio import ERROR_RATE, Ratio, paired_ratio

MAX_ROUNDS = 300
# The level at which looks 3 to 300 together miss in 5% of normal runs. Stricter looks overlap less,
# so each further comparison costs a little over its share. benchmarks.stopping checks both.
_POCOCKS_LEVEL, _POWER_OF_COMPARISONS = 0.0028, 1.2


def error_rate(comparisons: int = 1, is_sequential: bool = True) -> float:
    """One interval's error rate, such that all of them hold at every look 95 times in 100."""
    if not is_sequential:
        return ERROR_RATE / comparisons
    return float(_POCOCKS_LEVEL / comparisons**_POWER_OF_COMPARISONS)


def sequential_ratio(rounds: Sequence[float], comparisons: int = 1) -> Ratio:
    """The mean of each round's ratio, with an interval that holds at every look."""
    return paired_ratio(rounds, [1] * len(rounds), error_rate=error_rate(comparisons))
