"""`tickbench compare`: two results folders, side by side."""

import json
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from tickbench.analysis.across import Match, Side, matches
from tickbench.analysis.comparison import Comparison
from tickbench.analysis.results import Results
from tickbench.analysis.sections.findings import place_of
from tickbench.analysis.verdicts import verdict_row
from tickbench.base.words import estimate, number, printable
from tickbench.commands.options import AsJson
from tickbench.commands.stored import opened, run_in
from tickbench.kinds.registry import kind_of
from tickbench.kinds.section import Block, Bullets, Heading, Table
from tickbench.report.text import gist_of, lines_of
from tickbench.statistics.ratio import Ratio
from tickbench.system.exclusive import between_jobs_of

Folder = Annotated[Path, typer.Argument(help="A results folder, or a zip file such as an export.")]
_NO_VERDICT = (
    "These are no verdicts. The sides shared no round, so a ratio takes in the machine and the "
    "hour as well as any setting, and its interval covers only the scatter of the repeats."
)
_MOST_UNMATCHED = 5


def compare(a: Folder, b: Folder, as_json: AsJson = False) -> None:
    """Set two results folders side by side: what differs, their verdicts, and their figures."""
    with opened(a) as first, opened(b) as second, between_jobs_of(first, second):
        sides = Side(Results(run_in(first).plan)), Side(Results(run_in(second).plan))
        if as_json:
            print(json.dumps(_as_data(*sides), indent=1))
            return
        print(printable(f"A is {a}, and B is {b}."))
        print("\n".join(line for block in _blocks(*sides) for line in lines_of(block)))


def _differences(a: Side, b: Side) -> dict[str, tuple[str, str]]:
    one, other = a.facts, b.facts
    return {key: (one[key], other[key]) for key in one if one[key] != other.get(key, one[key])}


def _blocks(a: Side, b: Side) -> Iterator[Block]:
    found, rows = list(matches(a, b)), [[key, *both] for key, both in _differences(a, b).items()]
    yield Heading("Hardware and tools that differ")
    yield Table(["", "A", "B"], rows) if rows else "None."
    changes: dict[str, dict[str, None]] = {}
    for match in found:
        for change in match.changes:
            changes.setdefault(change, {})[f"{match.a.experiment.name}/{match.a.server}"] = None
    yield Heading("Settings that differ, from A to B")
    yield Bullets([f"{it} ({', '.join(where)})" for it, where in changes.items()]) or "None."
    if any(
        "hidden-" in s.describe_settings()
        for it in (a, b)
        for s in it.results.plan.servers.values()
    ):
        yield "An export hides some values, so whether those differ is not known."

    one, other = a.verdicts, b.verdicts
    if verdicts := [
        [*_named(one[key]), *map(_verdict, (one[key], other[key]))] for key in one if key in other
    ]:
        yield Heading("Verdicts, each within its own folder")
        yield Table(["experiment", "server", "A", "B"], verdicts)
    if searches := [*_searches("A", a, b), *_searches("B", b, a)]:
        yield from (Heading("Answers, each within its own folder"), Bullets(searches))
    yield Heading("Figures")
    if found:
        header = ["experiment", "server", "figure", "A", "B", "B ÷ A", ""]
        yield from (Table(header, [*map(_row, found)]), _NO_VERDICT)
    else:
        yield "No experiment, config and server has the same names and a figure in both."
    for letter, side, rest in (("A", a, b), ("B", b, a)):
        own = [*dict.fromkeys(f"{key[0]}/{key[2]}" for key in side.cells if key not in rest.cells)]
        more = f" and {len(own) - _MOST_UNMATCHED:,} more" * (len(own) > _MOST_UNMATCHED)
        yield f"Only {letter} has some or all of {', '.join(own[:_MOST_UNMATCHED])}{more}." * bool(
            own
        )
    yield from dict.fromkeys(
        study.caveat for side in (a, b) for study in side.results.studies.values()
    )


def _searches(letter: str, side: Side, other: Side) -> Iterator[str]:
    for name, study in side.results.studies.items():
        if name in other.results.studies and (
            section := kind_of(study.experiment).presentation.section
        ):
            yield from (f"{letter}: {gist_of(each)}" for each in section(study).findings)


def _named(comparison: Comparison) -> list[str]:
    return [place_of(comparison.cell, many_hosts=False), comparison.cell.server]


def _shown(ratio: Ratio) -> str:
    return estimate(ratio.value, ratio.interval)


def _verdict(comparison: Comparison) -> str:
    is_check = kind_of(comparison.cell.experiment).measurement.is_check
    return comparison.verdict + f" {_shown(comparison.ratio)}" * (not is_check)


def _means(match: Match) -> list[float]:
    return [fmean(cell.values(match.metric.column)) for cell in (match.a, match.b)]


def _row(match: Match) -> list[object]:
    cell, metric = match.a, match.metric
    config = kind_of(cell.experiment).search.config_in_words(cell.experiment, cell.config)
    place = ", ".join(filter(None, [cell.experiment.name, config]))
    return [
        *(place, cell.server, metric.name),
        *(f"{number(mean)} {metric.unit}" for mean in _means(match)),
        _shown(match.ratio),
        "across hosts" if match.is_across_hosts else "across runs",
    ]


def _as_data(a: Side, b: Side) -> dict[str, object]:
    def figure(match: Match) -> dict[str, object]:
        low, high = match.ratio.interval or (None, None)
        return {
            "experiment": match.a.experiment.name,
            "config": match.a.config,
            "server": match.a.server,
            "metric": match.metric.column,
            **dict(zip("ab", _means(match), strict=True)),
            **{"ratio": match.ratio.value, "ci_low": low, "ci_high": high},
            "across_hosts": match.is_across_hosts,
            "changes": match.changes,
            "caveat": a.results.plan.servers[match.a.server].type.caveat or None,
        }

    return {
        "format": 1,
        "differences": _differences(a, b),
        "verdicts": {
            letter: [verdict_row(side.results.plan, each) for each in side.verdicts.values()]
            for letter, side in (("a", a), ("b", b))
        },
        "figures": [*map(figure, matches(a, b))],
    }
