"""A JVM's heap dump as a graph. It is read twice: for the addresses, and then for the objects."""

import struct
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from tickbench.base.errors import UserError
from tickbench.heap import hprof_scan as scan
from tickbench.heap.graph import END, NULL, Array, Edges, Field, Graph, Savings, no_numbers
from tickbench.heap.hprof_file import HprofFile
from tickbench.heap.java_classes import JavaClass, addons_of, parse_class, spelt
from tickbench.heap.java_types import ROOT_TYPE, Layout, Types, index_of
from tickbench.heap.java_waste import Traits, savings_in

_STACKS, _LOADERS = "(local variables)", "(class loaders)"
_ROOTS = {2: _STACKS, 3: _STACKS, 4: _STACKS, 7: _STACKS, 6: "(threads)", 8: "(threads)"}
_BATCH = 2**18


@dataclass
class _JavaGraph(Graph):
    traits: list[Traits] = field(default_factory=list)

    def savings(self, is_reached: Array) -> Savings:
        return savings_in(self.edges, self.traits.pop(), is_reached)


def read_hprof(file: Path, layout: Layout | None = None) -> Graph:
    reader = _Reader(HprofFile(file))
    try:
        return reader.graph(layout)
    except (LookupError, OverflowError):
        raise reader.dump.damaged() from None


class _Reader:
    def __init__(self, dump: HprofFile) -> None:
        self.dump = dump
        self._classes: dict[int, JavaClass] = {}
        self._roots: dict[str, list[int]] = defaultdict(list, {_STACKS: []})
        self._most_references = 0

    def graph(self, layout: Layout | None) -> Graph:
        index = index_of(self._list())
        types = Types(self._classes, self.dump)
        roots = self._listed_roots(index.addresses)
        objects = self._read_objects(
            index, types, len(roots), sum(len(each) + 2 for _, each in roots)
        )
        root, addresses = len(index.addresses), index.addresses
        layout = layout or types.layout_of(addresses, objects)
        for first in range(0, root, _BATCH):
            batch = slice(first, min(root, first + _BATCH))
            objects.lengths[batch] = types.sizes(layout, objects, batch)

        # The root refers to a node for each static field and each sort of root.
        written = objects.counts[0]
        runs = [np.arange(len(roots)) + root + 1, *(targets for _, targets in roots)]
        for node, run in enumerate(runs, root):
            objects.starts[node], end = written, written + len(run)
            objects.targets[written:end], objects.targets[end], written = run, END, end + 1
        objects.types[root] = ROOT_TYPE
        fields = [*types.fields(objects.types), *(each for each, _ in roots)]
        first_slots = np.where(types.is_array, NULL, types.first_slots[:-1]).astype(np.int32)
        first_slots[ROOT_TYPE] = len(types.slot_fields)
        slot_fields = np.array([*types.slot_fields, *range(len(fields))[-len(roots) :]], np.int32)
        edges = Edges(
            *(objects.starts, objects.targets[:written], root, root + 1),
            *(no_numbers(), objects.types, first_slots, slot_fields),
        )
        count = objects.counts[1]
        traits = Traits(
            *(types.roles, types.widths(layout), layout.array_header, objects.lengths),
            *(objects.fills, objects.bits, objects.hashes[:count], objects.hashed[:count]),
        )
        span = int(addresses[0]), int(addresses[-1])
        addons = addons_of(self._classes, self._jdk_loaders(addresses, objects, types))
        return _JavaGraph(edges, objects.lengths, fields, addons, span, [traits])

    def _list(self) -> Array:
        """Reads the classes and the roots, and returns every object's address, in order."""
        pieces, counts = [], np.zeros(3, np.int64)

        def take(data: Array, limit: int) -> int:
            addresses, others = (np.empty(limit // 9 + 1, np.int64) for _ in range(2))
            used = scan.list_records(data, limit, addresses, others, counts)
            pieces.append(addresses[: counts[0]].copy())
            self._most_references += int(counts[2])
            for at in others[: counts[1]].tolist():
                if data[at] == scan.CLASS:
                    found = parse_class(data.data, at)
                    self._classes[found.address] = found
                else:
                    sort = _ROOTS.get(int(data[at]), "(native code)")
                    self._roots[sort] += struct.unpack_from(">q", data.data, at + 1)
            return used

        self.dump.read(take, with_names=True)
        if not self._classes or not any(map(len, pieces)):
            raise UserError(f"{self.dump.file} holds no heap.")
        addresses = np.concatenate(pieces)
        addresses.sort()
        return addresses

    def _listed_roots(self, addresses: Array) -> list[tuple[Field, Array]]:
        self._roots[_LOADERS] = [*{each.loader for each in self._classes.values()}]
        named = [(Field(sort), targets) for sort, targets in self._roots.items()]
        named += [
            (Field(f"{each.name}.{spelt(self.dump.symbols[name])}", each.name), [target])
            for each in self._classes.values()
            for name, target in each.statics
            if target
        ]
        nodes = _nodes_at(addresses, [target for _, targets in named for target in targets])
        ends = np.cumsum([len(targets) for _, targets in named])
        return [(each, run) for (each, _), run in zip(named, np.split(nodes, ends), strict=False)]

    def _read_objects(self, index: scan.Index, types: Types, roots: int, room: int) -> scan.Objects:
        count = len(index.addresses) + 1 + roots
        objects = scan.Objects(
            types=np.zeros(count, np.int32),
            lengths=np.zeros(count, np.uint32),
            starts=np.zeros(count, np.uint32),
            fills=np.zeros(count, np.uint32),
            bits=np.zeros(count, np.uint8),
            targets=np.empty(self._most_references + room + 2, np.int32),
            hashes=np.empty(count, np.uint64),
            hashed=np.empty(count, np.int32),
            counts=np.array([1, 0]),
        )
        objects.targets[0] = END  # the run of every object that refers to none
        classes = types.for_scanning()
        self.dump.read(lambda data, limit: scan.read_objects(data, limit, index, classes, objects))
        return objects

    def _jdk_loaders(self, addresses: Array, objects: scan.Objects, types: Types) -> set[int]:
        loaders = self._roots[_LOADERS]
        return {0} | {
            loader
            for loader, node in zip(loaders, _nodes_at(addresses, loaders), strict=True)
            if node != NULL and types.name_of(objects.types[node]).startswith(("jdk.", "sun."))
        }


def _nodes_at(addresses: Array, wanted: list[int]) -> Array:
    places = np.searchsorted(addresses, wanted).clip(max=len(addresses) - 1)
    return np.where(addresses[places] == wanted, places, NULL)
