"""Plain sentences, made from the data."""

import math
from collections.abc import Iterator
from statistics import geometric_mean

from tickbench.analysis.cells import Cell, primary_metric
from tickbench.analysis.comparison import Comparison
from tickbench.base.words import command_line, duration, number, plural
from tickbench.kinds.long_runs import freezes_in_words, long_run_sentences
from tickbench.kinds.registry import kind_of, params_of
from tickbench.kinds.section import (
    Text,
    aside,
    code,
    detail,
    spaced,
    strong,
)
from tickbench.kinds.study import Study
from tickbench.planning.plan import Plan
from tickbench.statistics.ratio import MAX_REPEATS_ADVISED, MIN_TRIALS


def comparison_finding(plan: Plan, comparison: Comparison, many_hosts: bool) -> Text:
    cell, baseline = comparison.cell, comparison.baseline
    kind = kind_of(cell.experiment)
    sentences = [context_of(cell, many_hosts), _headline(plan, comparison)]
    if comparison.verdict == "broken" and not cell.valid:  # there is no figure to speak of
        return spaced(*sentences, *_closing(plan, cell, baseline))
    if not kind.measurement.is_check:
        sentences += _ratio_sentences(comparison)
    if kind.presentation.remark and cell.valid and baseline.valid and not comparison.is_noise_floor:
        own, other = (kind.presentation.remark(side.aged.means()) for side in (cell, baseline))
        sentences.append(detail(f"It {own}; the baseline {other}."))
    if cell.valid and baseline.valid:
        params = params_of(cell.valid[0].trial)
        sentences.append(kind.presentation.contrast(params, cell.means(), baseline.means()) or "")
    may_age = kind.measurement.long_run and not cell.experiment.is_steady
    if may_age and not cell.experiment.long_run and comparison.ratio.interval:
        sentences.append(detail("There was no long run, so freezes and ageing may be missing."))
    for check, verdict in comparison.checks.items():
        if verdict != "broken":
            outcome = "held" if verdict == "same" else "has no result, so the game may differ"
            sentences.append(f"The check {check} {outcome}.")
    if comparison.left_out:
        sentences.append(f"This leaves out {plural(comparison.left_out, 'trial')}.")
    if comparison.sample.unfair_rounds and (gap := comparison.seconds_apart) is not None:
        apart = (
            f"In {plural(comparison.sample.unfair_rounds, 'round')} the two sides were measured at "
            f"different times, up to {duration(gap)} apart, and machines drift. To measure them "
            "again together: "
        )
        sentences.append([apart, _retry_both(comparison), "."])
    records = (each.attempt.record for each in cell.valid)
    for reason in dict.fromkeys(r.no_turns_because for r in records if r and r.no_turns_because):
        sentences.append(
            detail(f"They ran one after the other, which is noisier than turns: {reason}.")
        )
    return spaced(*sentences, *_closing(plan, cell, baseline))


def _headline(plan: Plan, comparison: Comparison) -> Text:
    server, base = comparison.cell.server, comparison.baseline.server
    verdict = comparison.verdict
    if verdict == "broken":
        return [f"{server} is ", strong(verdict), f": {str(comparison.objection).rstrip('.')}."]
    if verdict == "inconclusive" and not comparison.is_noise_floor:
        reason = f": {comparison.objection}" if comparison.objection else ""
        return [f"{server} against {base} is ", strong(verdict), f"{reason}."]
    if kind_of(comparison.cell.experiment).measurement.is_check and verdict == "same":
        return [f"{server} behaves the ", strong(verdict), f" as {base}."]
    if comparison.is_noise_floor:
        alarm = f" It came out {verdict} than itself, so distrust verdicts this small."
        twin = f": {server} is {base} under a second name, so only chance parts them."
        return ["The ", strong("noise floor"), twin, alarm * (verdict in ("better", "worse"))]
    if verdict == "same":
        within = f" as {base}, within {plan.checks.same_within * 100:g}%."
        return [f"{server} is the ", strong(verdict), within]
    return [f"{server} is ", strong(verdict), f" than {base}."]


