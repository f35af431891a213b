"""The experiment kinds. A new kind is one module, and a line here."""

from typing import Any

from tickbench.experiments.behaviour import BEHAVIOUR
from tickbench.experiments.capacity import CAPACITY
from tickbench.experiments.chunkgen import CHUNKGEN
from tickbench.experiments.exploration import EXPLORATION
from tickbench.experiments.kind import Kind
from tickbench.experiments.load import LOAD
from tickbench.experiments.regions import REGIONS
from tickbench.experiments.restart import RESTART

KINDS: dict[str, Kind[Any]] = {
    "load": LOAD,
    "chunkgen": CHUNKGEN,
    "regions": REGIONS,
    "behaviour": BEHAVIOUR,
    "capacity": CAPACITY,
    "exploration": EXPLORATION,
    "restart": RESTART,
}
