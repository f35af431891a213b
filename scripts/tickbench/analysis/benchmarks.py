"""The files that `python -m kernels.bench` writes, and their tables."""

import json
from collections.abc import Iterator
from typing import Any

import polars as pl

from tickbench.base.errors import UserError
from tickbench.planning.plan import Plan

Record = dict[str, Any]

FORMAT = 1
OPERATIONS = {"read": "read", "write": "write", "decode": "read all", "grow": "write a new value"}


def stored_benchmarks(plan: Plan) -> list[Record]:
    """One that has no result says why under `not_run`."""
    runs = []
    for stem, file in plan.benchmark_files.items():
        unrun = {"benchmark": plan.benchmarks[stem].name}
        try:
            run = json.loads(file.read_bytes())
            if run["format"] != FORMAT:
                raise UserError(f"{file} has format {run['format']}: it needs a newer tickbench.")
        except FileNotFoundError:
            run = unrun | {"not_run": "it has not run"}
        except (ValueError, KeyError, TypeError):
            run = unrun | {"not_run": f"{file.name} is damaged. Delete it to measure again"}
        runs.append(run)
    return runs


def benchmark_tables(plan: Plan) -> dict[str, pl.DataFrame]:
    tables, storage = {}, list[Record]()
    for run in (each for each in stored_benchmarks(plan) if "not_run" not in each):
        if run["benchmark"] == "storage":
            storage += _storage_rows(run)
        else:
            tables[f"kernel_{run['benchmark']}"] = _times(run["cases"])
        if "precision" in run:
            tables["kernel_push_precision"] = pl.DataFrame(run["precision"])
    if storage:
        tables["kernel_storage"] = pl.DataFrame(storage, schema_overrides={"bits": pl.Int64})
    return tables


def nanoseconds(operation: Record, layout: str, figure: str) -> float:
    return float(operation["backends"][layout][f"{figure}_ms"] * 1e6 / operation["count"])


def _times(cases: list[Record]) -> pl.DataFrame:
    figures = ("median_ms", "q1_ms", "q3_ms", "kernel_only_ms", "error")
    rows = [
        {key: value for key, value in case.items() if not isinstance(value, dict)}
        | {"backend": backend, "calls": len(timing["ms"])}
        | {figure: timing.get(figure) for figure in figures}
        for case in cases
        for backend, timing in case["backends"].items()
    ]
    return pl.DataFrame(rows, schema_overrides=dict.fromkeys(figures, pl.Float64))


def _storage_rows(run: Record) -> Iterator[Record]:
    for case in run["cases"]:
        for layout, size in case["bytes"].items():
            yield {
                **{key: run[key] for key in ("world", "chunks")},
                **{key: case[key] for key in ("data", "bits")},
                "sections": case["rows"],
                "layout": layout,
                "bytes": size,
                **{
                    f"{operation}_{figure}_ns": nanoseconds(case[operation], layout, figure)
                    for operation in OPERATIONS
                    for figure in ("median", "q1", "q3")
                },
            }
