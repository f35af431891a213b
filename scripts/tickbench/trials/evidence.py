"""The raw files of an attempt, and how to read them. docs/reference/results.md describes each."""

import csv
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel

from tickbench.base.errors import UserError
from tickbench.bots.swarm import parse_event
from tickbench.servers.contents import Contents
from tickbench.servers.dialect import Dialect
from tickbench.servers.platforms import TRACE
from tickbench.servers.server import Server

CONSOLE_LOG = "console.log"
BOT_LOG = "bots.log"
BATCHES = "commands.jsonl"
SAMPLES = "samples.csv"
PAUSES = "pauses.csv"
WINDOW = "window"
"""The phase that a profile covers."""
FORCE_LOAD = "force load"
"""The phase of a trial that has no bots, in place of their joining."""
REPORT = "report"
"""The purpose of the batches that ask a server for its own figures."""
TRIED_REPORT = "report, if it has one"
"""The purpose of such batches where the server may refuse the command."""
SAMPLE_COLUMNS = (
    "time",
    "server_cpu_s",
    "server_rss_mib",
    "bots_cpu_s",
    "bots_rss_mib",
    "harness_cpu_s",
    "machine_cpu_s",
)
MACHINE_COLUMNS = ("steal_s", "core_speed", "partners_cpu_s")
"""Further columns of the samples, which format 1 lacks."""
MAIN_THREAD = "main_thread_cpu_s"
"""The samples' column of the main thread's CPU time. It is 0 where that cannot be watched."""
CONTENTS = "contents.json"
_TRACE_ROW = np.dtype([("event", "U16"), ("time", np.float64), ("value", np.float64)])

Floats = NDArray[np.float64]
Span = tuple[float, float]
Parsed = TypeVar("Parsed")


class EvidenceError(UserError):
    """A file of evidence cannot be read. Any other error in a reducer is the reducer's own."""


class Batch(BaseModel):
    purpose: str
    sender: str
    time: float
    commands: list[str]
    replies: list[str]


