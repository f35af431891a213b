"""The rounds of the kinds that try changes to one server. They are replayed, never stored."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from tickbench.kinds.long_runs import long_run_of
from tickbench.kinds.study import Study, seconds_spent
from tickbench.statistics.long_runs import Estimate, LongRun, with_long_runs
from tickbench.statistics.ratio import paired_ratio
from tickbench.statistics.sequential import MAX_ROUNDS
from tickbench.trials.assessment import Metric
from tickbench.trials.outcome import Outcome
from tickbench.trials.trial import LONG_RUN, Trial

_MOST_ROUNDS = 10 * MAX_ROUNDS


class NoAnswer(Exception):
    """A round has no answer: it has yet to run, or the time is spent."""


@dataclass
class Duels:
    study: Study
    """The experiment, with the outcomes of one site."""
    metric: Metric
    trials: list[Trial] = field(default_factory=list)
    is_out_of_time: bool = False
    last_round: tuple[Outcome, ...] = ()
    _rounds: Counter[str] = field(default_factory=Counter)
    _seconds: Counter[str] = field(default_factory=Counter)
    """The seconds spent by config, so that short rounds and long runs are counted apart."""
    _first_long_runs: float = 0
    """The seconds of the first long runs, which come on top of `minutes`."""

    @property
    def has_long_runs(self) -> bool:
        return bool(self.study.experiment.long_run)

    @property
    def seconds_a_round(self) -> float:
        return self._seconds[self._config(False)] / max(1, self._rounds[self._config(False)])

    def share_of_time(self, is_long: bool = False) -> float:
        """The share of `minutes` that would be spent after one more round."""
        config = self._config(is_long)
        if not self._rounds[config]:
            return 0
        spent = self._seconds.total() - self._first_long_runs
        budget = 60 * (self.study.experiment.minutes or math.inf)
        return (spent + self._seconds[config] / self._rounds[config]) / budget

    def run(self, *servers: str, is_long: bool = False) -> tuple[Outcome, ...] | None:
        """Asks for one more round of these servers.
        Returns None if it gives no figure to compare."""
        config = self._config(is_long)
        repeat = self._rounds[config] + 1
        if self.share_of_time(is_long) > 1 or repeat > _MOST_ROUNDS:
            self.is_out_of_time = True
            raise NoAnswer
        trials = [self.study.trial(name, config, repeat) for name in servers]
        self.trials += trials if repeat % 2 else trials[::-1]
        outcomes = tuple(filter(None, map(self.study.outcome_of, trials)))
        if len(outcomes) < len(trials):
            raise NoAnswer
        self.last_round, seconds = outcomes, round(seconds_spent(outcomes))
        self._rounds[config] += 1
        self._seconds[config] += seconds
        self._first_long_runs += seconds * (is_long and repeat == 1)
        runs = {each.attempt.record and each.attempt.record.run for each in outcomes}
        has_figures = all(each.status == "ok" and self.figure(each) > 0 for each in outcomes)
        return outcomes if has_figures and len(runs) == 1 else None

    def figure(self, outcome: Outcome) -> float:
        """A trial's figure, without its freezes where long runs give their true weight."""
        run = self.parts_of(outcome)
        is_left_out = self.has_long_runs and not outcome.trial.is_long_run
        return run.usual + (0 if is_left_out else run.freezes)

    def parts_of(self, outcome: Outcome) -> LongRun:
        """A trial's usual tick and freezes, with work between ticks,
        or moving work there would win."""
        run = long_run_of(outcome, self.metric)
        uncounted = outcome.assessment.uncounted_ms.get(self.metric.column, 0)
        return run._replace(usual=run.usual + uncounted)

    def estimate(
        self, rounds: Sequence[Sequence[Outcome]], long_runs: Sequence[Outcome], error_rate: float
    ) -> Estimate:
        """The ratio of two servers, from their short rounds and one long run of each."""
        own, other = ([self.figure(each[side]) for each in rounds] for side in (0, 1))
        runs = [self.parts_of(long_runs[0])], [self.parts_of(long_runs[1])]
        of_rounds = paired_ratio(own, other, error_rate=error_rate)
        return with_long_runs((own, other), runs, of_rounds, error_rate)

    def _config(self, is_long: bool) -> str:
        (config,) = self.study.experiment.configs
        return config + LONG_RUN * is_long
