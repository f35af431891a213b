"""The storage benchmark: what each layout takes to hold, read and write a world's sample."""

import zipfile
from collections.abc import Callable, Mapping
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kernels.arrays import Indices
from kernels.bench.reserves import measure_reserves
from kernels.bench.timing import Contender, Record, Result, WrongResultError, race
from kernels.storage import CELLS, WIDTHS, Light, Sections, Store
from kernels.storage.light import ARRAY_BYTES, LAYOUTS, levels_of
from kernels.storage.store import Values

SAMPLE_FORMAT = 1
ACCESSES = 100_000
DECODED_ROWS = 256
_ROWS_AT_ONCE = 256


class Sample(NamedTuple):
    world: str
    chunks: int
    states: Values
    levels: Values


def read_sample(file: Path) -> Sample:
    try:
        with np.load(file) as stored:
            if stored["format"] != SAMPLE_FORMAT:
                raise ValueError(f"its format is not {SAMPLE_FORMAT}")
            states, light = stored["states"], stored["light"]
            if states.dtype != np.uint16 or states.shape[1:] != (CELLS,) or not len(states):
                raise ValueError(f"its states are not rows of {CELLS:,} uint16")
            if light.dtype != np.uint8 or light.shape[1:] != (ARRAY_BYTES,):
                raise ValueError(f"its light is not rows of {ARRAY_BYTES:,} uint8")
            return Sample(str(stored["world"]), int(stored["chunks"]), states, levels_of(light))
    except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile) as error:
        raise ValueError(f"{file} is not a sample of a world: {error}") from None


def measure_storage(sample: Sample, quick: bool) -> Record:
    seconds = 0.1 if quick else 1.0
    bits = Sections(sample.states, "packed").bits
    cases = [_measure("blocks", None, sample.states, Sections, tuple(WIDTHS), seconds)]
    for width in np.unique(bits).tolist():
        alike = sample.states[bits == width]
        cases.append(_measure("blocks", width, alike, Sections, tuple(WIDTHS), seconds))
    if len(sample.levels):
        cases.append(_measure("light", None, sample.levels, Light, LAYOUTS, seconds))
    uniform = Light(sample.levels, "shared").shared
    return {
        "world": sample.world,
        "chunks": sample.chunks,
        "uniform_light": uniform,
        "cases": cases,
        "reserves": measure_reserves(seconds),
    }


def _measure(
    data: str,
    bits: int | None,
    cells: Values,
    build: Callable[[Values, str], Store],
    layouts: tuple[str, ...],
    seconds: float,
) -> Record:
    title = data if bits is None else f"{data} that need {bits} bits"
    stores = {layout: build(cells, layout) for layout in layouts}
    for layout, store in stores.items():
        if wrong := _count_wrong(store, cells):
            raise WrongResultError(f"{title}: {layout} gives back {wrong:,} wrong cells")
    sizes = {layout: store.nbytes for layout, store in stores.items()}

    random = np.random.default_rng(0)
    places = random.integers(cells.size, size=ACCESSES, dtype=np.uint32)
    rows = random.integers(len(cells), size=DECODED_ROWS, dtype=np.uint32)
    # What another cell of the same row holds, so that no palette grows and no array is copied.
    neighbours = places ^ random.integers(CELLS, size=ACCESSES, dtype=np.uint32)
    one_each = (CELLS * random.permutation(len(cells)) + CELLS // 2).astype(np.uint32)
    unseen = (cells.take(one_each) ^ 1) if data == "light" else np.full(len(cells), 2**16 - 1)
    work = {
        "read": (ACCESSES, partial(_reads, cells.take(places), Store.read, places)),
        "decode": (DECODED_ROWS, partial(_reads, cells[rows], Store.decode, rows)),
        "write": (ACCESSES, partial(_writes, cells, places, cells.take(neighbours))),
        "grow": (len(cells), partial(_writes, cells, one_each, unseen.astype(np.uint16))),
    }
    operations = {
        name: {
            "count": count,
            "backends": race(f"{title}, {name}", repeat(contenders(stores)), seconds),
        }
        for name, (count, contenders) in work.items()
    }
    return {"data": data, "bits": bits, "rows": len(cells), "bytes": sizes, **operations}


def _reads(
    expected: Values,
    read: Callable[[Store, Indices], Values],
    where: Indices,
    stores: Mapping[str, Store],
) -> dict[str, Contender]:
    def error(result: Result) -> float:
        return float(np.count_nonzero(result != expected))

    return {
        layout: Contender(partial(read, store, where), error, 0) for layout, store in stores.items()
    }


def _writes(
    cells: Values, places: Indices, values: Values, stores: Mapping[str, Store]
) -> dict[str, Contender]:
    """The contenders for writing. Each call starts from `cells`, and is checked afterwards."""
    expected = cells.copy()
    expected.put(places, values)

    def contender(store: Store) -> Contender:
        restore = store.checkpoint()

        def run() -> Result:
            store.write(places, values)
            return values

        return Contender(run, lambda _: _count_wrong(store, expected), 0, reset=restore)

    return {layout: contender(store) for layout, store in stores.items()}


def _count_wrong(store: Store, cells: Values) -> int:
    wrong = 0
    for first in range(0, len(cells), _ROWS_AT_ONCE):
        expected = cells[first : first + _ROWS_AT_ONCE]
        wrong += int(np.count_nonzero(store.decode(first + np.arange(len(expected))) != expected))
    return wrong
