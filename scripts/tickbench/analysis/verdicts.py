"""Each server against its baseline: within one config, on one host."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from statistics import fmean

from tickbench.analysis.results import Results
from tickbench.kinds.registry import kind_of
from tickbench.kinds.study import Study
from tickbench.statistics.ratio import Ratio, Verdict, ratio_of, repeats_to_settle
from tickbench.trials.assessment import Figures, Metric
from tickbench.trials.outcome import Outcome
from tickbench.trials.trial import Experiment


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
    def asked(self) -> int:
        return len(self.outcomes) if self.experiment.is_open else self.experiment.repeats

    @property
    def left_out(self) -> int:
        """Invalid, failed, not run, or run on another host."""
        return self.asked - len(self.valid)

    @property
    def figures(self) -> list[Figures]:
        return [outcome.assessment.figures for outcome in self.valid]

    def values(self, column: str) -> list[float]:
        return [each[column] for each in self.figures if column in each]

    def means(self) -> Figures:
        columns = {column for figures in self.figures for column in figures}
        return {column: fmean(self.values(column)) for column in columns}


@dataclass(frozen=True)
class Comparison:
    cell: Cell
    baseline: Cell
    metric: Metric
    ratio: Ratio
    verdict: Verdict
    objection: str | None = None
    """Why it is broken, or why a check is inconclusive."""
    checks: dict[str, Verdict] = field(default_factory=dict)
    """What the experiments of `checked_by` found, by name."""
    repeats_needed: int | None = None
    """About how many would settle an inconclusive verdict."""

    @property
    def is_noise_floor(self) -> bool:
        return self.cell.server == self.cell.experiment.twin

    @property
    def left_out(self) -> int:
        counted = sum(len(side.values(self.metric.column)) for side in (self.cell, self.baseline))
        return self.cell.asked + self.baseline.asked - counted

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


def cells_of(study: Study) -> list[Cell]:
    """Every server gets a cell, if an empty one, on each host where its config has run."""
    experiment = study.experiment
    found: dict[str, dict[str, list[Outcome]]] = defaultdict(lambda: defaultdict(list))
    for outcome in (each for each in study.outcomes if each.host):
        found[outcome.trial.config][outcome.host].append(outcome)
    return [
        Cell(experiment, config, server, host, [o for o in here if o.trial.server.name == server])
        for config in experiment.configs
        for host, here in (found[config] or {"": []}).items()
        for server in experiment.servers
    ]


def primary_metric(study: Study) -> Metric:
    kind = kind_of(study.experiment)
    servers = [study.servers[name] for name in study.experiment.servers]
    return kind.primary_among(servers) if kind.primary_among else kind.primary


def compare(results: Results, study: Study) -> list[Comparison]:
    experiment = study.experiment
    if experiment.ladders:  # each server's search tries other sizes
        return []
    cells = cells_of(study)
    baselines = {(c.config, c.host): c for c in cells if c.server == experiment.baseline}
    comparisons = [
        _compare_cells(study, cell, baselines[cell.config, cell.host])
        for cell in cells
        if cell.server != experiment.baseline and study.is_same_game(cell.server)
    ]
    for name in (name for name in results.studies if name in experiment.checked_by):
        found = compare(results, results.studies[name])
        comparisons = [_gated(each, name, found) for each in comparisons]
    return comparisons


def _compare_cells(study: Study, cell: Cell, baseline: Cell) -> Comparison:
    kind, metric = kind_of(cell.experiment), primary_metric(study)
    own, other = cell.values(metric.column), baseline.values(metric.column)
    ratio, same_within = ratio_of(own, other), study.checks.same_within
    has_both = bool(cell.valid and baseline.valid)
    if has_both:
        params = kind.params.model_validate(cell.experiment.configs[cell.config])
        if objection := kind.objection and kind.objection(params, cell.figures, baseline.figures):
            return Comparison(cell, baseline, metric, ratio, "broken", objection)
        if doubt := kind.doubt and kind.doubt(params, baseline.figures):
            return Comparison(cell, baseline, metric, ratio, "inconclusive", doubt)
    if kind.is_check:
        return Comparison(cell, baseline, metric, ratio, "same" if has_both else "inconclusive")
    verdict = ratio.verdict(lower_is_better=metric.lower_is_better, same_within=same_within)
    is_open = verdict == "inconclusive"
    needed = repeats_to_settle(own, other, same_within=same_within) if is_open else None
    return Comparison(cell, baseline, metric, ratio, verdict, repeats_needed=needed)


def _gated(comparison: Comparison, check: str, found: list[Comparison]) -> Comparison:
    """Behaviour does not depend on the host, so every config and host of the check counts."""
    if comparison.is_noise_floor:
        return comparison
    own = [each for each in found if each.cell.server == comparison.cell.server]
    for failed in (each for each in own if each.verdict == "broken"):
        return replace(
            comparison,
            verdict="broken",
            objection=comparison.objection or f"it failed the check '{check}': {failed.objection}",
            checks=comparison.checks | {check: "broken"},
            repeats_needed=None,
        )
    held = {each.cell.config for each in own if each.verdict == "same"}
    has_held = bool(own) and held == {each.cell.config for each in own}
    verdict: Verdict = "same" if has_held else "inconclusive"
    return replace(comparison, checks=comparison.checks | {check: verdict})
