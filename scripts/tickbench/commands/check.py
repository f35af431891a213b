"""`tickbench check`: the verdicts as an exit code, for a fork's CI."""

import typer

from tickbench.analysis.reduce import reduce_plan
from tickbench.analysis.verdicts import Comparison, compare
from tickbench.base.words import number
from tickbench.commands.options import ConfigFiles, chosen_sources
from tickbench.planning.planner import make_plan

# 1 and 2 already stand for a mistake in the config and on the command line.
WORSE_OR_BROKEN, UNSETTLED = 3, 4


def check(configfile: ConfigFiles = None) -> None:
    """Exit with 3 on a worse or broken verdict, or with 4 on a missing or inconclusive one."""
    plan = make_plan(chosen_sources(configfile))
    outcomes = reduce_plan(plan)  # not verdicts.csv, which may be of an earlier config or jar
    comparisons = [
        comparison
        for experiment in plan.experiments
        for comparison in compare(plan, experiment, outcomes)
        if not comparison.is_noise_floor
    ]
    for comparison in comparisons:
        print(_line(comparison))
    for reason in plan.left_out:
        print(f"{'missing':13} {reason}")
    if not comparisons:
        print("This config gives no verdict: that needs two servers of the same game.")
    verdicts = {comparison.verdict for comparison in comparisons}
    if verdicts & {"worse", "broken"}:
        raise typer.Exit(WORSE_OR_BROKEN)
    if "inconclusive" in verdicts or plan.left_out or not comparisons:
        raise typer.Exit(UNSETTLED)


def _line(comparison: Comparison) -> str:
    cell, ratio = comparison.cell, comparison.ratio
    verdict = comparison.verdict if cell.valid and comparison.baseline.valid else "missing"
    detail = comparison.objection or f"ratio {number(ratio.value)}"
    if ratio.interval and not comparison.objection:
        detail += f" ({' to '.join(map(number, ratio.interval))})"
    if comparison.repeats_needed:
        detail += f"; about {comparison.repeats_needed} repeats would settle it"
    place = f"{cell.experiment.name}/{cell.server}/{cell.config}"
    return f"{verdict:13} {place} against {comparison.baseline.server}: {detail}"
