"""Region files: from a chunk's place to its inflated NBT."""

import contextlib
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import deflate
import lz4.block

from tickbench.worlds.layout import Place, WorldError, is_within
from tickbench.worlds.linear import linear_chunks

MAX_CHUNK_BYTES = 64 * 2**20
SECTOR = 4096
GZIP, ZLIB, UNCOMPRESSED, LZ4, EXTERNAL = 1, 2, 3, 4, 128

_USUAL_CHUNK_BYTES = 512 * 2**10
_LZ4_HEADER = struct.Struct("<8sBIII")
_LZ4_STORED, _LZ4_COMPRESSED = 0x10, 0x20
_TOO_LARGE = f"it is larger than {MAX_CHUNK_BYTES // 2**20} MiB"


class Damage(Exception):
    """What is wrong with a chunk. Whoever catches it knows which one it is."""


class Region:
    def __init__(self, path: Path, file: BinaryIO, place: Place, reach: int | None) -> None:
        self.path = path
        self._file = file
        self.locations = {
            chunk: location
            for index, location in enumerate(self._read_header())
            if location
            and is_within(chunk := (place[0] * 32 + index % 32, place[1] * 32 + index // 32), reach)
        }

    def _read_header(self) -> list[int]:
        header = self._file.read(SECTOR)
        if 0 < len(header) < SECTOR:
            raise WorldError(f"{self.path}: its header is cut short.")
        return [location for (location,) in struct.iter_unpack(">I", header)]

    def error(self, chunk: Place, problem: object) -> WorldError:
        return WorldError(f"{self.path}, chunk {chunk[0]},{chunk[1]}: {problem}.")

    def stored(self, chunk: Place) -> tuple[int, bytes]:
        """A chunk's type of compression, and its payload."""
        sector, sectors = divmod(self.locations[chunk], 256)
        if sector < 2 or sectors == 0:
            raise Damage("its entry in the header is not valid")
        self._file.seek(sector * SECTOR)
        # The last chunk of a file need not fill its sectors.
        data = self._file.read(sectors * SECTOR)
        length = int.from_bytes(data[:4], "big")
        if len(data) < 5 or len(data) < 4 + length <= sectors * SECTOR:
            raise Damage("the file ends before the chunk does")
        if not 0 < length <= len(data) - 4:
            raise Damage(f"its length of {length:,} bytes does not fit its sectors")
        if not data[4] & EXTERNAL:
            return data[4], data[5 : 4 + length]
        external = self.path.with_name(f"c.{chunk[0]}.{chunk[1]}.mcc")
        if not external.is_file():
            raise Damage(f"{external.name} is missing")
        if external.stat().st_size > MAX_CHUNK_BYTES:
            raise Damage(_TOO_LARGE)
        return data[4] - EXTERNAL, external.read_bytes()


class _LinearRegion(Region):
    def _read_header(self) -> list[int]:
        self._chunks = linear_chunks(self.path)
        return [index + 1 if index in self._chunks else 0 for index in range(32 * 32)]

    def stored(self, chunk: Place) -> tuple[int, bytes]:
        return UNCOMPRESSED, self._chunks[self.locations[chunk] - 1]


@contextlib.contextmanager
def open_region(path: Path, place: Place, reach: int | None = None) -> Iterator[Region]:
    try:
        with path.open("rb", buffering=0) as file:
            yield (_LinearRegion if path.suffix == ".linear" else Region)(path, file, place, reach)
    except OSError as error:
        raise WorldError(f"{error.filename or path} cannot be read: {error.strerror}.") from None


def inflate(compression: int, payload: bytes) -> bytes | bytearray:
    if compression == ZLIB:
        # libdeflate is fastest, but needs a size beforehand and does not say why it failed.
        with contextlib.suppress(deflate.DeflateError):
            inflated: bytearray = deflate.zlib_decompress(payload, _USUAL_CHUNK_BYTES)
            return inflated
        return _inflate_stream(payload, zlib.MAX_WBITS)
    if compression == GZIP:
        return _inflate_stream(payload, 16 + zlib.MAX_WBITS)
    if compression == LZ4:
        return _inflate_lz4(payload)
    if compression == UNCOMPRESSED:
        return payload
    raise Damage(f"its compression type {compression} is unknown")


def _inflate_stream(payload: bytes, window: int) -> bytes:
    stream = zlib.decompressobj(window)
    try:
        data = stream.decompress(payload, MAX_CHUNK_BYTES + 1)
    except zlib.error as error:
        raise Damage(f"its compressed data is corrupt ({error})") from None
    if len(data) > MAX_CHUNK_BYTES:
        raise Damage(_TOO_LARGE)
    if not stream.eof:
        raise Damage("its compressed data is cut short")
    return data


def _inflate_lz4(payload: bytes) -> bytearray:
    """Inflates lz4-java's stream of blocks, which is not the LZ4 frame format."""
    data, at = bytearray(), 0
    while at + _LZ4_HEADER.size <= len(payload):
        magic, token, packed_size, size, _ = _LZ4_HEADER.unpack_from(payload, at)
        at += _LZ4_HEADER.size + packed_size
        if magic != b"LZ4Block" or token & 0xF0 not in (_LZ4_STORED, _LZ4_COMPRESSED):
            raise Damage("an LZ4 block has a corrupt header")
        if size == packed_size == 0:
            return data
        if len(data) + size > MAX_CHUNK_BYTES:
            raise Damage(_TOO_LARGE)
        block = payload[at - packed_size : at]
        try:
            if token & 0xF0 == _LZ4_COMPRESSED:
                block = lz4.block.decompress(block, uncompressed_size=size)
        except lz4.block.LZ4BlockError:
            raise Damage("an LZ4 block is corrupt") from None
        if len(block) != size:
            raise Damage("an LZ4 block has the wrong length")
        data += block
    raise Damage("its compressed data is cut short")
