"""The stopping rule on real noise. `pytest -s` prints the figures.

benchmarks.verdicts measured the rounds in recorded.csv and, with a touched heap, in fresh.csv.
"""

import csv
import math
from pathlib import Path

import numpy as np
import pytest

from tickbench.analysis.comparison import Observations
from tickbench.statistics.ratio import MIN_TRIALS

pytestmark = pytest.mark.slow
RUNS, ROUNDS_IN_AN_HOUR, NEIGHBOURING_ROUNDS = 10_000, 100, 3


def recorded_noise(name="recorded.csv"):
    """Log ratios of a server to itself, around their own mean, so that the truth is known."""
    with Path(__file__).with_name(name).open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if not float(row["slowdown"])]
    logs = np.array([math.log(float(row["other"]) / float(row["base"])) for row in rows])
    return logs - logs.mean()


def last_look(ratios):
    for rounds in range(MIN_TRIALS, len(ratios) + 1):
        ratio = Observations(ratios[:rounds], [1] * rounds, True, True, 1, 0).ratio()
        verdict = ratio.verdict(lower_is_better=True, same_within=0.05)
        if verdict == "same" or ratio.is_sized:
            break
    return verdict, ratio.interval


@pytest.mark.parametrize("truth", [1, 1.05, 1.1])
def test_the_rule_keeps_its_promises(truth):
    noise, random = recorded_noise("fresh.csv"), np.random.default_rng(round(100 * truth))
    # In short stretches, which keep what one round has in common with the next.
    starts = random.integers(len(noise), size=(RUNS, ROUNDS_IN_AN_HOUR // NEIGHBOURING_ROUNDS, 1))
    picks = (starts + np.arange(NEIGHBOURING_ROUNDS)).reshape(RUNS, -1) % len(noise)
    ends = [last_look(ratios) for ratios in (truth * np.exp(noise[picks])).tolist()]
    wrong = {1: ("better", "worse"), 1.05: ("better",), 1.1: ("better", "same")}[truth]
    false = np.mean([verdict in wrong for verdict, _ in ends])
    coverage = np.mean([low <= truth <= high for _, (low, high) in ends])
    print(f"{len(noise)} rounds, truth {truth}: {false:.2%} false, {coverage:.2%} covered")
    assert false <= 0.05
    assert coverage >= 0.94
