"""Which logical CPUs are whole, fast cores, and pinning processes to some of them."""

import contextlib
import struct
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil
from pydantic import BaseModel

CAN_PIN = hasattr(psutil.Process, "cpu_affinity")
# Within one class the favoured cores clock a few per cent higher.
_SAME_CLASS = 0.85


@dataclass(frozen=True)
class Cpu:
    number: int
    core: int
    """The physical core, which sibling threads share."""
    speed: float
    """The CPU's speed, comparable within one machine only."""


class Allotment(BaseModel):
    server: list[int]
    others: list[int]
    """The CPUs for the bots and for tickbench. They share the server's where none is left."""
    is_one_class: bool
    """Whether the server's are all whole cores of the fastest class."""


def allot(count: int, cpus: Sequence[Cpu] | None = None) -> Allotment:
    """Chooses a server's CPUs: whole cores, the fastest first, and only then second threads."""
    by_speed = sorted(cpus or _read_cpus(), key=lambda cpu: (-cpu.speed, cpu.number))
    first_threads = {cpu.core: cpu for cpu in reversed(by_speed)}
    order = sorted(by_speed, key=lambda cpu: cpu is not first_threads[cpu.core])
    server, rest = order[:count], order[count:]
    taken = {cpu.core for cpu in server}
    others = [cpu for cpu in rest if cpu.core not in taken] or rest or server
    return Allotment(
        server=sorted(cpu.number for cpu in server),
        others=sorted(cpu.number for cpu in others),
        is_one_class=len(taken) == count and server[-1].speed >= _SAME_CLASS * server[0].speed,
    )


@contextlib.contextmanager
def pinned_to(cpus: list[int]) -> Iterator[None]:
    """Pins this process meanwhile.
    What it starts inherits that, so a JVM sizes its pools to match."""
    if not cpus:
        yield
        return
    process = psutil.Process()
    before = process.cpu_affinity()
    process.cpu_affinity(cpus)
    try:
        yield
    finally:
        process.cpu_affinity(before)


def linux_cpus(numbers: Sequence[int], devices: Path = Path("/sys/devices")) -> list[Cpu]:
    def numbers_in(name: str) -> list[int]:
        file = devices / name
        return expand_cpu_list(file.read_text(encoding="ascii")) if file.exists() else []

    efficient = numbers_in("cpu_atom/cpus")
    cpus = []
    for number in numbers:
        folder = f"system/cpu/cpu{number}"
        siblings = numbers_in(f"{folder}/topology/thread_siblings_list") or [number]
        speeds = numbers_in(f"{folder}/cpufreq/cpuinfo_max_freq") + numbers_in(
            f"{folder}/cpu_capacity"
        )
        # An efficiency core does far less in a cycle, whatever its clock.
        speed = (0.5 if number in efficient else 1.0) * (speeds[0] if speeds else 1)
        cpus.append(Cpu(number, siblings[0], speed))
    return cpus


def windows_cpus(cpu_sets: bytes) -> list[Cpu]:
    """Parses GetSystemCpuSetInformation. Affinity reaches only the first processor group."""
    cpus, offset = [], 0
    while offset < len(cpu_sets):
        size, group, number, core, speed_class = struct.unpack_from("<I8xHBB2xB", cpu_sets, offset)
        cpus += [Cpu(number, core, 2.0**speed_class)] if group == 0 else []
        offset += size
    return cpus


def expand_cpu_list(text: str) -> list[int]:
    """The CPU numbers in a list such as `0-3,8`."""
    ranges = ([int(end) for end in part.split("-")] for part in text.strip().split(",") if part)
    return [number for ends in ranges for number in range(ends[0], ends[-1] + 1)]


def _read_cpus() -> list[Cpu]:
    usable = psutil.Process().cpu_affinity()
    if sys.platform == "win32":
        import ctypes

        buffer, length = ctypes.create_string_buffer(2**16), ctypes.c_ulong()
        kernel = ctypes.windll.kernel32
        kernel.GetSystemCpuSetInformation(buffer, len(buffer), ctypes.byref(length), None, 0)
        return [cpu for cpu in windows_cpus(buffer.raw[: length.value]) if cpu.number in usable]
    return linux_cpus(usable)
