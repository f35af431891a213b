"""The verdicts as a short comment for a pull request."""

from collections.abc import Iterator
from itertools import islice

from tickbench.analysis.gate import Gate, Judged
from tickbench.analysis.sections.findings import place_of, what_is_known
from tickbench.analysis.sections.summary import warnings_in
from tickbench.kinds.section import (
    Block,
    Bullets,
    Heading,
    Table,
    Text,
    aside,
    reworded,
    strong,
)
from tickbench.profiling.flame import with_its_origin
from tickbench.report.markdown import block_of
from tickbench.report.sharing.results import SharedResults

_ROWS, _PROFILES, _WARNINGS, _LONGEST_NOTE = 20, 2, 5, 300
_WORST_FIRST = ("failed", "unsettled", "passed")


def comment_of(gate: Gate) -> str:
    gate = Gate.of(SharedResults.of(gate.results), gate.threshold)

    def clean(words: object) -> str:
        # A selector such as @e would call a person of that name.
        return str(words).replace("@", "@\N{WORD JOINER}")

    def cleaned(block: Block) -> Block:
        if isinstance(block, Table):
            return Table(block.header, [[*map(clean, row)] for row in block.rows])
        if isinstance(block, Bullets):
            return Bullets([reworded(item, clean) for item in block.items])
        return block

    return "\n\n".join(block_of(cleaned(each)) for each in _blocks(gate) if each) + "\n"


def _blocks(gate: Gate) -> Iterator[Block]:
    plan = gate.results.plan
    judged = sorted(gate.judged, key=lambda each: _WORST_FIRST.index(each.state))
    shown, speeds = judged[:_ROWS], [each for each in judged[:_ROWS] if not each.is_check]
    yield Heading(f"tickbench: {gate.state}")
    if gate.threshold is not None:
        yield f"It fails on a server that is more than {gate.threshold * 100:g}% worse, or broken."
    header = ["experiment", "server", "baseline", "figure", "change", "95% interval", "verdict"]
    yield Table(header, [*map(_row, speeds)]) if speeds else ""
    yield Bullets([*filter(None, map(_note, shown)), *(f"Missing: {it}." for it in plan.left_out)])
    yield f"The report has {len(judged) - _ROWS:,} more." * (len(judged) > _ROWS)
    yield "This config gives no verdict: that needs two servers of the same game." * (not judged)
    warned = (
        o for each in shown for o in each.comparison.cell.valid + each.comparison.baseline.valid
    )
    warnings = [*warnings_in({each.trial.id: each for each in warned}.values())][:_WARNINGS]
    yield Bullets([["Warning: ", each] for each in warnings])
    profiled = ((each, shifts) for each in speeds if (shifts := gate.shifts(each.comparison)))
    for each, shifts in islice(profiled, _PROFILES):
        cell = each.comparison.cell
        yield f"What changed beyond its noise in {cell.experiment.name}, in ms per tick:"
        yield Table(
            ["frame, without its callees", each.comparison.baseline.server, cell.server, "change"],
            [
                [with_its_origin(frame), f"{old:.3f}", f"{new:.3f}", f"{new - old:+.3f}"]
                for frame, old, new in shifts
            ],
        )
    caveats = (plan.servers[each.comparison.cell.server].type.caveat for each in judged)
    yield from map(aside, dict.fromkeys(caveats))


def _change(ratio: float | None) -> str:
    return "n/a" if ratio is None else f"{min(ratio - 1, 1000):+,.1%}"


def _row(judged: Judged) -> list[object]:
    each = judged.comparison
    is_let_pass = judged.verdict in ("worse", "inconclusive") and judged.state == "passed"
    return [
        *(place_of(each.cell, many_hosts=False), each.cell.server, each.baseline.server),
        *(each.metric.name, _change(each.ratio.value)),
        " to ".join(map(_change, each.ratio.interval or [None])),
        judged.verdict + ", within the threshold" * is_let_pass,
    ]


def _note(judged: Judged) -> Text:
    each = judged.comparison
    notes = [f"{each.objection:.{_LONGEST_NOTE}}".rstrip(".")] if each.objection else []
    if judged.state == "unsettled" and each.ratio.interval and not each.objection:
        notes.append(f"it is {what_is_known(each)}")
    notes += ["it was measured on another machine"] * judged.is_from_elsewhere
    if not notes and not judged.is_check:
        return ""
    what = (
        f"The check {each.cell.experiment.name}" if judged.is_check else place_of(each.cell, False)
    )
    verdict = "held" if judged.is_check and judged.verdict == "same" else judged.verdict
    return [
        f"{what}, on {each.cell.server}: ",
        strong(verdict),
        "".join(f"; {n}" for n in notes),
        ".",
    ]
