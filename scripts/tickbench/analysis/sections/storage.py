"""The summary's sections on storage, from what `python -m kernels.bench storage` writes."""

from tickbench.analysis.benchmarks import OPERATIONS, Record, nanoseconds
from tickbench.base.words import number
from tickbench.kinds.section import (
    Section,
    Table,
    Text,
)

LAYOUTS = {
    "dense": "dense",
    "bytes": "byte-indexed",
    "packed": "packed",
    "apart": "apart",
    "shared": "shared",
}
_KIB = 2**10


def storage_section(run: Record) -> Section:
    world, chunks = run["world"], run["chunks"]
    whole = {case["data"]: case for case in run["cases"] if case["bits"] is None}
    blocks, light = whole["blocks"], whole.get("light")

    def per_chunk(case: Record, layout: str) -> str:
        return f"{number(case['bytes'][layout] / chunks / _KIB)} KiB"

    findings: list[Text] = [
        f"In {world}, a chunk's blocks take {per_chunk(blocks, 'dense')} dense, "
        f"{per_chunk(blocks, 'bytes')} byte-indexed and {per_chunk(blocks, 'packed')} packed. "
        f"Against byte indices, packing {_trade(blocks, 'packed', 'bytes')}."
    ]
    section = Section(f"Chunk storage: {world}", findings)
    if light:
        findings.append(
            f"In {world}, {run['uniform_light']:,} of {light['rows']:,} saved light arrays are "
            f"uniform. Of {per_chunk(light, 'apart')} a chunk, sharing them "
            f"{_trade(light, 'shared', 'apart')}."
        )
    else:
        section.not_run.append(f"Shared light in {world}: its chunks were saved without light.")
    rows = [
        [
            _group(case),
            f"{case['rows']:,}",
            LAYOUTS[layout],
            number(size / _KIB),
            *(_cell(case[operation], layout) for operation in OPERATIONS),
        ]
        for case in run["cases"]
        for layout, size in case["bytes"].items()
    ]
    section.blocks += [
        f"{chunks:,} full chunks, on one core of {run['host']['cpu']}. Times are median ns, "
        "± half the interquartile range: for one cell at a random place, or to read all of a "
        "section. Every layout gave back every cell, before and after the writes.",
        Table(["what", "sections", "layout", "KiB", *OPERATIONS.values()], rows),
    ]
    if reserves := run.get("reserves"):
        section.blocks += [
            "Four further savings, on seeded work of our own and not on this world. Each lean "
            "form gave the plain one's results.",
            Table(
                ["what", "plain, KiB", "lean, KiB", "plain, ms", "lean, ms"], [*map(_row, reserves)]
            ),
        ]
    return section


def _row(case: Record) -> list[str]:
    sizes = (case["bytes"][form] / _KIB for form in ("plain", "lean"))
    times = (case["backends"][form]["median_ms"] for form in ("plain", "lean"))
    return [case["data"], *map(number, (*sizes, *times))]


def _trade(case: Record, layout: str, other: str) -> str:
    def ratio(operation: str) -> str:
        timings = case[operation]["backends"]
        return f"{timings[layout]['median_ms'] / timings[other]['median_ms']:.2f}x"

    saved = 1 - case["bytes"][layout] / case["bytes"][other]
    return f"saves {saved:.0%}; a read takes {ratio('read')} the time, and a write {ratio('write')}"


def _group(case: Record) -> str:
    if case["bits"] is None:
        return f"all {case['data']}"
    named = {0: "one state", 1: "2 states: 1 bit", 16: "over 256 states"}
    return named.get(case["bits"], f"up to {2 ** case['bits']} states: {case['bits']} bits")


def _cell(operation: Record, layout: str) -> str:
    low, median, high = (nanoseconds(operation, layout, each) for each in ("q1", "median", "q3"))
    return f"{number(median)} ±{(high - low) / 2 / median:.0%}"
