"""The keys of a load's file, and of an entry of `loads`."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from tickbench.base.settings import Command, Line, Settings, folded, matching
from tickbench.servers.type_settings import Mechanic

MAX_COUNT, MAX_SIDE = 1_000_000, 64
_Side = Annotated[int, Field(ge=1, le=MAX_SIDE)]
_Ticks = Annotated[int, Field(ge=20, le=1_000_000, multiple_of=20)]


class LoadEntry(Settings):
    """One load of a mix."""

    load: Annotated[Line, Field(min_length=1)]
    """A load's name, or the path of a structure's `.nbt` file or of a datapack."""
    count: Annotated[int, Field(ge=1, le=MAX_COUNT)] = 1
    """How many of its units there are in all, shared among the pens."""


class LoadProof(Settings):
    """A number that shows that a load kept working."""

    counts: Line
    """What the number is, in words."""
    read: Annotated[Literal["level", "gain", "upkeep", "blows"], BeforeValidator(folded)] = "level"
    """When the proof is read. `level`: at both ends of the window. `gain`: its growth per tick
    between them. `upkeep`: before each upkeep. `blows`: those that a pen's bots take per tick."""
    command: Command | None = None
    """An `execute if` or a `fill`, whose reply has the number."""
    expect: Annotated[float, Field(gt=0)] = 1
    """The least that a working cell gives."""
    per_unit: bool = False
    """Whether `expect` is for each unit in the cell."""

    @model_validator(mode="after")
    def _check_command(self) -> Self:
        if (self.read == "blows") == bool(self.command):
            raise ValueError("it needs a 'command', unless 'read' is 'blows'")
        return self


class LoadRecipe(Settings):
    """How to build a load and prove it. In every command, `~ ~ ~` is the lowest corner of a cell,
    and `{side}` is the `dx` that spans it."""

    minecraft: Annotated[str, matching(r"\d+(\.\d+)+", "a version")] = "1.20"
    """The oldest version that its commands are written for."""
    needs: list[Mechanic] = Field(default_factory=list)
    """What a server's type must have among its `mechanics`."""
    cell: tuple[_Side, _Side, _Side] | None = None
    """A cell's size along x, y and z. Cells are stacked above the pens. Unset, each pen is one."""
    per_cell: Annotated[int, Field(ge=1, le=MAX_COUNT)] = 1
    """The units in a cell. Without `populate`, `count` is rounded up to whole cells."""
    activation_range: Annotated[int, Field(ge=1, le=MAX_SIDE)] | None = None
    """How near a player must be for it to tick in full, in blocks. Its cells then keep that near
    to the middle of the pen, where each group's first bot stands instead of wandering."""
    build: list[Command] = Field(default_factory=list)
    """Commands that build each cell. `{stacks}` is the NBT of 27 stacks of stone."""
    populate: list[Command] = Field(default_factory=list)
    """Commands for each unit. `{n}` is its number, and `{spot}` a seeded place on the floor."""
    upkeep: list[Command] = Field(default_factory=list)
    """Commands that run in each cell, again and again."""
    upkeep_ticks: _Ticks = 60
    """The ticks from one upkeep to the next."""
    settle_ticks: _Ticks = 20
    """What it needs to get going. The warm-up is at least this long."""
    lasts_ticks: _Ticks | None = None
    """The ticks until its supplies run out. After a long warm-up it is then built again."""
    proofs: list[LoadProof] = Field(default_factory=list)
    """The numbers that show it working. A trial is invalid if one of them falls short."""
    structure: Path | None = None
    """An `.nbt` file, placed in each cell before `build`. Its size is the default `cell`."""
    datapack: Path | None = None
    """A folder or a zip file, put into the world before the server starts."""
    mix: list[LoadEntry] = Field(default_factory=list)
    """Other loads, with their counts for each unit of this one. It then has no other key."""
    digest: str | None = None
    """A digest of the load's structure and data pack. Planning sets it."""

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.mix and self != LoadRecipe.model_construct(mix=self.mix):
            raise ValueError("a 'mix' has no other key")
        if not (self.mix or self.build or self.populate or self.structure or self.datapack):
            raise ValueError("it does nothing: give it 'build', 'populate' or 'mix'")
        if not self.upkeep and any(proof.read == "upkeep" for proof in self.proofs):
            raise ValueError("a proof is read at each upkeep, but it has no 'upkeep'")
        if self.cell and self.activation_range and max(self.cell[::2]) > 2 * self.activation_range:
            raise ValueError("its 'cell' is more than twice as wide as its 'activation_range'")
        if self.lasts_ticks and (self.populate or not self.cell):
            raise ValueError("only a 'cell' of blocks can be built again, so drop 'lasts_ticks'")
        return self
