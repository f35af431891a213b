"""Where a saved world's load is: its entities, hoppers and spawners."""

import contextlib
import re
import struct
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from tickbench.worlds.layout import Place, WorldError, region_files
from tickbench.worlds.regions import Damage, inflate, open_region

MOST_REGIONS = 64
# A field's name is spelt out in NBT, so these need no parser. Only a hopper has a cooldown for
# transfers, where its id would also be found in every chest that holds one.
_POSITION = re.compile(rb"\x09\x00\x03Pos\x06\x00\x00\x00\x03.{8}(.{8})", re.DOTALL)
_HOPPER, _SPAWNER = b"\x00\x10TransferCooldown", b"\x00\x11MaxNearbyEntities"
_AROUND, _APART = 2, 8  # in chunks
_LEAST_WEIGHT = 20
_ABOVE_MOST_TERRAIN = 128


@dataclass
class Load:
    heights: list[float] = field(default_factory=list)
    """The height of each entity."""
    hoppers: int = 0
    spawners: int = 0

    @property
    def weight(self) -> float:
        """A rough guess at their cost, in entities."""
        return len(self.heights) + self.hoppers / 4 + 2 * self.spawners

    def add(self, other: "Load") -> None:
        self.heights += other.heights
        self.hoppers += other.hoppers
        self.spawners += other.spawners


@dataclass(frozen=True)
class BusyPlace:
    position: tuple[int, int, int]
    load: Load
    """The load within two chunks of this place."""


def busiest_places(regions: Path, most: int) -> list[BusyPlace]:
    """The busiest places in the regions that were saved last, which is where people play."""
    chunks: dict[Place, Load] = defaultdict(Load)
    for folder in filter(Path.is_dir, (regions, regions.with_name("entities"))):
        newest = sorted(region_files(folder).items(), key=lambda each: -each[1].stat().st_mtime)
        for place, file in newest[:MOST_REGIONS]:
            with contextlib.suppress(WorldError), open_region(file, place) as region:
                for chunk in region.locations:
                    with contextlib.suppress(Damage):
                        chunks[chunk].add(_load_in(inflate(*region.stored(chunk))))
    loaded = {chunk: load for chunk, load in chunks.items() if load.weight}
    around = {chunk: _load_around(chunk, loaded) for chunk in loaded}
    chosen: list[Place] = []
    for x, z in sorted(loaded, key=lambda at: (-around[at].weight, -loaded[at].weight)):
        if len(chosen) == most or around[x, z].weight < _LEAST_WEIGHT:
            break
        if all(max(abs(x - a), abs(z - b)) > _APART for a, b in chosen):
            chosen.append((x, z))
    return [
        BusyPlace((16 * x + 8, _height(around[x, z]), 16 * z + 8), around[x, z]) for x, z in chosen
    ]


def _load_in(nbt: bytes | bytearray) -> Load:
    heights = [struct.unpack(">d", y)[0] for y in _POSITION.findall(nbt)]
    return Load([y for y in heights if -2000 < y < 2000], nbt.count(_HOPPER), nbt.count(_SPAWNER))


def _load_around(chunk: Place, loaded: dict[Place, Load]) -> Load:
    total, side = Load(), range(-_AROUND, _AROUND + 1)
    for near in ((chunk[0] + x, chunk[1] + z) for x in side for z in side):
        if near in loaded:
            total.add(loaded[near])
    return total


def _height(load: Load) -> int:
    """A height for a bot that is near enough to wake the mobs, and clear of their heads."""
    return round(median(load.heights)) + 3 if load.heights else _ABOVE_MOST_TERRAIN
