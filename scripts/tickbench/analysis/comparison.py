"""One server against its baseline: within one config, on one host."""

from dataclasses import dataclass, field, replace

from tickbench.analysis.cells import Cell, primary_metric
from tickbench.analysis.pairing import Pair, pairs_of
from tickbench.analysis.scopes import (
    different_scopes,
    hidden_waits,
    saturation,
    uncounted_difference,
)
from tickbench.kinds.long_runs import fault_of, long_run_of
from tickbench.kinds.registry import kind_of
from tickbench.kinds.study import Study, seconds_spent
from tickbench.statistics.long_runs import Estimate, LongRun, with_long_runs
from tickbench.statistics.ratio import Ratio, Verdict, paired_ratio, ratio_of, repeats_to_settle
from tickbench.statistics.sequential import error_rate
from tickbench.trials.assessment import Metric

_MEASURED_APART = (
    "its sides were measured in different runs, and nothing shows that the machine was the same"
)


@dataclass(frozen=True)
class Observations:
    """The values of one figure that may be set against each other."""

    own: list[float]
    baseline: list[float]
    is_paired: bool
    is_sequential: bool
    comparisons: int
    """How many servers share the baseline, and so the error rate."""
    unfair_rounds: int
    long_runs: tuple[list[LongRun], list[LongRun]] | None = None
    """Each side's long runs. Where there are some, the values above leave out freezes."""

    def ratio(self, as_if_trials: int | None = None) -> Ratio:
        estimate = self.estimate(as_if_trials)
        return estimate.ratio if estimate else self._ratio_of_rounds(as_if_trials)

    def estimate(self, as_if_trials: int | None = None) -> Estimate | None:
        if not self.long_runs:
            return None
        of_rounds = self._ratio_of_rounds(as_if_trials)
        return with_long_runs((self.own, self.baseline), self.long_runs, of_rounds, self._rate)

    def _ratio_of_rounds(self, as_if_trials: int | None) -> Ratio:
        estimate = paired_ratio if self.is_paired else ratio_of
        return estimate(self.own, self.baseline, as_if_trials, self._rate)

    @property
    def _rate(self) -> float:
        return error_rate(self.comparisons, self.is_sequential)


@dataclass(frozen=True)
class Comparison:
    cell: Cell
    baseline: Cell
    pairs: list[Pair]
    metric: Metric
    sample: Observations
    ratio: Ratio
    verdict: Verdict
    objection: str | None = None
    """Why it is broken, or why no verdict can be given."""
    checks: dict[str, Verdict] = field(default_factory=dict)
    """What the experiments of `checked_by` found, by name."""
    repeats_needed: int | None = None
    """About how many repeats would settle an inconclusive verdict."""

    @property
    def is_noise_floor(self) -> bool:
        return self.cell.server == self.cell.experiment.twin

    @property
    def left_out(self) -> int:
        # The baseline may have gone on beside others, after this one had settled.
        other = self.cell if self.sample.is_sequential else self.baseline
        return self.cell.asked + other.asked - len(self.sample.own) - len(self.sample.baseline)

    @property
    def seconds_apart(self) -> float | None:
        """The widest gap within a round, if some round was split between runs of the workflow."""
        return max((pair.seconds_apart for pair in self.pairs if pair.is_split), default=None)

    @property
    def minutes_needed(self) -> float | None:
        """About how many more minutes would settle the verdict, under `repeats: auto`."""
        if not self.repeats_needed or not self.sample.is_sequential:
            return None
        spent = seconds_spent(each for pair in self.pairs for each in (pair.own, pair.baseline))
        return (self.repeats_needed - len(self.sample.own)) * spent / len(self.pairs) / 60


