"""Ends a job's processes and containers when the job itself cannot, because it was killed.

Run as a program, it reads one of them per line from a pipe. The pipe closes however the job
dies, on every system, and that is its signal.
"""

import contextlib
import hashlib
import json
import os
import signal
import sys
import time
import uuid
from pathlib import Path

import psutil

_SECONDS_TO_DIE = 5
_MARK = "TICKBENCH_CHILD_"


def new_mark() -> str:
    """A variable's name. All that a process starts inherits it, however far it detaches."""
    return f"{_MARK}{uuid.uuid4().hex.upper()}"


def signature() -> str:
    """A mark's value, which says where and by which process its bearer was started."""
    return f"{_this_place()}:{os.getpid()}"


def kill_orphans() -> None:
    """Ends what a dead process started from this folder, as its reaper was killed with it."""
    here, signatures = _this_place(), dict[str, str]()
    for pid in psutil.pids():
        with contextlib.suppress(psutil.Error, OSError):
            variables = psutil.Process(pid).environ().items()
            signatures |= {key: value for key, value in variables if key.startswith(_MARK)}
    for mark, value in signatures.items():
        place, _, starter = value.partition(":")
        is_own_mark = mark in os.environ
        if place == here and not is_own_mark and not _is_alive(int(starter)):
            kill_marked(mark)


def _this_place() -> str:
    """The working folder and the namespace, as a process's id means nothing in another one."""
    namespace = Path("/proc/self/ns/pid").resolve().name
    return hashlib.sha256(os.fsencode(Path.cwd() / namespace)).hexdigest()[:16]


def _is_alive(pid: int) -> bool:
    try:
        return bool(psutil.Process(pid).status() != psutil.STATUS_ZOMBIE)
    except psutil.Error as error:
        return not isinstance(error, psutil.NoSuchProcess)


def marked(mark: str) -> list[psutil.Process]:
    found = []
    for pid in psutil.pids():
        with contextlib.suppress(psutil.Error, OSError):
            if mark in (process := psutil.Process(pid)).environ():
                found.append(process)
    return found


def kill_marked(mark: str) -> None:
    """Kills every marked process, and looks again, since one may have forked meanwhile."""
    deadline = time.monotonic() + _SECONDS_TO_DIE
    while (found := marked(mark)) and time.monotonic() < deadline:
        for process in found:
            kill_tree(process)
        time.sleep(0.01)


def kill_tree(process: psutil.Process) -> None:
    """Kills a process and its descendants. psutil checks start times, so no reused id is hit."""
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


def remove_container(container_id: str, engine_variables: dict[str, str]) -> None:
    """Kills and removes a container. A failure is only reported, so that clean-up goes on."""
    import docker  # an optional extra

    try:
        with contextlib.closing(docker.from_env(environment=engine_variables)) as client:
            client.api.remove_container(container_id, force=True, v=True)
    except docker.errors.NotFound:
        pass
    except (docker.errors.DockerException, OSError) as error:
        print(f"Could not remove container {container_id[:12]}: {error}", file=sys.stderr)


def main() -> None:
    processes: dict[str, psutil.Process] = {}
    marks: set[str] = set()
    containers: dict[str, dict[str, str]] = {}
    for line in sys.stdin:
        match line.split(maxsplit=2):
            case ["watch", pid]:
                with contextlib.suppress(psutil.Error):
                    processes[pid] = psutil.Process(int(pid))
            case ["watch-mark", mark]:
                marks.add(mark)
            case ["watch-container", container_id, engine_variables]:
                containers[container_id] = json.loads(engine_variables)
            case ["forget", key]:
                processes.pop(key, None)
                marks.discard(key)
                containers.pop(key, None)
    for process in processes.values():
        kill_tree(process)
    for mark in marks:
        kill_marked(mark)
    for container_id, variables in containers.items():
        remove_container(container_id, variables)


if __name__ == "__main__":
    main()
