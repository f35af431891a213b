"""`tickbench run`: the workflow, from an installed package."""

import typer

from tickbench.workflow.engine import run_snakemake


def run(context: typer.Context) -> None:
    """Run the workflow in this folder. All arguments go to Snakemake; -n lists pending trials."""
    run_snakemake(context.args)
