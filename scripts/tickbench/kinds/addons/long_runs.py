"""Which addons freeze the server or make it age, from long runs without more and more of them."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import replace
from statistics import fmean, geometric_mean

from tickbench.kinds.addons.search import ERROR_RATE, Cost, Halving, Part
from tickbench.kinds.duels import Duels, NoAnswer
from tickbench.kinds.long_runs import freezes_in_words, noticeable
from tickbench.statistics.freezes import Freeze, are_alike
from tickbench.statistics.long_runs import LongRun, Scatter
from tickbench.trials.outcome import Outcome

# A shorter freeze that comes only once may be the machine's: a longer stop makes a trial invalid.
SURE_FROM_MS = 600
_LEAST_FOR_A_SERIES = 3


class LongRuns:
    """The long runs of `addons`. A server's place is how many units of the order it lacks."""

    def __init__(
        self, duels: Duels, search: Halving, short_round: Callable[[Part], object]
    ) -> None:
        self._duels, self._search, self._short_round = duels, search, short_round
        self.runs: dict[int, Outcome] = {}
        self.young: dict[int, list[float]] = defaultdict(list)
        """Each server's figures in short rounds."""
        self.fault: Outcome | None = None
        """The long run that was not valid, and so ended the search."""
        self.suspects: set[int] = set()
        self.is_finished = False

    def measure(self, place: int) -> None:
        if place in self.runs:
            return
        if not (
            found := self._duels.run(self._duels.study.experiment.servers[place], is_long=True)
        ):
            self.fault = self._duels.last_round[0]
            raise NoAnswer
        self.runs[place] = found[0]

    def follow_up(self, count: int, hints: Callable[[], Collection[int]]) -> None:
        """Finds who freezes or ages, if the long run of the server with all addons did either."""
        if self.found_anything:
            self.measure(count)
            self._halve((0, count), hints())
        self.is_finished = True

    @property
    def found_anything(self) -> bool:
        if 0 not in self.runs:
            return False
        return bool(self._own_freezes(0, None)) or self.has_aged or self._is_much(self._run(0))

    @property
    def has_aged(self) -> bool:
        """Whether the server with all addons grew slower than it is when young."""
        return bool(self.young[0]) and self._ageing(0) > self._chance(0)

    def with_long_runs(self, cost: Cost) -> Cost:
        start, end = cost.part
        if cost.mean is None or not self.runs.keys() >= {start, end}:
            return cost
        more, fewer = self._run(start), self._run(end)
        mean, margin = cost.mean, cost.interval and cost.interval[1] - cost.mean
        if is_ageing := self._ages(cost.part):
            rate = ERROR_RATE / len(self._search.costs())
            level = math.hypot(more.usual, fewer.usual) / math.sqrt(2)
            mean, margin = (
                more.usual - fewer.usual,
                margin and self._scatter.margin(1, rate) * level,
            )
        mean += more.freezes - fewer.freezes
        margin = margin and math.hypot(margin, more.margin, fewer.margin)
        return replace(
            cost,
            mean=mean,
            interval=(mean - margin, mean + margin) if margin else None,
            freezes=freezes_in_words(self._own_freezes(start, end), self.runs[start]),
            is_ageing=is_ageing,
        )

    def _halve(self, part: Part, hints: Collection[int]) -> None:
        start, end = part
        if not (self.young[start] and self.young[end]):
            self._short_round(part)
        more_freezing = self._is_much(self._run(start), self._run(end))
        if not (self._own_freezes(start, end) or more_freezing or self._ages(part)):
            return
        if end - start == 1:
            self.suspects.add(start)
            return
        cuts = (cut for hint in sorted(hints) for cut in (hint, hint + 1) if start < cut < end)
        middle = next(cuts, (start + end) // 2)
        self.measure(middle)
        self._halve((start, middle), hints)
        self._halve((middle, end), hints)

    def _own_freezes(self, place: int, other: int | None) -> list[Freeze]:
        """The freezes of one server that the other lacks, beyond what chance would give."""
        own = noticeable(self.runs[place].assessment.freezes)
        shared = [] if other is None else self.runs[other].assessment.freezes

        def is_its_own(freeze: Freeze) -> bool:
            here, there = (sum(are_alike(freeze, it) for it in side) for side in (own, shared))
            if there:
                return here - there > 2 * math.sqrt(here + there)
            return freeze.ms >= SURE_FROM_MS or here >= _LEAST_FOR_A_SERIES

        return [*filter(is_its_own, own)]

    def _is_much(self, run: LongRun, other: LongRun | None = None) -> bool:
        """Whether freezes too short to notice add up to a cost worth naming."""
        other = other or LongRun(0)
        least = max(self._search.least, math.hypot(run.margin, other.margin))
        return run.freezes - other.freezes > least

    def _ages(self, part: Part) -> bool:
        if not all(self.young[place] for place in part):
            return False
        change = self._ageing(part[0]) - self._ageing(part[1])
        return abs(change) > math.hypot(*map(self._chance, part))

    def _ageing(self, place: int) -> float:
        return self._run(place).usual - geometric_mean(self.young[place])

    def _chance(self, place: int) -> float:
        """The ageing that a server may seem to have, or that is too small to name."""
        level = fmean([self._run(place).usual, *self.young[place][:1]])
        return max(self._search.least, level * self._scatter.agreement(len(self.young[place])))

    @property
    def _scatter(self) -> Scatter:
        return Scatter.pooled(self.young.values())

    def _run(self, place: int) -> LongRun:
        return self._duels.parts_of(self.runs[place])
