"""Our own reader: a chunk at a time into reused buffers, and a region to each core."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import numpy as np

from tickbench.base.machine import usable_cores
from tickbench.worlds.blocks import BLOCKS, Chunk, unpack
from tickbench.worlds.layout import Place, region_files
from tickbench.worlds.regions import Damage, Region, inflate, open_region
from tickbench.worlds.scan import ENTRIES, MAX_DEPTH, SECTION_COLUMNS, SECTION_ROWS, scan_chunk
from tickbench.worlds.states import States

_FULL = {"full", "fullchunk", "postprocessed"}
_FIRST_WITH_PALETTES, _FIRST_WITH_PADDING = 1451, 2529
_MAX_ENTRIES = 2**17
Result = TypeVar("Result")


class ChunkReader:
    """Holds the chunk that it read last."""

    def __init__(self, region: Region) -> None:
        self.region = region
        self.status = ""
        self.version = 0
        self._place = (0, 0)
        self._data = np.empty(0, np.uint8)
        self._entry_count = 0
        self._sections = np.zeros((SECTION_ROWS, SECTION_COLUMNS), np.int64)
        self._entries = np.empty((_MAX_ENTRIES, 3), np.int64)
        self._codes = np.empty(_MAX_ENTRIES, np.int64)
        self._stack = np.empty((MAX_DEPTH, 2), np.int64)

    @property
    def is_too_old(self) -> bool:
        """Whether the chunk is from before 1.13.
        The game converts one only when it next loads it."""
        return self.version < _FIRST_WITH_PALETTES

    def read(self, place: Place) -> bool:
        """Returns whether the chunk is full."""
        self._place = place
        try:
            # Always read-only, so that numba compiles for one type of array.
            nbt = memoryview(inflate(*self.region.stored(place))).toreadonly()
            self._data = np.frombuffer(nbt, np.uint8)
            self.version, start, end, self._entry_count = scan_chunk(
                self._data, self._sections, self._entries, self._stack
            )
            self.status = str(nbt[start:end], errors="replace")
            if not self.version and self.status:
                raise Damage("it has a status, but no DataVersion")
            if self.is_too_old:
                return False
            is_full = self.status.removeprefix("minecraft:") in _FULL
            if not self.status or (is_full and self._entry_count < 0):
                raise Damage("it has no status, or no list of sections")
        except Damage as damage:
            raise self.region.error(place, damage) from None
        return is_full

    def blocks(self, states: States) -> Chunk:
        try:
            states.encode(self._data, self._entries, self._entry_count, self._codes)
        except Damage as damage:
            raise self.region.error(self._place, damage) from None
        return self._data, self._sections, self._codes, self.version < _FIRST_WITH_PADDING

    def check_sections(self, states: States) -> None:
        """Raises if any cannot be unpacked."""
        chunk, indices = self.blocks(states), np.empty(BLOCKS, np.uint16)
        try:
            for row in np.flatnonzero(self._sections[:, ENTRIES] > 1).tolist():
                unpack(chunk, row, indices)
        except Damage as damage:
            raise self.region.error(self._place, damage) from None


def on_all_cores(work: Callable[[Place], Result], regions: Iterable[Place]) -> Iterator[Result]:
    """Maps `work` over the regions in order. An error or Ctrl-C cancels those not yet started."""
    pool = ThreadPoolExecutor(usable_cores())
    try:
        yield from pool.map(work, regions)
    finally:
        pool.shutdown(cancel_futures=True)


def count_full_chunks(folder: Path, reach: int | None = None) -> int:
    files = region_files(folder, reach)

    def count(place: Place) -> int:
        with open_region(files[place], place, reach) as region:
            return sum(map(ChunkReader(region).read, region.locations))

    return sum(on_all_cores(count, files))
