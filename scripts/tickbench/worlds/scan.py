"""Finds the status, palettes and block data in a chunk's NBT, without building any objects.

Every read goes through `_unsigned` or `_advance`, which check it against the chunk's length.
"""

import functools

import numpy as np
from numpy.typing import NDArray

from tickbench.base.compiled import Bytes, Ints, compiled
from tickbench.worlds.regions import Damage

MAX_DEPTH = 512
END, BYTE, INT, BYTE_ARRAY, STRING, LIST, COMPOUND, INT_ARRAY, LONG_ARRAY = (
    0, 1, 3, 7, 8, 9, 10, 11, 12,
)  # fmt: skip
SECTION_ROWS = 256
"""A section's row is its Y plus half of this."""
SECTION_COLUMNS = 6
FIRST_ENTRY, ENTRIES, DATA_AT, LONGS, SKY_LIGHT_AT, BLOCK_LIGHT_AT = range(SECTION_COLUMNS)
"""The columns of a section's row. Light is at its array's length, or at 0 if there is none."""

_MAX_PALETTE = 8192
_FNV_START, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


def _key(name: bytes) -> np.uint64:
    """A name's hash, as `_hash` computes it."""
    return np.uint64(
        functools.reduce(lambda h, b: (h ^ b) * int(_FNV_PRIME) % 2**64, name, int(_FNV_START))
    )


_VERSION, _LEVEL, _Y, _BLOCK_STATES = map(_key, (b"DataVersion", b"Level", b"Y", b"block_states"))
_SKY_LIGHT, _BLOCK_LIGHT = _key(b"SkyLight"), _key(b"BlockLight")
_STATUS = _key(b"Status"), _key(b"status")
_SECTIONS = _key(b"sections"), _key(b"Sections")
_PALETTE = _key(b"palette"), _key(b"Palette")
_DATA = _key(b"data"), _key(b"BlockStates")


@compiled
def _advance(data: Bytes, at: int, length: int) -> int:
    if length > len(data) - at:
        raise Damage("its NBT is cut short, or holds a wrong length")
    return at + length


@compiled
def _unsigned(data: Bytes, at: int, size: int) -> tuple[int, int]:
    """Reads an unsigned number, and returns it with the place after it."""
    end, value = _advance(data, at, size), 0
    for index in range(size):
        value = value << 8 | data[np.uint64(at + index)]
    return value, end


@compiled
def _hash(data: Bytes, start: int, end: int) -> np.uint64:
    value = _FNV_START
    for byte in data[start:end]:
        value = (value ^ np.uint64(byte)) * _FNV_PRIME
    return value


@compiled
def _field(data: Bytes, at: int) -> tuple[int, np.uint64, int]:
    """The tag, the hash of the name and the place of the value of a compound's next field."""
    tag, at = _unsigned(data, at, 1)
    if tag == END:
        return tag, _FNV_START, at
    length, at = _unsigned(data, at, 2)
    end = _advance(data, at, length)
    return tag, _hash(data, at, end), end


@compiled
def _require(tag: int, expected: int) -> None:
    if tag != expected:
        raise Damage("a field of its NBT has the wrong type")


@compiled
def _number_size(tag: int) -> int:
    return (1, 2, 4, 8, 4, 8)[tag - 1]


@compiled
def _skip(data: Bytes, at: int, tag: int, depth: int, stack: Ints) -> int:
    """Returns the place after a value. `stack` has each open list's tag and items left."""
    outermost = depth
    while True:
        if END < tag < BYTE_ARRAY:
            at = _advance(data, at, _number_size(tag))
        elif tag in (STRING, BYTE_ARRAY, INT_ARRAY, LONG_ARRAY):
            count, at = _unsigned(data, at, 2 if tag == STRING else 4)
            at = _advance(data, at, count * (8 if tag == LONG_ARRAY else 4 if tag > LIST else 1))
        elif tag in (LIST, COMPOUND):
            if depth >= MAX_DEPTH:
                raise Damage("its NBT is nested deeper than 512")
            item, count = END, -1
            if tag == LIST:
                item, at = _unsigned(data, at, 1)
                count, at = _unsigned(data, at, 4)
                if END < item < BYTE_ARRAY:
                    at, count = _advance(data, at, count * _number_size(item)), 0
            stack[depth, 0], stack[depth, 1] = item, count
            depth += 1
        else:
            raise Damage("its NBT has an unknown tag")

        while depth > outermost:
            left = stack[depth - 1, 1]
            if left > 0:
                tag, stack[depth - 1, 1] = stack[depth - 1, 0], left - 1
                break
            if left < 0:
                tag, at = _unsigned(data, at, 1)
                if tag != END:
                    length, at = _unsigned(data, at, 2)
                    at = _advance(data, at, length)
                    break
            depth -= 1
        else:
            return at


