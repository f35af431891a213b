"""Where the search for costly addons stands, replayed from its outcomes."""

import contextlib
import math
from functools import cached_property

from tickbench.base.errors import UserError
from tickbench.kinds.addons.long_runs import SURE_FROM_MS, LongRuns
from tickbench.kinds.addons.order import names_left_out
from tickbench.kinds.addons.search import Cost, Halving, Part, Round
from tickbench.kinds.duels import Duels, NoAnswer
from tickbench.kinds.load import MEASUREMENT as LOAD
from tickbench.kinds.slow_ticks import SlowTicks
from tickbench.kinds.study import Study
from tickbench.profiling.breakdown import break_down
from tickbench.profiling.rules import Profiling, with_defaults
from tickbench.profiling.stalls import Group, groups_of
from tickbench.servers.server import Server
from tickbench.trials.assessment import Metric
from tickbench.trials.outcome import Outcome
from tickbench.trials.stacks import window_profile


def tick_time_of(server: Server) -> Metric:
    """The metric for `addons`. A tick rate cannot be shared out, so regions pool their ticks."""
    return LOAD.metrics["mspt_mean" if server.is_traced else "own_mspt"]


class Inquiry:
    def __init__(self, study: Study) -> None:
        self._servers = servers = study.experiment.servers
        self.metric = study.experiment.metric or tick_time_of(study.servers[servers[0]])
        self.units = [names_left_out(study.servers[name]) for name in servers[1:]]
        self.duels = Duels(study, self.metric)
        self.search = Halving(len(self.units), self._measure, study.checks.same_within)
        self.long_runs = LongRuns(self.duels, self.search, self._measure)
        self._first: Outcome | None = None
        self.last_part: Part | None = None
        with contextlib.suppress(NoAnswer):
            self._run()

    @cached_property
    def shares(self) -> dict[str, float]:
        """Each addon's share of the first round's profile."""
        return self._shares_in(self._first) if self._first else {}

    def costs(self) -> list[Cost]:
        return [*map(self.long_runs.with_long_runs, self.search.costs())]

    def names_in(self, part: Part) -> list[str]:
        return [name for unit in self.units[slice(*part)] for name in unit]

    def late_suspects(self) -> list[int]:
        """The units that take more time in the long run's profile than in the first round's."""
        old, young = self.long_runs.runs[0], self._first
        shares, figures = self._shares_in(old), old.assessment.figures
        before = self.duels.figure(young) if young else 0
        least = min(self.search.least or math.inf, SURE_FROM_MS / figures.get("ticks", 1))

        def growth(name: str) -> float:
            return shares.get(name, 0) * self.duels.figure(old) - self.shares.get(name, 0) * before

        freezing = self.freezes_by_addon.keys()
        return [
            at
            for at, unit in enumerate(self.units)
            if sum(map(growth, unit)) >= least or freezing & unit
        ]

    @cached_property
    def freezes_by_addon(self) -> dict[str, Group]:
        """The costliest group of each addon's slow ticks, in the long run with all of them."""
        with contextlib.suppress(UserError, KeyError):
            groups = groups_of(SlowTicks(self.long_runs.runs[0], Profiling()).stalls)[::-1]
            return {it.worst.addon: it for it in groups if it.worst.addon and it.is_notable}
        return {}

    def _run(self) -> None:
        if self.duels.has_long_runs:
            self.long_runs.measure(0)
        self.search.run(self._suspects)
        if self.duels.has_long_runs and self.search.whole:
            try:
                self.long_runs.follow_up(len(self.units), self.late_suspects)
            except NoAnswer:
                if not (self.duels.is_out_of_time or self.long_runs.fault):
                    raise
            self.search.settle(self.long_runs.suspects)

    def _measure(self, part: Part) -> Round | None:
        if not (pair := self.duels.run(self._servers[part[0]], self._servers[part[1]])):
            return None
        self._first = self._first or pair[0]
        for place, outcome in zip(part, pair, strict=True):
            self.long_runs.young[place].append(self.duels.figure(outcome))
        self.last_part = part
        return self.duels.figure(pair[0]), self.duels.figure(pair[1])

    def _suspects(self) -> list[int]:
        shares = [sum(self.shares.get(name, 0) for name in unit) for unit in self.units]
        least = self.duels.study.checks.same_within
        return sorted(
            (at for at, it in enumerate(shares) if it >= least), key=lambda at: -shares[at]
        )

    def _shares_in(self, outcome: Outcome) -> dict[str, float]:
        try:
            recording = window_profile(outcome.evidence(), self.duels.study.experiment.store)
            found = break_down(recording, with_defaults(Profiling()), "")
        except UserError:
            return {}  # without a profile, halving finds them all
        return {name: found.share(count) for name, count in found.addons.items()}
