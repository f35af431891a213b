"""What holds the memory of a V8 heap snapshot.

By its own type nearly all of it is arrays and buffers, which tells nothing. So each object counts
for the nearest instance of a program's own class on its shortest path from the roots.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

UNOWNED = "(code, modules and plain objects)"
_ROOT = 0
_CONTAINERS = {"Object", "Map", "Set", "WeakMap", "Array", "ArrayBuffer", "Buffer", "Promise"}
_CONTAINERS |= {"Generator", "global", "process", "Module"}

Integers = NDArray[np.int64]


def bytes_by_holder(file: Path) -> dict[str, int]:
    snapshot = json.loads(file.read_bytes())
    meta, strings = snapshot["snapshot"]["meta"], snapshot["strings"]
    nodes, edges = (_columns(snapshot, what) for what in ("node", "edge"))
    count = len(nodes["name"])

    strong = edges["type"] != meta["edge_types"][0].index("weak")
    sources = np.repeat(np.arange(count), nodes["edge_count"])[strong]
    targets = edges["to_node"][strong] // len(nodes)
    graph = csr_array((np.ones(len(sources)), (sources, targets)), shape=(count, count))
    _, parents = breadth_first_order(graph, _ROOT)

    is_object = nodes["type"] == meta["node_types"][0].index("object")
    classes = [name for name in np.unique(nodes["name"][is_object]) if _is_own(strings[name])]
    is_holder = is_object & np.isin(nodes["name"], classes)
    holder = np.where(is_holder, np.arange(count), np.maximum(parents, _ROOT))
    while not np.array_equal(holder, further := holder[holder]):
        holder = further

    unowned = len(strings)
    names = np.where(is_holder[holder], nodes["name"][holder], unowned)
    sizes = np.bincount(names, nodes["self_size"])
    labels = [*strings, UNOWNED]
    return {labels[name]: int(sizes[name]) for name in np.flatnonzero(sizes)}


def _columns(snapshot: dict[str, Any], what: str) -> dict[str, Integers]:
    fields = snapshot["snapshot"]["meta"][f"{what}_fields"]
    table = np.array(snapshot.pop(f"{what}s"), dtype=np.int64).reshape(-1, len(fields))
    return dict(zip(fields, table.T, strict=True))


def _is_own(name: str) -> bool:
    is_typed_array = name.startswith(("Int", "Uint", "Float", "Big")) and name.endswith("Array")
    return name.isidentifier() and name not in _CONTAINERS and not is_typed_array
