"""The protocol's data types."""

import struct
from typing import Any

Block = tuple[int, int, int]

_NBT_NUMBERS = {1: ">b", 2: ">h", 3: ">i", 4: ">q", 5: ">f", 6: ">d"}
_NBT_ARRAYS = {7: "b", 11: "i", 12: "q"}
_NBT_STRING, _NBT_LIST, _NBT_COMPOUND = 8, 9, 10
_MAX_NBT_DEPTH = 128


class Disconnected(Exception):
    """Ends one bot. The message is the reason."""


def varint(value: int) -> bytes:
    encoded = bytearray()
    while value > 127:
        encoded.append(value & 127 | 128)
        value >>= 7
    encoded.append(value)
    return bytes(encoded)


def string(text: str) -> bytes:
    encoded = text.encode()
    return varint(len(encoded)) + encoded


def packed_block(x: int, y: int, z: int) -> bytes:
    return ((x & 0x3FFFFFF) << 38 | (z & 0x3FFFFFF) << 12 | y & 0xFFF).to_bytes(8)


def signed(value: int, bits: int) -> int:
    """The value's lowest bits, read as two's complement."""
    sign = 1 << bits - 1
    return (value & sign - 1) - (value & sign)


def varint_at(data: bytes, at: int, most_bytes: int = 5) -> tuple[int, int]:
    """The number, and where it ends. An IndexError if the data ends first."""
    value = 0
    for index in range(most_bytes):
        byte = data[at + index]
        value |= (byte & 127) << 7 * index
        if byte < 128:
            return value, at + index + 1
    raise ValueError(f"a number runs past {most_bytes} bytes")


class Reader:
    """Reads the fields of one packet."""

    def __init__(self, data: bytes, at: int = 0) -> None:
        self._data = data
        self._at = at

    @property
    def is_at_end(self) -> bool:
        return self._at >= len(self._data)

    def take(self, size: int) -> bytes:
        if not 0 <= size <= len(self._data) - self._at:
            raise IndexError
        self._at += size
        return self._data[self._at - size : self._at]

    def rest(self) -> bytes:
        return self._data[self._at :]

    def unpack(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(layout, self.take(struct.calcsize(layout)))

    def varint(self, most_bytes: int = 5) -> int:
        value, self._at = varint_at(self._data, self._at, most_bytes)
        return value

    def string(self) -> str:
        return self.take(self.varint()).decode(errors="replace")

    def block(self) -> Block:
        (packed,) = self.unpack(">q")
        return packed >> 38, signed(packed, 12), signed(packed >> 12, 26)

    def nbt(self) -> Any:
        return self._tag(self.take(1)[0], 0)

    def _tag(self, kind: int, depth: int) -> Any:
        if depth > _MAX_NBT_DEPTH:
            raise ValueError(f"its NBT is nested more than {_MAX_NBT_DEPTH} deep")
        if kind in _NBT_NUMBERS:
            return self.unpack(_NBT_NUMBERS[kind])[0]
        if kind in _NBT_ARRAYS:
            return list(self.unpack(f">{self.unpack('>I')[0]}{_NBT_ARRAYS[kind]}"))
        if kind == _NBT_STRING:
            return self.take(self.unpack(">H")[0]).decode(errors="replace")
        if kind == _NBT_LIST:
            item_kind, count = self.unpack(">Bi")
            return [self._tag(item_kind, depth + 1) for _ in range(count)]
        if kind != _NBT_COMPOUND:
            raise ValueError(f"NBT has no tag of type {kind}")
        fields = {}
        while field_kind := self.take(1)[0]:
            name = self._tag(_NBT_STRING, depth)
            fields[name] = self._tag(field_kind, depth + 1)
        return fields
