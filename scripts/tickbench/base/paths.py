"""Where things are. Results lie under the working folder."""

import contextlib
import hashlib
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from tickbench.base.errors import UserError

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the workflow inside the package; a checkout has it two levels up.
WORKFLOW = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]

OWN_CONFIG = Path("config/config.yaml")
LOCK = Path("tickbench.lock")
RESULTS = Path("results")
SUMMARY = RESULTS / "SUMMARY.md"
REPORT = RESULTS / "report.html"
TRIALS = RESULTS / "trials"
TABLES = RESULTS / "tables"
CHARTS = RESULTS / "charts"
SETUP = RESULTS / "setup"
SEARCHES = RESULTS / "searches"
WORK = RESULTS / "work"
LOGS = RESULTS / "logs"

_CLAIM = ".tickbench-scratch"
# Paper and Spigot end at once if the real path of their working folder holds one of these.
_REFUSED_BY_SERVERS = frozenset("!+")


def cache() -> Path:
    """The folder of tools and builds that all checkouts share."""
    chosen = os.environ.get("TICKBENCH_CACHE")
    return Path(chosen or platformdirs.user_cache_path("tickbench", appauthor=False)).resolve()


def write_atomically(path: Path, content: str | bytes) -> None:
    """Writes a file so that a kill at any moment leaves the old content or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None  # a write names no file
    finally:
        partial.unlink(missing_ok=True)


def remove_tree(folder: Path) -> None:
    """Removes what it can, even read-only files such as git's objects on Windows."""
    shutil.rmtree(folder, ignore_errors=True)
    if folder.is_dir() and not folder.is_symlink():
        _make_removable(folder)
        shutil.rmtree(folder, ignore_errors=True)


def _make_removable(entry: Path) -> None:
    with contextlib.suppress(OSError):
        if not entry.is_symlink():
            entry.chmod(stat.S_IRWXU)
            for inner in entry.iterdir():
                _make_removable(inner)


@contextlib.contextmanager
def scratch_folder(wanted: Path) -> Iterator[Path]:
    """A place for a server to run: `wanted`, or another if servers refuse that path.

    The caller makes the folder. It is removed afterwards, or after a kill by `sweep_scratch`.
    """
    if _is_refused(wanted):
        name = hashlib.sha256(os.fsencode(wanted.resolve())).hexdigest()[:12]
        wanted = _spare_parent(wanted) / name
    wanted.parent.mkdir(parents=True, exist_ok=True)
    sweep_scratch(wanted.parent)
    with _claimed(wanted, wait=True):
        remove_tree(wanted)
        yield wanted


def sweep_scratch(parent: Path) -> None:
    """Removes the scratch folders that no live process uses, there and in the spare places."""
    for folder in {parent, *filter(_is_own_folder, _spare_parents())}:
        for claim in folder.glob(f"?*{_CLAIM}"):
            with contextlib.suppress(OSError), _claimed(claim.with_suffix(""), wait=False):
                pass  # giving up a claim removes its folder


@contextlib.contextmanager
def _claimed(folder: Path, wait: bool) -> Iterator[None]:
    """Claims a scratch folder by a locked file beside it,
    which shows that it is ours and in use."""
    import filelock  # slow to load, and every command loads this module

    claim = folder.with_name(folder.name + _CLAIM)
    lock = filelock.FileLock(claim.with_name(f"{claim.name}.lock"), blocking=wait)
    lock.acquire()
    try:
        claim.touch()
        yield
    finally:
        try:
            remove_tree(folder)
            if not folder.exists():
                claim.unlink(missing_ok=True)
                with contextlib.suppress(OSError):  # Windows removes it on release
                    Path(lock.lock_file).unlink()
        finally:
            lock.release()


def _is_refused(folder: Path) -> bool:
    return not _REFUSED_BY_SERVERS.isdisjoint(str(folder.resolve()))


def _spare_parents() -> list[Path]:
    """Other places for scratch folders. /var/tmp is on a disk, where /tmp is often in memory."""
    if sys.platform == "win32":
        return [cache() / "work", Path(tempfile.gettempdir(), "tickbench-work")]
    return [cache() / "work", Path("/var/tmp", f"tickbench-{os.getuid()}")]


def _is_own_folder(folder: Path) -> bool:
    is_folder = folder.is_dir() and not folder.is_symlink()
    return is_folder and (sys.platform == "win32" or folder.stat().st_uid == os.getuid())


def _spare_parent(wanted: Path) -> Path:
    for parent in (each for each in _spare_parents() if not _is_refused(each)):
        with contextlib.suppress(OSError):
            parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if _is_own_folder(parent):
                return parent
    raise UserError(
        f"Paper and Spigot do not start in {wanted.resolve()}, as it has a '!' or '+'. "
        "Set TICKBENCH_CACHE to a folder whose path has neither."
    )
