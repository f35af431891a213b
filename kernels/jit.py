"""numba's decorators, with our options and with the decorated function's types kept."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

prange = cast(Callable[[int], range], numba.prange)

_PACKAGE = Path(__file__).parent
_SOURCES = hashlib.sha256(b"".join(map(Path.read_bytes, sorted(_PACKAGE.rglob("*.py")))))


def _compile(function: Function, **options: bool | str) -> Function:
    # numba's cache notices edits to a function's own file only, not to the files it calls into.
    # A folder per state of the sources keeps stale code from being measured.
    configured = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(
        Path(configured or _PACKAGE / "__pycache__") / _SOURCES.hexdigest()[:16]
    )
    try:
        return cast(
            Function, numba.njit(error_model="numpy", no_cfunc_wrapper=True, **options)(function)
        )
    finally:
        numba.config.CACHE_DIR = configured


def compiled(function: Function) -> Function:
    return _compile(function, cache=True, nogil=True, _nrt=True)


def inlined(function: Function) -> Function:
    """Compiles a helper that only compiled code calls. It can neither make nor return an array."""
    return _compile(function, forceinline=True, no_cpython_wrapper=True, _nrt=False)


def plain_too(function: Function) -> Function:
    """Lets compiled code call a helper that Python also calls, uncompiled."""
    return cast(Function, register_jitable(function))


def pasted(function: Function) -> Function:
    """Inlines a long helper before compiling, so that it is optimised only once."""
    return _compile(function, inline="always")


def serial_and_threaded(function: Function) -> tuple[Function, Function]:
    """The same code twice: with its `prange` loops on one core, and on all of them."""
    twin = FunctionType(function.__code__, function.__globals__)
    twin.__qualname__ += "_threaded"  # The cache tells functions apart by name, not by options.
    # It keeps the GIL: numba's fallback thread pool aborts when two callers enter it at once.
    return compiled(function), _compile(cast(Function, twin), cache=True, parallel=True)


def thread_count() -> int:
    return int(numba.config.NUMBA_NUM_THREADS)
