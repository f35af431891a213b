"""Which of many addons cost much, from what leaving out stretches of their list saves.

Searching goes by single rounds, which may mislead. So what it finds is measured in fresh ones.
"""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from statistics import fmean

from tickbench.statistics.ratio import MIN_TRIALS, scatter_of, t_bound

Part = tuple[int, int]
"""A slice of the list of addons: its first place, and the one after its last."""
Round = tuple[float, float]
"""The figure with a part, and without it."""

# A part is measured until its interval is narrow, which costs a little of the usual 5%.
ERROR_RATE, _LEAST_FREEDOM = 0.03, 4
_PRECISION = 0.25
_MOST_FAILURES = 3


@dataclass(frozen=True)
class Cost:
    part: Part
    rounds: int
    mean: float | None = None
    interval: tuple[float, float] | None = None
    freezes: str = ""
    """The freezes that the server has only with this part, in words."""
    is_ageing: bool = False
    """Whether it costs an old server another amount than a young one."""


class Halving:
    def __init__(self, count: int, measure: Callable[[Part], Round | None], share: float) -> None:
        self._count, self._measure, self._share = count, measure, share
        self._suspects: list[int] = []
        """The likeliest first."""
        self._rounds: dict[Part, list[Round]] = defaultdict(list)
        self._failures: Counter[Part] = Counter()
        self._searches: Counter[Part] = Counter()
        self.whole = 0.0
        """The figure with all addons, in the first round."""

    @property
    def least(self) -> float:
        """The smallest cost that is worth naming."""
        return self._share * self.whole

    def run(self, hints: Callable[[], Iterable[int]]) -> None:
        """Runs the search.
        After the first round, `hints` gives the places that a profile suspects."""
        everything = 0, self._count
        if not (first := self._next_round(everything)):
            return
        self.whole = first[0]
        self._rounds[everything].append(first)
        self.settle(hints())

    def settle(self, suspects: Iterable[int]) -> None:
        """Goes on, with these further suspects, until every cost is known well enough."""
        self._suspects += suspects
        while True:
            for part in filter(self._is_worth_searching, self._parts()):
                self._searches[part] += 1
                self._search(part, _mean(self._rounds[part]))
            if not (unsettled := [each for each in self.costs() if not self.is_settled(each)]):
                return
            part = min(unsettled, key=self._urgency).part
            self._rounds[part] += filter(None, [self._next_round(part)])

    def costs(self) -> list[Cost]:
        """The cost of each suspect and each stretch between them, with joint 95% intervals."""
        samples = {part: self._rounds[part] for part in self._parts()}
        scatters = {
            part: scatter_of([a - b for a, b in it]) for part, it in samples.items() if it[1:]
        }
        levels = {part: fmean(a for a, _ in samples[part]) for part in scatters}
        weights = {part: len(samples[part]) - 1 for part in scatters}
        freedom = sum(weights.values())
        # Three rounds say little of their own scatter, but it grows with the figure in all alike.
        pooled = sum(weights[part] * (scatters[part] / levels[part]) ** 2 for part in scatters)

        def cost(part: Part, rounds: list[Round]) -> Cost:
            if len(rounds) < MIN_TRIALS or freedom < _LEAST_FREEDOM:
                return Cost(part, len(rounds), _mean(rounds) if rounds else None)
            scatter = max(scatters[part], math.sqrt(pooled / freedom) * levels[part])
            margin = t_bound(freedom, ERROR_RATE / len(samples)) * scatter / math.sqrt(len(rounds))
            return Cost(part, len(rounds), mean := _mean(rounds), (mean - margin, mean + margin))

        return [cost(*each) for each in samples.items()]

    def stands_out(self, cost: Cost) -> bool:
        """Whether it is worth naming: as a cost, as a saving, or for its freezes."""
        low, high = cost.interval or (0, 0)
        return bool(cost.freezes) or (low * high > 0 and abs(cost.mean or 0) >= self.least)

    def is_suspect(self, cost: Cost) -> bool:
        return cost.part[0] in self._suspects

    def rounds_needed(self, cost: Cost) -> int:
        """About how many more rounds would settle a cost."""
        if not cost.interval or cost.mean is None:
            return max(1, MIN_TRIALS - cost.rounds)
        too_wide = (cost.interval[1] - cost.mean) / max(self.least, _PRECISION * abs(cost.mean))
        return max(1, math.ceil(cost.rounds * (too_wide**2 - 1)))

    def has_failed(self, cost: Cost) -> bool:
        return bool(self._failures[cost.part])

    def _urgency(self, cost: Cost) -> tuple[bool, int]:
        """A sort key that measures the likeliest first, so that they have answers if time ends."""
        if self.is_suspect(cost) and cost.rounds < MIN_TRIALS:
            return False, self._suspects.index(cost.part[0])
        return True, cost.rounds

    def _parts(self) -> list[Part]:
        cuts = {0, self._count, *self._suspects, *(place + 1 for place in self._suspects)}
        return list(itertools.pairwise(sorted(cuts)))

    def is_settled(self, cost: Cost) -> bool:
        if self._failures[cost.part] >= _MOST_FAILURES:
            return True
        if not cost.interval or cost.mean is None:
            return False
        return cost.interval[1] - cost.mean <= max(self.least, _PRECISION * abs(cost.mean))

    def _is_worth_searching(self, part: Part) -> bool:
        rounds = self._rounds[part]
        if part[1] - part[0] == 1 or len(rounds) < 4 ** self._searches[part]:
            return False
        return abs(_mean(rounds)) >= self.least * (1 if rounds[1:] else 2)

    def _search(self, part: Part, cost: float) -> None:
        start, end = part
        if end - start == 1:
            self._suspects.append(start)
            return
        middle, rest = (start + end) // 2, cost
        for half in ((start, middle), (middle, end)):
            if half[0] == middle and abs(rest) < self.least:
                return
            if abs(found := self._glance_at(half)) >= self.least:
                self._search(half, found)
                rest -= found

    def _glance_at(self, part: Part) -> float:
        rounds = [*filter(None, [self._next_round(part)])]
        if rounds and self.least / 2 < abs(_mean(rounds)) < 2 * self.least:
            rounds += filter(None, [self._next_round(part)])
        return _mean(rounds) if rounds else 0

    def _next_round(self, part: Part) -> Round | None:
        while self._failures[part] < _MOST_FAILURES:
            if found := self._measure(part):
                self._failures[part] = 0
                return found
            self._failures[part] += 1
        return None


def _mean(rounds: list[Round]) -> float:
    return fmean(with_it - without for with_it, without in rounds)
