"""The keys of a server."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidationError,
    WrapValidator,
)

from tickbench.base.settings import (
    ANY_SCALAR,
    Line,
    Scalar,
    Settings,
    Word,
    folded,
    matching,
)
from tickbench.servers.downloads.requests import (
    Sha256,
    Url,
)
from tickbench.servers.jvm_flags import pasted_flags
from tickbench.servers.recipes import Source
from tickbench.servers.sandbox_settings import SandboxSetting
from tickbench.servers.status_settings import Status
from tickbench.servers.type_settings import Files, Flag, Version
from tickbench.servers.versions import OLDEST_PROTOCOL


def _one_message(expected: str) -> WrapValidator:
    """A validator with one message, where a union would report each member's complaint."""

    def check(value: object, validate: Any) -> object:
        try:
            return validate(value)
        except ValidationError:
            raise ValueError(f"should be {expected}, but found {value!r:.60}") from None

    return WrapValidator(check)


def _not_a_number(path: Path) -> Path:
    if re.fullmatch(r"[\d.]*", str(path)):
        raise ValueError("is no folder")
    return path


Threads = Annotated[
    Annotated[int, Field(ge=1, le=1024)] | Literal["all"] | None,
    BeforeValidator(folded),
    _one_message("1 to 1024 or 'all'"),
]
Size = Annotated[
    str,
    AfterValidator(lambda size: size.upper().replace(" ", "").removesuffix("B")),
    matching(r"[1-9]\d{0,6}[MG]", "a size such as 512M or 4G"),
]
Flags = Annotated[list[Flag], BeforeValidator(pasted_flags, json_schema_input_type=list[str] | str)]
Java = Annotated[
    Annotated[int, Field(ge=17, le=99)] | Annotated[Path, AfterValidator(_not_a_number)] | None,
    _one_message("a version such as 21, or the folder of a JDK"),
]


class Docker(Settings):
    """The container of a server with `runtime: docker`."""

    image: Annotated[str, matching(r"\S+", "an image name")] = "eclipse-temurin:25-jre-noble"
    """Any image with `java` on its PATH. Set the server's `java` to its version."""
    cpus: (
        Annotated[
            str,
            matching(r"\d{1,4}(-\d{1,4})?(,\d{1,4}(-\d{1,4})?)*", "a set such as 0-3,8"),
            ANY_SCALAR,
        ]
        | None
    ) = None
    """The logical cores that it is held to, such as `0-3`."""
    memory: Size | None = None
    """The container's memory limit, with no swap."""
    network: Literal["host", "bridge"] | None = None
    """The container's network, only with `sandbox: false`. By default `host` on Linux, and
    `bridge` elsewhere. The port is on loopback in both."""


class OwnProtocol(Settings):
    """A protocol that the light client does not come with."""

    number: Annotated[int, Field(ge=OLDEST_PROTOCOL, lt=2**31)]
    """The protocol's number, such as 775 for 26.1."""
    report: Path
    """The `packets.json` that this version of the game generates."""


class ServerSettings(Settings):
    """A named thing to measure."""

    extends: str | None = None
    """Another server, whose keys this one starts from. Mappings merge; lists replace."""
    type: Word
    """One of the server types. A `modpack` gives its own."""
    minecraft: Version | None = None
    """The version of the game, or `latest`. By default, that of its type."""
    build: (
        Annotated[Word, matching(r"[\w.+/-]+", "a build number or 'latest'"), ANY_SCALAR] | None
    ) = None
    """The maker's build; for a mod loader, its version. By default, `latest`."""
    jar: Path | None = None
    """Your own jar, in place of a download."""
    url: Url | None = None
    """The address of a jar, in place of a download."""
    sha256: Sha256 | None = None
    """The checksum of the jar at `url`, or at its type's own address."""
    source: Source | None = None
    """What to build the server from. tickbench's two hosts are their own source by default."""
    patches: list[Line] | None = None
    """Patches to build with: ours by name, unified diffs or patch folders.
    `[]` builds with none."""
    command: list[Scalar] = Field(default_factory=list)
    """For type `command`: the program and its arguments, with `{port}` for the port."""
    console: bool | None = None
    """For type `command`: whether it has a vanilla console on its standard input.
    `false` leaves Pumpkin's unused."""
    binary: Path | None = None
    """For type `pumpkin`: your executable."""
    checkout: Path | None = None
    """For type `pumpkin-workers`: your built project. A `command` replaces Wrangler's there."""
    port: Annotated[int, Field(ge=1, le=65_535)] | None = None
    """For type `pumpkin-workers`: the game's port. By default a free one, or 25565 if `command`
    has its own `--config`."""
    status: Status | None = None
    """A JSON status URL to read its memory from. Keys left out are those of its type."""
    mods: list[Line] = Field(default_factory=list)
    """Its mods, each a Modrinth project, `project@version`, or the path of a jar."""
    plugins: list[Line] = Field(default_factory=list)
    """Its plugins, for the Paper family. They are written as `mods` are."""
    without: list[Line] = Field(default_factory=list)
    """Mods or plugins to leave out, each by its name or its file's."""
    threads: Threads = None
    """Tick threads: a number, or `all` for one per logical core."""
    chunk_threads: Threads = None
    """Chunk generation threads: a number, or `all`. On Fabric this needs C2ME."""
    java: Java = None
    """Its Java: 17, 21, 25, or your own JDK's folder.
    By default, the oldest that the game runs on."""
    heap: Size = "2G"
    """The JVM's heap (both minimum and maximum), or Node's old space. `-Xmx` sets it too."""
    jvm: Flags = Field(default_factory=list)
    """More JVM flags: a list, one string, or a whole `java` line. G1 is the collector unless they
    choose another."""
    tick_source: Annotated[Literal["bean"] | None, BeforeValidator(folded)] = None
    """`bean` takes tick times from JMX even where they can be traced, to match an older server."""
    properties: dict[Annotated[str, matching(r"[a-z0-9._-]+", "a lower-case key")], Scalar] = Field(
        default_factory=dict
    )
    """More keys for `server.properties`."""
    files: Files = Field(default_factory=dict)
    """Keys for its YAML, TOML, JSON or .properties files, by file. Keys may be dotted or nested."""
    world: Path | None = None
    """A world folder, copied for each trial and never changed. Without it the seed is used."""
    folder: Path | None = Field(None, alias="from")
    """A whole server folder, copied likewise."""
    modpack: Path | None = None
    """A Modrinth `.mrpack`, which gives the type, the versions, the mods and their settings."""
    runtime: Annotated[Literal["local", "docker"], BeforeValidator(folded)] = "local"
    """Whether it runs as a process or in a container."""
    docker: Docker | None = None
    """The container to run the server in."""
    sandbox: SandboxSetting = True
    """A trial writes only to its own folder, and talks only to its bots. A mapping opens more to
    it, and `false` opens everything."""
    protocol: OwnProtocol | None = None
    """The server's packet ids, for the light client."""
    replies: dict[str, Any] = Field(default_factory=dict)
    """Overrides keys of its console dialect in `config/dialects.yaml`."""
    needs_gpu: bool = False
    """Leaves it out, and says so, on a machine with no GPU."""
