"""Races many candidates against the present settings, and then tests the winner afresh."""

import math
import random
from collections.abc import Callable, Sequence
from statistics import geometric_mean

from tickbench.statistics.ratio import MIN_TRIALS, Ratio, Verdict
from tickbench.statistics.sequential import MAX_ROUNDS, error_rate, sequential_ratio

_ONE_STAYS_IN = 3
_TRIES = 2


class Race:
    """A race of candidates. `measure` gives one's ratio in a new round, where lower is better."""

    def __init__(
        self, names: Sequence[str], measure: Callable[[str], float | None], same_within: float
    ) -> None:
        self._measure, self._same_within = measure, same_within
        # If time runs short, those that were tried are a fair draw.
        self._names = random.Random(1).sample(names, len(names))
        self.raced: dict[str, list[float]] = {}
        self.winner: str | None = None
        self.fresh: list[float] = []
        self.correct: Callable[[Ratio, float], Ratio] = lambda ratio, error_rate: ratio
        """Turns the ratio of the fresh rounds into the one that counts."""

    def run(self, may_race_on: Callable[[], bool]) -> None:
        self.choose(may_race_on)
        self.confirm()

    def choose(self, may_race_on: Callable[[], bool]) -> None:
        running = self._names
        while len(running) > 1 and may_race_on():
            for name in (name for name in running if may_race_on()):
                ratio = self._next_round(name)
                self.raced.setdefault(name, []).extend(filter(None, [ratio]))
            valid = sorted(filter(self.raced.get, running), key=self.mean_of)
            running = valid[: math.ceil(len(running) / _ONE_STAYS_IN)]
        self.winner = next(iter(running), None)

    def confirm(self) -> None:
        while self.winner and not self.is_settled and len(self.fresh) < MAX_ROUNDS:
            if not (ratio := self._next_round(self.winner, MIN_TRIALS)):
                return
            self.fresh.append(ratio)

    def mean_of(self, name: str) -> float:
        return geometric_mean(self.raced[name])

    @property
    def confirmed(self) -> Ratio:
        """The winner's ratio from fresh rounds alone, since the best of many looks too good."""
        return self.correct(sequential_ratio(self.fresh), error_rate())

    @property
    def verdict(self) -> Verdict:
        return self.confirmed.verdict(lower_is_better=True, same_within=self._same_within)

    @property
    def is_settled(self) -> bool:
        """Whether the winner has a verdict, or any gain is known to be too small to matter."""
        low, _ = self.confirmed.interval or (0, 0)
        return self.verdict != "inconclusive" or low >= 1 - self._same_within

    def _next_round(self, name: str, tries: int = _TRIES) -> float | None:
        return next(filter(None, (self._measure(name) for _ in range(tries))), None)
