"""A running server's console: what it has said, and whether it is still alive."""

import queue
import time
from collections.abc import Callable
from pathlib import Path

from tickbench.errors import AttemptFailed
from tickbench.servers.dialect import Dialect
from tickbench.servers.platforms import Launch
from tickbench.system.child import Child


class Console:
    def __init__(self, launch: Launch, dialect: Dialect, folder: Path, log: Path) -> None:
        self.dialect = dialect
        self.is_ready = False
        self.listeners: list[Callable[[float, str], None]] = []
        """Called from `poll` with each message, and the time at which it arrived."""
        self._inbox: queue.SimpleQueue[tuple[float, str]] = queue.SimpleQueue()
        self._replies: list[str] = []
        self._markers_due = 0
        self._last_message = ""
        self._fatal: list[str] = []
        self.child = Child(
            launch.command,
            folder=folder,
            log=log,
            environment=launch.environment,
            on_line=lambda line: self._inbox.put((time.time(), line)),
        )

    def send_batch(self, commands: list[str]) -> list[str]:
        """Returns the list that gathers the replies, which is whole once `is_idle`."""
        marker = self.dialect.marker_command
        batch = [*commands, marker]
        self._markers_due = sum(command.rpartition(" run ")[2] == marker for command in batch)
        self._replies = []
        self.child.send(*batch)
        return self._replies

    @property
    def is_idle(self) -> bool:
        return self._markers_due == 0

    def poll(self, *, may_exit: bool = False) -> int | None:
        """Reads what has arrived, fails on a crash, and returns the exit code if there is one."""
        code = self.child.exit_code()
        self._read_inbox()
        if self._fatal:
            # The cause follows the announcement, and the server is about to exit.
            self.child.exit_code(wait=2)
            self._read_inbox()
            raise AttemptFailed(f"the server crashed: {' '.join(self._fatal[:2])}")
        if code is not None and (code != 0 or not may_exit):
            how = f"was killed by signal {-code}" if code < 0 else f"exited with code {code}"
            when = "as it stopped" if may_exit else "unasked" if self.is_ready else "as it started"
            raise AttemptFailed(f"the server {how} {when}. Its last line: {self._last_message}")
        return code

    def _read_inbox(self) -> None:
        while not self._inbox.empty():
            arrived, line = self._inbox.get()
            message = self.dialect.message(line)
            for listener in self.listeners:
                listener(arrived, message)
            self._last_message = message or self._last_message
            if self._fatal or self.dialect.is_fatal(message):
                self._fatal.append(message)
            if not self.is_ready:
                self.is_ready = bool(self.dialect.ready.match(message))
            if not self.is_idle:
                self._replies.append(line)
                self._markers_due -= bool(self.dialect.marker_reply.match(message))
