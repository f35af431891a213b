"""`tickbench report`: the summary, the report and the tables, from a results folder alone."""

import errno
import os
from pathlib import Path
from typing import Annotated

import typer

from tickbench.analysis.results import Results
from tickbench.base import paths
from tickbench.base.errors import UserError
from tickbench.base.words import printable
from tickbench.commands.stored import opened, run_in
from tickbench.report.output import Output
from tickbench.report.summary import summary_files
from tickbench.report.tables import table_files
from tickbench.system.exclusive import between_jobs_of


def report(
    results: Annotated[
        Path, typer.Argument(help="A results folder, or a zip file of one.")
    ] = paths.RESULTS,
    out: Annotated[
        Path | None, typer.Option(help="Write here, and nothing into the results folder.")
    ] = None,
) -> None:
    """Make the summary, the report and the tables again, with no config, tool or network."""
    if results.is_file() and not out:
        raise UserError(f"{results} is a file. Say where the report should go with --out DIR.")
    with opened(results) as root, between_jobs_of(root):
        target = out or root
        is_in_place = target.resolve() == root.resolve()
        run = run_in(root, may_write=is_in_place)
        found = Results(run.plan)
        to_evidence = "" if is_in_place or results.is_file() else _way(target, root)
        made = {"tables": table_files(found), "summary": summary_files(run, found, to_evidence)}
        try:
            for group, files in made.items():
                Output(group, target).require_room_for(files)
            for group, files in made.items():
                Output(group, target).replace(files)
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
                raise
            raise UserError(f"{target} cannot be written. Name another with --out DIR.") from None
    written = (target / each.name for each in (paths.SUMMARY, paths.REPORT, paths.TABLES))
    print(printable("Wrote {}, {} and {}.".format(*written)))


def _way(start: Path, end: Path) -> str:
    try:
        return f"{Path(os.path.relpath(end.resolve(), start.resolve())).as_posix()}/"
    except ValueError:  # they are on two drives
        return ""
