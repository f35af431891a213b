"""The keys of a server type."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    model_validator,
)

from tickbench.base.settings import (
    ANY_SCALAR,
    Command,
    Line,
    Settings,
    Word,
    matching,
)
from tickbench.servers.dialect import Dialect, dialect_named
from tickbench.servers.downloads.requests import (
    LATEST,
    AddressRequest,
    BaseUrl,
    Request,
    ServerApi,
    ServerRequest,
    Sha256,
    Url,
    UrlRequest,
)
from tickbench.servers.recipes import InnerPath, Recipe
from tickbench.servers.status_settings import Status
from tickbench.servers.views import ViewShape

PARENT = "parent"


def _with_one_group(pattern: str) -> str:
    try:
        if re.compile(pattern).groups != 1:
            raise ValueError("should have one group, around the number")
    except re.error as error:
        raise ValueError(f"is not a regular expression: {error}") from None
    return pattern


Flag = Annotated[Line, matching(r"-(?!.* -[XD]).+", "one flag that starts with '-'")]
Version = Annotated[
    Word, matching(r"latest|\d+(\.\d+){1,2}", "a release such as 26.1.2"), ANY_SCALAR
]
SettingsFile = Annotated[
    str,
    matching(
        r"(\w[\w .-]*/)*\w[\w .-]*\.(?i:ya?ml|toml|json|properties)",
        "a .yml, .yaml, .toml, .json or .properties file in the server's folder, written with '/'",
    ),
]
Files = dict[SettingsFile, dict[str, Any]]
Mechanic = Literal[
    "items",
    "hoppers",
    "chasing",
    "animals",
    "villagers",
    "redstone",
    "fluids",
    "falling_blocks",
    "datapacks",
    "dimensions",
    "building",
    "fighting",
]
Ability = Literal[
    "simulation_distance",
    "compression_level",
    "chunky",
    "regions",
    "parallel_generation",
    "sprint",
    "namespaced_commands",
]


class Knob(Settings):
    """How a number, such as a thread count, reaches a server and is read back."""

    flag: Flag | None = None
    """A JVM flag, with `{n}` for the number."""
    file: SettingsFile | None = None
    """The settings file that has this setting, where no flag does."""
    key: str | None = None
    """The setting's dotted key in that file."""
    reported: Annotated[str, AfterValidator(_with_one_group)]
    """A regular expression for the console line that states the number in effect."""

    @model_validator(mode="after")
    def _check_one_way(self) -> Self:
        if not self.flag and not (self.file and self.key):
            raise ValueError("needs 'flag', or both 'file' and 'key'")
        return self


class Download(Settings):
    """Where a type's jars come from: `api` with `project`, or `url`."""

    api: ServerApi | None = None
    """Which entry of `apis` to ask, or whose shape the API at `base` has."""
    project: str | None = None
    """The server's name in that API."""
    base: BaseUrl | None = None
    """The base address of an API of its own, in place of the one in `apis`."""
    url: Url | None = None
    """The address of its jar, in place of an API. It may have `{minecraft}` and `{build}`."""
    sha256: Sha256 | None = None
    """The checksum of the jar at `url`. Without it, the lock file keeps that of the first fetch."""

    @model_validator(mode="after")
    def _check_one_way(self) -> Self:
        is_address = self.url and not (self.api or self.project or self.base)
        is_api = self.api and self.project and not self.url
        if not is_address and not is_api:
            raise ValueError("needs either 'url', or both 'api' and 'project'")
        blanks = re.findall(r"\{.*?\}", self.url or "")
        if unknown := [blank for blank in blanks if blank not in ("{minecraft}", "{build}")]:
            raise ValueError(f"'url' may have {{minecraft}} and {{build}}, but has {unknown[0]}")
        if self.sha256 and not self.url:
            raise ValueError("'sha256' goes with 'url': an API gives its own checksums")
        if self.sha256 and blanks:
            raise ValueError(
                f"'sha256' is that of one file, but 'url' has {blanks[0]}: put it on each server"
            )
        return self

    @property
    def has_builds(self) -> bool:
        return "{build}" in self.url if self.url else self.api != "mojang"

    def request(self, minecraft: str, build: str | None, sha256: str | None) -> Request:
        if self.api and self.project:
            return ServerRequest(
                api=self.api,
                project=self.project,
                base=self.base,
                minecraft=minecraft,
                build=build or LATEST,
            )
        url = str(self.url).replace("{minecraft}", minecraft).replace("{build}", build or LATEST)
        sha256 = sha256 or self.sha256
        return UrlRequest(url=url, sha256=sha256) if sha256 else AddressRequest(url=url)


def _not_a_word(download: object) -> object:
    """Refuses a word. By now `parent` has given way to the parent's download, if there is one."""
    if download == PARENT:
        raise ValueError(f"is '{PARENT}', but it extends no type that has a download")
    if isinstance(download, str):
        raise ValueError(
            f"should be '{PARENT}', {{url: ADDRESS}} or {{api: API, project: NAME}}, "
            f"but found {download!r:.60}"
        )
    return download


