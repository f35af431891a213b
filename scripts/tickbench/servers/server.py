"""A server as planned: its settings, its type, and exactly which files it is made of."""

from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from tickbench.base import paths
from tickbench.base.machine import usable_cores
from tickbench.base.settings_files import flattened
from tickbench.servers.dialect import Dialect
from tickbench.servers.downloads.requests import (
    LATEST,
    Artifact,
    ModrinthRequest,
    Request,
    ServerRequest,
    UrlRequest,
)
from tickbench.servers.jdks import OwnJdk
from tickbench.servers.settings import Docker, ServerSettings
from tickbench.servers.status_settings import Status
from tickbench.servers.tools import JDK, JDKS, TOOLS, Tool, java_home
from tickbench.servers.type_settings import Knob, ServerType
from tickbench.servers.versions import in_words_of, is_at_least, oldest_java
from tickbench.servers.views import ViewShape
from tickbench.system.cores import expand_cpu_list

Origin = Request | Path
JAR = "server.jar"

_DESCRIBED_SETTINGS = {
    *("threads", "chunk_threads", "heap", "jvm", "properties", "files", "command", "console"),
    *("without", "tick_source"),
}


class Override(BaseModel):
    """A setting of the user's server folder that its copies do not keep."""

    file: str
    key: str
    was: str
    now: str
    why: str
    is_reset: bool = False
    """Whether it is written only because the user's value would spoil a trial."""


class Variant(BaseModel):
    """How a server that an experiment has derived differs from the one in the config."""

    of: str
    changes: dict[str, str]
    """What is changed, in words."""
    simulation_distance: int | None = None
    """A simulation distance in place of the experiment's."""
    changes_the_game: bool = False
    commit: str | None = None

    def __str__(self) -> str:
        return "; ".join(f"{key} {value}" for key, value in self.changes.items())


class Pack(BaseModel):
    title: str
    files: list[str]


