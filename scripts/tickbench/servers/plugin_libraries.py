"""The `libraries` of each plugin.yml. Bukkit would download them, which a trial may not."""

import contextlib
import functools
import re
import shutil
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import yaml

from tickbench.base import paths
from tickbench.base.digests import digest_of
from tickbench.base.errors import UserError
from tickbench.servers.addons import jars_in, read_addon
from tickbench.servers.downloads.requests import Apis
from tickbench.servers.server import Server
from tickbench.servers.tools import JDK, build_environment, java_program
from tickbench.system.child import run_to_end
from tickbench.system.installable import Installable, Versions

_FOLDER = "libraries"
_PROGRAM = paths.WORKFLOW / "scripts/sandbox/FetchLibraries.java"
_LARGEST_DESCRIPTION = 2**20
# These are group, artifact, extension, classifier and version. No part may name another folder.
_PART = r"(\w[\w.+-]*)"
_COORDINATES = re.compile(rf"{_PART}:{_PART}(?::{_PART}?(?::{_PART})?)?:([\w\[(][\w.+,\[\]()-]*)")


@dataclass
class Libraries(Installable):
    server: Server
    apis: Apis
    name = "libraries"
    needs = JDK

    @functools.cached_property
    def install_digest(self) -> str:
        downloads = [self.server.identity(e) for e in self.server.addons if not isinstance(e, Path)]
        return digest_of([sorted(self.of_own_jars.values()), downloads], 12)

    @functools.cached_property
    def of_own_jars(self) -> dict[str, list[str]]:
        server, folder = self.server, self.server.settings.folder
        jars = [each for each in server.addons if isinstance(each, Path)]
        if folder:
            jars += [*jars_in(folder / "plugins"), *jars_in(folder / "plugins/update")]
        return {
            str(jar): wanted
            for jar in jars
            if (wanted := self._lacking(jar))
            and not any(map(read_addon(jar, "spigot").is_called, server.settings.without))
        }

    def build(self) -> Versions:
        from tickbench.servers.downloads.fetch import fetch  # slow to load

        wanted = {Path(jar).name: each for jar, each in self.of_own_jars.items()}
        for origin in (each for each in self.server.addons if not isinstance(each, Path)):
            artifact = self.server.artifacts[origin.key]
            wanted[artifact.file_name] = self._lacking(fetch(artifact, self.apis))
        maven = next(JDK.folder.glob("**/lib/maven-resolver-api-*.jar")).parent
        # Each plugin is resolved apart, as the server does: two may need different versions.
        for file, coordinates in ((file, each) for file, each in wanted.items() if each):
            try:
                run_to_end(
                    [java_program(), "-cp", maven / "*", _PROGRAM, _FOLDER, *coordinates],
                    folder=self.folder,
                    log=self.log,
                    environment=build_environment(JDK),
                )
            except UserError as error:
                raise UserError(
                    f"{self.server.name}: the libraries of {file} could not be fetched from Maven "
                    f"Central. Try again, or leave that plugin out.\n{error}"
                ) from None
        return {}

    def copy_to(self, folder: Path) -> None:
        if (self.folder / _FOLDER).is_dir():
            shutil.copytree(self.folder / _FOLDER, folder / _FOLDER, dirs_exist_ok=True)

    def _lacking(self, jar: Path) -> list[str]:
        """The libraries that a plugin declares,
        unless the user's server has downloaded them all."""
        declared, own = _declared_in(jar, jar.stat().st_mtime_ns), self.server.settings.folder
        is_there = own and all((own / _FOLDER / _file_of(each)).is_file() for each in declared)
        return [] if is_there else declared


def libraries_of(server: Server, apis: Apis | None = None) -> Libraries | None:
    kind = server.type.addons
    if not kind or kind.folder != "plugins" or server.type.host or not server.settings.sandbox:
        return None
    libraries = Libraries(server, apis or Apis())
    has_downloads = any(not isinstance(each, Path) for each in server.addons)
    return libraries if has_downloads or libraries.of_own_jars else None


@functools.cache
def _declared_in(jar: Path, _modified: int) -> list[str]:
    """The libraries that a plugin declares.
    The server will complain of an unreadable jar itself."""
    unreadable = (OSError, LookupError, TypeError, ValueError, RuntimeError, EOFError)
    with (
        contextlib.suppress(*unreadable, zipfile.BadZipFile, zlib.error, yaml.YAMLError),
        zipfile.ZipFile(jar) as archive,
        archive.open("plugin.yml") as stream,
    ):
        text = stream.read(_LARGEST_DESCRIPTION).decode("utf-8-sig", errors="replace")
        return [*filter(_COORDINATES.fullmatch, yaml.load(text, yaml.BaseLoader)["libraries"])]
    return []


def _file_of(coordinates: str) -> Path:
    found = _COORDINATES.fullmatch(coordinates)
    assert found
    group, artifact, extension, classifier, version = found.groups()
    name = "-".join(filter(None, (artifact, version, classifier)))
    return Path(*group.split("."), artifact, version, f"{name}.{extension or 'jar'}")
