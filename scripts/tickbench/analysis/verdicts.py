"""Every comparison of an experiment, under the checks that may overrule it."""

from dataclasses import replace

from tickbench.analysis.cells import cells_of
from tickbench.analysis.comparison import Comparison, compare_cells
from tickbench.analysis.results import Results
from tickbench.kinds.study import Study
from tickbench.planning.plan import Plan
from tickbench.statistics.ratio import Verdict


def compare(results: Results, study: Study) -> list[Comparison]:
    experiment = study.experiment
    if not (candidates := study.candidates):
        return []
    cells = cells_of(study)
    baselines = {(c.config, c.host): c for c in cells if c.server == experiment.baseline}
    comparisons = [
        compare_cells(study, cell, baselines[cell.config, cell.host])
        for cell in cells
        if cell.server in candidates
    ]
    for name in (name for name in results.studies if name in experiment.checked_by):
        found = compare(results, results.studies[name])
        comparisons = [_gated(each, name, found) for each in comparisons]
    return comparisons


def _gated(comparison: Comparison, check: str, found: list[Comparison]) -> Comparison:
    """The comparison after a `checked_by` experiment's say, on whichever config and host."""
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


def verdict_row(plan: Plan, comparison: Comparison) -> dict[str, object]:
    cell = comparison.cell
    low, high = comparison.ratio.interval or (None, None)
    return {
        "experiment": cell.experiment.name,
        "kind": cell.experiment.kind,
        "config": cell.config,
        "metric": comparison.metric.column,
        "server": cell.server,
        "baseline": comparison.baseline.server,
        "ratio": comparison.ratio.value,
        "ci_low": low,
        "ci_high": high,
        "verdict": comparison.verdict,
        "trials": len(comparison.sample.own),
        "baseline_trials": len(comparison.sample.baseline),
        "left_out": comparison.left_out,
        "same_rounds": comparison.seconds_apart is None,
        "noise_floor": comparison.is_noise_floor,
        "repeats_needed": comparison.repeats_needed,
        "minutes_needed": comparison.minutes_needed,
        "checked_by": "; ".join(f"{name}: {v}" for name, v in comparison.checks.items()) or None,
        "objection": comparison.objection,
        "host": cell.host or None,
        "caveat": plan.servers[cell.server].type.caveat or None,
    }
