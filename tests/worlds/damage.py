"""Damages real chunks at random and compares them. Anything but a WorldError ends the program."""

import random
import re
import sys
from collections import Counter
from pathlib import Path

from tests.worlds.writing import write_region
from tickbench.worlds.compare import compare
from tickbench.worlds.layout import WorldError, region_files, region_folder
from tickbench.worlds.reader import ChunkReader
from tickbench.worlds.regions import LZ4, UNCOMPRESSED, inflate, open_region

WORLDS = ("paper-26.1.2", "v1.13.2", "v1.16", "v1.21.1-lz4")
ROUNDS = 750
_FIELD = re.compile(rb"[Pp]alette|data|BlockStates|[Ss]ections|Name|Properties|Status|\0\x01Y")
_EXTREMES = (b"\xff\xff\xff\xff", b"\x7f\xff\xff\xff", b"\x80\0\0\0", b"\0\0\0\0", b"\0\0\x10\0")


def real_chunks(world):
    place, file = next(iter(region_files(region_folder(world)).items()))
    with open_region(file, place) as region:
        return list(map(region.stored, filter(ChunkReader(region).read, region.locations)))


def damaged(data, chance):
    """Mostly around the tags and lengths that the reader follows."""
    fields = [found.end() for found in _FIELD.finditer(data)]
    at = chance.randrange(len(data))
    if fields and chance.random() < 0.7:
        at = max(0, chance.choice(fields) + chance.randint(-12, 6))
    patch = chance.choice([*_EXTREMES, bytes([chance.randrange(14)]), chance.randbytes(3)])
    return chance.choice(
        [
            data[:at],
            data[:at] + patch + data[at:],
            data[:at] + data[at + chance.randint(1, 9) :],
            *[data[:at] + patch + data[at + len(patch) :]] * 5,
        ]
    )


def main(worlds, scratch):
    outcomes = Counter()
    for world in WORLDS:
        chance, chunks = random.Random(world), real_chunks(worlds / world)
        for _ in range(ROUNDS):
            kind, payload = chance.choice(chunks)
            good = write_region(scratch / "good", {(0, 0): (kind, payload)})
            if chance.random() > (0.5 if kind == LZ4 else 0.1):
                kind, payload = UNCOMPRESSED, bytes(inflate(kind, payload))
            bad = write_region(scratch / "bad", {(0, 0): (kind, damaged(payload, chance))})
            try:
                compare(*chance.sample([good, bad], 2))
                outcomes["read"] += 1
            except WorldError as error:
                assert re.search(r"bad.r\.0\.0\.mca, chunk 0,0|no full chunks in", str(error)), (
                    error
                )
                outcomes["refused"] += 1
    print(outcomes["read"], outcomes["refused"])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
