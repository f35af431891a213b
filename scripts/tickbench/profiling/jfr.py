"""JFR recordings, as far as they can be read without a JDK."""

import re
import struct
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from tickbench.base.errors import UserError
from tickbench.profiling.frames import frame_of_event
from tickbench.profiling.recording import Recording, Stack
from tickbench.profiling.waits import Waits

_Site = tuple[str, list[str], bool]
_MAGIC = b"FLR\0"
_CHUNK_HEADER = struct.Struct(">4s4xq48xB3x")  # magic, size in bytes, state
_FINISHED = 0
# The game parks thousands of times a second. Waits at one site this close together are one.
_JOINED_WITHIN_SECONDS = 20e-6


def is_jfr(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(len(_MAGIC)) == _MAGIC or file.suffix.lower() == ".jfr"


def check_whole(file: Path) -> None:
    """The JDK's reader waits for the rest of an unfinished file, and gives no cause."""
    size, start = file.stat().st_size, 0
    with file.open("rb") as stream:
        while True:
            stream.seek(start)
            header = stream.read(_CHUNK_HEADER.size)
            if not start and not header:
                raise UserError(f"{file} is empty. A JVM writes its recording when that stops.")
            if not start and not _MAGIC.startswith(header[:4]):
                raise UserError(f"{file} is not a JFR recording, which a JVM server's should be.")
            if len(header) < _CHUNK_HEADER.size:
                raise UserError(f"{file} is cut short: it ends within a header.")
            magic, length, state = _CHUNK_HEADER.unpack(header)
            if magic != _MAGIC or length < _CHUNK_HEADER.size:
                raise UserError(f"{file} is damaged: there is no valid header at byte {start:,}.")
            if state != _FINISHED:
                raise UserError(f"{file} is cut short: its JVM was still writing it.")
            start += length
            if start > size:
                raise UserError(f"{file} is cut short: it has {size:,} of {start:,} bytes.")
            if start == size:
                return


@dataclass
class Folded:
    recording: Recording = field(default_factory=Recording)
    edges_before: list[int] = field(default_factory=list)
    """For each of the recording's stacks, how many of the given edges lie before its samples."""
    waits: Waits = field(default_factory=Waits)
    is_wall_clock: bool = False
    """Whether its samples include those of waiting threads, as async-profiler's may."""


class _Sites:
    """Fills a recording with the sites that are asked for."""

    def __init__(self, recording: Recording, listed: list[_Site]) -> None:
        self._recording, self._listed = recording, listed
        self._places: dict[int, int] = {}
        self._names: dict[str, int] = {}

    def place_of(self, number: int) -> int:
        if number not in self._places:
            thread, names, is_truncated = self._listed[number]
            frames = tuple(self._names.setdefault(name, len(self._names)) for name in names)
            self._recording.names += [*self._names][len(self._recording.names) :]
            self._places[number] = len(self._recording.stacks)
            self._recording.stacks.append(Stack(thread, frames, 1, is_truncated))
        return self._places[number]


def parse_folded(lines: Iterable[str], threads: str | None) -> Folded:
    """What FoldSamples.java prints. Only the waits of threads whose names match are kept."""
    folded = Folded()
    recording, waits = folded.recording, folded.waits
    places: dict[str, int] = {}  # so that all stacks share one object for each number
    listed, is_chosen = list[_Site](), list[bool]()
    own, others = _Sites(waits.sites, listed), _Sites(waits.other_sites, listed)
    for line in lines:
        match line.removesuffix("\n").split("\t"):
            case ["wait", site, start, end]:
                if is_chosen[int(site)]:
                    _add_wait(waits.events, own.place_of(int(site)), *_span(start, end))
            case ["native", site, time]:
                if is_chosen[int(site)]:
                    waits.native.append((own.place_of(int(site)), int(time) / 1e9))
            case ["round", time]:
                waits.rounds.append(int(time) / 1e9)
            case ["frame", name]:
                places[str(len(places))] = len(places)
                recording.names.append(name)
            case ["stack", samples, truncated, thread, numbers, edges]:
                frames = tuple(map(places.__getitem__, numbers.split()))
                recording.stacks.append(Stack(thread, frames, int(samples), truncated == "true"))
                folded.edges_before.append(int(edges))
            case ["site", event, truncated, thread, numbers]:
                names = [recording.names[int(number)] for number in numbers.split()]
                names += [frame_of_event(event)] if event else []
                listed.append((thread, names, truncated == "true"))
                is_chosen.append(not threads or bool(re.fullmatch(threads, thread)))
            case ["asked", site, start, end]:
                waits.asked_collections.append((others.place_of(int(site)), *_span(start, end)))
            case ["holding", site, start, end]:
                waits.holders_waits.append((others.place_of(int(site)), *_span(start, end)))
            case ["lock", holder, start, end]:
                waits.locks.append((holder, *_span(start, end)))
            case ["stop", start, end]:
                waits.stops.append(_span(start, end))
            case ["silence", start, end]:
                waits.silences.append(_span(start, end))
            case ["pause", milliseconds]:
                recording.gc_pauses_ms.append(float(milliseconds))
            case ["period", nanoseconds]:
                waits.sample_seconds = int(nanoseconds) / 1e9
            case ["wall"]:
                folded.is_wall_clock = True
    return folded


def _span(start: str, end: str) -> tuple[float, float]:
    return int(start) / 1e9, int(end) / 1e9


def _add_wait(events: list[tuple[int, float, float]], site: int, start: float, end: float) -> None:
    if events and events[-1][0] == site and 0 <= start - events[-1][2] < _JOINED_WITHIN_SECONDS:
        start = events.pop()[1]
    events.append((site, start, end))
