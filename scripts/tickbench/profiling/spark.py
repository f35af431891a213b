"""spark's profiles, in both layouts: their stacks, and what they say of the server."""

import gzip
import math
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from tickbench.base.errors import UserError
from tickbench.profiling.recording import Recording, Stack, Unit

MAX_BYTES = 128 * 2**20
_MOST_STEPS = 50_000_000  # a minute of a large modpack takes a few million
_GZIP, _FIRST_FIELD = b"\x1f\x8b", b"\n"
_ALLOCATION = 1
_PLACES_KEPT = 10
_CLASS_PATH = re.compile(r"(\S*=|(?<!\S))\S*\.jar[:;]\S*")
_SECRET = re.compile(r"(\S*(?:pass|secret|token|key)[^\s=]*=)\S+", re.IGNORECASE)


class BusyChunk(BaseModel):
    world: str
    x: int
    z: int
    """With x, the middle of the chunk in blocks."""
    entities: int
    types: dict[str, int]


class Facts(BaseModel):
    """What a spark profile says about its server. Older versions leave most of it out."""

    platform: str
    minecraft: str
    java: str
    flags: str
    ticks: int | None
    only_ticks_over_ms: float | None
    tps: float | None
    mspt: dict[str, float]
    """Tick times over the last minute, by statistic."""
    players: int | None
    mean_gc_pause_ms: dict[str, float]
    entities: dict[str, int]
    busiest_chunks: list[BusyChunk]


def is_spark(file: Path) -> bool:
    """Whether a file is spark's, by its name or its first bytes:
    its viewer saves under any name."""
    with file.open("rb") as stream:
        return ".spark" in file.name.lower() or stream.read(2).startswith((_GZIP, _FIRST_FIELD))


def read_spark(file: Path) -> tuple[Recording, Facts]:
    from google.protobuf.message import DecodeError  # slow to load

    from tickbench.profiling.spark_format import messages

    try:
        data = messages()["File"].FromString(_content(file))
        if not data.threads or data.about.interval <= 0:
            raise UserError(
                f"{file} is not a spark profile: it has no samples. Make one with "
                "'spark profiler start', and 'spark profiler stop --save-to-file'."
            )
        is_bytes = data.about.mode == _ALLOCATION
        recording = Recording(
            unit=Unit(name="bytes" if is_bytes else "microseconds", per_sample=data.about.interval),
            owners={_text(each.name): _text(each.owner) for each in data.owners},
            lists_every_class=True,
        )
        walker = _Walker(messages()["Frame"], 1 if is_bytes else 1000)
        recording.stacks += [stack for each in data.threads for stack in walker.stacks_of(each)]
    except DecodeError:
        raise UserError(f"{file} is not a spark profile, or is cut short.") from None
    except (ValueError, OverflowError) as error:
        raise UserError(f"{file} is damaged: {error}.") from None
    recording.names = [".".join(map(_text, name)) for name in walker.places]
    return recording, _facts(data.about)


def thread_spellings(name: str) -> list[str]:
    """The names that a thread may have had, since spark drops the numbers of a pool's threads."""
    pool = re.sub(r" \((x\d+|Combined)\)$", "", name)
    return [name, pool, f"{pool} #0", f"{pool}-0"]


def _content(file: Path) -> bytes:
    with file.open("rb") as stream:
        try:
            is_packed = stream.peek(2).startswith(_GZIP)
            content = (gzip.GzipFile(fileobj=stream) if is_packed else stream).read(MAX_BYTES + 1)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise UserError(f"{file} is cut short or damaged: {error}.") from None
    if not content:
        raise UserError(f"{file} is empty.")
    if len(content) > MAX_BYTES:
        raise UserError(f"{file} holds more than the limit of {MAX_BYTES // 2**20} MiB.")
    return content


class _Walker:
    """A frame's time includes its children's. Its own is what they leave."""

    def __init__(self, frame: Any, scale: int) -> None:
        self._parse, self._scale, self._steps = frame.FromString, scale, 0
        self.places: dict[tuple[bytes, bytes], int] = {}

    def stacks_of(self, thread: Any) -> Iterator[Stack]:
        name, is_flat = _text(thread.name), bool(thread.times or thread.places)
        pool = dict(enumerate(thread.frames)) if is_flat else {}
        waiting: list[tuple[Any, tuple[int, ...]]] = [(thread, ())]
        while waiting:
            node, path = waiting.pop()
            if is_flat and not all(place in pool for place in node.places):
                raise ValueError("a frame is missing, or is called from two places")
            stored = [pool.pop(place, b"") for place in node.places] if is_flat else node.frames
            self._steps += sum(len(path) + len(each) // 64 + 20 for each in stored)
            if self._steps > _MOST_STEPS:
                raise ValueError("it has far more frames than a profile does")
            children = [self._parse(each) for each in stored]
            if (own := round((_time(node) - sum(map(_time, children))) * self._scale)) > 0:
                yield Stack(name, path, own)
            for child in children:
                place = self.places.setdefault((child.type, child.method), len(self.places))
                waiting.append((child, (*path, place)))


def _time(node: Any) -> float:
    return float(sum(node.times) or node.time)


def _facts(about: Any) -> Facts:
    server, java, times = about.server, about.system.java, about.server.mspt.minute
    chunks = [
        (chunk, level.name)
        for level in server.world.levels
        for region in level.regions
        for chunk in region.chunks
    ]
    chunks.sort(key=lambda each: -each[0].entities)
    return Facts(
        platform=_text(about.platform.name + b" " + about.platform.version),
        minecraft=_text(about.platform.minecraft),
        java=_text(java.vendor + b" " + java.version),
        flags=_SECRET.sub(r"\1...", _CLASS_PATH.sub(r"\1...", _text(java.flags))),
        ticks=(about.choice.ticks if about.choice.longer_than_us else about.ticks) or None,
        only_ticks_over_ms=about.choice.longer_than_us / 1000 or None,
        tps=_known({"": server.tps.minute}).get(""),
        mspt=_known({"median": times.median, "p95": times.p95, "max": times.max}),
        players=server.players if about.HasField("server") else None,
        mean_gc_pause_ms=_known(
            {_text(each.name): each.pauses.mean_ms for each in server.collectors}
        ),
        entities=_counts(server.world.types),
        busiest_chunks=[
            BusyChunk(
                world=_text(world),
                x=16 * chunk.x + 8,
                z=16 * chunk.z + 8,
                entities=chunk.entities,
                types=_counts(chunk.types),
            )
            for chunk, world in chunks[:_PLACES_KEPT]
        ],
    )


def _known(values: dict[str, float]) -> dict[str, float]:
    return {name: value for name, value in values.items() if 0 < value < math.inf}


def _counts(pairs: Any) -> dict[str, int]:
    return dict(Counter({_text(each.name): each.count for each in pairs}).most_common())


def _text(value: bytes) -> str:
    return value.decode(errors="replace").strip()
