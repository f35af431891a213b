"""The parameters of a `load` experiment."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from tickbench.base.settings import Command, Seconds, Settings, Word, folded, one_of
from tickbench.bots.protocols import DEFAULT_CLIENT, ClientName
from tickbench.kinds.fields import MAX_BOTS, Distance
from tickbench.kinds.mobs import HOSTILE, PEACEFUL

MAX_GROUPS, MAX_MOBS = 1024, 1_000_000
Coordinate = Annotated[int, Field(gt=-29_999_000, lt=29_999_000)]
Position = tuple[Coordinate, Annotated[int, Field(ge=-2032, le=2032)], Coordinate]


class LoadParams(Settings):
    """Groups of bots wander among mobs, each group in a closed pen."""

    groups: Annotated[int, Field(ge=1, le=MAX_GROUPS)] = 4
    """How many pens there are. They stand in a square grid."""
    bots_per_group: Annotated[int, Field(ge=1, le=MAX_BOTS)] = 2
    """Players in each pen."""
    client: ClientName | None = None
    """What the bots are: `mineflayer` (the default) or `light`."""
    spacing: Annotated[int, Field(ge=0, le=100_000)] = 256
    """Blocks between the centres of neighbouring pens."""
    pen_size: Annotated[int, Field(ge=2, le=64)] = 32
    """The inner side of a pen, in blocks."""
    positions: Annotated[list[Position], Field(min_length=1, max_length=1024)] | None = None
    """`[x, y, z]` for each group, in your own world. Nothing is then built or summoned."""
    activity: Annotated[
        Literal["standing", "wandering", "exploring"] | None, BeforeValidator(folded)
    ] = None
    """By default `wandering`, or `standing` with `positions`. Explorers fly, and have no mobs."""
    mob: Annotated[
        Word,
        AfterValidator(lambda mob: mob.removeprefix("minecraft:")),
        one_of("mob", lambda: HOSTILE | PEACEFUL),
    ] = "villager"
    """The type of mob."""
    mobs: Annotated[int, Field(ge=0, le=MAX_MOBS)] = 400
    """Mobs in all, shared among the pens. With `positions`: the least within 48 blocks, or 0."""
    difficulty: Annotated[
        Literal["peaceful", "easy", "normal", "hard"] | None, BeforeValidator(folded)
    ] = None
    """By default `normal` for hostile mobs and with `positions`, and otherwise `peaceful`."""
    view_distance: Distance = 6
    """In chunks."""
    simulation_distance: Distance | None = None
    """In chunks. By default, the view distance."""
    setup_commands: list[Command] = Field(default_factory=list)
    """Run once for each pen before the mobs come, with `~ ~ ~` on the middle of its floor."""
    repeat_commands: Annotated[list[Command], Field(min_length=1)] | None = None
    """Run likewise, one at a time and in turn, all through the warm-up and the window."""
    repeat_ticks: Annotated[int, Field(ge=20, le=1_000_000, multiple_of=20)] | None = None
    """Ticks from one of those to the next: a multiple of 20, and by default 20."""
    seed: Annotated[int, Field(ge=-(2**63), lt=2**63)] = 20260927
    """For the world, the mobs' places and the bots' walks."""
    warmup_ticks: Annotated[int, Field(ge=0, le=1_000_000)] = 1200
    """Ticks under full load before the window opens. With `repeats: auto` it is by default
    1,600 if all the servers can sprint, and otherwise 600."""
    warmup: Annotated[Literal["fixed", "settled"], BeforeValidator(folded)] = "fixed"
    """`settled` goes on until ticks stop getting cheaper, and sprints where the server can.
    It is the default with `repeats: auto`."""
    warmup_cap_seconds: Seconds = 300
    """Ends the warm-up of a slow server early, with a warning."""
    window_seconds: Seconds = 60
    """How long to measure. It is stretched until every group has timed 20 ticks.
    With `repeats: auto` it is by default 10, or 60 for a `metric` of rare events."""
    turns: bool = False
    """The servers of a round are alive together, and take turns through their windows.
    It is the default with `repeats: auto`."""
    cores: Annotated[int, Field(ge=1)] | None = None
    """Pins the server to this many cores, the fastest first. Put it in `matrix` for a sweep."""
    profile: bool | None = None
    """Samples the tick threads, to show where the time goes. It slows the server a little."""
    expect_regions: Annotated[int, Field(ge=1)] | None = None
    """On servers with regions, a trial with another count is invalid."""

    @model_validator(mode="before")
    @classmethod
    def _follow_positions(cls, data: Any) -> Any:
        if isinstance(data, dict) and isinstance(positions := data.get("positions"), list):
            return {"groups": len(positions) or 1, "mobs": 0} | data
        if isinstance(data, dict) and folded(data.get("activity")) == "exploring":
            return {"mobs": 0} | data
        return data

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.positions and len(self.positions) != self.groups:
            raise ValueError(f"there are {len(self.positions)} positions for {self.groups} groups")
        if not self.positions and self.groups > 1 and self.spacing < self.pen_size + 2:
            raise ValueError(
                f"pens {self.spacing} blocks apart would overlap. With pen_size {self.pen_size}, "
                f"spacing must be at least {self.pen_size + 2}"
            )
        if (bots := self.groups * self.bots_per_group) > MAX_BOTS:
            raise ValueError(f"that makes {bots:,} bots; the limit is {MAX_BOTS:,}")
        if self.positions and self.activity == "wandering":
            raise ValueError("with no pen around them, wandering bots would leave their positions")
        if self.mobs and self.activity == "exploring":
            raise ValueError("exploring bots would leave the mobs behind: set 'mobs: 0'")
        if self.repeat_ticks and not self.repeat_commands:
            raise ValueError("'repeat_ticks' has no effect without 'repeat_commands'")
        if self.mobs and self.mob in HOSTILE and self.difficulty == "peaceful":
            raise ValueError(f"a {self.mob} cannot live in a peaceful world")
        return self

    @property
    def activity_in_effect(self) -> str:
        return self.activity or str(self.implied()["activity"])

    @property
    def difficulty_in_effect(self) -> str:
        return self.difficulty or str(self.implied()["difficulty"])

    def implied(self) -> dict[str, object]:
        return {
            "activity": "standing" if self.positions else "wandering",
            "difficulty": "normal" if self.mob in HOSTILE or self.positions else "peaceful",
            "simulation_distance": self.view_distance,
            "repeat_ticks": 20,
            "client": DEFAULT_CLIENT,
            "profile": False,
        }
