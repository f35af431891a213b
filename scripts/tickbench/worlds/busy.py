"""Where a saved world's load is: what ticks, and where players have spent their time."""

import contextlib
import io
import math
import re
import struct
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

import nbtlib

from tickbench.worlds.layout import Place, WorldError, region_files
from tickbench.worlds.regions import Damage, inflate, open_region

# A field's name is spelt out in NBT, so these need no parser. Only a hopper has a cooldown for
# transfers, where its id would also be found in every chest that holds one.
_HAS_ENTITIES = b"\x09\x00\x03Pos\x06"
_HOPPER, _SPAWNER = b"\x00\x10TransferCooldown", b"\x00\x11MaxNearbyEntities"
_INHABITED = re.compile(rb"\x04\x00\x0dInhabitedTime(.{8})", re.DOTALL)
# A rough guess at each entity's cost, in mobs. What is saved in flight is gone soon after it loads.
_WEIGHTS = {
    r"(.*_)?(arrow|falling_block|item_frame|painting|display|fireball|skull|knot|potion)": 0.0,
    "trident|snowball|egg|ender_pearl|firework_rocket|marker|interaction|tnt|fishing_bobber": 0.0,
    "item|experience_orb|armor_stand|.*boat": 0.2,
    "villager": 3.0,
    ".*": 1.0,
}
_MOST_REGIONS, _SAMPLED_CHUNKS = 64, 12
_AROUND, _APART = 2, 8  # in chunks
_LEAST_WEIGHT, _TICKS_OF_A_VISIT = 20, 6000
_ABOVE_MOST_TERRAIN = 128
Spot = tuple[str, int, int]
"""A dimension, and a chunk in it."""


@dataclass
class Load:
    heights: list[float] = field(default_factory=list)
    """The height of each entity that ticks."""
    mobs: float = 0
    hoppers: int = 0
    spawners: int = 0
    inhabited_ticks: int = 0

    @property
    def weight(self) -> float:
        return self.mobs + self.hoppers / 4 + 2 * self.spawners

    @property
    def rank(self) -> float:
        """A load costs nothing while no player is near."""
        return self.weight * (0.1 + math.log1p(self.inhabited_ticks / _TICKS_OF_A_VISIT))

    def add(self, other: "Load") -> None:
        self.heights += other.heights
        self.mobs += other.mobs
        self.hoppers += other.hoppers
        self.spawners += other.spawners
        self.inhabited_ticks = max(self.inhabited_ticks, other.inhabited_ticks)


@dataclass(frozen=True)
class BusyPlace:
    dimension: str
    position: tuple[int, int, int]
    load: Load
    """The load within two chunks of this place."""


def busiest_places(
    dimensions: Mapping[str, Path], most: int, seen: Mapping[Spot, int] | None = None
) -> list[BusyPlace]:
    """`dimensions` has each one's region folder. Places where entities were `seen` come first."""
    seen = seen or {}
    chunks: dict[Spot, Load] = defaultdict(Load)
    for name, place, files in _most_lived_in(dimensions, seen):
        for file in files:
            for (x, z), nbt in _chunks_in(file, place):
                chunks[name, x, z].add(_load_in(nbt))
    for spot, count in seen.items():
        chunks[spot].mobs = max(chunks[spot].mobs, count)
    around = {spot: _load_around(spot, chunks) for spot, load in [*chunks.items()] if load.weight}
    heavy = (spot for spot, load in around.items() if load.weight >= _LEAST_WEIGHT)
    chosen: list[Spot] = []
    for name, x, z in sorted(
        heavy, key=lambda at: (-seen.get(at, 0), -around[at].rank, -chunks[at].weight)
    ):
        if all(name != other or max(abs(x - a), abs(z - b)) > _APART for other, a, b in chosen):
            chosen.append((name, x, z))
        if len(chosen) == most:
            break
    return [
        BusyPlace(name, (16 * x + 8, _height(around[name, x, z]), 16 * z + 8), around[name, x, z])
        for name, x, z in chosen
    ]


def _most_lived_in(
    dimensions: Mapping[str, Path], seen: Mapping[Spot, int]
) -> list[tuple[str, Place, list[Path]]]:
    """The regions worth reading whole, by a sample of each one's chunks."""
    regions: dict[tuple[str, Place], list[Path]] = defaultdict(list)
    for name, folder in dimensions.items():
        for each in filter(Path.is_dir, (folder, folder.with_name("entities"))):
            for place, file in region_files(each).items():
                regions[name, place].append(file)
    named = {(name, (x >> 5, z >> 5)) for name, x, z in seen}

    def rank(region: tuple[str, Place]) -> tuple[bool, int, int]:
        files = regions[region]
        sample = _chunks_in(files[0], region[1], _SAMPLED_CHUNKS)
        lived = max((_inhabited_ticks(nbt) for _, nbt in sample), default=0)
        return region in named, lived, files[-1].stat().st_size

    listed = sorted(regions, key=rank)[-_MOST_REGIONS:] if len(regions) > _MOST_REGIONS else regions
    return [(*region, regions[region]) for region in listed]


def _chunks_in(file: Path, place: Place, most: int = 1024) -> Iterator[tuple[Place, bytes]]:
    with contextlib.suppress(WorldError), open_region(file, place) as region:
        stored = [*region.locations]
        for chunk in stored[:: math.ceil(len(stored) / most) | 1]:
            with contextlib.suppress(Damage):
                yield chunk, bytes(inflate(*region.stored(chunk)))


def _inhabited_ticks(nbt: bytes) -> int:
    return max(0, struct.unpack(">q", found[1])[0]) if (found := _INHABITED.search(nbt)) else 0


def _load_in(nbt: bytes) -> Load:
    load = Load([], 0, nbt.count(_HOPPER), nbt.count(_SPAWNER), _inhabited_ticks(nbt))
    with contextlib.suppress(ValueError, LookupError, TypeError, RecursionError, MemoryError):
        entities = nbtlib.File.parse(io.BytesIO(nbt))["Entities"] if _HAS_ENTITIES in nbt else []
        for entity in entities:
            name, y = str(entity.get("id", "")).rpartition(":")[2], float(entity["Pos"][1])
            weight = next(it for pattern, it in _WEIGHTS.items() if re.fullmatch(pattern, name))
            if weight and -2000 < y < 2000:
                load.heights.append(y)
                load.mobs += weight
    return load


def _load_around(spot: Spot, chunks: Mapping[Spot, Load]) -> Load:
    total, side = Load(), range(-_AROUND, _AROUND + 1)
    for near in ((spot[0], spot[1] + x, spot[2] + z) for x in side for z in side):
        if near in chunks:
            total.add(chunks[near])
    return total


def _height(load: Load) -> int:
    """A height for a bot that is near enough to wake the mobs, and clear of their heads."""
    return round(median(load.heights)) + 3 if load.heights else _ABOVE_MOST_TERRAIN
