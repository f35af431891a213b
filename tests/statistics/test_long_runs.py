"""Freezes, and the estimate that joins them to short rounds, on seeded noise."""

import math
import random

import numpy as np
import pytest

from tickbench.statistics.freezes import freezes_in, margin_ms, period_of
from tickbench.statistics.long_runs import LongRun, with_long_runs
from tickbench.statistics.ratio import paired_ratio

WINDOW_SECONDS = 306


def window(chance, times, ms):
    """Ticks of about 20 ms, held for `ms` at each of these times."""
    starts, durations, now, times = [], [], 0.0, sorted(times)
    while now < WINDOW_SECONDS:
        held = ms if times and now >= times[0] and times.pop(0) >= 0 else 0
        starts.append(now)
        durations.append(chance.uniform(15, 25) + held)
        now += max(50, durations[-1]) / 1000
    return np.array(starts), np.array(durations)


def test_steady_ticks_have_no_freeze():
    assert freezes_in(*window(random.Random(1), [], 0)) == []


@pytest.mark.parametrize(("period", "ms"), [(7, 200), (60, 3000), (100, 1000), (300, 3000)])
def test_the_weight_of_a_regular_freeze_lies_within_its_margin(period, ms):
    chance = random.Random(period)
    for _ in range(5):
        times = np.arange(chance.uniform(0, period), WINDOW_SECONDS, period)
        found = freezes_in(*window(chance, times.tolist(), ms))
        lost = sum(each.ms for each in found)
        assert abs(lost - ms * WINDOW_SECONDS / period) <= margin_ms(found)
        assert period_of(found) == (pytest.approx(period, rel=0.01) if period < 150 else None)


def test_slow_ticks_in_a_row_are_one_freeze():
    durations = np.array([20.0] * 50 + [120.0] * 10 + [20.0] * 50)
    (found,) = freezes_in(np.cumsum(np.maximum(durations, 50)) / 1000, durations)
    assert found.ms == pytest.approx(1000)


@pytest.mark.parametrize(
    ("young", "ageing", "freezes"), [(1, 1, 0), (1.1, 1, 0), (1, 1.5, 0), (1, 1, 20)]
)
def test_the_interval_holds_the_truth(young, ageing, freezes):
    """A process is off by 3%, a short window by 6% more, and a long one by 2%."""
    chance, held, runs = random.Random(2), 0, 1000
    truth = young * ageing + freezes * 0.01

    def figure(level, window_noise):
        return level * math.exp(chance.gauss(0, math.hypot(0.03, window_noise)))

    for _ in range(runs):
        own, other = ([figure(level, 0.06) for _ in range(8)] for level in (young, 1))
        count = sum(chance.random() < freezes / 400 for _ in range(400))
        long_runs = (
            [LongRun(figure(young * ageing, 0.02), count * 0.01, 1.96 * math.sqrt(count) * 0.01)],
            [LongRun(figure(1, 0.02))],
        )
        found = with_long_runs((own, other), long_runs, paired_ratio(own, other), 0.05)
        low, high = found.ratio.interval
        held += low <= truth <= high
    assert held / runs >= 0.93
