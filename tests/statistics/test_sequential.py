"""The bounds hold however often they are looked at. Thresholds allow for 3 standard errors."""

import numpy as np
import pytest
from scipy import stats

from tickbench.statistics.crossing import crossing_of
from tickbench.statistics.ratio import MIN_TRIALS, paired_ratio, t_bound
from tickbench.statistics.sequential import MAX_ROUNDS, error_rate
from tickbench.statistics.ticks import has_settled, stalls


def ever_misses(logs, rate):
    """For each run of rounds whose true mean is 0."""
    rounds = np.arange(1, logs.shape[-1] + 1)[MIN_TRIALS - 1 :]
    sums, squares = (np.cumsum(each, axis=-1)[..., MIN_TRIALS - 1 :] for each in (logs, logs**2))
    errors = np.sqrt((squares - sums**2 / rounds) / (rounds - 1) / rounds)
    bounds = np.array([t_bound(n - 1, rate) for n in rounds])
    return (np.abs(sums / rounds) > bounds * errors).any(axis=-1)


# The rule's level comes from normal noise, so none of these is normal.
NOISES = {
    "heavy tails": lambda random, size: random.standard_t(4, size),
    "a slow side now and then": lambda random, size: np.subtract(*random.gamma(2, 1, (2, *size))),
    "scatter that changes": lambda random, size: random.normal(0, random.uniform(1, 2, size)),
}


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize(("comparisons", "runs"), [(1, 4000), (4, 1500)])
def test_no_look_misses_the_truth_in_95_runs_of_100(comparisons, runs, noise):
    # With a baseline of its own for each, which is the worst case.
    logs = NOISES[noise](np.random.default_rng(comparisons), (runs, comparisons, MAX_ROUNDS))
    share = ever_misses(logs, error_rate(comparisons)).any(axis=1).mean()
    print(f"{noise}: missed at some look: {share:.3f}")
    assert 0.02 < share < 0.05 + 3 * np.sqrt(0.05 / runs)


def test_an_ordinary_interval_would_not():
    logs = np.random.default_rng(1).normal(size=(2000, 30))
    assert ever_misses(logs, 0.05).mean() > 0.2


def test_the_paired_interval_is_students():
    random = np.random.default_rng(2)
    for _ in range(30):
        own, baseline = random.lognormal(0, 0.3, (2, random.integers(3, 9)))
        expected = stats.ttest_rel(np.log(own), np.log(baseline)).confidence_interval()
        assert paired_ratio([*own], [*baseline]).interval == pytest.approx(np.exp(expected))


def test_pairing_takes_out_what_a_round_shares():
    found = paired_ratio([44.8, 22.0, 11.9], [48.3, 23.0, 15.5])
    assert found.interval == pytest.approx((0.66, 1.18), abs=0.01)


def test_a_crossings_interval_holds_the_true_size():
    random, held, runs = np.random.default_rng(3), 0, 400
    for _ in range(runs):
        sizes = np.array([500, 1000, 2000, *[2400, 3750] * 4])
        ticks = (2 + 48 * (sizes / 3000) ** 1.5) * random.lognormal(0, 0.1, len(sizes))
        low, high = crossing_of([*sizes], [*ticks], 50).interval
        held += low <= 3000 <= high
    assert held / runs >= 0.95


def test_a_figure_that_does_not_grow_has_no_crossing():
    assert crossing_of([1, 2, 4, 8], [51, 49, 50, 50], 50) is None
    assert crossing_of([4, 4], [40, 60], 50) is None


@pytest.mark.parametrize(
    ("costs", "expected"),
    [
        ([20, 10, 6, 5], False),
        ([20, 10, 6, 5, 5.5, 5], True),
        ([5, 5, 5], False),
        ([0.9, 0.5, 0.3, 0.2], True),
        ([9, 9, 9, 9, 5, 4], True),
        ([40 * 0.85**stretch for stretch in range(12)], False),
    ],
)
def test_settling(costs, expected):
    assert has_settled(costs) == expected


def test_a_stall_is_time_that_neither_a_tick_nor_its_schedule_explains():
    starts, durations = np.array([0, 0.07, 0.37, 5.42, 5.47]), np.array([5, 300, 5, 5, 5.0])
    assert stalls(starts, durations) == pytest.approx([0, 0, 5000, 0, 0])
