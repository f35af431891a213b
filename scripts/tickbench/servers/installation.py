"""A server's set-up: its jar, its mods, and all that it fetches and writes, kept in the cache."""

import shutil
import sys
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from tickbench.base import paths
from tickbench.base.digests import digest_of, sha256_of
from tickbench.base.errors import AttemptFailed, UserError
from tickbench.servers.addons import read_addon, remove_addons
from tickbench.servers.builds.build import Build, BuildFailed
from tickbench.servers.causes import cause_in
from tickbench.servers.downloads.requests import Apis, ServerRequest
from tickbench.servers.modpacks import install_modpack
from tickbench.servers.plugin_libraries import libraries_of
from tickbench.servers.sandbox import RELAY, relay_image
from tickbench.servers.server import JAR, Origin, Server
from tickbench.servers.stock_start import keep_what_it_writes
from tickbench.servers.tools import JFR_READER, TICK_AGENT, java_program
from tickbench.servers.type_settings import FirstStart
from tickbench.system.child import run_to_end
from tickbench.system.installable import Installable, Versions

STOCK_FILES = ".stock"
"""The folder, in an installation, of the files that the server wrote at its first start."""
_INSTALLER = "installer.jar"  # Quilt's fetches the game as server.jar
_LEFT_BY_A_FIRST_START = (
    *("eula.txt", "server.properties", "logs"),
    *(_INSTALLER, f"{_INSTALLER}.log", "user_jvm_args.txt"),
)


