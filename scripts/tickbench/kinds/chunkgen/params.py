"""The parameters of a `chunkgen` experiment."""

import math
from typing import Annotated

from pydantic import Field

from tickbench.base.settings import Name, Seconds, Settings

Seed = Annotated[int, Field(ge=-(2**63), lt=2**63)]


def reach_of(radius: int) -> int:
    """How many chunks Chunky generates on each side of the central one, for this radius."""
    return math.ceil(radius / 16)


def chunks_in(radius: int) -> int:
    return (2 * reach_of(radius) + 1) ** 2


class ChunkgenParams(Settings):
    """Chunky generates a square around the origin of a new world."""

    radius: Annotated[int, Field(ge=16, le=100_000)] = 1024
    """Half the side of the square, in blocks."""
    seed: Seed = 20260927
    """The world's seed."""
    server_seeds: dict[Name, Seed] | None = None
    """Other seeds for some servers, by name: a control that the comparison must notice."""
    warmup_radius: Annotated[int, Field(ge=0, le=100_000)] = 256
    """The radius of an untimed square far away, generated first to warm the JIT. 0 for none."""
    warmup_x: Annotated[int, Field(ge=0, le=1_000_000)] | None = None
    """The least x of that square's middle. With `share`, 8192 prepares for `far_from_spawn`."""
    parity_radius: Annotated[int, Field(ge=0, le=10_000)] = 12
    """Terrain is compared this many chunks around the origin, but not beyond the square."""
    cap_seconds: Seconds = 7200
    """The time after which an unfinished square makes the trial invalid."""
    cores: Annotated[int, Field(ge=1)] | None = None
    """Pins the server to this many cores, the fastest first. Put it in `matrix` for a sweep."""
    share: bool = False
    """Keep the whole world, for other experiments to use."""

    @property
    def compared_reach(self) -> int:
        return min(self.parity_radius, reach_of(self.radius))

    def seed_of(self, server: str) -> int:
        return (self.server_seeds or {}).get(server, self.seed)
