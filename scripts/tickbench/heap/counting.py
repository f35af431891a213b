"""From a dump to its census."""

import gzip
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import get_args

import numpy as np

from tickbench.base.errors import UserError
from tickbench.heap import dominators as walks
from tickbench.heap.census import Census, Holder, Pattern, Waste
from tickbench.heap.graph import MOST_INSTANCES, NO_FIELD, UNREACHED, Array, Graph, Savings
from tickbench.heap.hprof import read_hprof
from tickbench.heap.hprof_file import MAGIC, opened
from tickbench.heap.v8 import WASM_MEMORY, read_snapshot

OwnerOf = Callable[[str], str | None]
_LEAST_BYTES, _MOST_LISTED, _LONGEST_PATH = 2**15, 300, 3
_PATTERNS: tuple[Pattern, ...] = get_args(Pattern)


def read_graph(file: Path) -> Graph:
    try:
        with opened(file) as stream:
            opening = stream.read(64)
        if opening.startswith(MAGIC):
            return read_hprof(file)
        if re.match(rb'\s*\{\s*"snapshot"', opening):
            return read_snapshot(file)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise UserError(f"{file} is cut short or damaged.") from None
    raise UserError(
        f"{file} is neither a JVM's heap dump (.hprof) nor V8's (.heapsnapshot). To make one, "
        "run 'jcmd PID GC.heap_dump heap.hprof', or '/spark heapdump' in the game."
    )


def census_of(graph: Graph, owner_of: OwnerOf = lambda java_class: None) -> Census:
    """Uses the graph up, since a large heap leaves no room for all its arrays at once."""
    return _Counting(graph, owner_of).census()


def _sums(keys: Array, values: Array, count: int) -> Array:
    """As np.bincount, which would copy both arrays at twice their width."""
    sums = np.zeros(count, np.int64)
    for first in range(0, len(keys), step := 2**20):
        weights = values[first : first + step]
        sums += np.bincount(keys[first : first + step], weights, count).astype(np.int64)
    return sums


def _largest(sizes: Array, by: Array | None = None) -> list[int]:
    listed = np.flatnonzero(sizes >= _LEAST_BYTES)
    ranks = (sizes if by is None else by)[listed]
    return [int(at) for at in listed[np.argsort(-ranks, kind="stable")][:_MOST_LISTED]]


class _Counting:
    def __init__(self, graph: Graph, owner_of: OwnerOf) -> None:
        self._graph, self._fields, self._owner_of = graph, graph.fields, owner_of

    def census(self) -> Census:
        graph, count = self._graph, len(self._fields)
        is_telling = np.array([each.is_telling for each in self._fields])
        is_rare = is_telling & [each.instances <= MOST_INSTANCES for each in self._fields]

        owners = walks.nearest_fields(graph.edges, is_telling)
        is_reached = owners != UNREACHED
        savings = graph.savings(is_reached)
        objects = int(np.count_nonzero(graph.sizes[is_reached]))
        wasters = owners[savings.nodes]
        owners -= UNREACHED
        unreachable, _, *by_field = _sums(owners, graph.sizes, count - UNREACHED).tolist()
        del owners, is_reached

        nearest = walks.nearest_fields(graph.edges, is_rare)
        waste = list(self._waste(savings, wasters, nearest[savings.nodes]))
        del savings, wasters
        rare = walks.references_through(graph.edges, is_rare)
        graph.edges = graph.edges._replace(types=rare[:0, 0].copy())
        numbers, parents, joins = walks.search(graph.edges)
        del graph.edges
        rare[:, :2] = numbers[rare[:, :2]]
        numbers[numbers == UNREACHED] = len(parents)
        nearest, graph.sizes = (
            _in_order(each, numbers, len(parents)) for each in (nearest, graph.sizes)
        )
        del numbers
        dominator = walks.dominators(parents, joins)
        del joins

        holders = np.full(len(dominator), NO_FIELD, np.int32)
        rare = rare[rare[:, 0] != UNREACHED]
        rare = rare[dominator[rare[:, 1]] == rare[:, 0]]
        holders[rare[:, 1]] = rare[:, 2]
        walks.hand_down(dominator, nearest, holders, count)
        del nearest
        listed = list(self._holders(dominator, holders))
        addons: Counter[str] = Counter()
        for each in listed:
            addons.update({each.addon: each.own_bytes} if each.addon else {})
        fields: Counter[str] = Counter()
        for at in _largest(np.array(by_field)):
            fields[self._fields[at].name] += by_field[at]
        return Census(
            total_bytes=sum(by_field),
            objects=objects,
            unreachable_bytes=unreachable,
            holders=listed,
            waste=waste,
            fields=fields,
            wasm_bytes=fields[WASM_MEMORY.name],
            addons=dict(addons.most_common()),
        )

    def _addon(self, *fields: int) -> str | None:
        classes = (self._fields[at].of_class for at in fields)
        named = (self._owner_of(name) or self._graph.addons.get(name) for name in classes)
        return next(filter(None, named), None)

    def _waste(self, savings: Savings, wasters: Array, nearest: Array) -> Iterator[Waste]:
        keys, count = wasters * len(_PATTERNS) + savings.patterns, len(self._fields)
        sizes = _sums(keys, savings.sizes, count * len(_PATTERNS))
        for key in _largest(sizes):
            field, pattern = divmod(key, len(_PATTERNS))
            own = np.flatnonzero(keys == key)
            above = _sums(nearest[own], savings.sizes[own], count)
            path = [int(above.argmax())] * bool(above.max() > 0.9 * sizes[key]) + [field]
            yield Waste(
                pattern=_PATTERNS[pattern],
                holder=" > ".join(self._fields[at].name for at in dict.fromkeys(path)),
                addon=self._addon(*path),
                objects=len(own),
                bytes=int(sizes[key]),
            )

    def _holders(self, dominator: Array, holders: Array) -> Iterator[Holder]:
        count, retained = len(self._fields), self._graph.sizes.astype(np.int64)
        own = _sums(holders[1:], retained[1:], 2 * count)
        walks.add_up(dominator, retained)
        tops = np.flatnonzero(holders != holders[dominator])
        tops = tops[np.argsort(retained[tops])]
        whole = _sums(holders[tops], retained[tops], 2 * count)
        above = np.full(2 * count, NO_FIELD)
        above[holders[tops]] = holders[dominator[tops]]  # that of each holder's largest part stays

        def name(holder: int) -> str:
            return self._fields[holder % count].name + " (shared with others)" * (holder >= count)

        for holder in _largest(whole, own):
            path = [holder]
            while (next_up := int(above[path[-1]])) != NO_FIELD and next_up not in path:
                path.append(next_up)
            shown = [at for at in path[1:] if at < count and self._fields[at].of_class]
            yield Holder(
                holder=" > ".join(map(name, [holder, *shown][:_LONGEST_PATH][::-1])),
                field=name(holder),
                addon=self._addon(*(at % count for at in path)),
                retained_bytes=int(whole[holder]),
                own_bytes=int(own[holder]),
            )


def _in_order(values: Array, numbers: Array, reached: int) -> Array:
    """The values by the search's numbers. Unreached objects have the number `reached`."""
    moved = np.empty(reached + 1, values.dtype)
    for first in range(0, len(values), step := 2**20):
        moved[numbers[first : first + step]] = values[first : first + step]
    return moved[:-1]
