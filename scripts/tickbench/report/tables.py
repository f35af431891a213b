"""The tables as CSV files, by their addresses."""

import polars as pl

from tickbench.analysis.results import Results
from tickbench.analysis.tables import tables_of
from tickbench.base import paths


def table_files(results: Results) -> dict[str, bytes]:
    tables = tables_of(results).items()
    return {f"{paths.TABLES.name}/{name}.csv": _as_csv(table) for name, table in tables}


def _as_csv(table: pl.DataFrame) -> bytes:
    """A spreadsheet would run text that starts like a formula, so that gets an apostrophe."""
    inert = table.with_columns(pl.col(pl.String).str.replace(r"^([=+\-@\t\r])", "'$1"))
    return inert.write_csv().encode()
