"""The parameters of a `behaviour` experiment, and its built-in scenarios."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from tickbench.base.errors import suggest
from tickbench.base.settings import Command, Settings, Word, folded, matching
from tickbench.bots.protocols import ClientName

MAX_SCENARIOS = 32
Difficulty = Literal["peaceful", "easy", "normal", "hard"]
Condition = Annotated[
    Command,
    AfterValidator(lambda condition: condition.removeprefix("execute ")),
    matching(r"(?!.* run )(.* )?(if|unless) .+", "a test such as 'if entity @e[...]', with no run"),
]


class Scenario(Settings):
    """A check that is played in a closed pen, with `~ ~ ~` on the middle of the floor."""

    name: Annotated[Word, matching(r"[a-z][a-z0-9-]{0,31}", "up to 32 letters, digits or '-'")]
    """The scenario's name. Its figure is `NAME_ticks`, with `_` for `-`."""
    setup: list[Command] = Field(default_factory=list)
    """The commands that run first."""
    ready: Condition | None = None
    """A condition that is awaited before the idle time starts."""
    trigger: Annotated[list[Command], Field(min_length=1, max_length=100)]
    """The commands that run after the idle time. They start the clock."""
    condition: Condition
    """What follows `execute`. The clock stops when it turns from false to true."""
    reach: Annotated[int, Field(ge=0, le=128)] = 0
    """How many blocks from the middle its commands reach, if beyond the pen."""

    @property
    def column(self) -> str:
        return f"{self.name.replace('-', '_')}_ticks"


_PROFESSION = '{VillagerData:{profession:"minecraft:farmer"}}'
_FARMER = f"@e[type=minecraft:villager,distance=..16,nbt={_PROFESSION}]"
_COMPOSTER = "setblock ~2 ~ ~3 minecraft:composter"
_VILLAGERS = [f"summon minecraft:villager ~{x} ~ ~-2" for x in range(-2, 3)]
BUILT_IN = {
    scenario.name: scenario
    for scenario in (
        Scenario(
            name="job-taking",
            setup=_VILLAGERS,
            trigger=[_COMPOSTER],
            condition=f"if entity {_FARMER}",
        ),
        Scenario(
            name="freed-workstation",
            setup=[_COMPOSTER, *_VILLAGERS],
            ready=f"if entity {_FARMER}",
            trigger=[f"kill {_FARMER}"],
            condition=f"if entity {_FARMER}",
        ),
        # It waits in a cell beyond the 48 blocks of its search. No block changes at the trigger.
        Scenario(
            name="moved-villager",
            setup=[
                _COMPOSTER,
                "fill ~-68 ~-1 ~-2 ~-64 ~3 ~2 minecraft:stone hollow",
                "summon minecraft:villager ~-66 ~ ~",
            ],
            trigger=["tp @e[type=minecraft:villager,distance=60..72] ~-2 ~ ~-2"],
            condition=f"if entity {_FARMER}",
            reach=68,
        ),
    )
}


def _built_in_by_name(entry: object) -> object:
    if not isinstance(name := folded(entry), str):
        return entry
    if name not in BUILT_IN:
        raise ValueError(f"unknown scenario '{name}'. {suggest(name, BUILT_IN)}")
    return BUILT_IN[name]


ScenarioOrName = Annotated[
    Scenario, BeforeValidator(_built_in_by_name, json_schema_input_type=Scenario | str)
]


class BehaviourParams(Settings):
    """Scenarios run side by side, each with a bot, and are timed in game ticks."""

    scenarios: Annotated[list[ScenarioOrName], Field(min_length=1, max_length=MAX_SCENARIOS)] = (
        Field(default_factory=lambda: [*BUILT_IN], validate_default=True)
    )
    """The scenarios to play: your own, or built-in ones by name."""
    idle_ticks: Annotated[int, Field(ge=0, le=1_000_000)] = 160
    """The ticks between set-up and trigger, in which a cache can fill."""
    within_ticks: Annotated[int, Field(ge=20, le=1_000_000)] = 600
    """How long a condition is waited for."""
    slower_by_ticks: Annotated[int, Field(ge=0)] = 200
    """A server is broken if its quickest trial is this much slower than the baseline's slowest."""
    pen_size: Annotated[int, Field(ge=8, le=64)] = 10
    """The inner side of a pen, in blocks."""
    difficulty: Annotated[Difficulty, BeforeValidator(folded)] = "peaceful"
    """The game's difficulty. Hostile mobs need more than `peaceful`."""
    seed: Annotated[int, Field(ge=-(2**63), lt=2**63)] = 20260927
    """The world's seed."""
    client: ClientName | None = None
    """What the bots are: `mineflayer` (the default) or `light`."""

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        names = [scenario.name for scenario in self.scenarios]
        for name in (name for name in names if names.count(name) > 1):
            raise ValueError(f"two scenarios are named '{name}'")
        return self
