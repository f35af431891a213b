"""Every config key, with its type, default and description. The schema is made from these."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, WrapValidator
from pydantic_core import ValidationError

from tickbench.config.fields import (
    Command,
    Line,
    Name,
    Seconds,
    Settings,
    Share,
    Values,
    Word,
    folded,
    matching,
)


def _one_message_for_threads(value: object, validate: Any) -> object:
    try:
        return validate(folded(value))
    except ValidationError:
        raise ValueError(f"should be 1 to 1024 or 'all', but found {value!r:.60}") from None


Threads = Annotated[
    Annotated[int, Field(ge=1, le=1024)] | Literal["all"] | None,
    WrapValidator(_one_message_for_threads),
]
Size = Annotated[
    str,
    AfterValidator(lambda size: size.upper().replace(" ", "").removesuffix("B")),
    matching(r"[1-9]\d{0,6}[MG]", "a size such as 512M or 4G"),
]


class ServerType(Settings):
    """A family of servers, as data."""

    extends: str | None = None
    """Another type, whose keys this one starts from."""
    game: Line
    """The game that it simulates. There is no verdict between different games."""
    caveat: Line = ""
    """Shown wherever its figures appear."""
    platform: Literal["jvm", "node"]
    """What runs it."""
    host: Literal["minestom-host", "flying-squid-host"]
    """Which of tickbench's own hosts it starts."""
    minecraft: str
    """The version of the game."""
    protocol: str
    """The version under which bots join."""
    dialect: Literal["vanilla"] = "vanilla"
    """How its console talks: an entry of `config/dialects.yaml`."""
    tick_method: Line | None = None
    """On the JVM, the `Class::method` that runs once per tick."""
    thread_flag: Line | None = None
    """The flag that sets its tick threads, with `{threads}` for the number."""
    chunky_world: str = "minecraft:overworld"
    """What Chunky calls the overworld."""
    can: list[Literal["simulation_distance", "chunky"]] = Field(default_factory=list)
    """Optional abilities that experiments may ask for."""
    prepare: list[Command] = Field(default_factory=list)
    """Commands that keep the world steady, sent before every experiment."""


class ServerSettings(Settings):
    """A named thing to measure."""

    extends: str | None = None
    """Another server, whose keys this one starts from. Mappings merge; lists replace."""
    type: Word
    """One of the server types."""
    minecraft: str | None = None
    """The version of the game, read as text."""
    threads: Threads = None
    """Tick threads: a number, or `all` for one per logical core."""
    heap: Size = "2G"
    """The JVM's heap (both minimum and maximum), or Node's old space."""
    jvm: list[Annotated[Line, matching("-.+", "a flag that starts with '-'")]] = Field(
        default_factory=list
    )
    """More JVM flags, one per item. G1 is the collector unless one is named."""
    properties: dict[Annotated[str, matching(r"[a-z0-9._-]+", "a lower-case key")], Line] = Field(
        default_factory=dict
    )
    """More keys for `server.properties`."""
    world: Path | None = None
    """A world folder, copied for each trial and never changed. Without it the seed is used."""


class ExperimentSettings(Settings):
    """A question put to several servers."""

    name: Name
    """Names its folder and its section of the summary."""
    kind: Word
    """One of the experiment kinds."""
    servers: Annotated[list[str], Field(min_length=1)]
    """The servers to measure."""
    baseline: str | None = None
    """The server that the others are compared with. By default, the first."""
    repeats: Annotated[int, Field(ge=1)] | None = None
    """Overrides the top-level `repeats`."""
    params: dict[str, Any] = Field(default_factory=dict)
    """Parameters of its kind that stay fixed."""
    matrix: dict[str, Values] = Field(default_factory=dict)
    """Parameters that vary, each with a list of values. Every combination is one config."""


class KernelSettings(Settings):
    """Benchmarks of mob work outside any server."""

    name: Name
    """Only has to be unique."""
    kind: Annotated[Literal["kernels"], BeforeValidator(folded)]
    """Marks this entry of `experiments`."""
    sizes: Annotated[Literal["quick", "study"], BeforeValidator(folded)] = "quick"
    """A few sizes, or all those of the published study."""
    benchmarks: tuple[Literal["push", "paths"], ...] = ("push", "paths")
    """Which benchmarks to run."""


class Checks(Settings):
    """How evidence is judged. Changing these repeats no trial."""

    same_within: Share = 0.05
    """A verdict is `same` when its whole interval lies within this share of the baseline."""
    mob_shortfall: Share = 0.02
    """A trial is invalid when a larger share of its mobs is missing."""
    silence_seconds: Seconds = 5
    """A trial is invalid when a bot hears nothing for this long while 40 ticks pass."""
    drift: Annotated[float, Field(gt=0)] = 0.25
    """Warn when the mean tick differs by this share between the halves of the window."""
    foreign_cores: Annotated[float, Field(gt=0)] = 0.25
    """Other programs may use this many cores. Above it a trial waits to start, or warns."""
    bot_cores: Annotated[float, Field(gt=0)] = 0.85
    """Warn when the bots, which have one thread, use this many cores."""
    parity_floor: Share = 0.0001
    """The smallest share of blocks by which terrain must differ to count as beyond the noise."""
    world_reader: Literal["own", "amulet"] = "own"
    """What reads worlds for the comparison. docs/worlds.md says what amulet's licence means."""
    amulet_version: Annotated[str, matching(r"\d+(\.\d+)+", "a version")] = "1.9.32"
    """Newer releases need a purchased licence."""


class Limits(Settings):
    """Caps by the clock, in seconds. Changing these repeats no finished trial."""

    quiet: Annotated[float, Field(ge=0, le=86_400)] = 60
    """Wait this long for a quiet machine, then start anyway."""
    start: Seconds = 600
    """For a server to print its ready line."""
    reply: Seconds = 120
    """For a server to answer a batch of commands before it counts as hung."""
    phase: Seconds = 900
    """For each phase of set-up within a trial, such as joining or summoning."""
    stop: Seconds = 1800
    """For a server to save and exit."""


class Config(Settings):
    """The top level."""

    accept_eula: bool = False
    """Whether you accept the Minecraft EULA. Minestom and flying-squid do not need it."""
    repeats: Annotated[int, Field(ge=1)] = 3
    """Trials per server and config. A verdict needs three valid ones a side."""
    servers: dict[Name, dict[str, Any]] = Field(default_factory=dict)
    """Servers by name. Yours are added to the default ones."""
    experiments: list[dict[str, Any]] = Field(default_factory=list)
    """What to run. Your list replaces the default one."""
    server_types: dict[Name, dict[str, Any]] = Field(default_factory=dict)
    """Server types by name. Yours are added to `config/server-types.yaml`."""
    checks: Checks = Checks()
    """How evidence is judged."""
    limits: Limits = Limits()
    """Caps by the clock."""
