"""The tables as CSV files, by their addresses."""

from typing import get_args

import polars as pl

from tickbench.analysis.results import Results
from tickbench.analysis.tables import tables_of
from tickbench.base import paths
from tickbench.planning.sheets import Stage


def table_files(results: Results, *stages: Stage) -> dict[str, bytes]:
    """The tables of the named stages, or of all, as CSV by address."""
    tables = [it for stage in stages or get_args(Stage) for it in tables_of(results, stage).items()]
    return {f"{paths.TABLES.name}/{name}.csv": _as_csv(table) for name, table in tables}


def _as_csv(table: pl.DataFrame) -> bytes:
    """A table as CSV. Text that a spreadsheet would run as a formula gets an apostrophe."""
    inert = table.with_columns(pl.col(pl.String).str.replace(r"^([=+\-@\t\r])", "'$1"))
    return inert.write_csv().encode()
