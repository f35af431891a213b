"""The few CuPy calls that kernels.gpu makes, run on the CPU through shim.h.

Like a device it is asynchronous: nothing runs until the stream is synchronised. Fresh memory holds
rubbish, writes just outside a device array are caught, and transfers must use pinned memory.
"""

import ctypes
import functools
import re
import subprocess
import tempfile
import weakref
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from time import perf_counter
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

RUBBISH = 0xA5
GUARD = 4096
HOST_TO_DEVICE, DEVICE_TO_HOST = 1, 2


@functools.cache
def _build(code: str, options: tuple[str, ...]) -> ctypes.CDLL:
    names = re.findall(r"__global__ void\s+(?:__launch_bounds__\(\w+\)\s+)?(\w+)", code)
    source = "\n".join([code, *(f"EXPORT_KERNEL({name})" for name in names)])
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/kernels.so"
        shim = str(Path(__file__).with_name("shim.h"))
        flags = ["-O1", "-Wall", "-Werror", "-shared", "-fPIC", "-include", shim, *options]
        command = ["g++", *flags, "-x", "c++", "-", "-o", library]
        subprocess.run(command, input=source, text=True, check=True)
        return ctypes.CDLL(library)


class DeviceArray:
    def __init__(self, size: int, dtype: DTypeLike) -> None:
        self.size, self.dtype = size, np.dtype(dtype)
        self.itemsize = self.dtype.itemsize
        self._guarded = np.full(size * self.itemsize + 2 * GUARD, RUBBISH, np.uint8)
        self.memory = self._guarded[GUARD:-GUARD]
        self.data = SimpleNamespace(ptr=self.memory.ctypes.data)

    def check_guards(self) -> None:
        if (self._guarded[:GUARD] != RUBBISH).any() or (self._guarded[-GUARD:] != RUBBISH).any():
            raise RuntimeError("a kernel wrote outside an array")


class Stream:
    ptr = 1

    def __init__(self) -> None:
        self.pending: list[Callable[[], object]] = []
        self.is_current = False

    def __enter__(self) -> None:
        self.is_current = True

    def __exit__(self, *_: object) -> None:
        self.is_current = False

    def synchronize(self) -> None:
        work, self.pending = self.pending, []
        for step in work:
            step()


class Event:
    def record(self, stream: Stream) -> None:
        stream.pending.append(lambda: setattr(self, "time", perf_counter()))
        self.synchronize = stream.synchronize


class CupyStandIn:
    __version__ = "stand-in"

    def __init__(self, multiprocessors: int, threads_each: int) -> None:
        self.launched: list[str] = []
        self.allocations = 0
        self._stream = Stream()
        self._on_device: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
        self._pinned: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
        properties = {
            "name": b"CPU shim",
            "multiProcessorCount": multiprocessors,
            "maxThreadsPerMultiProcessor": threads_each,
        }
        self.cuda = SimpleNamespace(
            Device=lambda device: nullcontext(),
            Stream=lambda non_blocking: self._stream,
            Event=Event,
            get_elapsed_time=lambda start_event, end_event: (
                (end_event.time - start_event.time) * 1e3
            ),
            alloc_pinned_memory=self._alloc_pinned_memory,
            runtime=SimpleNamespace(
                getDevice=lambda: 0,
                getDeviceProperties=lambda device: properties,
                driverGetVersion=lambda: 0,
                memcpyAsync=self._copy,
                memsetAsync=self._fill,
                memcpyHostToDevice=HOST_TO_DEVICE,
                memcpyDeviceToHost=DEVICE_TO_HOST,
            ),
        )

    def empty(self, shape: int, dtype: DTypeLike) -> DeviceArray:
        array = DeviceArray(shape, dtype)
        self._on_device[array.data.ptr] = array.memory
        self.allocations += 1
        return array

    def RawModule(self, code: str, options: tuple[str, ...]) -> SimpleNamespace:
        library = _build(code, options)
        return SimpleNamespace(
            get_function=lambda name: functools.partial(self._run, library, name)
        )

    def _alloc_pinned_memory(self, size: int) -> Any:
        memory = np.full(size, RUBBISH, np.uint8)
        self._pinned[memory.ctypes.data] = memory
        return memory

    def _copy(self, dst: int, src: int, size: int, kind: int, stream: int) -> None:
        assert stream == self._stream.ptr
        sides = self._pinned, self._on_device
        sources, targets = sides if kind == HOST_TO_DEVICE else sides[::-1]
        source, target = sources[src][:size], targets[dst][:size]
        assert len(source) == len(target) == size, "the copy runs past an allocation"
        self._stream.pending.append(lambda: np.copyto(target, source))

    def _fill(self, ptr: int, value: int, size: int, stream: int) -> None:
        target = self._on_device[ptr][:size]
        assert stream == self._stream.ptr and len(target) == size
        self._stream.pending.append(lambda: target.fill(value))

    def _run(
        self, library: ctypes.CDLL, name: str, grid: tuple[int], block: tuple[int], args: tuple[Any]
    ) -> None:
        assert self._stream.is_current, "launched on another stream than the transfers"
        assert all(isinstance(argument, DeviceArray | np.generic) for argument in args)
        arrays = [argument for argument in args if isinstance(argument, DeviceArray)]
        values = [np.array(a.data.ptr if isinstance(a, DeviceArray) else a) for a in args]
        kinds = [-a.itemsize if isinstance(a, DeviceArray) else a.itemsize for a in args]
        launch = getattr(library, f"launch_{name}")
        launch.restype = ctypes.c_char_p

        def run() -> None:
            addresses = (ctypes.c_void_p * len(args))(*(value.ctypes.data for value in values))
            error = launch(*grid, *block, len(args), addresses, (ctypes.c_int * len(args))(*kinds))
            if error:
                raise RuntimeError(f"{name}: {error.decode()}")
            for array in arrays:
                array.check_guards()

        self.launched.append(name)
        self._stream.pending.append(run)
