"""The search of `repeats: auto`: each probe goes where a fit of tick time against size wants it."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import geometric_mean

from tickbench.statistics.crossing import crossing_of

Measure = Callable[[int, int], float | None]
"""The p95 tick of a size at a repeat. None where that is not what decides the size."""

# Probes on both sides fix the slope. Farther out they would be slow, and off the line.
_TO_EITHER_SIDE = 1.25
LEAST_NEAR = 6


def narrow_by_fit(
    sizes: Sequence[int],
    first: int,
    budget_ms: float,
    precision: float,
    measure: Measure,
    least_near: int = LEAST_NEAR,
) -> bool:
    """Probes near the fitted capacity. Returns False if tick time does not set the limit."""
    tried: list[int] = []
    ticks: list[float] = []
    repeats, size = Counter[int](), first
    while True:
        repeats[size] += 1
        if (tick := measure(size, repeats[size])) is None:
            # One odd probe among several is chance.
            if not tried or repeats.total() - len(tried) >= max(2, len(tried) / 2):
                return False
            continue
        tried.append(size)
        ticks.append(tick)
        if not min(ticks) <= budget_ms < max(ticks):
            is_within = tick <= budget_ms
            if size == sizes[-1 if is_within else 0]:
                return False
            further = [each for each in sizes if (each > size if is_within else each < size)]
            size = _nearest(further, size * 2 if is_within else size / 2)
        elif not (found := crossing_of(tried, ticks, budget_ms)):
            return False
        elif found.share <= precision and len(found.sizes) >= least_near:
            return True
        else:
            is_low = geometric_mean(found.sizes) < found.size
            wanted = found.size * (_TO_EITHER_SIDE if is_low else 1 / _TO_EITHER_SIDE)
            size = _nearest(sizes, min(max(wanted, min(tried) / 2), max(tried) * 2))


def _nearest(sizes: Sequence[int], wanted: float) -> int:
    return min(sizes, key=lambda size: abs(math.log(size / wanted)))
