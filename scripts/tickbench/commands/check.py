"""`tickbench check`: the verdicts as an exit code, a comment or JSON, for a fork's CI."""

import json
import re
from typing import Annotated

import typer

from tickbench.analysis.gate import Gate, Judged
from tickbench.analysis.next_trials import current_plan
from tickbench.analysis.results import Results
from tickbench.analysis.sections.findings import what_is_known
from tickbench.analysis.verdicts import verdict_row
from tickbench.base.words import estimate, printable
from tickbench.commands.options import AsJson, ConfigFiles, chosen_sources
from tickbench.report.comment import comment_of

# 1 and 2 already stand for a mistake in the config and on the command line.
_EXIT_CODES = {"passed": 0, "failed": 3, "unsettled": 4}


def _share(typed: str) -> float:
    if not (found := re.fullmatch(r"\s*(\d{1,3}(?:[.,]\d+)?)\s*%?\s*", typed)):
        raise typer.BadParameter(f"should be a percentage, such as 3 or 3%, but is '{typed:.40}'")
    return float(found[1].replace(",", ".")) / 100


Threshold = Annotated[
    float | None,
    typer.Option(parser=_share, metavar="PERCENT", help="Fail only if it is this much worse."),
]


def check(
    configfile: ConfigFiles = None,
    threshold: Threshold = None,
    markdown: Annotated[
        bool, typer.Option("--markdown", help="Print a comment for a pull request.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Exit with 3 on a worse or broken verdict, or with 4 on a missing or inconclusive one."""
    if markdown and as_json:
        raise typer.BadParameter("give --markdown or --json, and not both")
    plan = current_plan(chosen_sources(configfile))
    # Not verdicts.csv, which may be of an earlier config or jar.
    gate = Gate.of(Results(plan), threshold)
    if as_json:
        print(json.dumps(_as_data(gate), indent=1))
    elif markdown:
        typer.echo(comment_of(gate).encode(), nl=False)
    else:
        for each in gate.judged:
            print(printable(_line(each)))
        for reason in plan.left_out:
            print(f"{'missing':13} {reason}")
        if not gate.judged:
            print("This config gives no verdict: that needs two servers of the same game.")
    raise typer.Exit(_EXIT_CODES[gate.state])


def _line(judged: Judged) -> str:
    comparison = judged.comparison
    cell, ratio = comparison.cell, comparison.ratio
    detail = comparison.objection or f"ratio {estimate(ratio.value, ratio.interval)}"
    if comparison.repeats_needed:
        detail += f", so {what_is_known(comparison)}"
    if judged.threshold is not None and judged.verdict != "better" and not judged.is_check:
        detail += f"; {judged.state} at a threshold of {judged.threshold * 100:g}%"
    if judged.is_from_elsewhere:
        detail += f"; measured on host {cell.host}, not on this machine"
    place = f"{cell.experiment.name}/{cell.server}/{cell.config}"
    return f"{judged.verdict:13} {place} against {comparison.baseline.server}: {detail}"


def _as_data(gate: Gate) -> dict[str, object]:
    plan = gate.results.plan
    return {
        "format": 1,
        "state": gate.state,
        "exit_code": _EXIT_CODES[gate.state],
        "threshold": gate.threshold,
        "verdicts": [
            verdict_row(plan, each.comparison)
            | {"verdict": each.verdict, "state": each.state, "is_check": each.is_check}
            | {"frames": [shift._asdict() for shift in gate.shifts(each.comparison)]}
            for each in gate.judged
        ],
        "left_out": plan.left_out,
    }
