"""The censuses of a trial's heap. Each is counted from a dump, which is then not kept."""

import functools
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from tickbench.heap.census import Census
from tickbench.profiling.recording import owner_of_class
from tickbench.servers.addons import addons_in, owners_of
from tickbench.servers.server import Server
from tickbench.trials.evidence import Evidence, Span

CENSUSES = "censuses.json"
_HEAP_OF_ZGC = "java_heap"
Occasion = Literal["asked", "stopped", "out-of-memory"]
Mapping = tuple[int, int, int, str]
"""A range of a process's addresses, its resident bytes, and its file."""


class Taken(BaseModel):
    span: Span
    """When the heap was dumped."""
    occasion: Occasion = "asked"
    census: Census


class Censuses(BaseModel):
    format: int = 1
    taken: list[Taken] = Field(default_factory=list)
    failure: Literal["no-room", "no-dump"] | None = None

    def store(self, evidence: Path) -> None:
        (evidence / CENSUSES).write_text(self.model_dump_json(), encoding="utf-8")

    def on(self, occasion: Occasion) -> list[Taken]:
        return [each for each in self.taken if each.occasion == occasion]


def censuses_in(evidence: Evidence) -> Censuses:
    if not evidence.has(CENSUSES):
        return Censuses()
    return evidence.parsed(CENSUSES, Censuses.model_validate_json)


def count(dump: Path, server: Server, folder: Path, mappings: list[Mapping]) -> Census:
    """Raises UserError for a dump that cannot be read."""
    from tickbench.heap.counting import census_of, read_graph  # slow to load

    owners = owners_of(addons_in(server.type.addons, folder)) if server.type.addons else {}
    graph = read_graph(dump)
    census, (first, last) = (
        census_of(graph, functools.partial(owner_of_class, owners)),
        graph.addresses,
    )
    beyond = (
        resident
        for start, end, resident, file in mappings
        if (end <= first or start > last) and _HEAP_OF_ZGC not in file
    )
    census.beyond_heap_bytes = sum(beyond) or None
    return census
