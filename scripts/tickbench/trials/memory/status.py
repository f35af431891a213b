"""A JSON status URL, sampled on a thread of its own so that a slow answer delays no bot."""

import contextlib
import csv
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from tickbench.servers.server import Server
from tickbench.servers.status import StatusPage
from tickbench.trials.evidence import Evidence, EvidenceError, Floats, Series, Span
from tickbench.trials.memory.source import CAPACITY, HEAP, MIB, TICKS, Source
from tickbench.trials.session import Session

STATUS_SAMPLES = "status.csv"
_PAUSE_SECONDS = 0.1


class StatusSource(Source):
    def __init__(self, server: Server) -> None:
        super().__init__(server)
        assert server.status
        self._status = status = server.status
        self._fields = {HEAP: status.heap, CAPACITY: status.capacity, TICKS: status.ticks}
        self.why_no_settled_heap = f"its status gave no '{status.heap}' as the bots settled"

    @property
    def tells_settled_heap(self) -> bool:
        return bool(self._status.heap)

    @contextlib.contextmanager
    def sampling(self, session: Session) -> Iterator[Callable[[], None]]:
        ended = threading.Event()
        with ThreadPoolExecutor(1) as pool:
            sampler = pool.submit(self._sample, session.evidence / STATUS_SAMPLES, ended)
            try:
                yield lambda: sampler.result() if sampler.done() else None
            finally:
                ended.set()
            sampler.result()

    def series(self, evidence: Evidence, name: str) -> Series:
        def parse(text: str) -> Floats:
            rows = csv.DictReader(text.splitlines(), restval="")
            pairs = [(row["time"], row[name]) for row in rows if row.get(name)]
            return np.array(pairs, dtype=np.float64).reshape(-1, 2)

        times, values = evidence.parsed(STATUS_SAMPLES, parse).T
        return Series(times, values if name == TICKS else values / MIB)

    def settled_heap(self, evidence: Evidence, settling: Span) -> float | None:
        heap = self.series(evidence, HEAP)
        if not evidence.is_sealed and len(heap.times):
            last_due = settling[1] - np.diff(heap.times).max(initial=_PAUSE_SECONDS)
            if heap.times[-1] < last_due or not evidence.text(STATUS_SAMPLES).endswith("\n"):
                raise EvidenceError(f"{STATUS_SAMPLES} is cut short")
        values = heap.within(settling).values
        return float(values[-1]) if len(values) else None

    def _sample(self, file: Path, ended: threading.Event) -> None:
        with StatusPage(self._status.url) as page, file.open("w", encoding="utf-8") as stream:
            rows = csv.writer(stream, lineterminator="\n")
            rows.writerow(["time", *self._fields])
            while not ended.is_set():
                if reading := page.read():
                    values = (field and reading.number(field) for field in self._fields.values())
                    rows.writerow([f"{time.time():.3f}", *values])
                ended.wait(_PAUSE_SECONDS)