@dataclass(frozen=True)
class Series:
    times: Floats
    values: Floats

    def within(self, span: Span) -> "Series":
        chosen = (self.times >= span[0]) & (self.times < span[1])
        return Series(self.times[chosen], self.values[chosen])

    def thinned(self, most_points: int) -> "Series":
        """The series with fewer points.
        Each is a stretch's highest value, so no spike is hidden."""
        starts = np.arange(0, len(self.times), 1 + len(self.times) // most_points)
        return Series(self.times[starts], np.maximum.reduceat(self.values, starts))


@dataclass(frozen=True)
class Evidence:
    folder: Path
    spans: dict[str, Span]
    server: Server
    is_sealed: bool = True
    """Whether it has a seal. Format 1 has none, so its files may have been cut unnoticed."""

    def text(self, name: str) -> str:
        try:
            return (self.folder / name).read_text(encoding="utf-8", errors="replace")
        except FileNotFoundError:
            raise EvidenceError(f"{name} is missing") from None

    def parsed(self, name: str, parse: Callable[[str], Parsed]) -> Parsed:
        """A file of evidence through `parse`,
        which raises ValueError for text that it cannot take."""
        try:
            return parse(self.text(name))
        except (ValueError, csv.Error) as error:
            cause = " ".join(str(error).split())
            raise EvidenceError(f"{name} is damaged: {cause:.150}") from None

    @property
    def dialect(self) -> Dialect:
        return self.server.dialect

    @cached_property
    def console_messages(self) -> list[str]:
        return [self.dialect.message(line) for line in self.text(CONSOLE_LOG).split("\n")]

    def has(self, name: str) -> bool:
        return (self.folder / name).exists()

    @cached_property
    def contents(self) -> Contents | None:
        """What the server's folder held. Format 1 did not record it."""
        return self.parsed(CONTENTS, Contents.model_validate_json) if self.has(CONTENTS) else None

    @property
    def has_trace(self) -> bool:
        return self.has(TRACE)

    @cached_property
    def batches(self) -> list[Batch]:
        return self.parsed(BATCHES, _parse_batches) if self.server.has_console else []

    def replies(self, purpose: str) -> list[str]:
        chosen = (batch for batch in self.batches if batch.purpose == purpose)
        return [line for batch in chosen for line in batch.replies]

    def bot_events(self, name: str) -> list[dict[str, Any]]:
        return self._bot_events[name]

    def traced(self, event: str) -> Series:
        """Ticks, tasks and `gc_pause` in ms, from their start; `heap` in MiB. Sorted by time."""
        rows = self._trace[self._trace["event"] == event]
        rows = rows[np.lexsort((rows["value"], rows["time"]))]
        return Series(rows["time"], rows["value"])

    def sampled(self, column: str) -> Series:
        return Series(self._samples["time"], self._samples[column])

    def has_sampled(self, column: str) -> bool:
        return column in self._samples

    @cached_property
    def pauses(self) -> Floats:
        """The start and end of each time that it gave way to another server."""
        return self.parsed(PAUSES, _parse_pauses) if self.has(PAUSES) else np.empty((0, 2))

    def own_time(self, times: ArrayLike) -> Floats:
        """The times by a clock that stands still in the pauses between turns."""
        # Each counts whole or not at all, so that a small gap between two clocks cuts no tick.
        paused = np.concatenate([[0], np.cumsum(np.diff(self.pauses))])
        moments = np.asarray(times, dtype=np.float64)
        own: Floats = moments - paused[np.searchsorted(self.pauses.mean(axis=1), moments)]
        return own

    def own_seconds(self, span: Span) -> float:
        return float(np.diff(self.own_time(span))[0])

    def durations(self, events: Series) -> Floats:
        """The lengths of traced events in ms, less any pause within them."""
        starts, ends = events.times, events.times + events.values / 1000
        paused = (ends - self.own_time(ends)) - (starts - self.own_time(starts))
        return np.maximum(events.values - paused * 1000, 0)

    def cores_busy(self, column: str, span: Span) -> float:
        series = self.sampled(column)
        before, after = np.interp(span, series.times, series.values)
        return float((after - before) / (span[1] - span[0]))

    @cached_property
    def _bot_events(self) -> dict[str, list[dict[str, Any]]]:
        if FORCE_LOAD in self.spans:
            return defaultdict(list)
        return self.parsed(BOT_LOG, _parse_bot_events)

    @cached_property
    def _trace(self) -> NDArray[np.void]:
        return self.parsed(TRACE, _parse_trace) if self.has_trace else _parse_trace("")

    @cached_property
    def _samples(self) -> dict[str, Floats]:
        return self.parsed(SAMPLES, _parse_samples)


def _parse_batches(text: str) -> list[Batch]:
    return [Batch.model_validate_json(line) for line in text.split("\n") if line]


def _parse_bot_events(text: str) -> dict[str, list[dict[str, Any]]]:
    events = defaultdict(list)
    for event in filter(None, map(parse_event, text.split("\n"))):
        events[event["event"]].append(event)
    return events


def _parse_trace(text: str) -> NDArray[np.void]:
    if not (rows := text.partition("\n")[2].strip()):
        return np.empty(0, _TRACE_ROW)
    lines = rows.split("\n")
    return np.loadtxt(lines, _TRACE_ROW, delimiter=",", quotechar='"', usecols=(0, 1, 2), ndmin=1)


def _parse_samples(text: str) -> dict[str, Floats]:
    reader = csv.DictReader(text.splitlines(), restval="")
    further = (key for key in (*MACHINE_COLUMNS, MAIN_THREAD) if key in (reader.fieldnames or ()))
    keys = [*SAMPLE_COLUMNS, *further]
    rows = list(reader)
    return {key: np.array([float(row.get(key, "")) for row in rows]) for key in keys}


def _parse_pauses(text: str) -> Floats:
    rows = [line.split(",") for line in text.splitlines()[1:]]
    return np.array(rows, dtype=np.float64).reshape(-1, 2)
