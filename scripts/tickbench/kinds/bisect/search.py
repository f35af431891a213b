"""Finding the commit at which a figure steps. Commits are numbers here, oldest first."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from statistics import fmean
from typing import NamedTuple

from tickbench.statistics.ratio import MIN_TRIALS, Ratio, scatter_of
from tickbench.statistics.sequential import MAX_ROUNDS, sequential_ratio

LEAST_SCATTER = 0.01
_SURE, _DOUBTFUL = 0.9, 0.2
_SUSPECTS = 3
_FREEDOM = 4  # heavy tails, so that one disturbed round cannot lead the search astray


class Round(NamedTuple):
    new: int
    old: int
    shift: float
    """The log of the new one's figure over the old one's."""


@dataclass
class Contest:
    """Rounds of two commits, with an interval that holds at every look."""

    new: int
    old: int
    rivals: int = 1
    """How many contests share the error rate."""
    shifts: list[float] = field(default_factory=list)

    @property
    def ratio(self) -> Ratio:
        return sequential_ratio([*map(math.exp, self.shifts)], self.rivals)

    @property
    def sign(self) -> int:
        """1 if the new commit's figure is higher, -1 if it is lower,
        and 0 while they may be equal."""
        low, high = self.ratio.interval or (1, 1)
        return (low > 1) - (high < 1)

    def is_within(self, share: float) -> bool:
        low, high = self.ratio.interval or (0, math.inf)
        return 1 - share <= low and high <= 1 + share


@dataclass
class Bench:
    measure: Callable[[int, int], float | None]
    """Runs one more round of a new commit and an old one. Returns None if it gave no figure."""
    is_usable: Callable[[int], bool]
    same_within: float

    def settle(self, contest: Contest) -> None:
        while not contest.sign and not contest.is_within(self.same_within):
            if len(contest.shifts) >= MAX_ROUNDS or not self.can_run(contest.new, contest.old):
                return
            if (shift := self.measure(contest.new, contest.old)) is not None:
                contest.shifts.append(shift)

    def can_run(self, *commits: int) -> bool:
        return all(map(self.is_usable, commits))


@dataclass
class StepSearch:
    """A search for one step of about `size`, after `low` and up to `high`."""

    bench: Bench
    low: int
    high: int
    size: float
    scatter: float
    rounds: list[Round]
    rivals: int = 1
    contests: dict[tuple[int, int], Contest] = field(default_factory=dict)
    found: Contest | None = None
    is_over: bool = False

    def run(self, suspects: int = _SUSPECTS) -> None:
        """Searches, and confirms a suspect by fresh rounds against its parent."""
        while suspects and not self.found and self.chances():
            self._narrow_down()
            if contest := self._contest():
                self._try(contest)
                suspects -= self.bench.can_run(contest.new, contest.old)
        self.is_over = True

    def chances(self) -> dict[int, float]:
        """The probability of each usable commit being the first with the step."""
        usable = [c for c in range(self.low, self.high + 1) if self.bench.is_usable(c)]
        spread = _FREEDOM * max(LEAST_SCATTER, self.scatter) ** 2

        def log_chance(commit: int) -> float:
            misses = (r.shift - self.size * (r.old < commit <= r.new) for r in self.rounds)
            return -(_FREEDOM + 1) / 2 * sum(math.log1p(miss**2 / spread) for miss in misses)

        logs = {c: math.log(c - before) + log_chance(c) for before, c in pairwise(usable)}
        most = max(logs.values(), default=0)
        total = sum(math.exp(each - most) for each in logs.values())
        return {commit: math.exp(each - most) / total for commit, each in logs.items()}

    def _narrow_down(self) -> None:
        """Measures the commit that halves what is likely, so an unclear one gets more rounds."""
        enough = len(self.rounds) + 4 * (1 + (self.high - self.low).bit_length())
        while (
            len(self.rounds) < enough
            and max((chances := self.chances()).values(), default=1) < _SURE
        ):
            so_far = dict(zip(chances, accumulate(chances.values()), strict=True))
            middle = min([*so_far][:-1], key=lambda commit: abs(so_far[commit] - 0.5))
            self._measure(middle, self._parent_of(min(chances)))

    def _contest(self) -> Contest | None:
        if not (chances := self.chances()):
            return None
        suspect = max(chances, key=chances.__getitem__)
        pair = suspect, self._parent_of(suspect)
        return self.contests.setdefault(pair, Contest(*pair, self.rivals))

    def _try(self, contest: Contest) -> None:
        while self.bench.can_run(contest.new, contest.old) and len(contest.shifts) < MAX_ROUNDS:
            if (shift := self._measure(contest.new, contest.old)) is None:
                continue
            contest.shifts.append(shift)
            if contest.sign * self.size > 0:
                self.found = contest
                return
            looks_innocent = fmean(contest.shifts) / self.size < 1 / 3
            is_doubtful = self.chances()[contest.new] < _DOUBTFUL
            if looks_innocent and len(contest.shifts) >= (2 if is_doubtful else 2 * MIN_TRIALS):
                return

    def _measure(self, new: int, old: int) -> float | None:
        if (shift := self.bench.measure(new, old)) is not None:
            self.rounds.append(Round(new, old, shift))
        return shift

    def _parent_of(self, commit: int) -> int:
        return next(filter(self.bench.is_usable, range(commit - 1, self.low - 1, -1)), self.low)


class Bisection:
    def __init__(self, bench: Bench, last: int) -> None:
        self._bench, self.ends = bench, Contest(last, 0)
        self.search: StepSearch | None = None

    def run(self) -> None:
        ends = self.ends
        self._bench.settle(ends)
        if ends.sign:
            size, scatter = fmean(ends.shifts), scatter_of(ends.shifts)
            self.search = StepSearch(self._bench, ends.old, ends.new, size, scatter, [])
            self.search.run()