class FirstStart(Settings):
    """A start during set-up, in which the jar fetches or unpacks what it needs and exits."""

    flags: list[Flag] = Field(default_factory=list)
    """JVM flags."""
    arguments: list[Line] = Field(default_factory=list)
    """Arguments after the jar, which may have `{minecraft}` and `{build}`."""
    creates: str | None = None
    """A folder or a file that must be there afterwards."""


class Addons(Settings):
    """What a type loads."""

    folder: Literal["mods", "plugins"]
    """Where they go, and the server key that lists them."""
    loader: str
    """Modrinth's name for the loader."""


class ServerType(Settings):
    """A family of servers, as data."""

    extends: str | None = None
    """Another type, whose keys this one starts from."""
    game: Line
    """The game that it simulates. There is no verdict between different games."""
    caveat: Line = ""
    """A sentence that is shown wherever this type's figures appear."""
    platform: Literal["jvm", "node", "command"]
    """What runs it."""
    driver: Literal["pumpkin", "workers"] | None = None
    """For a `command` that does not read `server.properties`: how it is set up and stopped."""
    command: list[Line] = Field(default_factory=list)
    """With a driver: the command, unless a server names its own program."""
    console: bool = False
    """With a driver: whether it takes commands on its standard input."""
    status: Status | None = None
    """The URL at which it reports its status as JSON."""
    host: Literal["minestom-host", "flying-squid-host"] | None = None
    """One of tickbench's own hosts, which run one version of the game."""
    download: Annotated[
        Download | None,
        BeforeValidator(_not_a_word, json_schema_input_type=Download | Literal["parent"] | None),
    ] = None
    """Where its jars come from. It is not inherited, unless this says `parent`."""
    recipe: Recipe | None = None
    """How it is built, for a server with `source` or `patches`."""
    needs_eula: bool = False
    """Whether it contains or fetches Mojang's server."""
    minecraft: Version
    """The version of the game, unless a server names another."""
    first_starts: list[FirstStart] = Field(default_factory=list)
    """Starts that run once, in order, during set-up."""
    launcher: InnerPath | None = None
    """Where the jar is only an installer: a pattern for the jar or the file of arguments that
    its first starts leave. `{os}` is `unix` or `win`."""
    flags: list[Flag] = Field(default_factory=list)
    """JVM flags, which come after those of the type that it extends or changes."""
    arguments: list[Line] = Field(default_factory=list)
    """Arguments after the jar."""
    files: Files = Field(default_factory=dict)
    """Keys that it needs in its settings files. One that the server lacks is reported."""
    writes_settings: bool = False
    """Whether it writes its own settings files. Set-up then starts it once, to learn its keys."""
    unwritten_keys: dict[SettingsFile, list[Line]] = Field(default_factory=dict)
    """By file, the keys that it reads but does not write. `*` stands for anything."""
    addons: Addons | None = None
    """Where its mods or plugins go, and their loader."""
    threads: Knob | None = None
    """How its tick threads are set."""
    chunk_threads: Knob | None = None
    """How its chunk generation threads are set."""
    dialect: Literal["vanilla", "pumpkin"] = "vanilla"
    """How its console talks: an entry of `config/dialects.yaml`."""
    replies: dict[str, Any] = Field(default_factory=dict)
    """Overrides keys of that dialect. A server's own `replies` override these."""
    commands_from: Literal["console", "player"] = "console"
    """Who sends the commands that touch the world."""
    prepare: list[Command] = Field(default_factory=list)
    """Commands that keep the world steady. Game rules get their old names before 1.21.11."""
    survival: list[Command] = Field(default_factory=list)
    """Commands that make `{bot}` a target for hostile mobs, and keep it alive."""
    report_commands: list[Command] = Field(default_factory=list)
    """Commands that make it state its own speed."""
    tick_method: Line | None = None
    """On the JVM, the `Class::method` that runs once per tick."""
    task_method: Line | None = None
    """The method that does its work between ticks, which counts towards the tick before."""
    tick_bean: bool = False
    """Whether it offers its tick times over JMX, for versions whose ticks cannot be traced."""
    reads_the_clock: bool = False
    """Whether it leaves out work when the clock says that it is late, and so cannot be paused."""
    always_survival: bool = False
    """Whether its players are in survival mode whatever is asked, so that explorers must climb."""
    main_thread: Line = ""
    """The name of the one thread that ticks, if it has at most 15 characters, for its CPU time."""
    tick_threads: Line | None = None
    """A regular expression for the whole names of the threads that tick, for profiles."""
    view_shape: ViewShape = "rounded"
    """Which chunks it sends for a view distance. docs/reference/clients.md has the shapes."""
    chunky_world: str = "minecraft:overworld"
    """What Chunky calls the overworld."""
    can: list[Ability] = Field(default_factory=list)
    """Its abilities. `chunky`: it needs no mod for it. `regions`: they tick on their own.
    `parallel_generation`: it generates chunks on many cores with no mod.
    `sprint`: it has `tick sprint`. `namespaced_commands`: `minecraft:tp` is the game's `tp`,
    whatever its plugins register."""
    mechanics: list[Mechanic] = Field(default_factory=list)
    """The parts of the game that it has, with vanilla's commands. Loads and bots may need them."""

    @property
    def has_regions(self) -> bool:
        return "regions" in self.can

    @property
    def console_dialect(self) -> Dialect:
        return dialect_named(self.dialect).with_replies(self.replies)
