"""V8's heap snapshot as a graph. It has no array's content, so its only waste is equal strings."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from tickbench.base.errors import UserError
from tickbench.heap.graph import (
    DUPLICATE,
    END,
    MOST_INSTANCES,
    NO_FIELD,
    NULL,
    Array,
    Edges,
    Field,
    Graph,
    Savings,
    no_numbers,
)
from tickbench.heap.hprof_file import opened, too_large

MAX_BYTES = 2 * 2**30
# The keys of these may be data, such as players' names.
_CONTAINERS = {"Object", "Map", "Set", "WeakMap", "Array", "ArrayBuffer", "Buffer", "Promise"}
_CONTAINERS |= {"Generator", "Module"}
_LONGEST_STRING = 1024  # a snapshot cuts longer ones, which may then only seem equal
_WASM = {"Memory", "WebAssembly.Memory"}
WASM_MEMORY = Field("(Wasm memory)", instances=MOST_INSTANCES + 1)
_UNNAMED = Field("(code, modules and plain objects)")


@dataclass
class _V8Graph(Graph):
    texts: Array = field(default_factory=no_numbers)
    """For each string, a number that equal ones share. Otherwise -1."""

    def savings(self, is_reached: Array) -> Savings:
        strings = np.flatnonzero((self.texts >= 0) & is_reached)
        nodes = np.delete(strings, np.unique(self.texts[strings], return_index=True)[1])
        return Savings(nodes, np.full(len(nodes), DUPLICATE), self.sizes[nodes])


def read_snapshot(file: Path) -> Graph:
    with opened(file) as stream:
        if file.stat().st_size > MAX_BYTES or len(text := stream.read(MAX_BYTES + 1)) > MAX_BYTES:
            raise too_large(file, MAX_BYTES)
    try:
        return _graph(text)
    except (ValueError, LookupError, TypeError):
        raise UserError(f"{file} is cut short or damaged.") from None


def _graph(text: bytes) -> Graph:
    # As Python's numbers, the two tables would take ten times the file's size.
    nodes_at, edges_at = (_table_span(text, name) for name in (b"nodes", b"edges"))
    rest = text[: nodes_at.start] + text[nodes_at.stop : edges_at.start] + text[edges_at.stop :]
    snapshot = json.loads(rest.decode(errors="replace"))
    meta, strings = snapshot["snapshot"]["meta"], snapshot["strings"]
    nodes = _columns(text[nodes_at], meta["node_fields"])
    edges = _columns(text[edges_at], meta["edge_fields"])
    count = len(nodes["name"])

    def is_a(table: dict[str, Array], what: str, *sorts: str) -> Array:
        return np.isin(table["type"], [meta[f"{what}_types"][0].index(sort) for sort in sorts])

    sources = np.repeat(np.arange(count), nodes["edge_count"])
    targets = np.where(is_a(edges, "edge", "weak"), NULL, edges["to_node"] // len(nodes))
    if (
        not count
        or len(sources) != len(targets)
        or not NULL <= targets.min() <= targets.max() < count
    ):
        raise ValueError

    is_object = is_a(nodes, "node", "object")
    own = [name for name in np.unique(nodes["name"][is_object]) if _is_own(strings[name])]
    is_member = (is_object & np.isin(nodes["name"], own))[sources] & is_a(edges, "edge", "property")
    is_named = is_member | is_a(edges, "edge", "context")
    classes = np.where(is_member, nodes["name"][sources] + 1, 0)
    keys = (classes * len(strings) + edges["name_or_index"])[is_named]
    distinct, places, counts = np.unique(keys, return_inverse=True, return_counts=True)
    fields = [_UNNAMED, WASM_MEMORY]
    for key, instances in zip(distinct.tolist(), counts.tolist(), strict=True):
        owner, name = divmod(key, len(strings))
        is_telling = strings[name].isidentifier() and strings[name] != "__proto__"
        of_class = strings[owner - 1].partition(" ")[0] if owner else ""
        label = f"{of_class}.{strings[name]}" if owner else f"(variable) {strings[name]}"
        fields.append(Field(label, of_class, is_telling, instances))
    edge_fields = np.full(len(targets), NO_FIELD)
    edge_fields[is_named] = places + 2
    is_wasm = np.isin(nodes["name"], [at for at, name in enumerate(strings) if name in _WASM])
    is_wasm &= ~is_a(nodes, "node", "string", "closure", "code")
    edge_fields[is_wasm[sources] & ~is_a(edges, "edge", "property")] = fields.index(WASM_MEMORY)

    # A new root, last, refers to the snapshot's own through the field that all else falls to.
    ends = np.cumsum(nodes["edge_count"])
    starts = np.append(ends - nodes["edge_count"], len(targets)) + np.arange(count + 1)
    targets = np.append(np.insert(targets, ends, END), [0, END])
    edge_fields = np.append(np.insert(edge_fields, ends, NO_FIELD), [0, NO_FIELD])
    references = Edges(
        *(starts.astype(np.uint32), targets.astype(np.int32), count, NULL),
        *(edge_fields.astype(np.int32), no_numbers(), no_numbers(), no_numbers()),
    )
    is_whole = is_a(nodes, "node", "string") & (nodes["self_size"] < _LONGEST_STRING)
    texts = np.where(is_whole, nodes["name"] * _LONGEST_STRING + nodes["self_size"], -1)
    return _V8Graph(
        references, np.append(nodes["self_size"], 0), fields, texts=np.append(texts, -1)
    )


def _table_span(text: bytes, name: bytes) -> slice:
    if not (found := re.search(rb'"%b"\s*:\s*\[' % name, text)):
        raise ValueError
    return slice(found.end(), text.index(b"]", found.end()))


def _columns(numbers: bytes, names: Any) -> dict[str, Array]:
    table = np.fromstring(numbers, np.int64, sep=",").reshape(-1, len(names))
    return dict(zip(names, table.T, strict=True))


def _is_own(name: str) -> bool:
    name = name.partition(" ")[0]  # V8 adds where a global object is from
    is_typed_array = name.startswith(("Int", "Uint", "Float", "Big")) and name.endswith("Array")
    return name.isidentifier() and name not in {*_CONTAINERS, "system"} and not is_typed_array
