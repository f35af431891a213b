"""How often `bisect` and `history` err, on seeded draws of real noise. `pytest -s` prints it."""

import contextlib
import math
import random
from statistics import fmean

import pytest

from tests.kinds.test_error_rates import Rounds
from tests.statistics.test_resampled import recorded_noise
from tickbench.kinds.bisect.search import Bench, Bisection
from tickbench.kinds.duels import NoAnswer
from tickbench.kinds.history.survey import Survey

pytestmark = pytest.mark.slow
RUNS = 1000


def runs(method, count, sizes, minutes):
    """Each gives the planted commits, the method's end, and its rounds. One commit is skipped."""
    chance, noise = random.Random(f"{count}{sizes}"), recorded_noise().tolist()
    for _ in range(RUNS):
        skipped, *planted = chance.sample(range(1, count - 1), 1 + len(sizes))
        steps, rounds = dict(zip(planted, sizes, strict=True)), Rounds(chance, noise, minutes)

        def measure(new, old, steps=steps, rounds=rounds):
            between = (size for at, size in steps.items() if old < at <= new)
            return math.log(math.prod(between) * rounds.factor())

        found = method(Bench(measure, skipped.__ne__, 0.05), count - 1)
        with contextlib.suppress(NoAnswer):
            found.run()
        yield set(planted), found, rounds.used


def rates(name, results):
    right = fmean(named == planted for planted, named, _ in results)
    wrong = fmean(bool(named - planted) for planted, named, _ in results)
    used = fmean(used for *_, used in results)
    print(f"\n{name}: right {right:.1%}, false {wrong:.1%}, {used:.0f} rounds")
    return right, wrong


@pytest.mark.parametrize(
    ("count", "sizes", "least"),
    [(16, [], 0.97), (16, [1.15], 0.97), (16, [1.08], 0.6), (200, [1.15], 0.9), (16, [0.8], 0.97)],
)
def test_bisect_seldom_blames_the_wrong_commit(count, sizes, least):
    results = [
        (planted, {end.search.found.new} if end.search and end.search.found else set(), used)
        for planted, end, used in runs(Bisection, count, sizes, 30)
    ]
    right, wrong = rates(f"bisect, {count} commits, {sizes}", results)
    assert right >= least
    assert wrong <= 0.025


@pytest.mark.parametrize(
    ("count", "sizes", "least"),
    [(16, [], 0.97), (16, [1.15], 0.95), (16, [1.15, 0.85], 0.8), (100, [1.15], 0.85)],
)
def test_history_seldom_marks_a_step_that_is_not_there(count, sizes, least):
    results = [
        (planted, {each.found.new for each in end.searches if each.found}, used)
        for planted, end, used in runs(lambda *given: Survey(*given, 20), count, sizes, 60)
    ]
    right, wrong = rates(f"history, {count} commits, {sizes}", results)
    assert right >= least
    assert wrong <= 0.025
