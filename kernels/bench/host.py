"""What the figures were measured on."""

import platform
import re
from importlib.metadata import version
from pathlib import Path

from llvmlite.binding import get_host_cpu_name

from kernels.jit import thread_count


def describe_host() -> dict[str, object]:
    return {
        "cpu": _cpu_model(),
        "architecture": get_host_cpu_name(),
        "threads": thread_count(),
        "system": platform.platform(),
        "python": platform.python_version(),
        **{library: version(library) for library in ("numpy", "numba", "llvmlite")},
    }


def _cpu_model() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"^model name\s*: (.+)", info.read_text(), re.M) if info.exists() else None
    return named[1] if named else platform.processor() or platform.machine()
