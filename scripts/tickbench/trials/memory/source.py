"""What every source of memory figures offers."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from tickbench.servers.server import Server
from tickbench.trials.evidence import Evidence, Series, Span
from tickbench.trials.session import Session

MIB = 2**20
HEAP, CAPACITY, TICKS = "heap_used", "heap_capacity", "tick_count"


class Source:
    """Where memory figures come from. This base knows only the server's process tree."""

    why_no_settled_heap = ""
    """The reason to give if a trial lacks the settled heap that it should have."""

    dump_ending = ""

    def __init__(self, server: Server) -> None:
        self.server = server

    @property
    def tells_settled_heap(self) -> bool:
        return False

    @contextlib.contextmanager
    def sampling(self, session: Session) -> Iterator[Callable[[], None]]:
        """Yields a function that fails if the sampling has."""
        yield lambda: None

    def collect(self, session: Session) -> None:
        """Stores what a full collection leaves."""

    @property
    def can_dump(self) -> bool:
        return bool(self.dump_ending) and self.tells_settled_heap

    def dump(self, session: Session, file: Path) -> None:
        """Has the server dump its heap into the file, which is in its folder."""

    def series(self, evidence: Evidence, name: str) -> Series:
        """`HEAP` or `CAPACITY` in MiB, or the count of `TICKS`. Empty where it is not sampled."""
        return evidence.traced(name)

    def settled_heap(self, evidence: Evidence, settling: Span) -> float | None:
        """The heap after the final collection, in MiB."""
        return None

    def holders(self, evidence: Evidence) -> dict[str, float]:
        """What holds the heap, in MiB by class. A census says more."""
        return {}
