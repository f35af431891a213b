"""Four further savings of memory, each beside its plain form, on seeded work of our own."""

from collections.abc import Callable
from functools import partial
from itertools import repeat

import numpy as np

from kernels.bench.timing import Contender, Record, Result, race
from kernels.storage.masks import SECTIONS, CarvingMasks
from kernels.storage.navigators import MOST_NODES, Navigators
from kernels.storage.pool import DensityPool
from kernels.storage.store import CELLS
from kernels.storage.templates import PROPERTIES, SIDE, Template

Work = Callable[[bool], tuple[Result, int]]
"""Builds the lean or the plain form, and uses it. Returns the results and the bytes then held."""


def measure_reserves(seconds: float) -> list[Record]:
    records = []
    for name, make in _WORK.items():
        work = make(np.random.default_rng(0))
        expected, plain_bytes = work(False)
        contenders = {
            form: Contender(partial(_result, work, form == "lean"), partial(_wrong, expected), 0)
            for form in ("plain", "lean")
        }
        sizes = {"plain": plain_bytes, "lean": work(True)[1]}
        records.append(
            {"data": name, "bytes": sizes, "backends": race(name, repeat(contenders), seconds)}
        )
    return records


def _result(work: Work, is_lean: bool) -> Result:
    return work(is_lean)[0]


def _wrong(expected: Result, result: Result) -> float:
    return float(np.count_nonzero(result != expected))


def _templates(random: np.random.Generator) -> Work:
    """One structure of 10,000 blocks in 8 palettes of 32 states, placed in each."""
    blocks = random.integers([SIDE, SIDE, SIDE, 32], size=(10_000, 4)).astype(np.uint16)
    palettes = random.integers(16, size=(8, 32, PROPERTIES), dtype=np.uint16)

    def work(is_lean: bool) -> tuple[Result, int]:
        template = Template(blocks, palettes, is_lean)
        return np.stack([*map(template.place, range(len(palettes)))]), template.nbytes

    return work


def _masks(random: np.random.Generator) -> Work:
    """Of 256 chunks, each has two tunnels of 500 cells, in any of its 8 lowest sections."""
    sections = SECTIONS * np.arange(256)[:, None] + random.integers(8, size=(256, 2))
    cells = random.integers(-17, 18, size=(256, 2, 500)).cumsum(axis=2) % CELLS
    places = (CELLS * sections[..., None] + cells).astype(np.uint32)

    def work(is_lean: bool) -> tuple[Result, int]:
        masks = CarvingMasks(len(places), is_lean)
        return masks.carve(places), masks.nbytes

    return work


def _heaps(random: np.random.Generator) -> Work:
    """Of 1,000 mobs, 100 search five times each, opening 100 nodes on average."""
    counts = random.geometric(0.01, 500).clip(max=MOST_NODES)
    searches = np.split(random.integers(2**40, size=counts.sum()), counts.cumsum()[:-1])

    def work(is_lean: bool) -> tuple[Result, int]:
        mobs = Navigators(1000, is_lean)
        closed = [mobs.search(turn % 100, nodes) for turn, nodes in enumerate(searches)]
        return np.concatenate(closed), mobs.nbytes

    return work


def _pool(random: np.random.Generator) -> Work:
    """100 chunks need 4 buffers each, of up to 768 KiB. Every 25th needs 48."""
    lengths = [1225, 4096, 24_576, 98_304]
    chunks = [random.choice(lengths, 4 if turn % 25 else 48).tolist() for turn in range(100)]

    def work(is_lean: bool) -> tuple[Result, int]:
        pool, sums = DensityPool(4 * 2**20) if is_lean else DensityPool(), []
        for turn, needs in enumerate(chunks):
            buffers = [*map(pool.take, needs)]
            for layer, buffer in enumerate(buffers):
                buffer.fill(turn + layer)
            sums += [buffer.sum() for buffer in buffers]
            for buffer in buffers:
                pool.give_back(buffer)
        return np.array(sums), pool.nbytes

    return work


_WORK = {
    "structure templates": _templates,
    "carving masks": _masks,
    "pathfinder heaps": _heaps,
    "density buffers": _pool,
}
