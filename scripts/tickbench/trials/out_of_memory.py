"""What is saved of a JVM whose heap has filled: its dump, the census of that, and its trace."""

import contextlib
import re
import shutil
import time
from pathlib import Path

from tickbench.base.errors import AttemptFailed, UserError
from tickbench.servers.console import Console
from tickbench.servers.platforms import PLATFORMS
from tickbench.servers.server import Server
from tickbench.system.child import Child
from tickbench.trials.censuses import Censuses, Taken, count
from tickbench.trials.settings import Limits

DUMP = "jvm-out-of-memory.hprof"
# HotSpot's heapDumper.cpp prints these past the server's logger.
_BEGINS = re.compile(r"Dumping heap to (.+?) \.\.\.")
_ENDS = re.compile(r"Heap dump file created|Dump file is incomplete|Unable to create ")
_SECONDS_TO_EXIT = 15


class OutOfMemory:
    def __init__(self, server: Server, folder: Path, evidence: Path) -> None:
        self._server, self._folder, self._evidence = server, folder.resolve(), evidence
        self._dump: Path | None = None
        self._began, self._has_ended = 0.0, False

    def hear(self, arrived: float, message: str) -> None:
        if not self._dump and (found := _BEGINS.search(message)):
            self._dump, self._began = (self._folder / found[1]).resolve(), arrived
        self._has_ended |= bool(self._dump and _ENDS.search(message))

    def rescue(self, console: Console, limits: Limits) -> None:
        """Call it after a failure, before the server is killed."""
        deadline = time.monotonic() + limits.phase
        while True:
            has_exited = console.child.exit_code(wait=0.1 if self._dump else 0) is not None
            with contextlib.suppress(AttemptFailed):
                console.poll()
            if not self._dump or self._has_ended or has_exited or time.monotonic() > deadline:
                break
        if not self._dump or not self._dump.is_relative_to(self._folder):
            return
        span = self._began, time.time()
        if isinstance(console.child, Child):
            console.child.ask_to_exit(_SECONDS_TO_EXIT)
        with contextlib.suppress(UserError, AttemptFailed):
            PLATFORMS[self._server.type.platform].collect_trace(self._folder, self._evidence)
        with contextlib.suppress(UserError, FileNotFoundError, MemoryError):
            census = count(self._dump, self._server, self._folder, [])
            taken = Taken(span=span, occasion="out-of-memory", census=census)
            Censuses(taken=[taken]).store(self._evidence)
        # One dump for each server of an experiment, since each is as large as the heap.
        is_first = not any(self._evidence.resolve().parents[2].glob(f"*/*/*/{DUMP}"))
        if is_first and self._dump.exists():
            shutil.move(self._dump, self._evidence / DUMP)
