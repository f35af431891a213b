"""Removes what earlier runs left behind, and nothing that tickbench did not write or start."""

import contextlib
import re
from pathlib import Path

from tickbench.base import paths
from tickbench.base.errors import UserError
from tickbench.planning.run_file import has_run
from tickbench.servers.copies import KEPT_COPIES
from tickbench.system.reaper import kill_orphans
from tickbench.trials.attempts import RECORD
from tickbench.workflow.stamp import STAMP

_ID = "[0-9a-f]" * 8
_RECORDS = f"*/*/*/*/*/{RECORD}"
_OF_A_SEARCH = re.compile(r"\d+|logs/\d+\.log|progress\.json|stamp")
_PLAIN_LOGS = ("tables.log", "summary.log")


def clear_killed_trials() -> None:
    kill_orphans()
    paths.sweep_scratch(paths.WORK)


def clear_copies() -> None:
    """Removes the copies kept for later trials. Only the run that holds the folder may."""
    paths.remove_tree(KEPT_COPIES)


def clear_searches(but_for: str = "") -> None:
    """Removes earlier runs' folders in results/searches."""
    signs = (
        file for name in ("progress.json", STAMP) for file in paths.SEARCHES.glob(f"{_ID}/{name}")
    )
    for folder in {file.parent for file in signs if file.parent.name != but_for}:
        for file in [*folder.glob("*"), *folder.glob("logs/*")]:
            if _OF_A_SEARCH.fullmatch(file.relative_to(folder).as_posix()) and file.is_file():
                file.unlink()
        for emptied in (folder / "logs", folder):
            with contextlib.suppress(OSError):
                emptied.rmdir()


def require_room_for_logs() -> None:
    """Refuses to start if a user's file has the name of a log, since Snakemake would replace it."""
    if not (has_run() or any(paths.TRIALS.glob(_RECORDS)) or (paths.LOGS / "kernels").exists()):
        for file in filter(Path.exists, (paths.LOGS / name for name in _PLAIN_LOGS)):
            raise UserError(f"{file} is in the way: tickbench did not write it. Move it.")
