"""A seeded sample of a world's full chunks, as plain arrays for the storage kernel."""

import contextlib
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tickbench.base.compiled import Bytes
from tickbench.worlds.blocks import BLOCKS, Chunk, Indices, unpack
from tickbench.worlds.layout import WorldError, region_files
from tickbench.worlds.reader import ChunkReader
from tickbench.worlds.regions import Damage, open_region
from tickbench.worlds.scan import BLOCK_LIGHT_AT, ENTRIES, FIRST_ENTRY, SKY_LIGHT_AT
from tickbench.worlds.states import NAME_BITS, SHAPE_BITS, States

FORMAT = 1
LIGHT_BYTES = BLOCKS // 2
_MOST_REGIONS = 64
_MOST_SECTIONS_PER_CHUNK = 32  # on average: taller worlds give fewer chunks, not a larger sample
_MOST_STATES = 2**16 - 1  # the kernel keeps the last number for a state that no section has


class Sample(NamedTuple):
    chunks: int
    states: Indices
    """A row for each stored section. Air is 0."""
    light: Bytes
    """A row for each stored array of sky or block light."""

    def save(self, file: Path, world: str) -> None:
        np.savez(file, format=FORMAT, world=world, **self._asdict())


def sample_world(regions: Path, most_chunks: int) -> Sample:
    shuffler, states = random.Random(0), States()
    files = list(region_files(regions).items())
    sections: list[Indices] = []
    light: list[Bytes] = []
    chunks = 0
    with contextlib.ExitStack() as stack:
        readers = [
            ChunkReader(stack.enter_context(open_region(file, place)))
            for place, file in shuffler.sample(files, min(len(files), _MOST_REGIONS))
        ]
        stored = [(reader, place) for reader in readers for place in reader.region.locations]
        shuffler.shuffle(stored)
        for reader, place in stored:
            if chunks == most_chunks or len(sections) >= most_chunks * _MOST_SECTIONS_PER_CHUNK:
                break
            if not reader.read(place):
                continue
            chunk = reader.blocks(states)
            try:
                sections += _sections_of(chunk)
                light += _light_of(chunk)
            except Damage as damage:
                raise reader.region.error(place, damage) from None
            chunks += 1
    if not sections:
        raise WorldError(f"Found no full chunk with blocks in {regions}.")
    if len(states.codes) > _MOST_STATES:
        raise WorldError(f"{regions} has more than {_MOST_STATES:,} block states.")
    return Sample(chunks, np.array(sections), np.array(light, np.uint8).reshape(-1, LIGHT_BYTES))


def _sections_of(chunk: Chunk) -> Iterator[Indices]:
    _, sections, codes, _ = chunk
    indices = np.empty(BLOCKS, np.uint16)
    for row in np.flatnonzero(sections[:, ENTRIES]).tolist():
        unpack(chunk, row, indices)
        palette = codes[sections[row, FIRST_ENTRY] :][: sections[row, ENTRIES]]
        yield (palette >> NAME_BITS + SHAPE_BITS).astype(np.uint16).take(indices)


def _light_of(chunk: Chunk) -> Iterator[Bytes]:
    data, sections, _, _ = chunk
    for at in filter(None, sections[:, [SKY_LIGHT_AT, BLOCK_LIGHT_AT]].ravel().tolist()):
        length = int.from_bytes(data[at : at + 4].tobytes(), "big")
        if length not in (0, LIGHT_BYTES):
            raise Damage(f"a light array has {length:,} bytes, not {LIGHT_BYTES:,}")
        if length:
            yield data[at + 4 : at + 4 + length].copy()
