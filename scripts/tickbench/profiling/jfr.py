"""JFR recordings, as far as they can be read without a JDK."""

import re
import struct
from collections.abc import Iterable
from pathlib import Path

from tickbench.base.errors import UserError
from tickbench.profiling.frames import frame_of_event
from tickbench.profiling.recording import Recording, Stack
from tickbench.profiling.waits import Waits

_MAGIC = b"FLR\0"
_CHUNK_HEADER = struct.Struct(">4s4xq48xB3x")  # magic, size in bytes, state
_FINISHED = 0
# The game parks thousands of times a second. Waits at one site this close together are one.
_JOINED_WITHIN_SECONDS = 20e-6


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


def parse_folded(lines: Iterable[str], threads: str | None) -> tuple[Recording, Waits]:
    """What FoldSamples.java prints. Only the waits of threads whose names match are kept."""
    recording, waits = Recording(), Waits()
    places: dict[str, int] = {}  # so that all stacks share one object for each number
    site_names: dict[str, int] = {}
    sites: list[int | None] = []
    for line in lines:
        match line.removesuffix("\n").split("\t"):
            case ["wait", number, start, end]:
                if (site := sites[int(number)]) is not None:
                    _add_wait(waits.events, site, int(start) / 1e9, int(end) / 1e9)
            case ["native", number, time]:
                if (site := sites[int(number)]) is not None:
                    waits.native.append((site, int(time) / 1e9))
            case ["round", time]:
                waits.rounds.append(int(time) / 1e9)
            case ["frame", name]:
                places[str(len(places))] = len(places)
                recording.names.append(name)
            case ["stack", samples, truncated, thread, numbers]:
                frames = tuple(map(places.__getitem__, numbers.split()))
                recording.stacks.append(Stack(thread, frames, int(samples), truncated == "true"))
            case ["site", _, _, thread, _] if threads and not re.fullmatch(threads, thread):
                sites.append(None)
            case ["site", event, truncated, thread, numbers]:
                names = [recording.names[int(number)] for number in numbers.split()]
                names += [frame_of_event(event)] if event else []
                frames = tuple(site_names.setdefault(name, len(site_names)) for name in names)
                sites.append(len(waits.sites.stacks))
                waits.sites.stacks.append(Stack(thread, frames, 1, truncated == "true"))
            case ["pause", milliseconds]:
                recording.gc_pauses_ms.append(float(milliseconds))
            case ["period", nanoseconds]:
                waits.sample_seconds = int(nanoseconds) / 1e9
    waits.sites.names = list(site_names)
    return recording, waits


def _add_wait(events: list[tuple[int, float, float]], site: int, start: float, end: float) -> None:
    if events and events[-1][0] == site and 0 <= start - events[-1][2] < _JOINED_WITHIN_SECONDS:
        start = events.pop()[1]
    events.append((site, start, end))
