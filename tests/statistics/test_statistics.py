import numpy as np
import pytest
from scipy import stats

from tickbench.statistics.ratio import Ratio, ratio_of
from tickbench.statistics.ticks import instability_ratio, ticks_per_second


@pytest.mark.parametrize(("noise", "baseline_noise"), [(0.05, 0.05), (0.03, 0.1), (0.3, 0.02)])
def test_intervals_cover_the_true_ratio_at_three_repeats(noise, baseline_noise):
    random, runs = np.random.default_rng(20261225), 10_000
    own = 1.3 * random.lognormal(3, noise, (runs, 3))
    baseline = random.lognormal(3, baseline_noise, (runs, 3))
    intervals = [
        ratio_of(a, b).interval for a, b in zip(own.tolist(), baseline.tolist(), strict=True)
    ]
    coverage = np.mean([low <= 1.3 <= high for low, high in intervals])
    print(f"coverage {coverage:.3f}")
    assert 0.93 <= coverage <= 0.975


def test_the_interval_is_welchs():
    random = np.random.default_rng(1)
    for _ in range(50):
        own, baseline = (random.lognormal(0, 0.3, random.integers(3, 9)) for _ in range(2))
        expected = stats.ttest_ind(np.log(own), np.log(baseline), equal_var=False)
        found = ratio_of(own.tolist(), baseline.tolist()).interval
        assert found == pytest.approx(np.exp(expected.confidence_interval()))


@pytest.mark.parametrize(
    ("interval", "if_lower_is_better", "if_higher_is_better"),
    [
        ((0.5, 0.9), "better", "worse"),
        ((1.01, 1.2), "worse", "better"),
        ((1.01, 1.04), "same", "same"),
        ((0.96, 1.04), "same", "same"),
        ((0.9, 1.04), "inconclusive", "inconclusive"),
        (None, "inconclusive", "inconclusive"),
    ],
)
def test_verdicts(interval, if_lower_is_better, if_higher_is_better):
    ratio = Ratio(1, interval)
    assert ratio.verdict(lower_is_better=True, same_within=0.05) == if_lower_is_better
    assert ratio.verdict(lower_is_better=False, same_within=0.05) == if_higher_is_better


def test_too_few_trials_give_a_ratio_but_no_interval():
    assert ratio_of([2, 8], [1, 1, 1]) == Ratio(pytest.approx(4))
    assert ratio_of([], [1, 1, 1]) == Ratio()
    assert ratio_of([5, 5, 5], [5, 5, 5]) == Ratio(1, (1, 1))


@pytest.mark.parametrize(
    ("ticks", "expected"),
    [([50, 50, 150, 50], 1 / 3), ([3, 40, 12], 0), ([400] * 5, 0), ([10, 120], 70 / 300), ([7], 0)],
)
def test_instability_ratio(ticks, expected):
    assert instability_ratio(ticks) == pytest.approx(expected)


def test_tps_counts_parts_of_slow_ticks():
    assert ticks_per_second(np.arange(0, 40, 4.0), (5, 15)) == pytest.approx(0.25)
