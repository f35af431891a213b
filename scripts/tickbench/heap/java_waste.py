"""What a mend would save of each array of a JVM's heap. An array counts for one pattern only."""

from typing import NamedTuple

import numpy as np

from tickbench.base.compiled import compiled
from tickbench.heap.graph import DUPLICATE, END, NARROW, NULL, SPARE, UNIFORM, Array, Edges, Savings
from tickbench.heap.hprof_scan import ONE_VALUE, WIDE

PLAIN, LIST, HASH_TABLE, STRING = range(4)
_SOUND, _TEXT, _IN_USE = 4, 5, 6
_LEAST_ELEMENTS, _LEAST_BYTES = 16, 64
_LOAD_FACTOR = 0.75


class Traits(NamedTuple):
    roles: Array
    widths: Array
    """The bytes of an element, by type. 0 for a type that is no array."""
    header: int
    sizes: Array
    fills: Array
    bits: Array
    hashes: Array
    hashed: Array


def savings_in(edges: Edges, traits: Traits, is_reached: Array) -> Savings:
    patterns = np.full(len(is_reached), _SOUND, np.uint8)
    saved = np.zeros(len(is_reached), np.uint32)
    _find_spare_room(edges, traits, is_reached, patterns, saved)
    _find_the_rest(edges, traits, is_reached, np.argsort(traits.hashes), patterns, saved)
    nodes = np.flatnonzero(patterns < _SOUND).astype(np.int32)
    return Savings(nodes, patterns[nodes], saved[nodes])


@compiled
def _aligned(size: int) -> int:
    return size + 7 & -8


@compiled
def _find_spare_room(
    edges: Edges, traits: Traits, is_reached: Array, patterns: Array, saved: Array
) -> None:
    """Growing leaves an array up to half empty, so only an emptier one counts."""
    for node in range(len(is_reached)):
        role = traits.roles[edges.types[node]]
        if role == PLAIN or not is_reached[node]:
            continue
        edge = np.int64(edges.starts[node])
        while edges.targets[edge] != END:
            array = edges.targets[edge]
            edge += 1
            width = 0 if array == NULL else traits.widths[edges.types[array]]
            if not width:
                continue
            if role == STRING:  # Sharing one string saves its object too.
                patterns[array], saved[array] = _TEXT, traits.sizes[node]
                continue
            needed = max(traits.fills[node], traits.fills[array])
            if role == HASH_TABLE:
                entries, first = 0, np.int64(edges.starts[array])
                while edges.targets[first + entries] != END:
                    entries += 1
                entries = max(entries, traits.fills[node])
                needed = min(entries, 1)
                while needed * _LOAD_FACTOR < entries:
                    needed *= 2
            spare = traits.sizes[array] - _aligned(traits.header + needed * width)
            if patterns[array] == SPARE:  # several collections share it
                spare = min(spare, saved[array])
            if spare < max(8, needed * width - 7) or patterns[array] == _IN_USE:
                patterns[array], saved[array] = _IN_USE, 0
            else:
                patterns[array], saved[array] = SPARE, spare


@compiled
def _find_the_rest(
    edges: Edges, traits: Traits, is_reached: Array, by_hash: Array, patterns: Array, saved: Array
) -> None:
    for node in range(len(is_reached)):
        is_open = is_reached[node] and patterns[node] in (_SOUND, _IN_USE)
        if is_open and traits.bits[node] == ONE_VALUE and _is_long(edges, traits, node):
            patterns[node], saved[node] = UNIFORM, traits.sizes[node]
    kept = -1
    for place in by_hash:
        node = traits.hashed[place]
        if not is_reached[node] or patterns[node] < _SOUND:
            continue
        if kept >= 0 and traits.hashes[place] == traits.hashes[kept]:
            patterns[node], saved[node] = DUPLICATE, saved[node] + traits.sizes[node]
            continue
        kept, bits = place, traits.bits[node]
        if bits != WIDE and patterns[node] != _TEXT and _is_long(edges, traits, node):
            data, width = traits.sizes[node] - traits.header, traits.widths[edges.types[node]]
            patterns[node], saved[node] = NARROW, data - _aligned(data * bits // (8 * width))


@compiled
def _is_long(edges: Edges, traits: Traits, node: int) -> bool:
    width, data = traits.widths[edges.types[node]], traits.sizes[node] - traits.header
    return bool(width and data >= max(_LEAST_BYTES, _LEAST_ELEMENTS * width))
