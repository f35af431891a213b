"""The parameters of a `load` experiment."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, model_validator

from tickbench.base.settings import Command, Seconds, Settings, Word, folded, one_of
from tickbench.bots.protocols import DEFAULT_CLIENT, ClientName
from tickbench.bots.remote import BotMachine
from tickbench.kinds.fields import MAX_BOTS, Distance
from tickbench.kinds.load.recipes.layout import top_of
from tickbench.kinds.load.recipes.library import parts_of, with_recipes
from tickbench.kinds.load.recipes.model import LoadEntry, LoadRecipe
from tickbench.kinds.load.roles import Activities, Activity, roles_in_a_group
from tickbench.kinds.mobs import HOSTILE, PEACEFUL
from tickbench.kinds.pens import OVERWORLD

MAX_GROUPS, MAX_MOBS = 1024, 1_000_000
Coordinate = Annotated[int, Field(gt=-29_999_000, lt=29_999_000)]
Position = tuple[Coordinate, Annotated[int, Field(ge=-2032, le=2032)], Coordinate]
Dimension = Annotated[
    Literal["overworld", "the_nether", "the_end"],
    BeforeValidator(lambda word: str(folded(word)).removeprefix("minecraft:")),
]
_TOP_OF_THE_OVERWORLD, _TOP_ELSEWHERE, _TICKS_PER_SECOND = 320, 256, 20


class LoadParams(Settings):
    """Groups of bots wander among mobs, each group in a closed pen."""

    groups: Annotated[int, Field(ge=1, le=MAX_GROUPS)] = 4
    """How many pens there are. They stand in a square grid."""
    bots_per_group: Annotated[int, Field(ge=1, le=MAX_BOTS)] = 2
    """Players in each pen."""
    client: Annotated[Literal["mineflayer", "light", "none"] | None, BeforeValidator(folded)] = None
    """What the bots are: `mineflayer` (the default) or `light`. With `none` there are no bots,
    and the pens or positions are kept loaded."""
    bots_on: BotMachine | None = None
    """Another machine for the bots, reached by ssh. They are then `light`."""
    bot_processes: Annotated[int, Field(ge=1, le=64)] | None = None
    """How many processes run light bots.
    By default one for each 400, on at most a quarter of the cores."""
    spacing: Annotated[int, Field(ge=0, le=100_000)] = 256
    """Blocks between the centres of neighbouring pens."""
    pen_size: Annotated[int, Field(ge=2, le=64)] = 32
    """The inner side of a pen, in blocks."""
    far_from_spawn: bool | None = None
    """Moves the grid east, to x = 8,192 or more, so that no pen shares a region with the spawn.
    By default it does if any server of the experiment has regions."""
    positions: Annotated[list[Position], Field(min_length=1, max_length=1024)] | None = None
    """`[x, y, z]` for each group, in your own world. Nothing is then built or summoned."""
    dimensions: Annotated[list[Dimension], Field(min_length=1, max_length=1024)] | None = None
    """Where the groups are, in turn. By default all are in the overworld."""
    activity: Activities | None = None
    """What the bots do: one activity, or shares such as `{wandering: 3, building: 1}`.
    By default `wandering`, or `standing` with `positions`. Explorers fly, and have no mobs."""
    gamemode: Annotated[Literal["creative", "survival"], BeforeValidator(folded)] | None = None
    """The bots' game mode, by default `survival` if a load chases players.
    Builders are always in creative mode, and fighters never."""
    loads: Annotated[list[LoadEntry], Field(min_length=1, max_length=32)] | None = None
    """Named loads, mixed. `mobs` is then 0 by default."""
    recipes: dict[str, LoadRecipe] = Field(default_factory=dict)
    """Loads by name, written out in place of a file. Planning adds those that `loads` names."""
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
    """The game's difficulty: `normal` for hostile mobs and with `positions`, or else `peaceful`."""
    view_distance: Distance = 6
    """The view distance, in chunks."""
    simulation_distance: Distance | None = None
    """The simulation distance, in chunks. By default, the view distance."""
    setup_commands: list[Command] = Field(default_factory=list)
    """Commands that run once in each pen before the mobs come,
    with `~ ~ ~` on its floor's middle."""
    repeat_commands: Annotated[list[Command], Field(min_length=1)] | None = None
    """Commands that run in each pen, one at a time and in turn, through warm-up and window."""
    repeat_ticks: Annotated[int, Field(ge=20, le=1_000_000, multiple_of=20)] | None = None
    """Ticks from one of those to the next: a multiple of 20, and by default 20."""
    seed: Annotated[int, Field(ge=-(2**63), lt=2**63)] = 20260927
    """The seed for the world, the mobs' places and the bots' walks."""
    warmup_ticks: Annotated[int, Field(ge=0, le=1_000_000)] = 1200
    """Ticks under full load before the window opens. With `repeats: auto` it is by default
    1,600 if all the servers can sprint, 800 on our own host, and otherwise 600."""
    warmup: Annotated[Literal["fixed", "settled"], BeforeValidator(folded)] = "fixed"
    """`settled` goes on until ticks stop getting cheaper, and sprints where the server can.
    It also has a JVM touch its whole heap first. It is the default with `repeats: auto`."""
    warmup_cap_seconds: Seconds = 300
    """Ends the warm-up of a slow server early, with a warning."""
    window_seconds: Seconds = 60
    """How long to measure. It is stretched until every group has timed 20 ticks.
    With `repeats: auto` it is by default 10, or 6 on our own hosts,
    or 60 for a `metric` of rare events."""
    window_ticks: Annotated[int, Field(ge=1, le=10_000_000)] | None = None
    """The window also lasts for this many ticks, but at most twice `window_seconds`."""
    age_seconds: Seconds | None = None
    """The warm-up goes on, at the usual pace, until the server has run for this long."""
    turns: bool = False
    """The servers of a round are alive together, and take turns through their windows.
    It is the default with `repeats: auto`."""
    cores: Annotated[int, Field(ge=1)] | None = None
    """Pins the server to this many cores, the fastest first. Put it in `matrix` for a sweep."""
    profile: bool | None = None
    """Samples the tick threads, to show where the time goes. It slows the server a little."""
    collect: bool | None = None
    """Forces a full collection after the window. `heap_after_gc_mib` is then what that leaves.
    It is the default where that figure decides."""
    expect_regions: Annotated[int, Field(ge=1)] | None = None
    """The number of regions that a server with regions must have, or its trial is invalid."""

    @model_validator(mode="before")
    @classmethod
    def _follow_positions(cls, data: Any) -> Any:
        if isinstance(data, dict) and isinstance(positions := data.get("positions"), list):
            return {"groups": len(positions) or 1, "mobs": 0} | data
        if isinstance(data, dict) and folded(data.get("activity")) == "exploring":
            return {"mobs": 0} | data
        return data

    @model_validator(mode="before")
    @classmethod
    def _follow_loads(cls, data: Any, info: ValidationInfo) -> Any:
        """Copies the loads' files into the parameters,
        so that results can be judged without them."""
        if isinstance(data, dict) and data.get("bots_on"):
            data = {"client": "light"} | data
        if isinstance(data, dict) and data.get("loads"):
            return {"mobs": 0} | with_recipes(data, (info.context or {}).get("folder"))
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
        if self.positions and "wandering" in self.roles:
            raise ValueError("with no pen around them, wandering bots would leave their positions")
        if self.positions and "building" in self.roles:
            raise ValueError("builders need the roof of a pen, so they cannot have 'positions'")
        if self.roles.count("building") > self.pen_size**2:
            raise ValueError("each builder needs a block of its pen: raise 'pen_size'")
        if (self.bots_on or self.bot_processes) and self.client != "light":
            raise ValueError("'bots_on' and 'bot_processes' need 'client: light'")
        if self.mobs and "exploring" in self.roles:
            raise ValueError("exploring bots would leave the mobs behind: set 'mobs: 0'")
        if self.repeat_ticks and not self.repeat_commands:
            raise ValueError("'repeat_ticks' has no effect without 'repeat_commands'")
        if self.mobs and self.mob in HOSTILE and self.difficulty == "peaceful":
            raise ValueError(f"a {self.mob} cannot live in a peaceful world")
        if not self.has_bots and (self.activity or self.has_chasers or self.expect_regions):
            raise ValueError("with 'client: none' there is no bot to have an activity or be chased")
        if self.loads:
            self._check_loads()
        return self

    def _check_loads(self) -> None:
        if self.positions or "exploring" in self.roles:
            raise ValueError("'loads' are built at the pens, and these bots have none")
        for name in self.load_counts:
            recipe = self.recipes[name]
            if recipe.cell and (side := max(recipe.cell[::2])) > self.pen_size:
                raise ValueError(f"the load '{name}' needs a 'pen_size' of at least {side}")
            if (lasts := recipe.lasts_ticks) and self.window_seconds > lasts / _TICKS_PER_SECOND:
                most = lasts // _TICKS_PER_SECOND
                raise ValueError(f"the load '{name}' lasts for a window of at most {most} s")
        if not self.has_room_for(self.loads or []):
            raise ValueError("the loads do not fit under the sky: raise 'groups' or 'pen_size'")
        if self.has_chasers and self.difficulty == "peaceful":
            raise ValueError("mobs that chase players cannot live in a peaceful world")
        can_be_chased = set(self.roles) - {"building", "fighting", "rejoining"}
        if self.has_chasers and (self.gamemode == "creative" or not can_be_chased):
            raise ValueError("chasing mobs need bots in survival mode that stand, wander or chat")

    def long_run(self, seconds: float) -> dict[str, float]:
        """A long run's parameters.
        Its window outlasts its ageing, to hold whatever has that period."""
        lasting = (self.recipes[name].lasts_ticks for name in self.load_counts)
        ticks = min([math.ceil(seconds * _TICKS_PER_SECOND * 1.02), *filter(None, lasting)])
        window = {"window_seconds": ticks / _TICKS_PER_SECOND, "window_ticks": ticks}
        return {"age_seconds": seconds, "turns": False, **window}

    def has_room_for(self, loads: list[LoadEntry]) -> bool:
        is_home = set(self.dimensions or []) <= {OVERWORLD}
        top = top_of(parts_of(loads, self.recipes), self.recipes, self.groups, self.pen_size)
        return top <= (_TOP_OF_THE_OVERWORLD if is_home else _TOP_ELSEWHERE)

    @property
    def has_bots(self) -> bool:
        return self.client != "none"

    @property
    def bots_client(self) -> ClientName | None:
        return None if self.client == "none" else self.client

    @property
    def load_counts(self) -> dict[str, int]:
        return parts_of(self.loads or [], self.recipes)

    @property
    def contents(self) -> str:
        """What the pens hold, in words."""
        counts = [(self.mob, self.mobs)] if self.mobs or not self.loads else []
        counts += [(each.load, each.count) for each in self.loads or []]
        return ", ".join(f"{count:,} × {name}" for name, count in counts)

    @property
    def has_chasers(self) -> bool:
        return any("chasing" in self.recipes[name].needs for name in self.load_counts)

    @property
    def roles(self) -> list[Activity]:
        """The activity of each bot of a group."""
        chosen = self.activity or self._usual_activity
        shares = chosen if isinstance(chosen, dict) else {chosen: 1.0}
        roles = roles_in_a_group(shares, self.bots_per_group)
        # Otherwise the cost of such a load would follow where the bots happen to walk.
        if roles[0] == "wandering" and any(
            self.recipes[name].activation_range for name in self.load_counts
        ):
            roles[0] = "standing"
        return roles

    @property
    def activity_in_effect(self) -> str:
        roles = self.roles
        if not isinstance(self.activity, dict):
            chosen = self.activity or self._usual_activity
            return " and ".join(dict.fromkeys(roles)) if chosen == "wandering" else chosen
        return ", ".join(f"{roles.count(r) / len(roles):.0%} {r}" for r in dict.fromkeys(roles))

    @property
    def _usual_activity(self) -> Activity:
        return "standing" if self.positions or not self.has_bots else "wandering"

    @property
    def is_survival(self) -> bool:
        return (self.gamemode or self.implied()["gamemode"]) == "survival"

    @property
    def difficulty_in_effect(self) -> str:
        return self.difficulty or str(self.implied()["difficulty"])

    def implied(self) -> dict[str, object]:
        has_monsters = self.mob in HOSTILE or self.positions or self.has_chasers
        return {
            "activity": self._usual_activity,
            "difficulty": "normal" if has_monsters else "peaceful",
            "gamemode": "survival" if self.has_chasers else "creative",
            "dimensions": [OVERWORLD],
            "simulation_distance": self.view_distance,
            "repeat_ticks": 20,
            "client": DEFAULT_CLIENT,
            "profile": False,
            "collect": False,
            "far_from_spawn": False,
        }
