"""A range of commits as servers, and their rounds, replayed from the outcomes."""

import math
from collections import Counter
from collections.abc import Iterator
from statistics import geometric_mean
from typing import Any

from tickbench.base.errors import UserError
from tickbench.kinds.bisect.search import Bench, Contest
from tickbench.kinds.duels import Duels, NoAnswer
from tickbench.kinds.load import MEASUREMENT as LOAD
from tickbench.kinds.study import Study
from tickbench.servers.builds.sources import commits_between
from tickbench.servers.server import Server, Variant
from tickbench.statistics.long_runs import Estimate
from tickbench.statistics.ratio import ERROR_RATE, Verdict
from tickbench.trials.outcome import Outcome

MAX_COMMITS = 1000
_TRIES, _MOST_VAIN_ROUNDS = 2, 6
_ROUNDS_BESIDE_LONG_RUNS = 3


def servers_between(
    server: Server, first: str, last: str
) -> Iterator[tuple[Variant, dict[str, Any]]]:
    source = server.settings.source
    if not source or not source.git:
        raise UserError(f"{server.name} needs a 'source' with 'git' and 'revision'")
    for commit, subject in commits_between(source.git, first, last, MAX_COMMITS):
        words = {"commit": f"{commit:.7} ({subject:.60})"}
        variant = Variant(of=server.name, changes=words, commit=commit)
        yield variant, {"source": {"git": source.git, "revision": commit}}


class Commits:
    def __init__(self, study: Study) -> None:
        experiment = study.experiment
        self.study, self.servers = study, [study.servers[name] for name in experiment.servers[1:]]
        self.metric = experiment.metric or LOAD.primary_for(self.servers[:1])
        self.duels = Duels(study, self.metric)
        self.skipped: dict[int, str] = {}
        """Why each commit was skipped, in a few words."""
        self.bench = Bench(self._measure, lambda c: c not in self.skipped, study.checks.same_within)
        self._has_run: set[int] = set()
        self._faults: Counter[int] = Counter()
        self._vain_rounds = 0
        self.long_runs: tuple[Outcome, ...] = ()
        """The long runs of the last commit and of the first."""
        self.estimate: Estimate | None = None
        self.needs_long_runs = False
        """Whether the two ends differ in what short rounds miss. Each round is then a long run."""

    def choose_method(self) -> None:
        """Sets a long run of both ends beside a few short rounds of them."""
        ends, rounds = (len(self.servers) - 1, 0), list[tuple[Outcome, ...]]()
        while self.duels.has_long_runs and not self.long_runs and self.bench.can_run(*ends):
            self.long_runs = self._round(*ends, is_long=True) or ()
        while self.long_runs and len(rounds) < _ROUNDS_BESIDE_LONG_RUNS:
            rounds += filter(None, [self._round(*ends, is_long=False)])
        if self.long_runs:
            self.estimate = self.duels.estimate(rounds, self.long_runs, ERROR_RATE)
            of_rounds = geometric_mean(map(self._ratio_in, rounds))
            low, high = self.estimate.ratio.interval or (0, math.inf)
            is_far = abs((self.estimate.ratio.value or 1) / of_rounds - 1) > self.bench.same_within
            self.needs_long_runs = is_far and not low <= of_rounds <= high

    def name(self, commit: int) -> str:
        variant = self.servers[commit].variant
        return variant.changes["commit"] if variant else ""

    def id(self, commit: int) -> str:
        variant = self.servers[commit].variant
        return str(variant and variant.commit)

    def verdict(self, contest: Contest) -> Verdict:
        if not contest.sign:
            return "same" if contest.is_within(self.bench.same_within) else "inconclusive"
        return "worse" if (contest.sign > 0) == self.metric.lower_is_better else "better"

    def _measure(self, new: int, old: int) -> float | None:
        pair = self._round(new, old, self.needs_long_runs)
        return math.log(self._ratio_in(pair)) if pair else None

    def _ratio_in(self, pair: tuple[Outcome, ...]) -> float:
        return self.duels.figure(pair[0]) / self.duels.figure(pair[1])

    def _round(self, new: int, old: int, is_long: bool) -> tuple[Outcome, ...] | None:
        if pair := self.duels.run(self.servers[new].name, self.servers[old].name, is_long=is_long):
            self._has_run |= {new, old}
            self._vain_rounds = 0
            return pair
        skipped_before = len(self.skipped)
        for commit, outcome in zip((new, old), self.duels.last_round, strict=True):
            unbuilt = outcome.attempt.record.unbuilt if outcome.attempt.record else {}
            self._faults[commit] += outcome.status != "ok" and not unbuilt
            if outcome.trial.server.name in unbuilt:
                self.skipped[commit] = "does not build"
            elif self._faults[commit] >= _TRIES and commit not in self._has_run:
                self.skipped[commit] = "gives no valid trial"
            self._has_run |= {commit} if outcome.status == "ok" else set()
        self._vain_rounds += len(self.skipped) == skipped_before
        if self._vain_rounds >= _MOST_VAIN_ROUNDS:
            raise NoAnswer
        return None
