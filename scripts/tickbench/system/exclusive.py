"""Having the machine alone, and not outliving the workflow."""

import contextlib
import os
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import filelock
import psutil

from tickbench.base import paths

RUN_LOCK = "run.lock"
WORKFLOW_PID_VARIABLE = "TICKBENCH_WORKFLOW_PID"


def machine_lock() -> contextlib.AbstractContextManager[None]:
    """The lock that every job holds, of every checkout and user."""
    file = Path(tempfile.gettempdir()) / "tickbench-machine.lock"
    return held(file, "Waiting for another tickbench job on this machine.")


def is_run_active(results: Path = paths.RESULTS) -> bool:
    if not (results / RUN_LOCK).exists():
        return False
    try:
        with filelock.FileLock(results / RUN_LOCK, blocking=False):
            return False
    except filelock.Timeout:
        return True
    except OSError:
        return False  # no run can write to it either


def between_jobs_of(*results: Path) -> contextlib.AbstractContextManager[None]:
    """Keeps a reader of results from meeting a job that writes them. Other folders' go on."""
    return machine_lock() if any(map(is_run_active, results)) else contextlib.nullcontext()


@contextlib.contextmanager
def held(file: Path, while_waiting: str) -> Iterator[None]:
    lock = filelock.FileLock(file, mode=0o666)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        print(while_waiting, file=sys.stderr)
        lock.acquire(poll_interval=0.5)
    try:
        yield
    finally:
        lock.release()


def workflow_process() -> psutil.Process | None:
    """The Snakemake that started this job. Raises NoSuchProcess if it is gone."""
    pid = os.environ.get(WORKFLOW_PID_VARIABLE)
    return psutil.Process(int(pid)) if pid else None


def exit_with_workflow() -> None:
    """Exits when Snakemake is killed, which tells its jobs nothing. The reaper then cleans up."""

    def watch() -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            if not (workflow := workflow_process()):
                return
            while workflow.is_running() and workflow.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
