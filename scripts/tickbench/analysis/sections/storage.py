"""The summary's sections on storage, from what `python -m kernels.bench storage` writes."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from tickbench.analysis.tables import write_csv
from tickbench.base.words import number
from tickbench.report.markdown import Section, table, text

Record = dict[str, Any]

LAYOUTS = {
    "dense": "dense",
    "bytes": "byte-indexed",
    "packed": "packed",
    "apart": "apart",
    "shared": "shared",
}
OPERATIONS = {"read": "read", "write": "write", "decode": "read all", "grow": "write a new value"}
_KIB = 2**10


def storage_sections(runs: list[Record]) -> list[Section]:
    measured = [run for run in runs if "not_run" not in run]
    if measured:
        rows = [row for run in measured for row in _rows(run)]
        write_csv(pl.DataFrame(rows, schema_overrides={"bits": pl.Int64}), "kernel_storage.csv")
    skipped = [f"The storage kernel: {text(run['not_run'])}." for run in runs if "not_run" in run]
    return [*map(_section, measured), *([Section("", not_run=skipped)] if skipped else [])]


def _section(run: Record) -> Section:
    world, chunks = text(run["world"]), run["chunks"]
    whole = {case["data"]: case for case in run["cases"] if case["bits"] is None}
    blocks, light = whole["blocks"], whole.get("light")

    def per_chunk(case: Record, layout: str) -> str:
        return f"{number(case['bytes'][layout] / chunks / _KIB)} KiB"

    findings = [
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
    rows = (
        [
            _group(case),
            f"{case['rows']:,}",
            LAYOUTS[layout],
            number(size / _KIB),
            *(_cell(case[operation], layout) for operation in OPERATIONS),
        ]
        for case in run["cases"]
        for layout, size in case["bytes"].items()
    )
    section.blocks += [
        f"{chunks:,} full chunks, on one core of {text(run['host']['cpu'])}. Times are median ns, "
        "± half the interquartile range: for one cell at a random place, or to read all of a "
        "section. Every layout gave back every cell, before and after the writes.",
        table(["what", "sections", "layout", "KiB", *OPERATIONS.values()], rows),
    ]
    return section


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


def _nanoseconds(operation: Record, layout: str, figure: str) -> float:
    return float(operation["backends"][layout][f"{figure}_ms"] * 1e6 / operation["count"])


def _cell(operation: Record, layout: str) -> str:
    low, median, high = (_nanoseconds(operation, layout, each) for each in ("q1", "median", "q3"))
    return f"{number(median)} ±{(high - low) / 2 / median:.0%}"


def _rows(run: Record) -> Iterator[Record]:
    for case in run["cases"]:
        for layout, size in case["bytes"].items():
            yield {
                **{key: run[key] for key in ("world", "chunks")},
                **{key: case[key] for key in ("data", "bits")},
                "sections": case["rows"],
                "layout": layout,
                "bytes": size,
                **{
                    f"{operation}_{figure}_ns": _nanoseconds(case[operation], layout, figure)
                    for operation in OPERATIONS
                    for figure in ("median", "q1", "q3")
                },
            }