@compiled
def _scan_section(
    data: Bytes, at: int, depth: int, sections: Ints, entries: Ints, used: int, stack: Ints
) -> tuple[int, int]:
    """Returns the place after it, and the rows of `entries` now used."""
    row, first, data_at, longs, has_blocks = -1, used, 0, 0, False
    sky_light_at, block_light_at = 0, 0
    inner = 0  # 1 within block_states; before 1.18 its fields lay in the section itself
    while inner >= 0:
        tag, key, at = _field(data, at)
        if tag == END:
            inner -= 1
        elif key == _BLOCK_STATES and inner == 0:
            _require(tag, COMPOUND)
            inner, has_blocks = 1, True
        elif key == _Y and inner == 0:
            _require(INT if tag == BYTE else tag, INT)
            y, at = _unsigned(data, at, _number_size(tag))
            row = (y + SECTION_ROWS // 2) % (1 << 8 * _number_size(tag))
        elif key in _DATA:
            _require(tag, LONG_ARRAY)
            longs, data_at = _unsigned(data, at, 4)
            at, has_blocks = _advance(data, data_at, 8 * longs), True
        elif key in _PALETTE:
            _require(tag, LIST)
            item, at = _unsigned(data, at, 1)
            count, at = _unsigned(data, at, 4)
            if used > first or count > min(_MAX_PALETTE, len(entries) - used):
                raise Damage("a palette is too long, or is there twice")
            for _ in range(count):
                end = _skip(data, at, item, depth + inner + 1, stack)
                entries[used, 0], entries[used, 1], entries[used, 2] = item, at, end
                at, used = end, used + 1
            has_blocks = True
        else:
            if tag == BYTE_ARRAY:
                sky_light_at = at if key == _SKY_LIGHT else sky_light_at
                block_light_at = at if key == _BLOCK_LIGHT else block_light_at
            at = _skip(data, at, tag, depth + inner, stack)
    if 0 <= row < SECTION_ROWS:
        sections[row, SKY_LIGHT_AT], sections[row, BLOCK_LIGHT_AT] = sky_light_at, block_light_at
    if has_blocks:
        if used == first:
            raise Damage("a section has no palette")
        if not 0 <= row < SECTION_ROWS or sections[row, ENTRIES]:
            raise Damage("a section's Y is missing, out of range or there twice")
        sections[row, FIRST_ENTRY], sections[row, ENTRIES] = first, used - first
        sections[row, DATA_AT], sections[row, LONGS] = data_at, longs
    return at, used


@compiled
def scan_chunk(
    data: Bytes, sections: Ints, entries: Ints, stack: Ints
) -> tuple[int, int, int, int]:
    """Fills `sections`, and `entries` with the tag, start and end of each palette entry.

    Returns the DataVersion, the start and end of the status, and the number of entries, which is
    -1 without a list of sections. Bytes after the root are left alone: flying-squid writes some.
    """
    for row in range(SECTION_ROWS):
        sections[row, ENTRIES] = sections[row, SKY_LIGHT_AT] = sections[row, BLOCK_LIGHT_AT] = 0
    tag, key, at = _field(data, 0)
    _require(tag, COMPOUND)
    version, status_at, status_end, used = 0, 0, 0, -1
    depth = 1  # 2 within Level, which held nearly everything before 1.18
    while depth:
        tag, key, at = _field(data, at)
        if tag == END:
            depth -= 1
        elif key == _LEVEL and depth == 1 and tag == COMPOUND:
            depth = 2
        elif key == _VERSION and depth == 1:
            _require(tag, INT)
            version, at = _unsigned(data, at, 4)
        elif key in _STATUS:
            _require(tag, STRING)
            length, status_at = _unsigned(data, at, 2)
            at = status_end = _advance(data, status_at, length)
        elif key in _SECTIONS:
            _require(tag, LIST)
            item, at = _unsigned(data, at, 1)
            count, at = _unsigned(data, at, 4)
            used = max(used, 0)
            for _ in range(count):
                _require(item, COMPOUND)
                at, used = _scan_section(data, at, depth + 2, sections, entries, used, stack)
        else:
            at = _skip(data, at, tag, depth, stack)
    return version, status_at, status_end, used


@compiled
def _hash_entry(data: Bytes, tag: int, start: int, end: int) -> np.uint64:
    """Hashes a palette entry, eight bytes at a step, since entries are long."""
    value, rest = np.uint64(tag), end - (end - start) % 8
    for at in range(start, rest, 8):
        value = (value ^ np.uint64(_unsigned(data, at, 8)[0])) * _GOLDEN_RATIO
        value ^= value >> np.uint64(29)
    return value * _GOLDEN_RATIO ^ _hash(data, rest, end)


@compiled
def look_up_entries(
    data: Bytes,
    entries: Ints,
    first: int,
    end: int,
    keys: NDArray[np.uint64],
    known: Ints,
    codes: Ints,
) -> tuple[int, np.uint64]:
    """Gives entries the codes that `known` has for the sorted `keys`, until one is not there.

    Returns that entry's index and key, or else `end`. A key is 64 bits of hash, so that a clash
    among all the game's states has a chance of about one in 10^10.
    """
    for index in range(first, end):
        key = _hash_entry(data, entries[index, 0], entries[index, 1], entries[index, 2])
        low, high = 0, len(keys)
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if keys[middle] < key else (low, middle)
        if low == len(keys) or keys[low] != key:
            return index, key
        codes[index] = known[low]
    return end, _FNV_START
