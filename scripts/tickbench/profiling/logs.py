"""Finds stalls in a server's log, a crash report or a GC log, in bounded memory."""

import codecs
import gzip
import heapq
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO

from tickbench.base.errors import UserError
from tickbench.profiling.rules import ProfileRule
from tickbench.profiling.stalls import NOTED_FROM_MS, Stall
from tickbench.profiling.traces import Frame, frame_in, stall_in

_GZIP, _SNIFFED_BYTES = b"\x1f\x8b", 2048
_LONGEST_LINE, _MOST_FRAMES, _MOST_KEPT = 10_000, 1000, 5000
_LINES_BEFORE_A_STACK = 30
_SAME_STALL_WITHIN_SECONDS = 8
_DAY = 86_400

_NUMBER = r"(\d{1,9}(?:[.,]\d+)?)"
# Paper's and Folia's watchdogs, and the game's own.
_HUNG = re.compile(rf"(?:has not responded (?:for|in)|single server tick took) {_NUMBER} ?s")
_BEHIND = re.compile(r"Can't keep up!.* Running (\d{1,12})ms")
# Unified logging from Java 9 on, and then Java 8's.
_PAUSE_MS = re.compile(rf"(?:GC\(\d+\) (?:\w: )?Pause|Allocation Stall) .*?{_NUMBER}ms\s*$")
_PAUSE_SECONDS = re.compile(rf"\[(?:Full )?GC[ (].*?, {_NUMBER} secs\]")
_OUT_OF_MEMORY = re.compile(r"java\.lang\.OutOfMemoryError(?:: (.{1,80}))?")
_CLOCK = re.compile(r"(?:\d{4}-\d\d-\d\d[T ])?(\d\d):(\d\d):(\d\d)")
_UPTIME = re.compile(rf"\[?{_NUMBER}(?:s\]|: \[)")
_OWN_STACK = "Watchdog.run"


@dataclass(frozen=True)
class OutOfMemory:
    at: str | None
    what: str
    addon: str | None = None
    """The addon whose allocation failed. Another may hold the memory."""


@dataclass
class Log:
    stalls: list[Stall] = field(default_factory=list)
    out_of_memory: list[OutOfMemory] = field(default_factory=list)
    pauses: int = 0
    longest_pause_ms: float = 0
    left_out: int = 0
    """How many of the shortest stalls were not kept."""


def is_named_as_a_log(file: Path) -> bool:
    return bool(re.search(r"\.(log|txt)(\.\d+)?(\.gz)?$", file.name, re.IGNORECASE))


def is_text(file: Path) -> bool:
    """Whether a file, plain or gzipped, is text other than a JSON object."""
    try:
        with _opened(file) as stream:
            start = stream.read(_SNIFFED_BYTES)
    except (OSError, EOFError, zlib.error):
        return False
    return start.lstrip()[:1] not in ("", "{") and not re.search("[\0-\b\x0e-\x1a]", start)


def read_log(file: Path, rules: Sequence[ProfileRule]) -> Log:
    with file.open("rb") as raw:
        if raw.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
            raise UserError(f"{file} is UTF-16, as PowerShell's > writes. Save it as UTF-8.")
    reader = _Reader(rules)
    try:
        with _opened(file) as stream:
            while line := stream.readline(_LONGEST_LINE):
                reader.read(line)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise UserError(f"{file} is cut short or damaged: it cannot be unpacked.") from None
    return reader.finish()


def _opened(file: Path) -> IO[str]:
    with file.open("rb") as raw:
        opener = gzip.open if raw.read(2) == _GZIP else open
    return opener(file, "rt", encoding="utf-8-sig", errors="replace")


