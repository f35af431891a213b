"""Each server against its baseline: within one config, on one host."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from tickbench.experiments import KINDS
from tickbench.experiments.kind import Metric
from tickbench.plan import Experiment, Plan
from tickbench.statistics.ratio import Ratio, Verdict, ratio_of
from tickbench.trials.reduce import Outcome


@dataclass(frozen=True)
class Cell:
    """The repeats of one server and config, on one host."""

    experiment: Experiment
    config: str
    server: str
    host: str
    outcomes: list[Outcome]

    @property
    def valid(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.status == "ok"]

    @property
    def left_out(self) -> int:
        """Invalid, failed, not run, or run on another host."""
        return self.experiment.repeats - len(self.valid)

    def values(self, column: str) -> list[float]:
        figures = (outcome.assessment.figures for outcome in self.valid)
        return [each[column] for each in figures if column in each]

    def means(self) -> dict[str, float]:
        columns = {column for outcome in self.valid for column in outcome.assessment.figures}
        return {column: fmean(self.values(column)) for column in columns}


@dataclass(frozen=True)
class Comparison:
    cell: Cell
    baseline: Cell
    metric: Metric
    ratio: Ratio
    verdict: Verdict

    @property
    def left_out(self) -> int:
        counted = sum(len(side.values(self.metric.column)) for side in (self.cell, self.baseline))
        return 2 * self.cell.experiment.repeats - counted

    @property
    def seconds_apart(self) -> float | None:
        """The widest gap within a round, if some round was split between runs of the workflow."""
        own, other = (
            {each.trial.repeat: each.attempt.record for each in side.valid if each.attempt.record}
            for side in (self.cell, self.baseline)
        )
        gaps = [
            abs(own[repeat].started - other[repeat].started)
            for repeat in own.keys() & other.keys()
            if own[repeat].run != other[repeat].run
        ]
        return max(gaps, default=None)


def cells_of(experiment: Experiment, outcomes: Iterable[Outcome]) -> list[Cell]:
    """Every server gets a cell, if an empty one, on each host where its config has run."""
    found: dict[str, dict[str, list[Outcome]]] = defaultdict(lambda: defaultdict(list))
    for outcome in outcomes:
        if outcome.counts and outcome.host and outcome.trial.experiment is experiment:
            found[outcome.trial.config][outcome.host].append(outcome)
    return [
        Cell(experiment, config, server, host, [o for o in here if o.trial.server.name == server])
        for config in experiment.configs
        for host, here in (found[config] or {"": []}).items()
        for server in experiment.servers
    ]


def same_game(plan: Plan, experiment: Experiment, server: str) -> bool:
    return plan.servers[server].type.game == plan.servers[experiment.baseline].type.game


def primary_metric(plan: Plan, experiment: Experiment) -> Metric:
    kind = KINDS[experiment.kind]
    servers = [plan.servers[name] for name in experiment.servers]
    return kind.primary_among(servers) if kind.primary_among else kind.primary


def compare(plan: Plan, experiment: Experiment, cells: list[Cell]) -> list[Comparison]:
    metric = primary_metric(plan, experiment)
    baselines = {(c.config, c.host): c for c in cells if c.server == experiment.baseline}
    comparisons = []
    for cell in cells:
        if cell.server != experiment.baseline and same_game(plan, experiment, cell.server):
            baseline = baselines[cell.config, cell.host]
            ratio = ratio_of(cell.values(metric.column), baseline.values(metric.column))
            verdict = ratio.verdict(
                lower_is_better=metric.lower_is_better, same_within=plan.checks.same_within
            )
            comparisons.append(Comparison(cell, baseline, metric, ratio, verdict))
    return comparisons
