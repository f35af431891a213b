"""A dump's classes as tables for the compiled loops, and the sizes of their objects."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tickbench.heap import hprof_scan as scan
from tickbench.heap.graph import Array, Field
from tickbench.heap.hprof_file import HprofFile
from tickbench.heap.java_classes import JavaClass, spelt
from tickbench.heap.java_waste import HASH_TABLE, LIST, PLAIN, STRING

ROOT_TYPE = 1
"""The format gives this number to no primitive type."""
_FIRST_CLASS, _INT, _LONG = len(scan.WIDTHS), 10, 11
# The fields in which collections and buffers count their elements.
_COUNTS = ("size", "count", "elementCount", "baseCount", "position", "writerIndex")
_SAMPLE, _DEEPEST = 50_000, 1000


class Layout(NamedTuple):
    """How a JVM lays objects out, in bytes. A dump does not say, but its addresses show it."""

    header: int
    reference: int
    array_header: int
    alignment: int = 8


# The usual one; compact headers; then each with wide references, as under ZGC or above 32 GB.
_LAYOUTS = [
    Layout(*each) for each in [(12, 4, 16), (8, 4, 12), (12, 8, 16), (8, 8, 12), (16, 8, 24)]
]


def index_of(addresses: Array) -> scan.Index:
    buckets = len(addresses) // 8 + 1
    span = int(addresses[-1]) - int(addresses[0])
    shift = (np.int64(span) // buckets).item().bit_length()
    index = scan.Index(addresses, np.empty(buckets + 2, np.int32), shift)
    scan.fill_buckets(index)
    return index


class Types:
    def __init__(self, classes: Mapping[int, JavaClass], dump: HprofFile) -> None:
        self._classes = sorted(classes.values(), key=lambda each: each.address)
        for each in self._classes:
            each.name, each.lineage = spelt(dump.symbols[dump.class_names[each.address]]), [each]
            while parent := each.lineage[-1].parent:
                each.lineage.append(classes[parent])
                if len(each.lineage) > _DEEPEST:
                    raise dump.damaged()
        self._names = {
            name: spelt(dump.symbols[name]) for each in self._classes for name, _ in each.members
        }
        count = _FIRST_CLASS + len(classes)
        self.is_array = np.ones(count, bool)
        self.roles = np.full(count, PLAIN, np.uint8)
        self.first_slots = np.zeros(count + 1, np.int32)
        self.slot_fields: list[int] = []
        self._slot_offsets: list[int] = []
        self._count_offsets = np.full(count, -1, np.int32)
        self._lengths, self._references = np.zeros((2, count), np.int32)
        self._places: dict[Field, int] = {}
        for kind, each in enumerate(self._classes, _FIRST_CLASS):
            self._add(kind, each)

    def _add(self, kind: int, java_class: JavaClass) -> None:
        is_weak = not java_class.extends("java.lang.ref.SoftReference")
        offset = references = 0
        for owner in java_class.lineage:
            is_telling = not owner.is_of_a_library
            for symbol, sort in owner.members:
                name = self._names[symbol]
                if sort == scan.REFERENCE:
                    references += 1
                    is_referent = owner.name == "java.lang.ref.Reference" and name != "queue"
                    if not is_referent or (name == "referent" and not is_weak):
                        found = Field(f"{owner.name}.{name}", owner.name, is_telling)
                        self.slot_fields.append(self._places.setdefault(found, len(self._places)))
                        self._slot_offsets.append(offset)
                elif sort in (_INT, _LONG) and name in _COUNTS and self.roles[kind] == PLAIN:
                    self._count_offsets[kind] = offset + scan.WIDTHS[sort] - 4
                    is_hashed = any(word in owner.name for word in ("Hash", "ThreadLocalMap"))
                    self.roles[kind] = HASH_TABLE if is_hashed else LIST
                offset += scan.WIDTHS[sort]
        if java_class.name == "java.lang.String":
            self.roles[kind] = STRING
        elif java_class.extends("java.util.ArrayDeque"):
            self.roles[kind] = LIST
        self.is_array[kind] = java_class.name.startswith("[")
        self._lengths[kind], self._references[kind] = offset, references
        self.first_slots[kind + 1] = len(self.slot_fields)

    def name_of(self, kind: int) -> str:
        return self._classes[kind - _FIRST_CLASS].name if kind >= _FIRST_CLASS else ""

    def for_scanning(self) -> scan.Classes:
        index = index_of(np.array([each.address for each in self._classes], np.int64))
        offsets = np.array(self._slot_offsets, np.int32)
        return scan.Classes(index, self.first_slots, offsets, self._count_offsets, self._lengths)

    def fields(self, types: Array) -> list[Field]:
        """The instance fields, each with how many objects have it."""
        instances = np.zeros(len(self.roles), np.int64)
        np.add.at(instances, types, 1)
        by_slot = np.repeat(instances, np.diff(self.first_slots))
        counts = np.bincount(np.array(self.slot_fields, np.intp), by_slot).astype(int).tolist()
        return [each._replace(instances=n) for each, n in zip(self._places, counts, strict=True)]

    def widths(self, layout: Layout) -> Array:
        widths = self.is_array * layout.reference
        widths[:_FIRST_CLASS] = scan.WIDTHS
        return widths

    def sizes(self, layout: Layout, objects: scan.Objects, chosen: Array | slice) -> Array:
        fields = self._lengths - (8 - layout.reference) * self._references
        fixed = np.where(self.is_array, layout.array_header, layout.header + fields)
        kinds = objects.types[chosen]
        sizes = fixed[kinds] + self.widths(layout)[kinds] * objects.lengths[chosen]
        aligned: Array = np.minimum(sizes + layout.alignment - 1 & -layout.alignment, 2**32 - 8)
        return aligned

    def layout_of(self, addresses: Array, objects: scan.Objects) -> Layout:
        """The layout under which most objects end where the next begins."""
        sample = np.arange(0, len(addresses) - 1, len(addresses) // _SAMPLE + 1)
        gaps = addresses[sample + 1] - addresses[sample]
        return max(_LAYOUTS, key=lambda each: (self.sizes(each, objects, sample) == gaps).sum())
