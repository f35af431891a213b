"""Measures commits against the first, finds where the level seems to move, and tests each place."""

import math
from itertools import pairwise
from statistics import fmean

from tickbench.kinds.bisect.search import LEAST_SCATTER, Bench, Round, StepSearch
from tickbench.statistics.ratio import ERROR_RATE, Ratio, t_bound

ROUNDS_EACH = 2
_PENALTY = 9  # in variances: a new level has to stand three standard errors off
_SUSPECTS = 2


class Survey:
    def __init__(self, bench: Bench, last: int, points: int) -> None:
        self._bench = bench
        self._chosen = sorted({round(last * (n + 1) / points) for n in range(points)} - {0})
        self.shifts: dict[int, list[float]] = {}
        """The log ratio of each round against the first commit, by commit."""
        self.searches: list[StepSearch] = []
        self.is_surveyed = False

    def run(self) -> None:
        for commit in self._chosen:
            while len(self.shifts.get(commit, [])) < ROUNDS_EACH and self._bench.can_run(commit, 0):
                if (shift := self._bench.measure(commit, 0)) is not None:
                    self.shifts.setdefault(commit, []).append(shift)
        self.is_surveyed = True
        self.searches = self._possible_steps()
        for search in sorted(self.searches, key=lambda each: -abs(each.size)):
            search.rivals = len(self.searches)
            search.run(_SUSPECTS)

    @property
    def scatter(self) -> float:
        """The scatter of one round, pooled over the commits."""
        squares = sum(_squares(own, fmean(own)) for own in self.shifts.values())
        return max(LEAST_SCATTER, math.sqrt(squares / (self._freedom or 1)))

    def ratio(self, commit: int) -> Ratio:
        own = self.shifts[commit]
        mean = fmean(own)
        if self._freedom < 2:
            return Ratio(math.exp(mean))
        margin = t_bound(self._freedom, ERROR_RATE) * self.scatter / math.sqrt(len(own))
        return Ratio(math.exp(mean), (math.exp(mean - margin), math.exp(mean + margin)))

    @property
    def _freedom(self) -> int:
        return sum(len(own) - 1 for own in self.shifts.values())

    def _possible_steps(self) -> list[StepSearch]:
        searches = []
        for before, after in pairwise(self._stretches()):
            level = self._level(before)
            if abs(size := self._level(after) - level) >= self._bench.same_within / 2:
                low, commits = before[0], [*before[1:], *after]
                rounds = [Round(c, low, each - level) for c in commits for each in self.shifts[c]]
                searches.append(StepSearch(self._bench, low, after[-1], size, self.scatter, rounds))
        return searches

    def _level(self, stretch: list[int]) -> float:
        """The mean log ratio of a stretch of commits. The first commit's stretch is 0."""
        return 0 if 0 in stretch else fmean(each for c in stretch for each in self.shifts[c])

    def _stretches(self) -> list[list[int]]:
        """The runs of commits with one level each that fit best, at a price for each run."""
        commits, price = [0, *self.shifts], _PENALTY * self.scatter**2
        best: list[tuple[float, list[list[int]]]] = [(0, [])]
        for end in range(1, len(commits) + 1):
            options = []
            for start, (cost, earlier) in enumerate(best):
                stretch = commits[start:end]
                shifts = [each for commit in stretch for each in self.shifts.get(commit, [])]
                misfit = _squares(shifts, self._level(stretch))
                options.append((cost + misfit + price, [*earlier, stretch]))
            best.append(min(options))
        return best[-1][1]


def _squares(values: list[float], middle: float) -> float:
    return sum((each - middle) ** 2 for each in values)
