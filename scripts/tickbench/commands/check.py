"""`tickbench check`: the verdicts as an exit code, for a fork's CI."""

import typer

from tickbench.analysis.comparison import Comparison
from tickbench.analysis.next_trials import current_plan
from tickbench.analysis.results import Results
from tickbench.analysis.sections.findings import what_is_known
from tickbench.analysis.verdicts import compare
from tickbench.base.words import number, printable
from tickbench.commands.options import ConfigFiles, chosen_sources

# 1 and 2 already stand for a mistake in the config and on the command line.
WORSE_OR_BROKEN, UNSETTLED = 3, 4


def check(configfile: ConfigFiles = None) -> None:
    """Exit with 3 on a worse or broken verdict, or with 4 on a missing or inconclusive one."""
    plan = current_plan(chosen_sources(configfile))
    results = Results(plan)  # not verdicts.csv, which may be of an earlier config or jar
    comparisons = [
        comparison
        for study in results.studies.values()
        for comparison in _nearest(compare(results, study))
        if not comparison.is_noise_floor
    ]
    for comparison in comparisons:
        print(printable(_line(comparison)))
    for reason in plan.left_out:
        print(f"{'missing':13} {reason}")
    if not comparisons:
        print("This config gives no verdict: that needs two servers of the same game.")
    verdicts = {comparison.verdict for comparison in comparisons}
    if verdicts & {"worse", "broken"}:
        raise typer.Exit(WORSE_OR_BROKEN)
    if "inconclusive" in verdicts or plan.left_out or not comparisons:
        raise typer.Exit(UNSETTLED)


def _is_from_elsewhere(comparison: Comparison) -> bool:
    outcomes = comparison.cell.outcomes + comparison.baseline.outcomes
    return any(each.attempt.record and not each.attempt.record.host.is_here for each in outcomes)


def _nearest(comparisons: list[Comparison]) -> list[Comparison]:
    """Other machines' verdicts count only for a config that this one has not begun."""
    begun = {each.cell.config for each in comparisons if not _is_from_elsewhere(each)}
    return [c for c in comparisons if c.cell.config not in begun or not _is_from_elsewhere(c)]


def _line(comparison: Comparison) -> str:
    cell, ratio = comparison.cell, comparison.ratio
    verdict = comparison.verdict if cell.valid and comparison.baseline.valid else "missing"
    detail = comparison.objection or f"ratio {number(ratio.value)}"
    if ratio.interval and not comparison.objection:
        detail += f" ({' to '.join(map(number, ratio.interval))})"
    if comparison.repeats_needed:
        detail += f", so {what_is_known(comparison)}"
    if _is_from_elsewhere(comparison):
        detail += f"; measured on host {cell.host}, not on this machine"
    place = f"{cell.experiment.name}/{cell.server}/{cell.config}"
    return f"{verdict:13} {place} against {comparison.baseline.server}: {detail}"
