"""Groups of bots, and the commands that build, fill and count their places."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Final

from tickbench.kinds.mobs import HOSTILE
from tickbench.servers.dialect import Dialect

# Above nearly all terrain, so that no group lands in the sea and all have the same floor.
FLOOR_Y = 200
# The roof keeps flying mobs in, and sun and lightning out.
ROOF_Y = FLOOR_Y + 6
_CLEAR_OF_WALLS = 0.8
_COUNTING_RADIUS = 48
OVERWORLD: Final = "overworld"


@dataclass(frozen=True)
class Group:
    """Bots at a place where the world stays as it is."""

    bots: list[str]
    x: int
    y: int
    z: int
    roles: Sequence[str] = field(default=(), kw_only=True)
    """The activity of each bot."""
    dimension: str = field(default=OVERWORLD, kw_only=True)

    def doing(self, activity: str) -> list[str]:
        return [bot for bot, role in zip(self.bots, self.roles, strict=False) if role == activity]

    @property
    def fighters(self) -> list[str]:
        return self.doing("fighting")

    @property
    def stayers(self) -> list[str]:
        """The bots that stay, and so can time its ticks.
        The others get a time packet at each join."""
        return self.bots[: len(self.bots) - self.roles.count("rejoining")]

    def within(self, command: str) -> str:
        """The command, made to run in this group's dimension."""
        is_home = self.dimension == OVERWORLD
        return command if is_home else f"execute in minecraft:{self.dimension} run {command}"

    def place_of(self, bot: str) -> tuple[int, int, int]:
        return self.x, self.y, self.z

    @property
    def haunts(self) -> list[tuple[int, int]]:
        """The x and z of the outermost places where its bots can be."""
        return [self.place_of(bot)[::2] for bot in self.bots]

    def block_of(self, builder: str) -> tuple[int, int, int]:
        """Where a builder places its block: above its head, in nobody's way."""
        x, _, z = self.place_of(builder)
        return x, ROOF_Y - 1, z

    @property
    def leader(self) -> str:
        return self.bots[0]

    @property
    def centre(self) -> str:
        return f"{self.x} {self.y} {self.z}"

    @property
    def reach(self) -> int:
        """How far around it the chunks must have arrived."""
        return 16

    def build_commands(self) -> list[str]:
        return []

    def summon_commands(self, mob: str, chance: random.Random, dialect: Dialect) -> list[str]:
        return []

    def count_command(self, mob: str, dialect: Dialect) -> str:
        return dialect.count_command.replace("{mob}", mob).replace("{space}", self._counted_space())

    def _counted_space(self) -> str:
        return f"x={self.x},y={self.y},z={self.z},distance=..{_COUNTING_RADIUS}"


@dataclass(frozen=True)
class Pen(Group):
    size: int
    mobs: int

    @property
    def reach(self) -> int:
        return self.size // 2 + 1

    @property
    def corner(self) -> tuple[int, int]:
        return self.x - self.size // 2, self.z - self.size // 2

    @property
    def haunts(self) -> list[tuple[int, int]]:
        (x, z), side = self.corner, self.size - 1
        return [(x, z), (x + side, z + side)] if "wandering" in self.roles else super().haunts

    def place_of(self, bot: str) -> tuple[int, int, int]:
        if bot in self.fighters:  # on the roof, where no mob's blow can be in the way of theirs
            return self.x, ROOF_Y + 1, self.z
        if bot not in (builders := self.doing("building")):
            return super().place_of(bot)
        (x, z), (row, column) = self.corner, divmod(builders.index(bot), self.size)
        return x + column, self.y, z + row

    def build_commands(self) -> list[str]:
        x, z = self.corner
        corners = f"{x - 1} {FLOOR_Y} {z - 1} {x + self.size} {ROOF_Y} {z + self.size}"
        return [f"fill {corners} minecraft:stone hollow"]

    def summon_commands(self, mob: str, chance: random.Random, dialect: Dialect) -> list[str]:
        data = f" {dialect.mob_data}".rstrip() if mob in HOSTILE else ""

        def inside(edge: int) -> str:
            return f"{edge + chance.uniform(_CLEAR_OF_WALLS, self.size - _CLEAR_OF_WALLS):.2f}"

        x, z = self.corner
        return [
            f"summon minecraft:{mob} {inside(x)} {self.y} {inside(z)}{data}"
            for _ in range(self.mobs)
        ]

    def _counted_space(self) -> str:
        """A selector for the pen's inside, so that a village nearby cannot make up for a loss."""
        x, z = self.corner
        side = self.size - 1
        return f"x={x},y={FLOOR_Y},z={z},dx={side},dy={ROOF_Y - FLOOR_Y},dz={side}"
