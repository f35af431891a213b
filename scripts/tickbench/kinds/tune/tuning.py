"""Where a race of settings stands, replayed from its outcomes."""

import contextlib
from collections import defaultdict

from tickbench.kinds.duels import Duels, NoAnswer
from tickbench.kinds.load import MEASUREMENT as LOAD
from tickbench.kinds.study import Study
from tickbench.kinds.tune.race import Race
from tickbench.statistics.long_runs import Estimate
from tickbench.statistics.ratio import Ratio
from tickbench.trials.outcome import Outcome

_SHARE_OF_TIME_FOR_THE_RACE = 0.65


class Tuning:
    def __init__(self, study: Study) -> None:
        experiment = study.experiment
        self.study, self.present = study, study.servers[experiment.baseline]
        self.metric = experiment.metric or LOAD.primary_for([self.present])
        self.duels = Duels(study, self.metric)
        self.pairs: dict[str, list[tuple[Outcome, Outcome]]] = defaultdict(list)
        """Each candidate's valid rounds: its own trial, and the present settings'."""
        self.race = Race(experiment.servers[1:], self._measure, study.checks.same_within)
        self.long_runs: tuple[Outcome, ...] = ()
        """The long runs of the winner and of the present settings."""
        self.estimate: Estimate | None = None
        with contextlib.suppress(NoAnswer):
            self.race.choose(lambda: self.duels.share_of_time() <= _SHARE_OF_TIME_FOR_THE_RACE)
            if self.duels.has_long_runs and self.race.winner:
                found = self.duels.run(self.race.winner, self.present.name, is_long=True)
                self.long_runs = self.duels.last_round
                if not found:
                    return
                self.race.correct = self._with_long_runs
            self.race.confirm()

    def oriented(self, ratio: float) -> float:
        """Inverts a ratio if higher is better, so that lower is. Doing it again undoes it."""
        return ratio if self.metric.lower_is_better else 1 / ratio

    def _with_long_runs(self, fresh: Ratio, error_rate: float) -> Ratio:
        if not (count := len(self.race.fresh)):
            return fresh
        rounds = self.pairs[str(self.race.winner)][-count:]
        self.estimate = self.duels.estimate(rounds, self.long_runs, error_rate)
        ratio = self.estimate.ratio
        return ratio if self.metric.lower_is_better else ratio.inverted()

    def _measure(self, name: str) -> float | None:
        if not (pair := self.duels.run(name, self.present.name)):
            return None
        self.pairs[name].append((pair[0], pair[1]))
        return self.oriented(self.duels.figure(pair[0]) / self.duels.figure(pair[1]))
