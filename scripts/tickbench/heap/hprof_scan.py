"""The loops over an .hprof file's heap records. OpenJDK's heapDumper.cpp describes the format."""

from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic

from tickbench.base.compiled import compiled
from tickbench.heap.graph import END, NULL, Array

CLASS, INSTANCE, OBJECT_ARRAY, PRIMITIVE_ARRAY = 0x20, 0x21, 0x22, 0x23
REFERENCE, BOOLEAN, FLOAT, DOUBLE = 2, 4, 6, 7
WIDTHS = (0, 0, 8, 0, 1, 2, 4, 8, 1, 2, 4, 8)
"""The bytes of a value in the file, by its type. A 64-bit JVM writes 8 for a reference."""
DAMAGED = -1
ONE_VALUE, WIDE = 0, 64
"""Values of `Objects.bits`: an array whose elements are all equal, and one that needs its width."""
SLACK = 32
"""The loops may read this far past their data."""
# The length of a root's record, by its tag.
_ROOT_LENGTHS = (0, 17, 17, 17, 13, 9, 13, 9, 17)
_UNKNOWN_ROOT = 0xFF


class Index(NamedTuple):
    """Finds an address among sorted ones: `firsts` has the place of each bucket's first."""

    addresses: Array
    firsts: Array
    shift: int


class Classes(NamedTuple):
    """By type. The first types are the primitive arrays, under their numbers in the format."""

    places: Index
    first_slots: Array
    slot_offsets: Array
    count_offsets: Array
    """Where an instance says how many elements it has, or -1."""
    lengths: Array
    """The bytes of an instance's fields in the file."""


class Objects(NamedTuple):
    types: Array
    lengths: Array
    starts: Array
    fills: Array
    """The elements in use: an instance's own count, or an array's without its empty end."""
    bits: Array
    targets: Array
    hashes: Array
    hashed: Array
    counts: Array
    """How many targets and hashes have been written."""


@intrinsic  # type: ignore[untyped-decorator]
def _load(_: Any, data: Any, at: Any) -> Any:
    """Eight big-endian bytes from any place, in one instruction."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        pointer = builder.gep(array.data, [arguments[1]])
        wide = context.get_value_type(types.int64).as_pointer()
        return builder.bswap(builder.load(builder.bitcast(pointer, wide), align=1))

    return types.int64(data, types.int64), generate


@compiled
def _number(data: Array, at: int, width: int) -> int:
    return int(_load(data, at) >> 64 - 8 * width & (1 << 8 * width) - 1)


@compiled
def _end_of(data: Array, at: int, limit: int) -> int:
    """Where the record ends, which may be past `limit`, or DAMAGED."""
    tag = data[at]
    if tag == INSTANCE:
        return at + 25 + _number(data, at + 21, 4)
    if tag == OBJECT_ARRAY:
        return at + 25 + 8 * _number(data, at + 13, 4)
    if tag == PRIMITIVE_ARRAY:
        if at + 18 > limit:
            return at + 18
        kind = data[at + 17]
        is_known = BOOLEAN <= kind < len(WIDTHS)
        return at + 18 + WIDTHS[kind] * _number(data, at + 13, 4) if is_known else DAMAGED
    if tag != CLASS:
        if 0 < tag < len(_ROOT_LENGTHS):
            return at + _ROOT_LENGTHS[tag]
        return at + 9 if tag == _UNKNOWN_ROOT else DAMAGED
    at += 65
    for key_width in (2, 8):  # the constant pool, and then the static fields
        at += 2
        for _ in range(_number(data, at - 2, 2) if at <= limit else 0):
            at += key_width + 1
            if at > limit:
                return at
            if data[at - 1] >= len(WIDTHS) or not WIDTHS[data[at - 1]]:
                return DAMAGED
            at += WIDTHS[data[at - 1]]
    return at + 2 + (9 * _number(data, at, 2) if at < limit else 0)


@compiled
def list_records(data: Array, limit: int, addresses: Array, others: Array, counts: Array) -> int:
    """Lists whole objects' addresses, and where classes and roots are. Returns the bytes read.

    `counts` gets the two lists' lengths, and the most references that the objects can have.
    """
    at = 0
    counts[:] = 0
    while at < limit:
        end = _end_of(data, at, limit)
        if end > limit:
            break
        if end == DAMAGED:
            return DAMAGED
        if INSTANCE <= data[at] <= PRIMITIVE_ARRAY:
            addresses[counts[0]] = _load(data, at + 1)
            counts[0] += 1
            counts[2] += 0 if data[at] == PRIMITIVE_ARRAY else (end - at - 25) // 8 + 1
        else:
            others[counts[1]] = at
            counts[1] += 1
        at = end
    return at


@compiled
def fill_buckets(index: Index) -> None:
    bucket = 0
    for place in range(len(index.addresses)):
        while bucket <= index.addresses[place] - index.addresses[0] >> index.shift:
            index.firsts[bucket] = place
            bucket += 1
    index.firsts[bucket:] = len(index.addresses)


@compiled
def _find(index: Index, address: int) -> int:
    addresses = index.addresses
    if address < addresses[0] or address > addresses[-1]:
        return NULL
    bucket = address - addresses[0] >> index.shift
    low, high = np.int64(index.firsts[bucket]), np.int64(index.firsts[bucket + 1])
    while low < high:
        middle = low + high >> 1
        if addresses[middle] < address:
            low = middle + 1
        else:
            high = middle
    return int(low) if addresses[low] == address else NULL


@compiled
def read_objects(data: Array, limit: int, index: Index, classes: Classes, into: Objects) -> int:
    """Stores each whole object's type, references and traits. Returns the bytes read."""
    at, written = 0, into.counts[0]
    while at < limit:
        end = _end_of(data, at, limit)
        if end > limit:
            break
        tag = data[at]
        # The first reading made room, so there is too little only if the file has changed.
        is_full = written + (end - at - 25) // 8 >= len(into.targets) and tag != PRIMITIVE_ARRAY
        if end == DAMAGED or (is_full and tag > CLASS) or into.counts[1] > len(index.addresses):
            return DAMAGED
        if INSTANCE <= tag <= PRIMITIVE_ARRAY:
            node = _find(index, _load(data, at + 1))
            if node == NULL:
                return DAMAGED
            if tag == PRIMITIVE_ARRAY:
                _read_primitives(data, at, node, into)
                at = end
                continue
            place = _find(classes.places, _load(data, at + (13 if tag == INSTANCE else 17)))
            kind, first = len(WIDTHS) + place, written
            if place == NULL or (tag == INSTANCE and classes.lengths[kind] != end - at - 25):
                return DAMAGED
            into.types[node] = kind
            if tag == INSTANCE:
                for slot in range(classes.first_slots[kind], classes.first_slots[kind + 1]):
                    address = _load(data, at + 25 + classes.slot_offsets[slot])
                    into.targets[written] = _find(index, address)
                    written += 1
                while written > first and into.targets[written - 1] == NULL:
                    written -= 1
                if classes.count_offsets[kind] >= 0:
                    into.fills[node] = _number(data, at + 25 + classes.count_offsets[kind], 4)
            else:
                written = _read_references(data, at, node, index, into, written)
            if written > first:
                into.starts[node], into.targets[written] = first, END
                written += 1
        at = end
    into.counts[0] = written
    return at


