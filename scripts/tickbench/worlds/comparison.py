"""What a comparison of two worlds finds, whichever reader made it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Final, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from tickbench.base.words import plural
from tickbench.worlds.layout import Place

BAND_FLOORS = (0, 56, 80)
BANDS = ("below 0", "0 to 55", "56 to 79", "80 and up")
Measure = Literal["state", "name", "shape"]
MEASURES: tuple[Measure, ...] = ("state", "name", "shape")
Reader = Literal["own", "amulet"]
TOO_OLD: Final = "too old"
State = bool | Literal["too old"] | None
"""Whether a chunk is full. None stands for missing."""

_SUBSTITUTIONS_KEPT = 100
_LAST_WITH_DEFAULTS_SPELT_OUT = 4903


class Counts(BaseModel):
    blocks_compared: int
    state_differs: int
    name_differs: int
    shape_differs: int

    def differing(self, measure: Measure) -> int:
        count: int = getattr(self, f"{measure}_differs")
        return count

    def share(self, measure: Measure) -> float:
        return self.differing(measure) / max(1, self.blocks_compared)


class Substitution(BaseModel):
    """One block in place of another, by name. Where the names are equal, only properties differ."""

    in_a: str
    in_b: str
    blocks: int


class Comparison(Counts):
    reader: Reader
    chunks_compared: int
    """How many chunks are full on both sides."""
    chunks_differing: int
    full_only_in_a: int
    full_only_in_b: int
    unfinished_in_a: int
    unfinished_in_b: int
    missing_in_a: int
    """How many chunks the other world has stored, in any state, and this one has not."""
    missing_in_b: int
    too_old_in_a: int = 0
    """How many chunks were last saved before 1.13."""
    too_old_in_b: int = 0
    bands: dict[str, Counts]
    substitutions: list[Substitution]
    """The blocks that took one another's place, the commonest first."""
    notes: list[str]
    chunks: list[tuple[int, int, int, int, int]]
    """Each compared chunk's x and z, and its blocks that differ in state, name and shape."""


@dataclass
class RegionTally:
    states: Counter[tuple[State, State]] = field(default_factory=Counter)
    """Chunks, by their state on each side."""
    counts: dict[Place, NDArray[np.int64]] = field(default_factory=dict)
    """For each compared chunk, a row per band with the fields of `Counts`."""
    substitutions: Counter[tuple[str, str]] = field(default_factory=Counter)
    versions: set[tuple[int, int]] = field(default_factory=set)
    """The DataVersions of the two sides of compared chunks."""


def empty_counts() -> NDArray[np.int64]:
    return np.zeros((len(BANDS), len(Counts.model_fields)), np.int64)


def add_up(reader: Reader, tallies: Iterable[RegionTally]) -> Comparison:
    total, by_band, chunks = RegionTally(), empty_counts(), []
    for tally in tallies:
        total.states += tally.states
        total.substitutions.update(tally.substitutions)
        total.versions |= tally.versions
        if tally.counts:
            counts = np.array(list(tally.counts.values()))
            by_band += counts.sum(axis=0)
            by_chunk = counts.sum(axis=1)[:, 1:].tolist()
            chunks += [(*place, *row) for place, row in zip(tally.counts, by_chunk, strict=True)]

    def chunks_that_are(side: int, state: State) -> int:
        return sum(count for states, count in total.states.items() if states[side] == state)

    commonest = sorted(total.substitutions.items(), key=lambda item: (-item[1], item[0]))
    return Comparison(
        **_named(by_band.sum(axis=0)),
        reader=reader,
        chunks_compared=len(chunks),
        chunks_differing=sum(chunk[2] > 0 for chunk in chunks),
        full_only_in_a=chunks_that_are(0, True) - len(chunks),
        full_only_in_b=chunks_that_are(1, True) - len(chunks),
        unfinished_in_a=chunks_that_are(0, False),
        unfinished_in_b=chunks_that_are(1, False),
        missing_in_a=chunks_that_are(0, None),
        missing_in_b=chunks_that_are(1, None),
        too_old_in_a=chunks_that_are(0, TOO_OLD),
        too_old_in_b=chunks_that_are(1, TOO_OLD),
        bands={band: Counts(**_named(row)) for band, row in zip(BANDS, by_band, strict=True)},
        substitutions=[
            Substitution(in_a=a, in_b=b, blocks=blocks)
            for (a, b), blocks in commonest[:_SUBSTITUTIONS_KEPT]
        ],
        notes=_notes(total),
        chunks=sorted(chunks),
    )


def percent(share: float) -> str:
    return np.format_float_positional(100 * share, 3, fractional=False, trim="-") + "%"


def _named(row: NDArray[np.int64]) -> dict[str, int]:
    return dict(zip(Counts.model_fields, row.tolist(), strict=True))


def _notes(total: RegionTally) -> list[str]:
    notes, versions = [], total.versions
    if old := sum(count for states, count in total.states.items() if TOO_OLD in states):
        notes.append(f"Left out: {plural(old, 'chunk')} last saved before Minecraft 1.13.")
    if any(a != b for a, b in versions):
        notes.append("The game versions differ, so a block that was renamed counts as different.")
    if any(min(pair) <= _LAST_WITH_DEFAULTS_SPELT_OUT < max(pair) for pair in versions):
        notes.append(
            "From 26.3 default properties are not stored, so against an older world those blocks "
            "differ in state. Go by name and shape."
        )
    return notes
