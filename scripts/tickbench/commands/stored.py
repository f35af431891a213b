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
from tickbench.base.limits import MAX_DEPTH
from tickbench.kinds.registry import kind_of
from tickbench.planning.plan import Plan
from tickbench.planning.planner import MAX_TRIALS
from tickbench.planning.run_file import RUN_FILE
from tickbench.planning.runs import Run
from tickbench.servers.modpacks import MOST_BYTES, MOST_ENTRIES
from tickbench.trials.store import Store

# Evidence packs far less tightly than a file that is made to fill a disk.
_MOST_GROWTH, _ALWAYS_UNPACKED = 100, 64 * 2**20
_MOST_RUN_BYTES = 64 * 2**20


def run_in(root: Path, may_write: bool = False) -> Run:
    if (size := (root / RUN_FILE).stat().st_size) > _MOST_RUN_BYTES:
        raise UserError(f"{root / RUN_FILE} has {size:,} bytes; the limit is {_MOST_RUN_BYTES:,}.")
    run = Run.stored(Store(root, may_write=may_write, may_install=False))
    _require_plannable(root / RUN_FILE, run.plan)
    _find_own_kinds(run, is_trusted=root.resolve() == paths.RESULTS.resolve())
    return run


@contextlib.contextmanager
def opened(results: Path) -> Iterator[Path]:
    if not results.exists():
        raise UserError(f"There is no folder {results}.")
    try:
        with _unpacked(results) as folder:
            yield _root_in(folder, results)
    except RecursionError:
        raise UserError(f"{results} has a file whose values are nested too deeply.") from None


@contextlib.contextmanager
def _unpacked(results: Path) -> Iterator[Path]:
    if results.is_dir():
        yield results
        return
    with tempfile.TemporaryDirectory(prefix="tickbench-") as folder:
        try:
            with zipfile.ZipFile(results) as archive:
                _require_within_limits(results, archive.infolist(), shutil.disk_usage(folder).free)
                archive.extractall(folder)
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError) as error:
            raise UserError(
                f"{results} cannot be read as a zip file ({error}). Unpack it."
            ) from None
        yield Path(folder)


def _require_within_limits(file: Path, members: list[zipfile.ZipInfo], room: int) -> None:
    """Refuses a zip file that would unpack to too much, or that zipfile would hold in memory."""
    size = sum(member.file_size for member in members)
    most = min(MOST_BYTES, max(_ALWAYS_UNPACKED, _MOST_GROWTH * file.stat().st_size))
    faults = {
        f"has {len(members):,} files; the limit is {MOST_ENTRIES:,}": len(members) > MOST_ENTRIES,
        f"unpacks to {size:,} bytes; the limit for a file of its size is {most:,}": size > most,
        f"unpacks to {size:,} bytes, for which the temporary folder has no room": size > room,
        f"has folders nested more than {MAX_DEPTH} deep": any(
            member.filename.count("/") > MAX_DEPTH for member in members
        ),
        "is packed with another method than Deflate": any(
            member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
            for member in members
        ),
    }
    for fault in filter(faults.get, faults):
        raise UserError(f"{file} {fault}. If you trust it, unpack it and name the folder.")


def _require_plannable(file: Path, plan: Plan) -> None:
    """Applies a config's limits to a stored plan, before its trials are listed."""
    fixed = (each for each in plan.experiments if not each.is_open)
    total = sum(max(e.repeats, 0) * max(len(e.configs) * len(e.servers), 1) for e in fixed)
    if total > MAX_TRIALS:
        raise UserError(f"{file} asks for {total:,} trials; the limit is {MAX_TRIALS:,}.")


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
    """Loads the run's own kinds where that is safe: a stranger's results must run no file."""
    for experiment in run.plan.experiments:
        if own := experiment.own_kind:
            own.folder = own.folder if is_trusted else None
            try:
                kind_of(experiment)
            except UserError:
                own.is_at_hand = False