class _Reader:
    def __init__(self, rules: Sequence[ProfileRule]) -> None:
        self._rules, self._log = rules, Log()
        self._timed_line = ""
        self._days, self._last_second = 0, 0.0
        self._open: Stall | None = None
        """The last watchdog's stall, which a further dump or a warning may lengthen."""
        self._noted_s: float | None = None
        self._frames: list[Frame] = []
        self._patience = 0
        """How many more lines may pass before the awaited stack begins."""
        self._is_of_memory = self._awaits_server_thread = self._is_blocked = False

    def read(self, line: str) -> None:
        if self._patience and self._is_part_of_a_stack(line):
            return
        if line[0] in "[0123456789" or line.startswith("Time: "):
            self._timed_line = line
        # These tests are far cheaper than the patterns, and nearly every line fails them.
        if "responded" in line or "tick took" in line:
            if hung := _HUNG.search(line):
                self._hung(1000 * _decimal(hung[1]))
        elif "keep up!" in line:
            if behind := _BEHIND.search(line):
                self._behind(float(behind[1]))
        elif "GC" in line or "Stall" in line:
            self._paused(line)
        elif self._awaits_server_thread and '"Server thread"' in line:
            self._patience, self._awaits_server_thread = _LINES_BEFORE_A_STACK, False
            self._is_blocked = "BLOCKED" in line
        if "OutOfMemoryError" in line and (error := _OUT_OF_MEMORY.search(line)):
            self._out_of_memory((error[1] or "no more memory").strip())

    def finish(self) -> Log:
        self._end_stack()
        self._close()
        self._trim()
        self._log.stalls.sort(key=lambda stall: stall.at_s or 0)
        return self._log

    def _is_part_of_a_stack(self, line: str) -> bool:
        if frame := frame_in(line):
            self._frames += [frame][: _MOST_FRAMES - len(self._frames)]
            return True
        if not self._frames:
            self._patience -= 1
            self._is_blocked |= "BLOCKED" in line
        elif not line.lstrip().startswith("- "):  # a thread dump's line about a monitor
            self._end_stack()
        return False

    def _end_stack(self) -> None:
        frames, self._frames, self._patience = self._frames, [], 0
        if not frames:
            return
        found = stall_in(frames, self._rules)
        found, self._is_blocked = replace(found, cause="lock") if self._is_blocked else found, False
        if self._is_of_memory:
            self._log.out_of_memory[-1] = replace(self._log.out_of_memory[-1], addon=found.addon)
        elif _OWN_STACK in frames[0].name:  # the hung thread's stack comes further down
            self._awaits_server_thread = True
        elif (stall := self._open) and (found.addon or not stall.addon):
            self._open = replace(found, ms=stall.ms, at=stall.at, at_s=stall.at_s)

    def _hung(self, ms: float) -> None:
        at, seconds = self._now()
        if not (self._open and self._goes_on(ms, seconds)):
            self._close()
            self._open = Stall(ms, "unknown", at=at, at_s=seconds and seconds - ms / 1000)
        self._open, self._noted_s = replace(self._open, ms=max(ms, self._open.ms)), seconds
        self._patience, self._is_of_memory = _LINES_BEFORE_A_STACK, False

    def _behind(self, ms: float) -> None:
        at, seconds = self._now()
        if self._open and self._goes_on(ms, seconds):
            self._open = replace(self._open, ms=max(ms, self._open.ms))
            self._close()
        else:
            self._close()
            self._keep(Stall(ms, "unknown", at=at, at_s=seconds and seconds - ms / 1000))

    def _goes_on(self, ms: float, seconds: float | None) -> bool:
        """Whether a stall of this length, noted now, is the open one grown longer."""
        assert self._open
        passed = (seconds or 0) - (self._noted_s or 0)
        grown = (ms - self._open.ms) / 1000
        return grown > -1 and passed < grown + _SAME_STALL_WITHIN_SECONDS * (grown > 0 or 0.25)

    def _paused(self, line: str) -> None:
        if pause := _PAUSE_MS.search(line):
            ms = _decimal(pause[1])
        elif pause := _PAUSE_SECONDS.search(line):
            ms = 1000 * _decimal(pause[1])
        else:
            return
        self._log.pauses += 1
        self._log.longest_pause_ms = max(ms, self._log.longest_pause_ms)
        if ms >= NOTED_FROM_MS:
            at, seconds = self._now()
            self._keep(Stall(ms, "gc", at=at, at_s=seconds))

    def _out_of_memory(self, what: str) -> None:
        errors = self._log.out_of_memory
        if len(errors) < _MOST_KEPT:
            self._end_stack()
            errors.append(OutOfMemory(self._now()[0], what))
            self._patience, self._is_of_memory = 2, True

    def _now(self) -> tuple[str | None, float | None]:
        """The time of the last line that had one: as written, and in seconds that only rise."""
        line = self._timed_line[:80]
        if clock := _CLOCK.search(line):
            second = 3600 * int(clock[1]) + 60 * int(clock[2]) + int(clock[3])
            self._days += second < self._last_second - _DAY / 24  # threads may log out of order
            self._last_second = second
            return clock[0], self._days * _DAY + second
        if uptime := _UPTIME.match(line):
            return f"{uptime[1]} s after the start", _decimal(uptime[1])
        return None, None

    def _close(self) -> None:
        if self._open:
            self._keep(self._open)
        self._open = None

    def _keep(self, stall: Stall) -> None:
        self._log.stalls.append(replace(stall, stack=stall.stack[-30:]))
        if len(self._log.stalls) >= 2 * _MOST_KEPT:
            self._trim()

    def _trim(self) -> None:
        log = self._log
        log.left_out += max(0, len(log.stalls) - _MOST_KEPT)
        log.stalls = heapq.nlargest(_MOST_KEPT, log.stalls, key=lambda stall: stall.ms)


def _decimal(text: str) -> float:
    return float(text.replace(",", "."))
