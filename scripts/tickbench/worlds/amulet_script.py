"""Runs in amulet's environment: reads one region of the folders a and b, and writes found.json.

It shares no code with our own reader. It uses amulet's raw layer, since the translating one
cannot load a 26.1 world and does not keep the game's names.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from amulet.level.formats.anvil_world.region import AnvilRegionInterface
from amulet.utils.world_utils import decode_long_array
from amulet_nbt import StringTag

Section = tuple[list[str], Any]
Chunk = tuple[int, dict[int, Section] | None]
"""A chunk's DataVersion, and its sections if it is full."""

_ALL_AIR: Section = (["minecraft:air"], np.zeros(4096, np.int64))


def state_of(entry: Any) -> str:
    fields = {"": entry} if isinstance(entry, StringTag) else entry
    [name] = [fields[key].py_str for key in ("Name", "id", "") if key in fields]
    properties = fields.get("Properties") or fields.get("properties") or {}
    listed = ",".join(f"{key}={properties[key].py_str}" for key in sorted(properties))
    namespace = "" if ":" in name else "minecraft:"
    return f"{namespace}{name}[{listed}]" if listed else f"{namespace}{name}"


def read_chunk(root: Any) -> Chunk:
    version, level = root["DataVersion"].py_int, root.get("Level", root)
    status = level["Status" if "Status" in level else "status"].py_str
    if status.split(":")[-1] not in ("full", "fullchunk", "postprocessed"):
        return version, None
    sections = {}
    for section in level["sections" if "sections" in level else "Sections"]:
        if "block_states" in section:
            palette, data = section["block_states"]["palette"], section["block_states"].get("data")
        elif "Palette" in section:
            palette, data = section["Palette"], section["BlockStates"]
        else:
            continue
        indices = _ALL_AIR[1]
        if len(palette) != 1:
            bits = max(4, (len(palette) - 1).bit_length())
            indices = decode_long_array(data.np_array, 4096, bits, dense=version < 2529)
        if indices.max() >= len(palette):
            raise ValueError("a block lies outside its section's palette")
        sections[section["Y"].py_int] = [state_of(each) for each in palette], indices
    return version, sections


def count_pairs(a: dict[int, Section], b: dict[int, Section]) -> list[tuple[int, str, str, int]]:
    """For each slab of 8 layers: its y, a state from each side, and how often they meet."""
    stored = [*a, *b]
    stored += [-4, 19] if min(stored, default=0) < 0 else [0, 15]
    pairs = []
    for y in range(min(stored), max(stored) + 1):
        (states_a, indices_a), (states_b, indices_b) = a.get(y, _ALL_AIR), b.get(y, _ALL_AIR)
        joint = indices_a.astype(np.int64) * len(states_b) + indices_b.astype(np.int64)
        for half, slab in enumerate(joint.reshape(2, -1)):
            for pair, blocks in zip(*np.unique(slab, return_counts=True), strict=True):
                index_a, index_b = divmod(int(pair), len(states_b))
                pairs.append((16 * y + 8 * half, states_a[index_a], states_b[index_b], int(blocks)))
    return pairs


def compare_region(region_x: int, region_z: int, reach: int | None) -> dict[str, Any]:
    name = f"r.{region_x}.{region_z}.mca"
    files = {side: AnvilRegionInterface(str(Path(side, name).resolve()), mcc=True) for side in "ab"}
    chunks = []
    for x, z in np.ndindex(32, 32):
        place = (32 * region_x + x, 32 * region_z + z)
        if reach is not None and max(map(abs, place)) > reach:
            continue
        read: dict[str, Chunk] = {}
        for side, file in files.items():
            try:
                if file.has_chunk(x, z):
                    read[side] = read_chunk(file.get_data(x, z).compound)
            except Exception as error:  # amulet's errors have no common base
                return {"side": side, "error": f"chunk {place[0]},{place[1]}: amulet: {error!r}"}
        if not read:
            continue
        full = [read[side][1] is not None if side in read else None for side in files]
        found: dict[str, Any] = {"place": place, "full": full}
        if all(full):
            found["versions"], sections = zip(*read.values(), strict=True)
            found["pairs"] = count_pairs(*sections)
        chunks.append(found)
    return {"chunks": chunks}


if __name__ == "__main__":
    job = json.loads(sys.argv[1])
    result = compare_region(job["region"][0], job["region"][1], job["reach"])
    Path("found.json").write_text(json.dumps(result), encoding="utf-8")
