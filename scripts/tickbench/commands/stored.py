"""Opening a results folder or a zip file of one, which may be anyone's."""

import contextlib
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from tickbench.base import paths
from tickbench.base.errors import UserError
from tickbench.kinds.registry import kind_of
from tickbench.planning.run_file import RUN_FILE
from tickbench.planning.runs import Run
from tickbench.trials.store import Store


def run_in(root: Path, may_write: bool = False) -> Run:
    run = Run.stored(Store(root, may_write=may_write, may_install=False))
    _find_own_kinds(run, is_trusted=root.resolve() == paths.RESULTS.resolve())
    return run


@contextlib.contextmanager
def opened(results: Path) -> Iterator[Path]:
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
