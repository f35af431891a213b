"""Where the groups stand, and the commands that build, fill and count their pens."""

import math
import random
from dataclasses import dataclass

from tickbench.experiments.load.mobs import HOSTILE
from tickbench.experiments.load.params import LoadParams

# Above nearly all terrain, so that no group lands in the sea and all have the same floor.
FLOOR_Y = 200
# The roof keeps flying mobs in, and sun and lightning out.
_ROOF_Y = FLOOR_Y + 6
_CLEAR_OF_WALLS = 0.8


@dataclass(frozen=True)
class Pen:
    bots: list[str]
    x: int
    z: int
    size: int
    mobs: int

    @property
    def centre(self) -> str:
        return f"{self.x} {FLOOR_Y + 1} {self.z}"

    @property
    def reach(self) -> int:
        """From the centre to the farthest wall."""
        return self.size // 2 + 1

    @property
    def _corner(self) -> tuple[int, int]:
        return self.x - self.size // 2, self.z - self.size // 2

    def build_command(self) -> str:
        x, z = self._corner
        corners = f"{x - 1} {FLOOR_Y} {z - 1} {x + self.size} {_ROOF_Y} {z + self.size}"
        return f"fill {corners} minecraft:stone hollow"

    def summon_commands(self, mob: str, chance: random.Random) -> list[str]:
        data = " {PersistenceRequired:1b}" if mob in HOSTILE else ""  # or they would despawn

        def inside(edge: int) -> str:
            return f"{edge + chance.uniform(_CLEAR_OF_WALLS, self.size - _CLEAR_OF_WALLS):.2f}"

        x, z = self._corner
        return [
            f"summon minecraft:{mob} {inside(x)} {FLOOR_Y + 1} {inside(z)}{data}"
            for _ in range(self.mobs)
        ]

    def count_command(self, mob: str) -> str:
        """Only inside the pen, so that a village nearby cannot make up for a loss."""
        x, z = self._corner
        side, height = self.size - 1, _ROOF_Y - FLOOR_Y
        box = f"x={x},y={FLOOR_Y},z={z},dx={side},dy={height},dz={side}"
        return f"execute if entity @e[type=minecraft:{mob},{box}]"


def lay_out(params: LoadParams) -> list[Pen]:
    columns = math.ceil(math.sqrt(params.groups))

    def offset(position: int) -> int:
        return (2 * position - columns + 1) * params.spacing // 2

    return [
        Pen(
            bots=[f"g{group}b{bot}" for bot in range(params.bots_per_group)],
            x=offset(group % columns),
            z=offset(group // columns),
            size=params.pen_size,
            mobs=params.mobs // params.groups + (group < params.mobs % params.groups),
        )
        for group in range(params.groups)
    ]
