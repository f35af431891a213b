"""The CUDA device, through CuPy. Nothing else imports CuPy, and this does so on first use."""

import functools
import importlib
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

DeviceArray = Any
Kernel = Any


class GpuUnavailableError(RuntimeError):
    """No GPU can be used. The message says why."""


def compiler_options(defines: Mapping[str, object]) -> tuple[str, ...]:
    return ("--std=c++17", *(f"-D{name}={value}" for name, value in defines.items()))


class Device:
    def __init__(self, cupy: Any) -> None:
        self._cupy = cupy
        self._runtime = cupy.cuda.runtime
        self._number = self._runtime.getDevice()
        properties = self._runtime.getDeviceProperties(self._number)
        self.name: str = properties["name"].decode()
        self.multiprocessors: int = properties["multiProcessorCount"]
        self.resident_threads: int = (
            self.multiprocessors * properties["maxThreadsPerMultiProcessor"]
        )
        self.versions = {"cupy": cupy.__version__, "driver": self._runtime.driverGetVersion()}
        self._stream = cupy.cuda.Stream(non_blocking=True)
        self._lock = threading.Lock()
        self._buffers: dict[tuple[str, DTypeLike], Any] = {}
        self._staging: dict[DTypeLike, NDArray[Any]] = {}
        self._modules: dict[tuple[Path, tuple[str, ...]], Any] = {}
        self._kernels: dict[tuple[Path, tuple[str, ...], str], Kernel] = {}
        self._stopwatch: list[float] | None = None

    @contextmanager
    def call(self) -> Iterator[None]:
        """Gives one caller the GPU's buffers. All its work has finished when the block ends."""
        with self._lock, self._cupy.cuda.Device(self._number), self._stream:
            try:
                yield
            finally:
                self._stream.synchronize()

    def kernel(self, source: Path, options: tuple[str, ...], name: str) -> Kernel:
        if (source, options, name) not in self._kernels:
            if (source, options) not in self._modules:
                code = source.read_text(encoding="utf-8")
                self._modules[source, options] = self._cupy.RawModule(code=code, options=options)
            self._kernels[source, options, name] = self._modules[source, options].get_function(name)
        return self._kernels[source, options, name]

    def buffer(self, name: str, length: int, dtype: DTypeLike) -> DeviceArray:
        """Device memory of at least this length, reused by later calls."""
        held = self._buffers.get((name, dtype))
        if held is None or held.size < length:
            held = self._buffers[name, dtype] = self._cupy.empty(length + length // 8 + 1, dtype)
        return held

    def staging(self, length: int, dtype: DTypeLike) -> NDArray[Any]:
        """Pinned memory to upload from, reused by later calls."""
        held = self._staging.get(dtype)
        if held is None or len(held) < length:
            held = self._staging[dtype] = self._pinned(length + length // 8 + 1, dtype)
        return held[:length]

    def _pinned(self, length: int, dtype: DTypeLike) -> NDArray[Any]:
        memory = self._cupy.cuda.alloc_pinned_memory(length * np.dtype(dtype).itemsize)
        return np.ndarray(length, dtype, buffer=memory)

    def upload(self, name: str, staged: NDArray[Any]) -> DeviceArray:
        target = self.buffer(name, len(staged), staged.dtype)
        kind = self._runtime.memcpyHostToDevice
        self._runtime.memcpyAsync(
            target.data.ptr, staged.ctypes.data, staged.nbytes, kind, self._stream.ptr
        )
        return target

    def download(self, source: DeviceArray, length: int) -> NDArray[Any]:
        """Copies device memory into a pinned array, which is filled once `call` ends."""
        target = self._pinned(length, source.dtype)
        kind = self._runtime.memcpyDeviceToHost
        self._runtime.memcpyAsync(
            target.ctypes.data, source.data.ptr, target.nbytes, kind, self._stream.ptr
        )
        return target

    def zero(self, target: DeviceArray, length: int) -> None:
        self._runtime.memsetAsync(target.data.ptr, 0, length * target.itemsize, self._stream.ptr)

    @contextmanager
    def launches(self) -> Iterator[None]:
        """Marks the part of a call that `stopwatch` times."""
        if self._stopwatch is None:
            yield
            return
        start, end = self._cupy.cuda.Event(), self._cupy.cuda.Event()
        start.record(self._stream)
        yield
        end.record(self._stream)
        end.synchronize()
        self._stopwatch.append(self._cupy.cuda.get_elapsed_time(start, end))

    @contextmanager
    def stopwatch(self) -> Iterator[list[float]]:
        """Collects, for each call made meanwhile, its kernels' milliseconds without transfers."""
        self._stopwatch = []
        try:
            yield self._stopwatch
        finally:
            self._stopwatch = None


@functools.cache
def device() -> Device:
    try:
        cupy = importlib.import_module("cupy")
    except ImportError as error:
        if error.name == "cupy":
            raise GpuUnavailableError(
                "CuPy is not installed; with an NVIDIA GPU, install the gpu extra"
            ) from error
        raise GpuUnavailableError(f"CuPy cannot be loaded: {error}") from error
    try:
        return Device(cupy)
    except (RuntimeError, OSError) as error:
        raise GpuUnavailableError(f"CuPy finds no usable NVIDIA GPU: {error}") from error