@dataclass
class Installation(Installable):
    server: Server
    apis: Apis = field(default_factory=Apis)
    name = "server"

    @property
    def needs(self) -> Installable:
        return Build(self.server) if self.server.is_built else self.server.our_jdk

    @cached_property
    def install_digest(self) -> str:
        server = self.server
        files = [server.identity(origin) for origin in (server.jar, *server.addons)]
        files += [self.needs.id] if server.is_built else []
        files += filter(None, [server.identity(server.settings.modpack), server.type.launcher])
        names = [addon.name for addon in server.addons if isinstance(addon, Path)]
        starts = [
            start.model_dump() | {"arguments": self._arguments(start)}
            for start in server.type.first_starts
        ]
        stock = server.type.writes_settings and [server.type.flags, server.type.arguments]
        return digest_of([files, names, starts, stock, server.type.addons, server.java], 12)

    @property
    def start(self) -> list[str]:
        """The words between the JVM's flags and the server's arguments."""
        launcher = self.launcher if self.server.type.launcher else JAR
        return ["-jar", launcher] if launcher.endswith(".jar") else [f"@{launcher}"]

    @property
    def launcher(self) -> str:
        """The file that starts the server. A user's folder may hold other versions beside it."""
        is_windows = sys.platform == "win32" and not self.server.container
        pattern = str(self.server.type.launcher).replace("{os}", "win" if is_windows else "unix")
        if len(found := list(self.folder.glob(pattern))) != 1:
            raise UserError(
                f"{self.server.name}: expected its installer to leave one '{pattern}', but it left "
                f"{len(found)}. Is it the installer of {self.server.settings.type}? See {self.log}"
            )
        return found[0].relative_to(self.folder).as_posix()

    def build(self) -> Versions:
        server, versions = self.server, {}
        if jar := Build(server).product if server.is_built else server.jar:
            source, name = self._obtain(jar)
            shutil.copyfile(source, self.folder / self._jar_name)
            versions[f"{name} SHA-256"] = sha256_of(source)
        for start in server.type.first_starts:
            self._start_once(start)
        if server.type.launcher:
            versions[f"{server.settings.type} launcher"] = self.launcher
        for name in _LEFT_BY_A_FIRST_START:
            paths.remove_tree(self.folder / name)
            (self.folder / name).unlink(missing_ok=True)
        # Mods come last: they may need others from the pack or the user's folder to start.
        if server.type.writes_settings:
            self._start_as_it_comes()
        pack = server.settings.modpack
        if pack and (disabled := install_modpack(pack, self.folder, self.apis)):
            versions["mods for clients, disabled"] = ", ".join(disabled)
        return versions | self._place_addons()  # in place of the pack's own versions

    def _start_as_it_comes(self) -> None:
        try:
            kept = self.folder / STOCK_FILES
            keep_what_it_writes(self.server, self.folder, self.start, kept, self.log)
        except AttemptFailed as error:
            raise BuildFailed(
                f"{self.server.name} could not be set up: without mods or plugins, {error}\n"
                f"The rest is in {self.log}"
            ) from None

    @property
    def _jar_name(self) -> str:
        return _INSTALLER if self.server.type.launcher else JAR

    def _place_addons(self) -> Versions:
        if not (kind := self.server.type.addons):
            return {}
        sources = {name: source for source, name in map(self._obtain, self.server.addons)}
        (self.folder / kind.folder).mkdir(exist_ok=True)
        remove_addons(kind, self.folder, [read_addon(s, kind.loader).key for s in sources.values()])
        for name, source in sources.items():
            shutil.copyfile(source, self.folder / kind.folder / name)
        return {f"{name} SHA-256": sha256_of(source) for name, source in sources.items()}

    def _obtain(self, origin: Origin) -> tuple[Path, str]:
        from tickbench.servers.downloads.fetch import (
            fetch,  # slow to load, and only set-up needs it
        )

        if isinstance(origin, Path):
            return origin, origin.name
        artifact = self.server.artifacts[origin.key]
        return fetch(artifact, self.apis), artifact.file_name

    def _arguments(self, start: FirstStart) -> list[str]:
        """An installer's arguments. One that is given no build chooses one."""
        server, jar = self.server, self.server.jar
        found = server.artifacts.get(jar.key) if isinstance(jar, ServerRequest) else None
        build = (found.build if found else server.settings.build) or ""
        words = (word.replace("{minecraft}", server.minecraft) for word in start.arguments)
        return [word.replace("{build}", build) for word in words if build or word != "{build}"]

    def _start_once(self, start: FirstStart) -> None:
        server = self.server
        arguments = [*start.flags, "-jar", self._jar_name, *self._arguments(start)]
        java = java_program(home=server.java_home)
        try:
            output = run_to_end([java, *arguments], folder=self.folder, log=self.log)
        except UserError as error:
            output = self.log.read_text(encoding="utf-8", errors="replace").splitlines()
            raise BuildFailed(
                f"{server.name} could not be set up.{self._why(output)}\n{error}"
            ) from None
        if start.creates and not (self.folder / start.creates).exists():
            found = ", ".join(sorted(entry.name for entry in self.folder.iterdir()))
            why = self._why(output) or f" Its last line: {''.join(output[-1:])}"
            raise UserError(
                f"{server.name}: expected 'java {' '.join(arguments)}' to create "
                f"'{start.creates}', but its folder holds: {found}. Is it a jar of type "
                f"{server.settings.type}?{why}"
            )

    def _why(self, output: list[str]) -> str:
        dialect = self.server.dialect
        cause = cause_in(dialect, [*map(dialect.message, output)])
        return f" The cause: {cause}" if cause else ""


@dataclass
class Image(Installable):
    image: str
    name = "image"
    needs = None

    @property
    def install_digest(self) -> str:
        return digest_of(self.image)

    def build(self) -> Versions:
        from tickbench.system.container import ensure_image

        return {f"image {self.image}": ensure_image(self.image)}


def installation_of(server: Server, apis: Apis | None = None) -> Installation | None:
    has_built_jar = server.is_built and server.type.platform == "jvm"
    is_needed = server.jar or server.addons or server.settings.modpack or has_built_jar
    return Installation(server, apis or Apis()) if is_needed else None


def own_files_of(server: Server, apis: Apis) -> Installable | None:
    return installation_of(server, apis) or (Build(server) if server.is_built else None)


def needed_by(server: Server, apis: Apis, short_of_building: bool = False) -> list[Installable]:
    own = Build(server).needs if short_of_building else own_files_of(server, apis)
    needed = [own] if own else []
    if server.stock_host:
        needed.append(server.stock_host)
    if server.type.platform == "jvm":
        needed.append(JFR_READER)
    if server.reads_tick_bean:
        needed.append(TICK_AGENT)
    if server.container:
        needed.append(Image(server.container.image))
    if server.container and server.settings.sandbox:
        needed += [RELAY, Image(relay_image(server))]
    if libraries := libraries_of(server, apis):
        needed.append(libraries)
    return needed
