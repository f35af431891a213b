"""A server's set-up: its jar, mods, and all that a first start fetches, kept in the cache."""

import shutil
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from tickbench.base.digests import digest_of, sha256_of
from tickbench.base.errors import UserError
from tickbench.servers.builds.build import Build
from tickbench.servers.downloads.requests import Apis
from tickbench.servers.server import Origin, Server
from tickbench.servers.settings import FirstStart
from tickbench.servers.tools import JDK, JDKS, JFR_READER, java_program
from tickbench.system.child import run_to_end
from tickbench.system.installable import Installable, Versions

_LEFT_BY_A_FIRST_START = ("eula.txt", "server.properties", "logs")


@dataclass
class Installation(Installable):
    server: Server
    apis: Apis = field(default_factory=Apis)
    name = "server"

    @property
    def needs(self) -> Installable:
        return Build(self.server) if self.server.is_built else self._jdk

    @property
    def _jdk(self) -> Installable:
        return JDKS.get(self.server.java, JDK)

    @cached_property
    def install_digest(self) -> str:
        server = self.server
        files = [server.identity(origin) for origin in (server.jar, *server.addons)]
        files += [self.needs.id] if server.is_built else []
        names = [addon.name for addon in server.addons if isinstance(addon, Path)]
        starts = [start.model_dump() for start in server.type.first_starts]
        return digest_of([files, names, starts, server.type.addons, server.java], 12)

    def build(self) -> Versions:
        server, placed = self.server, []
        if jar := Build(server).product if server.is_built else server.jar:
            source, name = self._obtain(jar)
            placed.append((name, shutil.copyfile(source, self.folder / "server.jar")))
        if server.type.addons:
            addons = self.folder / server.type.addons.folder
            addons.mkdir()
            for source, name in map(self._obtain, server.addons):
                placed.append((name, shutil.copyfile(source, addons / name)))
        for start in server.type.first_starts:
            self._start_once(start)
        for name in _LEFT_BY_A_FIRST_START:
            if (self.folder / name).is_dir():
                shutil.rmtree(self.folder / name)
            (self.folder / name).unlink(missing_ok=True)
        return {f"{name} SHA-256": sha256_of(file) for name, file in placed}

    def _obtain(self, origin: Origin) -> tuple[Path, str]:
        from tickbench.servers.downloads.fetch import (
            fetch,  # slow to load, and only set-up needs it
        )

        if isinstance(origin, Path):
            return origin, origin.name
        artifact = self.server.artifacts[origin.key]
        return fetch(artifact, self.apis), artifact.file_name

    def _start_once(self, start: FirstStart) -> None:
        arguments = [*start.flags, "-jar", "server.jar", *start.arguments]
        java = java_program(jdk=self._jdk)
        output = run_to_end([java, *arguments], folder=self.folder, log=self.log)
        if start.creates and not (self.folder / start.creates).exists():
            found = ", ".join(sorted(entry.name for entry in self.folder.iterdir()))
            raise UserError(
                f"{self.server.name}: expected 'java {' '.join(arguments)}' to create "
                f"'{start.creates}', but its folder holds: {found}. Is it a jar of type "
                f"{self.server.settings.type}? Its last line: {''.join(output[-1:])}"
            )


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
    is_needed = server.jar or server.addons or has_built_jar
    return Installation(server, apis or Apis()) if is_needed else None


def needed_by(server: Server, apis: Apis) -> list[Installable]:
    needed: list[Installable] = []
    if installation := installation_of(server, apis):
        needed.append(installation)
    elif server.is_built:
        needed.append(Build(server))
    if server.stock_host:
        needed.append(server.stock_host)
    if server.type.platform == "jvm":
        needed.append(JFR_READER)
    if server.container:
        needed.append(Image(server.container.image))
    return needed