@compiled
def _read_references(
    data: Array, at: int, node: int, index: Index, into: Objects, written: int
) -> int:
    length, first, last, differs = _number(data, at + 13, 4), -1, -2, 0
    for element in range(length):
        address = _load(data, at + 25 + 8 * element)
        differs |= address ^ _load(data, at + 25)
        if address:
            first, last = element if first < 0 else first, element
            into.targets[written] = _find(index, address)
            written += 1
    into.lengths[node], into.fills[node] = length, last - first + 1
    into.bits[node] = WIDE if differs else ONE_VALUE
    return written


@compiled
def _read_primitives(data: Array, at: int, node: int, into: Objects) -> None:
    length, kind = _number(data, at + 13, 4), data[at + 17]
    width, start = WIDTHS[kind], at + 18
    size, first = length * width, _load(data, start)
    unit = 8 * width
    differs = first ^ (first << unit | _number(data, start, width)) if width < 8 else 0
    digest, ones, used = np.uint64(16 * length + kind), 0, 0
    for offset in range(0, size, 8):
        kept = -1 << 8 * max(0, offset + 8 - size)
        word = _load(data, start + offset) & kept
        differs |= word ^ first & kept
        ones |= word
        used = offset + 8 if word else used
        digest = (digest ^ digest >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15)
        digest = (digest ^ np.uint64(word)) * np.uint64(0xBF58476D1CE4E5B9)
    for half in (32, 16, 8):
        if half >= unit:
            ones = (ones | ones >> half) & (1 << half) - 1
    bits = 1
    while bits < unit and ones >> bits:
        bits *= 2
    is_narrow = bits < unit and kind not in (BOOLEAN, FLOAT, DOUBLE)
    into.bits[node] = ONE_VALUE if not differs else bits if is_narrow else WIDE
    into.types[node], into.lengths[node], into.fills[node] = kind, length, min(used, size) // width
    into.hashes[into.counts[1]], into.hashed[into.counts[1]] = digest, node
    into.counts[1] += 1
