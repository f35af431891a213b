"""Ends a job's processes when the job itself cannot, because it was killed.

Run as a program, it reads one process per line from a pipe. The pipe closes however the job
dies, on every system, and that is its signal.
"""

import contextlib
import os
import signal
import sys

import psutil


def kill_tree(process: psutil.Process) -> None:
    """psutil checks each start time, so a reused process id is never hit."""
    family = []
    with contextlib.suppress(psutil.Error):
        if process.is_running():
            family = [process, *process.children(recursive=True)]
    for member in family:
        with contextlib.suppress(psutil.Error):
            member.kill()
    # Orphans are nobody's children, but stay in the group. Its id is not reused while they live.
    if sys.platform != "win32" and (family or not psutil.pid_exists(process.pid)):
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)


def main() -> None:
    watched: dict[str, psutil.Process] = {}
    for line in sys.stdin:
        action, pid = line.split()
        if action == "forget":
            watched.pop(pid, None)
        else:
            with contextlib.suppress(psutil.Error):
                watched[pid] = psutil.Process(int(pid))
    for process in watched.values():
        kill_tree(process)


if __name__ == "__main__":
    main()
