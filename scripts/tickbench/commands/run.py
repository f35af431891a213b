"""`tickbench run`: the workflow, from an installed package."""

import sys
from typing import NoReturn

import typer

from tickbench.base import paths


def run(context: typer.Context) -> None:
    """Run the workflow in this folder. All arguments go to Snakemake; -n lists pending trials."""
    run_snakemake(context.args)


def run_snakemake(arguments: list[str]) -> NoReturn:
    """In this process, so that killing `tickbench` kills the workflow."""
    from snakemake.cli import main as snakemake

    sys.argv = ["snakemake", "--snakefile", str(paths.WORKFLOW / "Snakefile"), *arguments]
    sys.exit(snakemake())
