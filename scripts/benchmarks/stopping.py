"""Checks the stopping rule's level, and sets the rule beside others on recorded noise.

python -m benchmarks.stopping
"""

import numpy as np
from scipy import stats

from tests.statistics.test_resampled import recorded_noise
from tickbench.statistics.ratio import ERROR_RATE, MIN_TRIALS
from tickbench.statistics.sequential import MAX_ROUNDS, error_rate

ROUNDS = np.arange(MIN_TRIALS, MAX_ROUNDS + 1)
RUNS, IN_15_MINUTES = 20_000, 22


def t_values(logs):
    sums, squares = (np.cumsum(each, axis=1)[:, MIN_TRIALS - 1 :] for each in (logs, logs**2))
    variances = np.maximum(squares - sums**2 / ROUNDS, 1e-18) / (ROUNDS - 1)
    return np.abs(sums) / np.sqrt(variances * ROUNDS)


def bounds_at(levels):
    return stats.t.isf(np.divide(levels, 2), ROUNDS - 1)


def wang_and_ramdas(precision=0.5):
    """The confidence sequence of arXiv 2310.03722, with a normal mixture, as bounds on t."""
    root = (ERROR_RATE**2 * precision / (ROUNDS + precision)) ** (1 / ROUNDS)
    share = (1 - root) * (ROUNDS + precision) / ROUNDS
    return np.sqrt((ROUNDS - 1) * share / np.maximum(1 - share, 1e-30))


RULES = {
    "Pocock's, which is ours": bounds_at(error_rate()),
    "Wang and Ramdas's": wang_and_ramdas(),
    "A level tuned to each round": bounds_at(
        0.006 * np.minimum(np.minimum((ROUNDS / 6) ** 2, 1), 20 / ROUNDS)
    ),
}


def main():
    random = np.random.default_rng(0)
    normal = np.concatenate([t_values(random.normal(size=(RUNS, MAX_ROUNDS))) for _ in range(5)])
    for comparisons in (1, 4, 16):
        level = error_rate(comparisons)
        missed = comparisons * (normal > bounds_at(level)).any(axis=1).mean()
        print(f"Normal noise, {comparisons} at once, at {level:.2g}: {missed:.1%} miss")
    noise = recorded_noise("fresh.csv")
    print(f"{len(noise)} recorded rounds, with a scatter of {noise.std(ddof=1):.1%}")
    logs = random.choice(noise, (RUNS, MAX_ROUNDS))
    for name, bounds in RULES.items():
        found = [f"false {(t_values(logs) > bounds).any(axis=1).mean():.1%}"]
        for truth in (1.02, 1.03, 1.1):
            needed = ROUNDS[(t_values(logs + np.log(truth)) > bounds).argmax(axis=1)]
            in_time = np.mean(needed <= IN_15_MINUTES)
            found.append(f"{truth}: {needed.mean():.1f} rounds, {in_time:.0%} in time")
        print(f"{name}: {'; '.join(found)}")


if __name__ == "__main__":
    main()
