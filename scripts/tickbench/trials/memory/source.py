"""What every source of memory figures offers."""

import contextlib
from collections.abc import Callable, Iterator

from tickbench.servers.server import Server
from tickbench.trials.evidence import Evidence, Series, Span
from tickbench.trials.session import Session

MIB = 2**20
HEAP, CAPACITY, TICKS = "heap_used", "heap_capacity", "tick_count"


class Source:
    """This one is for a server of which only the process tree is known."""

    why_no_settled_heap = ""
    """For a trial that should have told it."""

    def __init__(self, server: Server) -> None:
        self.server = server

    @property
    def tells_settled_heap(self) -> bool:
        return False

    @contextlib.contextmanager
    def sampling(self, session: Session) -> Iterator[Callable[[], None]]:
        """Yields a function that fails if the sampling has."""
        yield lambda: None

    def collect(self, session: Session, list_holders: bool) -> None:
        """Stores what a full collection leaves."""

    def series(self, evidence: Evidence, name: str) -> Series:
        """`HEAP` or `CAPACITY` in MiB, or the count of `TICKS`. Empty where it is not sampled."""
        return evidence.traced(name)

    def settled_heap(self, evidence: Evidence, settling: Span) -> float | None:
        """In MiB."""
        return None

    def holders(self, evidence: Evidence) -> dict[str, float]:
        """MiB by class."""
        return {}
