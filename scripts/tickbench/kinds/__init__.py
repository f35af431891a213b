"""The experiment kinds. A new kind is one module, and a line here."""

from typing import Any

from tickbench.kinds.behaviour import BEHAVIOUR
from tickbench.kinds.capacity import CAPACITY
from tickbench.kinds.chunkgen import CHUNKGEN
from tickbench.kinds.exploration import EXPLORATION
from tickbench.kinds.kind import Kind
from tickbench.kinds.load import LOAD
from tickbench.kinds.regions import REGIONS
from tickbench.kinds.restart import RESTART

KINDS: dict[str, Kind[Any]] = {
    "load": LOAD,
    "chunkgen": CHUNKGEN,
    "regions": REGIONS,
    "behaviour": BEHAVIOUR,
    "capacity": CAPACITY,
    "exploration": EXPLORATION,
    "restart": RESTART,
}
