"""The kernels' benchmarks as tables."""

from collections.abc import Iterator

import polars as pl

from tickbench.analysis.benchmarks import OPERATIONS, Record, nanoseconds, stored_benchmarks
from tickbench.planning.plan import Plan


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
