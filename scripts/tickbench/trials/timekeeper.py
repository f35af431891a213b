"""A trial's time: its phases, its waits, and the pauses in which another server has its turn."""

import contextlib
import math
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from tickbench.base.errors import AttemptFailed
from tickbench.base.terminal import remark
from tickbench.base.words import printable
from tickbench.system.child import Child, Process
from tickbench.trials.attempts import Record
from tickbench.trials.evidence import PAUSES, SAMPLES
from tickbench.trials.sampler import Sampler
from tickbench.trials.settings import Limits
from tickbench.trials.turns import Turns

_POLL_SECONDS = 0.05


class Timekeeper:
    def __init__(
        self, name: str, limits: Limits, record: Record, evidence: Path, turns: Turns | None
    ) -> None:
        self.limits, self.evidence, self.turns = limits, evidence, turns
        self._name, self._record = name, record
        self._sampler = Sampler(evidence / SAMPLES)
        self._polls: dict[Process, Callable[[], object]] = {}
        """The running processes, server first, each with the call that reads its output."""
        self._phase, self._deadline = "", 0.0
        self._pauses: list[tuple[float, float]] = []
        self._paused_seconds = 0.0
        self._turn_ends = math.inf

    def clock(self) -> float:
        """Monotonic seconds, without those in which its server gave way to another."""
        return time.monotonic() - self._paused_seconds

    def keep_stops(self) -> None:
        """Lets the trial count even if the machine stands still in its window."""
        self._record.keeps_stops = True

    def server_cpu_seconds(self) -> float:
        return self._sampler.server.read()[0]

    @contextlib.contextmanager
    def phase(self, name: str, limit: float | None = None) -> Iterator[None]:
        """Times a part of the procedure, with samples at both ends, and caps it by the clock."""
        whose = f"{self._name}: " if self.turns else ""
        remark(f"  {whose}{printable(name)}")
        self._phase = name
        self._deadline = self.clock() + (limit or self.limits.phase)
        start = self._sampler.sample()
        yield
        self._record.spans[name] = start, self._sampler.sample()

    @property
    def is_overdue(self) -> bool:
        return self.clock() >= self._deadline

    def overdue(self, what: str) -> AttemptFailed:
        return AttemptFailed(f"{what} when the '{self._phase}' phase reached its limit")

    def wait(self, done: Callable[[], object], limit: float | None = None) -> bool:
        """Returns False at the phase's cap or after `limit` seconds. Fails if a process dies."""
        deadline = min(self._deadline, self.clock() + limit) if limit else self._deadline
        while True:
            for poll in self._polls.values():
                poll()
            self._sampler.poll()
            if done():
                return True
            if self.clock() >= deadline:
                return False
            if self.turns:
                self.turns.check()
            time.sleep(max(0, min(_POLL_SECONDS, self._turn_ends - self.clock())))
            if self.clock() >= self._turn_ends:
                self._give_way(wants_more=True)

    def all_agree(self, vote: bool) -> bool:
        """Keeps step with the other servers of its round, if they take turns."""
        return self.turns.agree(self._name, vote) if self.turns else vote

    @contextlib.contextmanager
    def taking_turns(self) -> Iterator[None]:
        """Within this block, `wait` pauses the server whenever it is another server's turn."""
        if not self.turns:
            yield
            return
        others = self.turns.meet(self._name, list(self._polls))
        self._sampler.partners = [process.usage() for process in others]
        self._give_way(wants_more=True)
        yield
        self._give_way(wants_more=False)  # so that its stop disturbs no other's window
        rows = "".join(f"{start:.6f},{end:.6f}\n" for start, end in self._pauses)
        (self.evidence / PAUSES).write_text(f"start,end\n{rows}", encoding="utf-8")

    def _give_way(self, wants_more: bool) -> None:
        server = next(iter(self._polls))
        assert self.turns and isinstance(server, Child)
        server.set_paused(True)
        start = time.time()
        self.turns.give_way(self._name, wants_more)
        end = time.time()
        server.set_paused(False)
        self._pauses.append((start, end))
        self._paused_seconds += end - start
        self._turn_ends = self.clock() + self.turns.seconds if wants_more else math.inf
