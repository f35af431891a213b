"""Times the comparison against merely inflating the same chunks with zlib.

python -m tickbench.worlds.benchmark A B [--chunks N]
"""

import itertools
import math
import sys
import tempfile
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Annotated

import psutil
import typer

from tickbench.base.errors import UserError
from tickbench.worlds.compare import compare
from tickbench.worlds.layout import region_files, region_folder
from tickbench.worlds.reader import ChunkReader
from tickbench.worlds.regions import SECTOR, ZLIB, inflate, open_region

_CHUNKS_PER_REGION = 1024


def full_chunks(world: Path) -> list[bytes]:
    """The zlib streams of a world's full chunks: the game's own, where it wrote zlib."""
    payloads = []
    for place, file in region_files(region_folder(world)).items():
        with open_region(file, place) as region:
            for chunk in filter(ChunkReader(region).read, region.locations):
                kind, data = region.stored(chunk)
                payloads.append(data if kind == ZLIB else zlib.compress(inflate(kind, data)))
            if len(payloads) >= _CHUNKS_PER_REGION:
                break
    if not payloads:
        raise UserError(f"{world} has no full chunks.")
    return payloads


def tile(payloads: list[bytes], chunks: int, folder: Path) -> list[bytes]:
    """Makes a world of that many chunks by repeating them, and returns them in order."""
    folder.mkdir()
    region = list(itertools.islice(itertools.cycle(payloads), _CHUNKS_PER_REGION))
    whole, rest = divmod(chunks, _CHUNKS_PER_REGION)
    (folder / f"r.{whole}.0.mca").write_bytes(_region_file(region[:rest]))
    first = folder / "r.0.0.mca"
    if whole:
        first.write_bytes(_region_file(region))
    for x in range(1, whole):
        (folder / f"r.{x}.0.mca").hardlink_to(first)
    return region * whole + region[:rest]


def _region_file(payloads: list[bytes]) -> bytes:
    header, body = bytearray(), bytearray()
    for payload in payloads:
        stored = (len(payload) + 1).to_bytes(4, "big") + bytes([ZLIB]) + payload
        sectors = math.ceil(len(stored) / SECTOR)
        header += ((2 + len(body) // SECTOR) * 256 + sectors).to_bytes(4, "big")
        body += stored.ljust(sectors * SECTOR, b"\0")
    return bytes(header.ljust(2 * SECTOR, b"\0") + body)


def _timed(work: Callable[[], object]) -> tuple[float, float]:
    """CPU seconds, and seconds by the clock."""
    cpu, clock = time.process_time(), time.perf_counter()
    work()
    return time.process_time() - cpu, time.perf_counter() - clock


def _inflate_all(payloads: list[bytes]) -> None:
    for payload in payloads:
        zlib.decompress(payload)


def benchmark(
    a: Path,
    b: Path,
    chunks: Annotated[int, typer.Option(min=1, help="How many to compare.")] = 16_641,
    rounds: Annotated[int, typer.Option(min=1, help="The median is shown.")] = 3,
) -> None:
    """Tile the full chunks of A and B into two worlds, with B's moved along by one, and compare.

    Given one world twice, each chunk thus meets its neighbour, and all differ.
    """
    side_a, side_b = full_chunks(a), full_chunks(b)
    with tempfile.TemporaryDirectory(prefix="tickbench-benchmark-") as name:
        folders = Path(name, "a"), Path(name, "b")
        payloads = tile(side_a, chunks, folders[0])
        payloads += tile(side_b[1:] + side_b[:1], chunks, folders[1])
        found = compare(*folders)  # also compiles
        summary = (
            f"{found.chunks_compared:,} chunks, of which {found.chunks_differing:,} differ, "
            f"in {found.state_differs:,} blocks"
        )
        del found
        times = [
            (*_timed(lambda: compare(*folders)), _timed(lambda: _inflate_all(payloads))[0])
            for _ in range(rounds)
        ]
    cpu, clock, zlib_cpu = map(median, zip(*times, strict=True))
    print(summary)
    print(f"compare: {clock:.2f} s by the clock, {cpu:.2f} s of CPU")
    print(f"zlib alone: {zlib_cpu:.2f} s of CPU")
    if zlib_cpu:
        print(f"compare over zlib: {cpu / zlib_cpu:.2f}")
    print(f"peak memory: {_peak_bytes() / 2**20:.0f} MiB")


def _peak_bytes() -> int:
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024


if __name__ == "__main__":
    try:
        typer.run(benchmark)
    except UserError as error:
        sys.exit(str(error))
