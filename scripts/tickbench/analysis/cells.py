"""The repeats of each server and config, and the figure that they are judged by."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from statistics import fmean

from tickbench.kinds.registry import kind_of
from tickbench.kinds.study import Study
from tickbench.trials.assessment import Figures, Metric
from tickbench.trials.outcome import Outcome
from tickbench.trials.trial import LONG_RUN, Experiment


@dataclass(frozen=True)
class Cell:
    """The repeats of one server and config, on one host."""

    experiment: Experiment
    config: str
    server: str
    host: str
    outcomes: list[Outcome]
    long_runs: list[Outcome] = field(default_factory=list)

    @classmethod
    def of(cls, study: Study, config: str, server: str, host: str, among: list[Outcome]) -> "Cell":
        own = [each for each in among if each.trial.server.name == server]
        short, long = ([o for o in own if o.trial.config == c] for c in (config, config + LONG_RUN))
        return cls(study.experiment, config, server, host, short, long)

    @property
    def valid(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.status == "ok"]

    @property
    def valid_long_runs(self) -> list[Outcome]:
        return [outcome for outcome in self.long_runs if outcome.status == "ok"]

    @property
    def aged(self) -> "Cell":
        """This cell with its long runs in place of its rounds, if it has any."""
        return replace(self, outcomes=self.valid_long_runs or self.outcomes)

    @property
    def asked(self) -> int:
        return len(self.outcomes) if self.experiment.is_open else self.experiment.repeats

    @property
    def left_out(self) -> int:
        """How many of its trials were invalid, failed, not run, or run on another host."""
        return self.asked - len(self.valid)

    @property
    def figures(self) -> list[Figures]:
        return [outcome.assessment.figures for outcome in self.valid]

    def values(self, column: str) -> list[float]:
        return [each[column] for each in self.figures if column in each]

    def means(self) -> Figures:
        columns = {column for figures in self.figures for column in figures}
        return {column: fmean(self.values(column)) for column in columns}


def cells_of(study: Study) -> list[Cell]:
    """The cells of a study: one for each server, on each host where its config has run."""
    experiment = study.experiment
    found: dict[str, dict[str, list[Outcome]]] = defaultdict(lambda: defaultdict(list))
    for outcome in (each for each in study.outcomes if each.host):
        found[outcome.trial.config.removesuffix(LONG_RUN)][outcome.host].append(outcome)
    return [
        Cell.of(study, config, server, host, here)
        for config in experiment.configs
        for host, here in (found[config] or {"": []}).items()
        for server in experiment.servers
    ]


def primary_metric(study: Study) -> Metric:
    """The metric that decides: the config's, or else the kind's best for these servers."""
    experiment, kind = study.experiment, kind_of(study.experiment)
    if experiment.metric:
        return experiment.metric
    metric = kind.primary_for([study.servers[name] for name in experiment.servers])
    if metric.saturates_at and (finer := kind.measurement.if_saturated):
        trials = [outcome.assessment.figures for outcome in study.valid]
        is_saturated = any(each.get(metric.column, 0) >= metric.saturates_at for each in trials)
        if is_saturated and all(finer.column in each for each in trials):
            return finer
    return metric
