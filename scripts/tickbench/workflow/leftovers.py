"""Removes what earlier runs left behind, and nothing that tickbench did not write or start."""

import contextlib
import re
from pathlib import Path

import filelock

from tickbench.base import paths
from tickbench.base.digests import digest_of
from tickbench.base.errors import UserError
from tickbench.planning.run_file import has_run
from tickbench.system.reaper import kill_orphans
from tickbench.trials.attempts import RECORD

_ID = "[0-9a-f]" * 8
_RECORDS = f"*/*/*/*/*/{RECORD}"
_OF_A_SEARCH = re.compile(r"\d+|logs/\d+\.log|progress\.json")
_PLAIN_LOGS = ("tables.log", "summary.log")


def clear_killed_trials() -> None:
    kill_orphans()
    paths.sweep_scratch(paths.WORK)
    _clear_unclaimed_copies()


def _clear_unclaimed_copies() -> None:
    """Earlier releases left no claim. Their copies are known by the names of stored trials."""
    copies = {folder.name: folder for folder in paths.WORK.glob(_ID)}
    records = paths.TRIALS.glob(_RECORDS) if copies else ()
    for trial in {record.parents[1] for record in records}:
        copy = copies.get(digest_of(trial.relative_to(paths.TRIALS).as_posix()))
        if copy and not paths.is_claimed(copy):
            with contextlib.suppress(OSError), filelock.FileLock(trial / "lock", blocking=False):
                paths.remove_tree(copy)


def clear_searches() -> None:
    """Each run has a folder there, named by its id."""
    for folder in (file.parent for file in paths.SEARCHES.glob(f"{_ID}/progress.json")):
        for file in [*folder.glob("*"), *folder.glob("logs/*")]:
            if _OF_A_SEARCH.fullmatch(file.relative_to(folder).as_posix()) and file.is_file():
                file.unlink()
        for emptied in (folder / "logs", folder):
            with contextlib.suppress(OSError):
                emptied.rmdir()


def require_room_for_logs() -> None:
    """Snakemake replaces a rule's log. Only these two have names that a user's file may have."""
    if not (has_run() or any(paths.TRIALS.glob(_RECORDS)) or (paths.LOGS / "kernels").exists()):
        for file in filter(Path.exists, (paths.LOGS / name for name in _PLAIN_LOGS)):
            raise UserError(f"{file} is in the way: tickbench did not write it. Move it.")
