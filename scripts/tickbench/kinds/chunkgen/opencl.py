"""What the log of C2ME's OpenCL module says about its use of the GPU."""

import re

_FAILED = re.compile(
    r"No OpenCL devices found|Failed to initialize OpenCL|OpenCL codegen for world \S+ failed"
    r"|World \S+ (?:cannot use OpenCL|does not have compiled CL code)"
    r"|Failed to compile program for device"
)
# This only says that a program's source is written. Each device then compiles it in the background.
_WRITTEN = re.compile(r"OpenCL codegen for world \S+ finished")


def is_compiling(log: str) -> bool:
    begun, ended = log.count("Compiling program for "), log.count("Compiled program for ")
    return begun > ended and not _FAILED.search(log)


def problem_in(log: str) -> str | None:
    if failure := _FAILED.search(log):
        return f"the GPU mod fell back to the CPU: {failure[0]}"
    if not _WRITTEN.search(log) or is_compiling(log):
        return "the log does not show that the GPU mod compiled the terrain"
    return None
