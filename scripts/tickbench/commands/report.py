"""`tickbench report`: the summary, the report and the tables, from a results folder alone."""

import contextlib
import errno
import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from tickbench.analysis.results import Results
from tickbench.base import paths
from tickbench.base.errors import UserError
from tickbench.base.words import printable
from tickbench.kinds.registry import kind_of
from tickbench.planning.runs import RUN_FILE, Run
from tickbench.report.output import Output
from tickbench.report.summary import summary_files
from tickbench.report.tables import table_files
from tickbench.system.exclusive import machine_lock
from tickbench.trials.store import Store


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
    with _opened(results) as root, machine_lock():
        target = out or root
        is_in_place = target.resolve() == root.resolve()
        run = Run.stored(Store(root, may_write=is_in_place, may_install=False))
        _find_own_kinds(run, is_trusted=root.resolve() == paths.RESULTS.resolve())
        found = Results(run.plan)
        to_evidence = "" if is_in_place or results.is_file() else _way(target, root)
        made = {"tables": table_files(found), "summary": summary_files(run, found, to_evidence)}
        try:
            for group, files in made.items():
                Output(group, target).replace(files, sweep=is_in_place)
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
                raise
            raise UserError(f"{target} cannot be written. Name another with --out DIR.") from None
    written = (target / each.name for each in (paths.SUMMARY, paths.REPORT, paths.TABLES))
    print(printable("Wrote {}, {} and {}.".format(*written)))


@contextlib.contextmanager
def _opened(results: Path) -> Iterator[Path]:
    if not results.exists():
        raise UserError(f"There is no folder {results}.")
    if results.is_dir():
        yield _root_in(results, results)
        return
    with tempfile.TemporaryDirectory(prefix="tickbench-") as folder:
        try:
            with zipfile.ZipFile(results) as archive:
                size = sum(member.file_size for member in archive.infolist())
                if size > shutil.disk_usage(folder).free:
                    raise UserError(f"{results} holds {size:,} bytes: {folder} has no room.")
                archive.extractall(folder)
        except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
            raise UserError(
                f"{results} cannot be read as a zip file ({error}). Unpack it."
            ) from None
        yield _root_in(Path(folder), results)


def _root_in(folder: Path, named: Path) -> Path:
    """The folder itself, or the one results folder that it holds."""
    for depth in range(3):
        if len(found := sorted(folder.glob("*/" * depth + RUN_FILE))) == 1:
            return found[0].parent
        if found:
            names = ", ".join(str(file.parent.relative_to(folder)) for file in found[:5])
            raise UserError(f"{named} holds several results folders, such as {names}. Name one.")
    raise UserError(
        f"{named} has no {RUN_FILE}. If it is a results folder, running the workflow with your "
        "config writes that again, and repeats no finished trial."
    )


def _find_own_kinds(run: Run, is_trusted: bool) -> None:
    """Someone else's results must not have us run a file that they name."""
    for experiment in run.plan.experiments:
        if own := experiment.own_kind:
            own.folder = own.folder if is_trusted else None
            try:
                kind_of(experiment)
            except UserError:
                own.is_at_hand = False


def _way(start: Path, end: Path) -> str:
    try:
        return f"{Path(os.path.relpath(end.resolve(), start.resolve())).as_posix()}/"
    except ValueError:  # they are on two drives
        return ""
