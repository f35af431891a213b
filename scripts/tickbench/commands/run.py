"""`tickbench run`: the workflow, from an installed package."""

from typing import Annotated

import typer

from tickbench.workflow.engine import run_snakemake


def run(
    context: typer.Context,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="EXPERIMENT", help="Run this one, and what it depends on. May be repeated."
        ),
    ] = None,
) -> None:
    """Run the workflow in this folder. Other arguments go to Snakemake; -n lists pending trials."""
    run_snakemake(context.args, [name.strip() for each in only or [] for name in each.split(",")])