def compare_cells(study: Study, cell: Cell, baseline: Cell) -> Comparison:
    kind, metric = kind_of(cell.experiment), primary_metric(study)
    objects, doubts = kind.measurement.objection, kind.measurement.doubt
    pairs = pairs_of(cell.valid, baseline.valid, study.checks)
    sample = sample_of(study, cell, baseline, pairs, metric)
    ratio, same_within = sample.ratio(), study.checks.same_within
    unsettled = Comparison(cell, baseline, pairs, metric, sample, ratio, "inconclusive")
    if unworked := _work_left_undone(cell, baseline):
        return replace(unsettled, verdict="broken", objection=unworked)
    has_both = bool(cell.valid and baseline.valid)
    if has_both:
        params = kind.params.model_validate(cell.experiment.configs[cell.config])
        if objection := objects and objects(params, cell.figures, baseline.figures):
            return replace(unsettled, verdict="broken", objection=objection)
        if doubt := doubts and doubts(params, baseline.figures):
            return replace(unsettled, objection=doubt)
    if kind.measurement.is_check:
        return replace(unsettled, verdict="same") if has_both else unsettled
    if older := hidden_waits(cell.valid + baseline.valid):
        return replace(unsettled, objection=older)
    if other_work := different_scopes(cell, baseline, metric):
        return replace(unsettled, objection=other_work)
    if cell.experiment.long_run and not sample.long_runs:
        return replace(unsettled, objection=_lack_of_long_runs(cell, baseline, metric))
    if sample.unfair_rounds and not ratio.interval:
        return replace(unsettled, objection=_MEASURED_APART)
    if pairs and (lack := _lack_of(metric, sample)):
        return replace(unsettled, objection=lack)
    verdict = ratio.verdict(lower_is_better=metric.lower_is_better, same_within=same_within)
    if verdict == "same" and (saturated := saturation(metric, sample.own, sample.baseline)):
        return replace(unsettled, objection=saturated)
    if verdict != "inconclusive":
        doubt = uncounted_difference(cell, baseline, metric, verdict, same_within)
        return replace(unsettled, objection=doubt) if doubt else replace(unsettled, verdict=verdict)
    had = min(len(sample.own), len(sample.baseline))
    return replace(unsettled, repeats_needed=repeats_to_settle(sample.ratio, had, same_within))


def _work_left_undone(cell: Cell, baseline: Cell) -> str | None:
    """The work that a server skipped in most of its trials, if the baseline never skipped any."""
    own, other = ([o for o in c.outcomes if o.assessment.unworked] for c in (cell, baseline))
    is_its_fault = baseline.valid and not other and len(own) > len(cell.valid)
    return own[0].assessment.unworked[0] if is_its_fault else None


def sample_of(
    study: Study, cell: Cell, baseline: Cell, pairs: list[Pair], metric: Metric
) -> Observations:
    experiment = study.experiment
    is_sequential = experiment.minutes is not None
    is_timed = metric.is_timed and not kind_of(experiment).measurement.is_check
    is_paired = is_sequential or is_timed
    unfair = {p.own.trial.repeat for p in pairs if is_timed and not p.is_fair(study.checks)}
    sides = [cell.valid, baseline.valid]
    if is_paired:
        whole = [
            pair
            for pair in pairs
            if all(metric.column in each.assessment.figures for each in (pair.own, pair.baseline))
        ]
        sides = [[pair.own for pair in whole], [pair.baseline for pair in whole]]
    long_runs = _long_runs_of(study, cell, baseline, metric)
    own, other = (
        [
            each.assessment.usual(metric) if long_runs else each.assessment.figures[metric.column]
            for each in side
            if each.trial.repeat not in unfair and metric.column in each.assessment.figures
        ]
        for side in sides
    )
    rivals = set(study.candidates) - {experiment.twin}
    comparisons = max(1, len(rivals))
    return Observations(own, other, is_paired, is_sequential, comparisons, len(unfair), long_runs)


def _long_runs_of(
    study: Study, cell: Cell, baseline: Cell, metric: Metric
) -> tuple[list[LongRun], list[LongRun]] | None:
    runs = [
        (long_run_of(pair.own, metric), long_run_of(pair.baseline, metric))
        for pair in pairs_of(cell.valid_long_runs, baseline.valid_long_runs, study.checks)
        if not metric.is_timed or pair.is_fair(study.checks)
    ]
    runs = [(own, other) for own, other in runs if own.usual > 0 < other.usual]
    return ([own for own, _ in runs], [other for _, other in runs]) if runs else None


def _lack_of_long_runs(cell: Cell, baseline: Cell, metric: Metric) -> str:
    for side in (cell, baseline):
        if not side.valid_long_runs:
            return fault_of(side.long_runs, side.server)
        if not any(each.assessment.usual(metric) for each in side.long_runs):
            return f"the long run of {side.server} has no {metric.name}"
    return "their long runs are from different runs of the workflow. Retry them together"


def _lack_of(metric: Metric, sample: Observations) -> str | None:
    """Why there is no ratio, such as for GC pauses in a window that saw no collection."""
    if not sample.own or not sample.baseline:
        return f"no round has a {metric.name} on both sides; try a longer window"
    if min(*sample.own, *sample.baseline) <= 0:
        return f"a trial's {metric.name} was zero, so there is no ratio; try a longer window"
    return None