def _ratio_sentences(comparison: Comparison) -> list[str]:
    metric, sample, span = comparison.metric, comparison.sample, comparison.ratio.interval
    sentences = []
    if (ratio := comparison.ratio.value) is not None:
        estimate = sample.estimate()
        sides = ([estimate.own], [estimate.baseline]) if estimate else (sample.own, sample.baseline)
        own, other = (number(geometric_mean(side)) for side in sides)
        interval = f" (95% interval {change_of(span[0])} to {change_of(span[1])})" if span else ""
        rounds = f", after {plural(len(sample.own), 'round')}" if sample.is_sequential else ""
        sentences.append(
            f"Its {metric.name} was {own} {metric.unit} against {other} {metric.unit}, "
            f"or {change_of(ratio)}{interval}{rounds}."
        )
        if estimate:
            runs = (side.valid_long_runs[0] for side in (comparison.cell, comparison.baseline))
            sentences += long_run_sentences(estimate, *runs)
    if comparison.objection and comparison.verdict == "inconclusive":
        return sentences
    if span is None:
        what = "valid rounds" if sample.is_paired else "valid trials a side"
        counts = [len(sample.own)] + ([] if sample.is_paired else [len(sample.baseline)])
        there = " and ".join(map(str, counts))
        sentences.append(f"An interval needs {MIN_TRIALS} {what}, and it has {there}.")
        if sample.is_sequential and not comparison.left_out:
            sentences.append("Raise 'minutes' to carry on.")
    elif comparison.verdict == "inconclusive" and not comparison.is_noise_floor:
        sentences.append(f"It is {what_is_known(comparison)}.")
    return sentences


def what_is_known(comparison: Comparison) -> str:
    """What an inconclusive verdict's interval says, and what would settle it."""
    metric, needed = comparison.metric, comparison.repeats_needed
    assert comparison.ratio.interval
    low, high = comparison.ratio.interval
    words = ("faster", "slower") if metric.lower_is_better else ("slower", "faster")
    below, above = words if metric.is_timed else ("lower", "higher")
    between = f"between {_percent(1 - low)} {below} and {_percent(high - 1)} {above}"
    if minutes := comparison.minutes_needed:
        more = plural(math.ceil(minutes), "more minute")
        return f"{between}; about {more} would settle it, if you raise 'minutes'"
    if needed:
        return f"{between}; about {needed} repeats would settle it"
    if (estimate := comparison.sample.estimate()) and estimate.needs_long_runs:
        return f"{between}; more long runs would settle it, if you raise 'minutes'"
    return f"{between}; even {MAX_REPEATS_ADVISED:,} repeats might not settle it"


def change_of(ratio: float) -> str:
    change = min(ratio - 1, 1000)
    return f"{change:+.1%}" if abs(change) < 0.1 or change < -0.99 else f"{change:+,.0%}"


def _percent(share: float) -> str:
    return f"{share:.1%}" if share < 0.01 else f"{min(share, 1000):,.0%}"


def lone_finding(plan: Plan, study: Study, cell: Cell, many_hosts: bool) -> Text:
    """The finding for a server that has no verdict."""
    sentence = f"{cell.server} has no valid trial."
    if cell.valid:
        means, metric = cell.means(), primary_metric(study)
        remark = kind_of(study.experiment).presentation.remark
        sentence = (
            f"{cell.server} {f'{remark(means)}, with' if remark else 'had'} a {metric.name} of "
            f"{number(means.get(metric.column))} {metric.unit} over "
            f"{plural(len(cell.valid), 'valid trial')}."
        )
    sentences = [context_of(cell, many_hosts), sentence, *_aged_sentences(study, cell)]
    if cell.valid and cell.left_out:
        sentences.append(f"This leaves out {plural(cell.left_out, 'trial')}.")
    if not study.is_same_game(cell.server):
        sentences.append(
            f"There is no verdict against {study.experiment.baseline}, "
            "which simulates a different game."
        )
    return spaced(*sentences, *_closing(plan, cell))


def _aged_sentences(study: Study, cell: Cell) -> Iterator[str]:
    metric, age = primary_metric(study), duration(cell.experiment.long_run_seconds)
    for run in cell.valid_long_runs[:1]:
        figure = number(run.assessment.figures.get(metric.column))
        frozen = freezes_in_words(run.assessment.freezes, run)
        freezes = f", and it freezes {frozen}" if frozen else ""
        yield f"Once it was {age} old, that was {figure} {metric.unit}{freezes}."


def context_of(cell: Cell, many_hosts: bool) -> Text:
    return strong(f"{place_of(cell, many_hosts)}:")


def place_of(cell: Cell, many_hosts: bool) -> str:
    parts = [cell.experiment.name, cell.experiment.describe(cell.config)]
    parts += [f"host {cell.host}"] if many_hosts and cell.host else []
    return ", ".join(filter(None, parts))


def _closing(plan: Plan, *cells: Cell) -> list[Text]:
    warned = sum(bool(outcome.assessment.warnings) for cell in cells for outcome in cell.valid)
    caveats = dict.fromkeys(plan.servers[cell.server].type.caveat for cell in cells if cell.valid)
    warnings = f"See the warnings on {plural(warned, 'trial')}." if warned else ""
    return [detail(warnings), *map(aside, caveats)]


def _retry_both(comparison: Comparison) -> Text:
    sides = [side.valid[0].trial.cell for side in (comparison.baseline, comparison.cell)]
    return code(command_line(["tickbench", "retry", *sides]))
