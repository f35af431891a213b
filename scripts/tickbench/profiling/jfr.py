"""JFR recordings, through the JDK's own reader."""

import struct
import tempfile
from collections.abc import Iterable
from pathlib import Path

from tickbench.base.errors import UserError
from tickbench.profiling.recording import WHOLE, Recording, Stack
from tickbench.servers.tools import JFR_READER, java_program
from tickbench.system.child import run_to_end

_MAGIC = b"FLR\0"
_CHUNK_HEADER = struct.Struct(">4s4xq48xB3x")  # magic, size in bytes, state
_FINISHED = 0
# The run is over before a concurrent collector would pay off.
_SHORT_RUN = ("-XX:+UseParallelGC", "-Xms200m")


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


def read_jfr(file: Path, window: tuple[float, float] = WHOLE) -> Recording:
    check_whole(file)
    JFR_READER.install()
    with tempfile.TemporaryDirectory(prefix="tickbench-") as name:
        folder = Path(name)
        ends = [str(end).replace("inf", "Infinity") for end in window]
        java: list[str | Path] = [java_program(), *_SHORT_RUN, "-cp", JFR_READER.folder]
        command = [*java, "FoldSamples", file.resolve(), "folded", *ends]
        try:
            run_to_end(command, folder=folder, log=folder / "log")
        except UserError as error:
            cause = str(error).splitlines()[-1]
            raise UserError(f"{file} is damaged. The JDK's reader says: {cause:.200}") from None
        with (folder / "folded").open(encoding="utf-8") as lines:
            return _parse(lines)


def _parse(lines: Iterable[str]) -> Recording:
    recording = Recording()
    places: dict[str, int] = {}  # so that all stacks share one object for each number
    for line in lines:
        match line.removesuffix("\n").split("\t"):
            case ["frame", name]:
                places[str(len(places))] = len(places)
                recording.names.append(name)
            case ["stack", samples, truncated, thread, numbers]:
                frames = tuple(map(places.__getitem__, numbers.split()))
                recording.stacks.append(Stack(thread, frames, int(samples), truncated == "true"))
            case ["pause", milliseconds]:
                recording.gc_pauses_ms.append(float(milliseconds))
    return recording
