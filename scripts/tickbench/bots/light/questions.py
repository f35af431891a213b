"""What a bot has asked of the server, and how long the answers take."""

import itertools
import time
from collections.abc import Callable
from typing import NamedTuple

_serials = itertools.count()


class _Question(NamedTuple):
    what: str
    serial: int
    asked: float
    is_answered: Callable[[], object]


class Questions:
    def __init__(self, emit: Callable[..., None]) -> None:
        self.open: list[_Question] = []
        self._emit = emit

    def ask(self, what: str, is_answered: Callable[[], object], since: float | None = None) -> None:
        question = _Question(what, next(_serials), since or time.perf_counter(), is_answered)
        self.open.append(question)
        self._emit("asked", what=what, serial=question.serial)

    def check(self, unwatched_since: float) -> None:
        """What has just been read may have come at any time since the socket was last empty."""
        now, still_open = time.perf_counter(), []
        for question in self.open:
            if not question.is_answered():
                still_open.append(question)
                continue
            self._emit(
                "answered",
                what=question.what,
                serial=question.serial,
                ms=round(1000 * (now - question.asked), 3),
                own_ms=round(1000 * (now - max(question.asked, unwatched_since)), 3),
            )
        self.open = still_open
