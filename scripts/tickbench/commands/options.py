"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from tickbench.base.errors import UserError
from tickbench.planning.run_file import DamagedRun, last_sources
from tickbench.planning.sources import Sources

ConfigFiles = Annotated[
    list[Path] | None,
    typer.Option("--configfile", help="By default, the config of the last run in this folder."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]


def chosen_sources(files: list[Path] | None) -> Sources:
    """The whole config. After `run --only`, an experiment that lacks its files is left out."""
    try:
        last = last_sources()
    except DamagedRun as error:
        if not files:
            raise UserError(f"{error} Until then, name your config with --configfile.") from None
        last = Sources()
    sources = Sources(files=[file.resolve() for file in files]) if files else last
    is_partial = last.only and [*map(Path.resolve, last.files)] == [
        *map(Path.resolve, sources.files)
    ]
    return sources.model_copy(update={"only": [] if is_partial else None})
