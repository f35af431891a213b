"""Compares the blocks of two worlds."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.progress import track

from tickbench.base.compiled import Ints
from tickbench.worlds import amulet
from tickbench.worlds.blocks import BLOCKS, count_differences
from tickbench.worlds.comparison import (
    TOO_OLD,
    Comparison,
    Reader,
    RegionTally,
    State,
    add_up,
    empty_counts,
)
from tickbench.worlds.layout import OVERWORLD, Place, WorldError, region_files, region_folder
from tickbench.worlds.reader import ChunkReader, on_all_cores
from tickbench.worlds.regions import Damage, open_region
from tickbench.worlds.states import States


def compare(
    a: Path,
    b: Path,
    *,
    dimension: str = OVERWORLD,
    reach: int | None = None,
    reader: Reader = "own",
    amulet_version: str = amulet.PINNED,
) -> Comparison:
    """Compares the chunks that are full in both worlds, within `reach` chunks of the origin."""
    folders = region_folder(a, dimension), region_folder(b, dimension)
    files_a, files_b = (region_files(folder, reach) for folder in folders)
    regions = sorted(files_a.keys() | files_b.keys())
    tallies: Iterator[RegionTally]
    if reader == "amulet":
        for file in (f for f in (*files_a.values(), *files_b.values()) if f.suffix != ".mca"):
            raise WorldError(f"amulet-core cannot read {file}. Use tickbench's own reader.")
        tallies = amulet.tally_regions(amulet.install(amulet_version), folders, regions, reach)
    else:
        tallies = on_all_cores(
            lambda place: _tally_region(files_a.get(place), files_b.get(place), place, reach),
            regions,
        )
    console = Console(stderr=True)
    shown = track(
        tallies,
        "Comparing regions",
        total=len(regions),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
    result = add_up(reader, shown)
    if not result.chunks_compared:
        within = "" if reach is None else f" within {reach:,} chunks of the origin"
        raise WorldError(
            f"{a} and {b} have no full chunks in common{within}. The first has "
            f"{result.full_only_in_a:,} full chunks and the second {result.full_only_in_b:,}."
            + "".join(f" {note}" for note in result.notes)
        )
    return result


def _tally_region(
    file_a: Path | None, file_b: Path | None, place: Place, reach: int | None
) -> RegionTally:
    tally, counter = RegionTally(), _Counter()
    with contextlib.ExitStack() as stack:
        a, b = (
            ChunkReader(stack.enter_context(open_region(file, place, reach))) if file else None
            for file in (file_a, file_b)
        )
        for chunk in sorted({chunk for side in (a, b) if side for chunk in side.region.locations}):
            tally.states[states := (_state(a, chunk), _state(b, chunk))] += 1
            if a and b and states == (True, True):
                tally.versions.add((a.version, b.version))
                tally.counts[chunk] = counter.count(a, b)
    tally.substitutions.update(counter.substitutions())
    return tally


def _state(reader: ChunkReader | None, chunk: Place) -> State:
    if not reader or chunk not in reader.region.locations:
        return None
    return reader.read(chunk) or (TOO_OLD if reader.is_too_old else False)


class _Counter:
    """The buffers of one region's comparison."""

    def __init__(self) -> None:
        self._states = States()
        self._scratch = np.zeros((3, BLOCKS), np.uint16)
        self._substitutions = np.zeros((0, 0), np.int64)

    def count(self, a: ChunkReader, b: ChunkReader) -> Ints:
        blocks_a, blocks_b = a.blocks(self._states), b.blocks(self._states)
        if (lacking := len(self._states.names) - len(self._substitutions)) > 0:
            self._substitutions = np.pad(self._substitutions, (0, lacking + 64))
        counts = empty_counts()
        try:
            count_differences(blocks_a, blocks_b, self._scratch, counts, self._substitutions)
        except Damage:
            # Finds out which side it is on, and says so.
            a.check_sections(self._states)
            b.check_sections(self._states)
            raise
        return counts

    def substitutions(self) -> dict[tuple[str, str], int]:
        names = list(self._states.names)
        return {
            (names[a], names[b]): int(self._substitutions[a, b])
            for a, b in np.argwhere(self._substitutions).tolist()
        }
