"""A running server's console: what it has said, and whether it is still alive."""

import queue
import time
from collections import deque
from collections.abc import Callable

from tickbench.base.errors import AttemptFailed
from tickbench.servers.causes import cause_in
from tickbench.servers.dialect import Dialect
from tickbench.system.child import Process

_MESSAGES_KEPT = 5000


class Console:
    def __init__(self, dialect: Dialect, start: Callable[[Callable[[str], None]], Process]) -> None:
        """`start` launches the server, given the function that takes each line of its output."""
        self.dialect = dialect
        self.is_ready = False
        self.last_message = ""
        self.listeners: list[Callable[[float, str], None]] = []
        """Functions that `poll` calls with each message, and the time at which it arrived."""
        self._inbox: queue.SimpleQueue[tuple[float, str]] = queue.SimpleQueue()
        self._fatal: list[str] = []
        self._recent: deque[str] = deque(maxlen=_MESSAGES_KEPT)
        self.child = start(lambda line: self._inbox.put((time.time(), line)))

    def poll(self, *, may_exit: bool = False) -> int | None:
        """Reads what has arrived, fails on a crash, and returns the exit code if there is one."""
        code = self.child.exit_code()
        self._read_inbox()
        if self._fatal:
            # The cause follows the announcement, and the server is about to exit.
            self.child.exit_code(wait=2)
            self._read_inbox()
            what = "crashed" if self.is_ready else "could not start"
            said, cause = " ".join(self._fatal[:2])[:500], cause_in(self.dialect, [*self._recent])
            more = f" The cause: {cause}" if cause and cause not in said else ""
            raise AttemptFailed(f"the server {what}: {said}{more}")
        if code is not None and (code != 0 or not may_exit):
            how = f"was killed by signal {-code}" if code < 0 else f"exited with code {code}"
            when = "as it stopped" if may_exit else "unasked" if self.is_ready else "as it started"
            failed_to_start = code >= 0 and not self.is_ready
            cause = cause_in(self.dialect, [*self._recent]) if failed_to_start else None
            why = f"The cause: {cause}" if cause else f"Its last line: {self.last_message}"
            raise AttemptFailed(f"the server {how} {when}. {why}")
        return code

    def _read_inbox(self) -> None:
        while not self._inbox.empty():
            arrived, line = self._inbox.get()
            message = self.dialect.message(line)
            self.last_message = message[:300] or self.last_message
            if not message.startswith("at "):
                self._recent.append(message)
            for listener in self.listeners:
                listener(arrived, message)
            if self._fatal or self.dialect.is_fatal(message):
                self._fatal.append(message)
            if not self.is_ready:
                self.is_ready = bool(self.dialect.ready.match(message))
                if self.is_ready:
                    self._recent.clear()  # it got past all that
                for question, answer in self.dialect.answers.items():
                    if question.search(message):
                        self.child.send(answer)
