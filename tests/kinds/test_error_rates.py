"""How often `addons` and `tune` err, on seeded draws of real noise. `pytest -s` prints it."""

import contextlib
import math
import random
from statistics import fmean

import pytest

from tests.statistics.test_resampled import recorded_noise
from tickbench.kinds.addons.search import Halving
from tickbench.kinds.duels import NoAnswer
from tickbench.kinds.tune.race import Race

pytestmark = pytest.mark.slow
RUNS, ROUND_SECONDS = 2000, 50


class Rounds:
    def __init__(self, chance, noise, minutes):
        self.chance, self.noise = chance, noise
        self.used, self.most = 0, minutes * 60 // ROUND_SECONDS

    def factor(self):
        if self.used == self.most:
            raise NoAnswer
        self.used += 1
        return math.exp(self.chance.choice(self.noise))


def race(chance, noise, best):
    rounds = Rounds(chance, noise, 45)
    truths = dict.fromkeys(map(str, range(19)), 1) | {"best": best}
    names = chance.sample(list(truths), len(truths))
    found = Race(names, lambda name: truths[name] * rounds.factor(), 0.05)
    with contextlib.suppress(NoAnswer):
        found.run(lambda: rounds.used < 0.65 * rounds.most)
    low, high = found.confirmed.interval
    advice = found.winner if found.verdict == "better" else None
    return advice, low <= truths[found.winner] <= high, rounds.used


@pytest.mark.parametrize(("best", "least_found"), [(1, 0), (0.95, 0.1), (0.9, 0.85), (0.85, 0.97)])
def test_tune_seldom_advises_a_change_that_does_nothing(best, least_found):
    chance, noise = random.Random(best), recorded_noise().tolist()
    advice, held, rounds = zip(*(race(chance, noise, best) for _ in range(RUNS)), strict=True)
    right = fmean(each == "best" and best < 1 for each in advice)
    false = fmean(each is not None for each in advice) - right
    print(f"{best}: {right:.1%} found, {false:.1%} false, {fmean(held):.1%} covered", end="")
    print(f", in {fmean(rounds):.0f} rounds")
    assert right >= least_found
    assert false <= 0.025
    assert fmean(held) >= 0.94


def search(chance, noise, count, planted, minutes):
    """The game takes 6 ms. The profile shows only the first of the planted ones."""
    rounds, places = Rounds(chance, noise, minutes), chance.sample(range(count), len(planted))
    costs = [dict(zip(places, planted, strict=True)).get(at, 0) for at in range(count)]

    def measure(part):
        first, second = (6 + sum(costs[at:]) for at in part)
        half = math.sqrt(rounds.factor())
        return first * half, second / half

    found = Halving(count, measure, 0.05)
    with contextlib.suppress(NoAnswer):
        found.run(lambda: places[:1])
    named = {each.part for each in found.costs() if found.stands_out(each)}
    known = [each for each in found.costs() if each.interval]
    held = all(c.interval[0] <= sum(costs[slice(*c.part)]) <= c.interval[1] for c in known)
    is_false = any(not any(costs[slice(*part)]) for part in named)
    return named == {(at, at + 1) for at in places}, is_false, held, rounds.used


@pytest.mark.parametrize(
    ("count", "planted", "minutes"), [(12, (), 30), (12, (2, 1.5), 30), (60, (2, 1.5), 45)]
)
def test_addons_names_the_costly_ones_and_no_other(count, planted, minutes):
    chance, noise = random.Random(count), recorded_noise().tolist()
    runs = (search(chance, noise, count, planted, minutes) for _ in range(RUNS))
    exact, false, held, rounds = map(fmean, zip(*runs, strict=True))
    print(f"{count}, {planted}: {exact:.1%} exact, {false:.1%} false, {held:.1%} covered", end="")
    print(f", in {rounds:.0f} rounds")
    assert exact >= 0.9
    assert false <= 0.05
    assert held >= 0.94
