"""CPU and memory use: of process trees, and of the whole machine."""

import contextlib
import os
import time
from pathlib import Path

import psutil

_QUIET_SAMPLE_SECONDS = 0.5
_PROBE_STEPS = 6000


def machine_cpu_seconds() -> float:
    times = psutil.cpu_times()._asdict()
    # The others are idle time, or are already counted within these.
    return float(sum(times.get(key, 0) for key in ("user", "nice", "system", "irq", "softirq")))


def stolen_seconds() -> float:
    """CPU time that this virtual machine wanted, and its host gave to others."""
    return float(getattr(psutil.cpu_times(), "steal", 0))


def free_mebibytes() -> int:
    return int(psutil.virtual_memory().available) // 2**20


def core_speed() -> float:
    """The core's speed, in million steps a second of a fixed loop. It takes a millisecond."""

    def burst() -> float:
        start, state = time.perf_counter(), 1
        for step in range(_PROBE_STEPS):
            state = (state * 31 + step) & 0xFFFF
        return time.perf_counter() - start

    # The first warms the caches, and any one may be interrupted.
    return _PROBE_STEPS / min(burst() for _ in range(3)) / 1e6


def thread_named(process: psutil.Process, name: str) -> Path | None:
    """The /proc folder of the first thread with this name, since later ones may inherit it."""
    tasks = Path(f"/proc/{process.pid}/task").glob("*")
    for task in sorted(tasks, key=lambda task: int(task.name)):
        with contextlib.suppress(OSError):
            if (task / "comm").read_bytes() == f"{name}\n".encode():
                return task
    return None


def thread_cpu_seconds(thread: Path | None) -> float:
    try:
        fields = (thread / "stat").read_bytes().rpartition(b")")[2].split() if thread else []
    except OSError:
        return 0
    return sum(map(int, fields[11:13])) / os.sysconf("SC_CLK_TCK") if fields else 0


def wait_until_quiet(busy_cores: float, limit: float) -> float:
    """Waits for other programs to leave the cores, and returns the seconds waited."""
    start = time.monotonic()
    while time.monotonic() - start < limit:
        before = machine_cpu_seconds()
        time.sleep(_QUIET_SAMPLE_SECONDS)
        if (machine_cpu_seconds() - before) / _QUIET_SAMPLE_SECONDS <= busy_cores:
            break
    return time.monotonic() - start


class Usage:
    """The CPU time and memory of some processes, and of their descendants if `tree` is set."""

    def __init__(self, *roots: psutil.Process, tree: bool = False) -> None:
        self._roots = roots if tree else ()
        self._cpu_seconds = dict.fromkeys(roots, 0.0)
        self._seen_ids: set[int] = set()

    def read(self) -> tuple[float, float]:
        """CPU seconds so far, those of members that have ended included, and resident MiB."""
        if self._roots and self._may_have_grown():
            for root in self._roots:
                with contextlib.suppress(psutil.Error):
                    for child in root.children(recursive=True):
                        self._cpu_seconds.setdefault(child, 0.0)
        resident = 0
        for process in self._cpu_seconds:
            with contextlib.suppress(psutil.Error):
                times = process.cpu_times()
                self._cpu_seconds[process] = times.user + times.system
                resident += process.memory_info().rss
        return sum(self._cpu_seconds.values()), resident / 2**20

    def _may_have_grown(self) -> bool:
        """Whether a member has a new child.
        Unlike a search for children, it reads only new processes."""
        seen, self._seen_ids = self._seen_ids, set(psutil.pids())
        members = {process.pid for process in self._cpu_seconds}
        for pid in self._seen_ids - seen if seen else ():
            with contextlib.suppress(psutil.Error):
                if psutil.Process(pid).ppid() in members:
                    return True
        return not seen
