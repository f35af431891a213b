"""The study's crowds, drawn in its order from its seed."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kernels.arrays import Floats

SEED = 20260927
_OPEN_GROUND = (1_000, 4_000, 16_000, 64_000, 256_000)
SIZES = {"pen": (50, 100, 200, 400, 800, 1_600), "dense": _OPEN_GROUND, "spread": _OPEN_GROUND}


class Crowd(NamedTuple):
    scenario: str
    x: Floats
    y: Floats
    z: Floats


def crowds() -> Iterator[Crowd]:
    random = np.random.default_rng(SEED)
    return (_drawn(name, mobs, random) for name, sizes in SIZES.items() for mobs in sizes)


def crowds_like(first: Crowd) -> Iterator[Crowd]:
    """Fresh crowds of the same scenario and size, without end."""
    random = np.random.default_rng([SEED, len(first.x)])
    while True:
        yield _drawn(first.scenario, len(first.x), random)


def _drawn(scenario: str, mobs: int, random: np.random.Generator) -> Crowd:
    side, heights = {
        "pen": (4.0, (0.0, 0.5)),
        "dense": (math.sqrt(mobs / 4), None),
        "spread": (256.0, (60.0, 90.0)),
    }[scenario]
    x, z = random.uniform(0, side, mobs), random.uniform(0, side, mobs)
    y = random.uniform(*heights, mobs) if heights else np.full(mobs, 0.0)
    return Crowd(scenario, x, y, z)
