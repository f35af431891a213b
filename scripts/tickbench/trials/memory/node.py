"""Our Node host: samples from its trace, and its `heap` command."""

import contextlib
import re
from pathlib import Path

from pydantic import BaseModel

from tickbench.trials.evidence import Evidence, Span
from tickbench.trials.memory.source import MIB, Source
from tickbench.trials.session import Session

HOLDERS = "holders.json"
"""What results of formats 1 and 2 may have in place of a census."""
COLLECT = "collect"
_SNAPSHOT = "heap.heapsnapshot"
_COLLECTED = re.compile(r"After a full collection: (\d+) bytes of heap, (\d+) of array buffers")


class _Holders(BaseModel):
    format: int = 1
    bytes_by_class: dict[str, int]


class NodeSource(Source):
    why_no_settled_heap = "the host did not answer 'heap collect'"
    dump_ending = ".heapsnapshot"

    @property
    def tells_settled_heap(self) -> bool:
        return True

    def collect(self, session: Session) -> None:
        session.run_commands(COLLECT, ["heap collect"])

    def dump(self, session: Session, file: Path) -> None:
        session.run_commands("snapshot", ["heap snapshot"])
        with contextlib.suppress(FileNotFoundError):
            (session.folder / _SNAPSHOT).rename(file)

    def settled_heap(self, evidence: Evidence, settling: Span) -> float | None:
        found = _COLLECTED.search("\n".join(evidence.replies(COLLECT)))
        return (int(found[1]) + int(found[2])) / MIB if found else None

    def holders(self, evidence: Evidence) -> dict[str, float]:
        if not (evidence.folder / HOLDERS).exists():
            return {}
        sizes = evidence.parsed(HOLDERS, _Holders.model_validate_json).bytes_by_class
        return {name: size / MIB for name, size in sizes.items()}