class Server(BaseModel):
    name: str
    settings: ServerSettings
    type: ServerType
    contents: dict[str, str] = Field(default_factory=dict)
    """Digests of the user's files and folders, by path."""
    artifacts: dict[str, Artifact] = Field(default_factory=dict)
    """What the lock file says, by request. A dry run may find some missing."""
    jdk: OwnJdk | None = None
    pack: Pack | None = None
    variant: Variant | None = None
    overrides: list[Override] = Field(default_factory=list)

    @property
    def minecraft(self) -> str:
        wanted = self.settings.minecraft or self.type.minecraft
        if wanted != LATEST:
            return wanted
        jar = self.jar
        found = self.artifacts.get(jar.key) if isinstance(jar, ServerRequest) else None
        return (found and found.minecraft) or self.type.minecraft

    @property
    def java(self) -> int:
        chosen = self.jdk.major if self.jdk else self.settings.java
        return chosen if isinstance(chosen, int) else oldest_java(self.minecraft)

    @property
    def our_jdk(self) -> Tool:
        """The JDK that builds the server and sets it up, and runs it unless it has its own."""
        return JDKS.get(self.java, JDK)

    @property
    def java_home(self) -> Path:
        return self.jdk.home if self.jdk else java_home(self.our_jdk)

    @property
    def jvm_flags(self) -> list[str]:
        return [*self.type.flags, *self.settings.jvm]

    @property
    def is_built(self) -> bool:
        return bool(self.settings.source) or self.settings.patches is not None

    @property
    def stock_host(self) -> Tool | None:
        """Our own host, if the server runs that unchanged."""
        host = self.type.host
        return TOOLS[host] if host and not self.jar and not self.is_built else None

    @property
    def jar(self) -> Origin | None:
        """Where its jar comes from. None for our own hosts, for builds and for commands."""
        settings = self.settings
        if self.is_built:
            return None
        if settings.url and settings.sha256:
            return UrlRequest(url=settings.url, sha256=settings.sha256)
        if settings.jar or not self.type.download:
            return settings.jar
        minecraft = settings.minecraft or self.type.minecraft
        return self.type.download.request(minecraft, settings.build, settings.sha256)

    @property
    def addons(self) -> list[Origin]:
        def origin(entry: str) -> Origin:
            if is_jar_path(entry) or not self.type.addons:
                return Path(entry)
            project, _, version = map(str.strip, entry.partition("@"))
            return ModrinthRequest(
                project=project,
                version=version or LATEST,
                loader=self.type.addons.loader,
                minecraft=self.minecraft,
            )

        return [origin(entry) for entry in self.settings.mods + self.settings.plugins]

    def has_addon(self, word: str) -> bool:
        """Whether one of its mods or plugins has this word in its name."""
        names = [each.name if isinstance(each, Path) else each.key for each in self.addons]
        names += self.pack.files if self.pack else []
        if self.settings.folder and self.type.addons:
            folder = self.settings.folder / self.type.addons.folder
            names += [jar.name for jar in folder.glob("*.jar")]
        return any(word in name.lower() for name in names)

    @property
    def own_addons_key(self) -> str | None:
        """The first of its keys that may bring the user's plugins or mods, if any does."""
        settings = self.settings
        own = {
            "from": settings.folder,
            "plugins": settings.plugins,
            "mods": settings.mods,
            "modpack": settings.modpack,
        }
        return next(filter(own.get, own), None)

    @property
    def is_steady(self) -> bool:
        """Whether it is known not to wait, freeze or age: our own host, with only our code."""
        settings, ours = self.settings, paths.WORKFLOW / "patches"
        is_patched = any(Path(each).parent != ours for each in settings.patches or [])
        has_agent = any(flag.startswith(("-javaagent", "-agent")) for flag in settings.jvm)
        is_foreign = self.jar or settings.source or self.own_addons_key or is_patched or has_agent
        return bool(self.type.host) and not is_foreign

    @property
    def container(self) -> Docker | None:
        return (self.settings.docker or Docker()) if self.settings.runtime == "docker" else None

    @property
    def status(self) -> Status | None:
        own, usual = self.settings.status, self.type.status
        if own and usual:
            return usual.model_copy(update=own.model_dump(exclude_none=True))
        return own or usual

    @property
    def has_console(self) -> bool:
        chosen = self.settings.console
        return self.type.platform != "command" or (self.type.console if chosen is None else chosen)

    @property
    def is_one_of_many_commits(self) -> bool:
        return bool(self.variant and self.variant.commit)

    @property
    def has_heap(self) -> bool:
        return self.type.platform != "command"

    @property
    def has_regions(self) -> bool:
        return self.type.has_regions

    @property
    def is_traced(self) -> bool:
        """Whether the time of each tick is known."""
        return self.type.platform == "node" or self.traces_its_method or self.reads_tick_bean

    @property
    def traces_its_method(self) -> bool:
        """Whether JFR can trace its tick method: that needs Java 25, and the real names of 26.1."""
        is_named = self.type.platform == "jvm" and bool(self.type.tick_method)
        return is_named and self.java >= 25 and is_at_least(self.minecraft, "26")

    @property
    def reads_tick_bean(self) -> bool:
        is_wanted = self.settings.tick_source == "bean" or not self.traces_its_method
        return self.type.tick_bean and is_wanted

    @property
    def view_shape(self) -> ViewShape:
        is_old = self.type.view_shape == "rounded" and not is_at_least(self.minecraft, "1.21.4")
        return "old_rounded" if is_old else self.type.view_shape

    @property
    def report_commands(self) -> list[str]:
        return in_words_of(self.minecraft, self.type.report_commands) if self.has_console else []

    @property
    def may_answer_tick_query(self) -> bool:
        """Whether it is a plain command with a vanilla console, of a version that is not known."""
        is_plain = self.type.platform == "command" and not self.type.driver
        return is_plain and self.has_console and not self.report_commands

    @property
    def can_tell_game_time(self) -> bool:
        """Whether `time query gametime` counts its ticks, as on every type that can sprint."""
        return self.has_console and "sprint" in self.type.can

    @property
    def can_sprint(self) -> bool:
        return "sprint" in self.type.can and is_at_least(self.minecraft, "1.20.3")

    @property
    def has_own_watchdog(self) -> bool:
        """Whether its settings switch on a watchdog, which tickbench otherwise switches off."""
        is_on = self.settings.properties.get("max-tick-time", "-1").lstrip("0")[:1].isdecimal()
        return is_on or "timeout-time" in str(self.settings.files.get("spigot.yml"))

    @cached_property
    def dialect(self) -> Dialect:
        return self.type.console_dialect.with_replies(self.settings.replies)

    def knobs(self, host_cores: int) -> dict[str, tuple[Knob, int]]:
        """The thread counts that were asked for, by the key that asked."""
        box = self.container
        cores = len(expand_cpu_list(box.cpus)) if box and box.cpus else host_cores
        asked = {
            "threads": (self.type.threads, self.settings.threads),
            "chunk_threads": (self.type.chunk_threads, self.settings.chunk_threads),
        }
        return {
            key: (knob, cores if count == "all" else count)
            for key, (knob, count) in asked.items()
            if knob and count
        }

    def chosen_files(self) -> list[tuple[str, dict[str, Any]]]:
        """The keys that its config sets in settings files, thread counts last."""
        return [*self.settings.files.items()] + [
            (knob.file, {knob.key: count})
            for knob, count in self.knobs(usable_cores()).values()
            if knob.file and knob.key
        ]

    def identity(self, origin: Origin | None) -> str | None:
        """Identifies a jar offline, alike for the same bytes."""
        if origin is None:
            return None
        if isinstance(origin, Path):
            return self.contents[str(origin)]
        if isinstance(origin, UrlRequest):
            return origin.sha256
        locked = None if origin.is_pinned else self.artifacts.get(origin.key)
        return f"{origin.key} {locked.version} {locked.checksum}" if locked else origin.key

    def built_from(self) -> object:
        """All that goes into its build, by content."""
        source, recipe = self.settings.source, self.type.recipe
        if source:
            origin = source.revision or self.identity(source.folder)
        else:
            origin = TOOLS[str(self.type.host)].digest
        patches = [self.contents[path] for path in self.settings.patches or []]
        return [origin, patches, recipe and recipe.model_dump(exclude_defaults=True)]

    def describe_settings(self) -> str:
        shown = _DESCRIBED_SETTINGS - ({"heap"} if self.type.platform == "command" else set())
        chosen = _without_empty(self.settings.model_dump(include=shown))
        if self.container:
            chosen |= self.container.model_dump(exclude_none=True)
        return "; ".join(f"{key} {_as_typed(value)}" for key, value in chosen.items())

    def describe_files(self) -> str:
        own = [f"{Path(path).name} {digest}" for path, digest in self.contents.items()]
        fetched = [f"{each.file_name} ({each.version})" for each in self.artifacts.values()]
        source = self.settings.source
        commit = [f"commit {source.revision:.12}"] if source and source.revision else []
        jdk = [f"JDK {self.jdk.title} {self.jdk.digest}"] if self.jdk else []
        return "; ".join(fetched + commit + own + jdk)


def is_jar_path(entry: str) -> bool:
    return entry.lower().endswith(".jar")


def _without_empty(values: dict[str, object]) -> dict[str, object]:
    return {key: value for key, value in values.items() if value}


def _as_typed(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}={_as_typed(each)}" for key, each in flattened(value).items())
    if isinstance(value, list):
        return " ".join(map(_as_typed, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
