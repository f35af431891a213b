"""An .hprof file as a stream: its names, and its heap's records in pieces of bounded size."""

import gzip
import struct
import zlib
from collections.abc import Callable
from io import BufferedIOBase
from pathlib import Path

import numpy as np

from tickbench.base.errors import UserError
from tickbench.heap.graph import Array
from tickbench.heap.hprof_scan import DAMAGED, SLACK

MAX_BYTES = 16 * 2**30
MAGIC = b"JAVA PROFILE 1.0."
_HEADER, _RECORD = struct.Struct(">19sIQ"), struct.Struct(">BII")
_NAME, _LOADED_CLASS, _HEAP, _SEGMENT, _HEAP_END = 0x01, 0x02, 0x0C, 0x1C, 0x2C
_PIECE, _LONGEST_NAME = 4 * 2**20, 2**16 + 8


def opened(file: Path) -> BufferedIOBase:
    with file.open("rb") as stream:
        is_gzipped = stream.read(2) == b"\x1f\x8b"
    return gzip.open(file) if is_gzipped else file.open("rb")


def too_large(file: Path, limit: int) -> UserError:
    return UserError(f"{file} is larger than the limit of {limit >> 30} GiB, uncompressed.")


class HprofFile:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.symbols: dict[int, bytes] = {}
        self.class_names: dict[int, int] = {}
        """The symbol that names each class, by the class's address."""
        self._buffer = np.empty(_PIECE + SLACK, np.uint8)

    def damaged(self) -> UserError:
        return UserError(f"{self.file} is damaged: it has a record that no JVM writes.")

    def read(self, take: Callable[[Array, int], int], with_names: bool = False) -> None:
        """Hands `take` each piece of the heap with its length. It returns the bytes it used."""
        if self.file.stat().st_size > MAX_BYTES:
            raise too_large(self.file, MAX_BYTES)
        try:
            with opened(self.file) as stream:
                self._read(stream, take, with_names)
        except (EOFError, struct.error):
            raise UserError(
                f"{self.file} is cut short. Was the disk full, or the JVM ended as it wrote?"
            ) from None
        except (zlib.error, gzip.BadGzipFile):
            raise UserError(f"{self.file} is damaged: it cannot be decompressed.") from None

    def _read(
        self, stream: BufferedIOBase, take: Callable[[Array, int], int], with_names: bool
    ) -> None:
        if _HEADER.unpack(stream.read(_HEADER.size))[1] != 8:
            raise UserError(f"{self.file} is not from a 64-bit JVM.")
        total = 0
        while True:
            tag, _, length = _RECORD.unpack(stream.read(_RECORD.size))
            if (total := total + _RECORD.size + length) > MAX_BYTES:
                raise too_large(self.file, MAX_BYTES)
            if tag in (_HEAP, _SEGMENT):
                self._read_segment(stream, length, take)
            elif not tag or (tag in (_NAME, _LOADED_CLASS) and length > _LONGEST_NAME):
                raise self.damaged()
            elif tag == _NAME and with_names:
                body = stream.read(length)
                self.symbols[int.from_bytes(body[:8], signed=True)] = body[8:]
            elif tag == _LOADED_CLASS and with_names:
                _, address, _, name = struct.unpack(">IqIq", stream.read(length))
                self.class_names[address] = name
            else:
                stream.seek(length, 1)
            if tag in (_HEAP, _HEAP_END):
                return

    def _read_segment(
        self, stream: BufferedIOBase, left: int, take: Callable[[Array, int], int]
    ) -> None:
        buffer, held = self._buffer, 0
        while left:
            if held == len(buffer) - SLACK:  # one array is larger than the buffer
                larger = np.empty(held + min(left, 4 * held) + SLACK, np.uint8)
                larger[:held], buffer = buffer[:held], larger
            room = min(left, len(buffer) - SLACK - held)
            if not (count := stream.readinto(buffer[held : held + room].data)):
                raise EOFError
            left, held = left - count, held + count
            if (used := take(buffer, held)) == DAMAGED:
                raise self.damaged()
            held -= used
            buffer[:held] = buffer[used : used + held]
        if held:
            raise self.damaged()
