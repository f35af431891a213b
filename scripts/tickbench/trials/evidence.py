"""The raw files of an attempt, and how to read them. docs/results.md describes each."""

import csv
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from tickbench.bots.swarm import parse_event
from tickbench.servers.dialect import Dialect
from tickbench.servers.platforms import TRACE
from tickbench.servers.server import Server

CONSOLE_LOG = "console.log"
BOT_LOG = "bots.log"
BATCHES = "commands.jsonl"
SAMPLES = "samples.csv"
REPORT = "report"
"""The purpose of the batches that ask a server for its own figures."""
SAMPLE_COLUMNS = (
    "time",
    "server_cpu_s",
    "server_rss_mib",
    "bots_cpu_s",
    "bots_rss_mib",
    "harness_cpu_s",
    "machine_cpu_s",
)
_TRACE_ROW = np.dtype([("event", "U16"), ("time", np.float64), ("value", np.float64)])

Floats = NDArray[np.float64]
Span = tuple[float, float]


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


@dataclass(frozen=True)
class Evidence:
    folder: Path
    spans: dict[str, Span]
    server: Server

    @property
    def dialect(self) -> Dialect:
        return self.server.dialect

    @cached_property
    def console_messages(self) -> list[str]:
        text = (self.folder / CONSOLE_LOG).read_text(encoding="utf-8", errors="replace")
        return [self.dialect.message(line) for line in text.split("\n")]

    @property
    def has_trace(self) -> bool:
        return (self.folder / TRACE).exists()

    @cached_property
    def batches(self) -> list[Batch]:
        lines = (self.folder / BATCHES).read_bytes().splitlines() if self.server.has_console else []
        return [Batch.model_validate_json(line) for line in lines]

    def replies(self, purpose: str) -> list[str]:
        chosen = (batch for batch in self.batches if batch.purpose == purpose)
        return [line for batch in chosen for line in batch.replies]

    def bot_events(self, name: str) -> list[dict[str, Any]]:
        return self._bot_events[name]

    def traced(self, event: str) -> Series:
        """`tick` and `gc_pause` in ms, from their start; `heap` in MiB. Sorted by time."""
        rows = self._trace[self._trace["event"] == event]
        rows = rows[np.lexsort((rows["value"], rows["time"]))]
        return Series(rows["time"], rows["value"])

    def sampled(self, column: str) -> Series:
        return Series(self._samples["time"], self._samples[column])

    def cores_busy(self, column: str, span: Span) -> float:
        series = self.sampled(column)
        before, after = np.interp(span, series.times, series.values)
        return float((after - before) / (span[1] - span[0]))

    @cached_property
    def _bot_events(self) -> dict[str, list[dict[str, Any]]]:
        events = defaultdict(list)
        text = (self.folder / BOT_LOG).read_text(encoding="utf-8", errors="replace")
        for event in filter(None, map(parse_event, text.split("\n"))):
            events[event["event"]].append(event)
        return events

    @cached_property
    def _trace(self) -> NDArray[np.void]:
        whole = (self.folder / TRACE).read_text(encoding="utf-8") if self.has_trace else ""
        if not (rows := whole.partition("\n")[2].strip()):
            return np.empty(0, _TRACE_ROW)
        lines = rows.split("\n")
        return np.loadtxt(
            lines, _TRACE_ROW, delimiter=",", quotechar='"', usecols=(0, 1, 2), ndmin=1
        )

    @cached_property
    def _samples(self) -> dict[str, Floats]:
        rows = self._rows(SAMPLES)
        return {key: np.array([float(row[key]) for row in rows]) for key in SAMPLE_COLUMNS}

    def _rows(self, name: str) -> list[dict[str, str]]:
        with (self.folder / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file, restval=""))
