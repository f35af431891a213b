"""Whole searches on a known capacity, with the rule that stops them."""

import contextlib
import math
import random

import pytest

from tickbench.kinds.capacity.fit import narrow_by_fit
from tickbench.statistics.crossing import crossing_of

SIZES = [round(2000 * 2 ** (step / 8)) for step in range(-16, 48)]
CAPACITY, RUNS, PROBES_IN_15_MINUTES = 10_700, 1000, 24
# The search's constants were chosen on normal noise and on one real search, so neither is here.
NOISES = {
    "heavy tails": lambda chance: chance.choice([-1, 1]) * chance.expovariate(1 / 0.08),
    "even": lambda chance: chance.uniform(-0.2, 0.2),
    "skewed": lambda chance: chance.gammavariate(4, 0.05) - 0.2,
}


class OutOfTime(Exception):
    pass


def search(chance, noise):
    sizes, ticks = [], []

    def measure(size, repeat):
        if len(sizes) == PROBES_IN_15_MINUTES:
            raise OutOfTime
        sizes.append(size)
        ticks.append(50 * (size / CAPACITY) ** 0.85 * math.exp(noise(chance)))
        return ticks[-1]

    with contextlib.suppress(OutOfTime):
        narrow_by_fit(SIZES, 2000, 50, 0.1, measure)
    return crossing_of(sizes, ticks, 50)


@pytest.mark.slow
@pytest.mark.parametrize("noise", NOISES)
def test_the_last_interval_holds_the_capacity(noise):
    found = [search(random.Random(seed), NOISES[noise]) for seed in range(RUNS)]
    intervals = [each.interval for each in found if each and each.interval]
    held = sum(low <= CAPACITY <= high for low, high in intervals) / RUNS
    print(f"{noise}: {held:.1%} of {RUNS} searches")
    assert held >= 0.95 - 3 * math.sqrt(0.05 / RUNS)
