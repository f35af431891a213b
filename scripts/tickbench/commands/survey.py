"""What `init` finds in a server's folder."""

import contextlib
import re
import zipfile
from functools import cached_property
from pathlib import Path

from tickbench.base.errors import UserError
from tickbench.bots.protocols import client_for
from tickbench.planning.servers import read_types
from tickbench.planning.sources import Sources
from tickbench.profiling.spark import is_spark, read_spark
from tickbench.servers.addon_jars import UNREADABLE
from tickbench.servers.addons import addons_in, jars_in
from tickbench.servers.discovery import software_in
from tickbench.servers.starts.reading import read_start
from tickbench.servers.starts.words import text_of
from tickbench.worlds.busy import BusyPlace, Spot, busiest_places
from tickbench.worlds.layout import WorldError, main_world, region_folder

_PLACES = 4
DIMENSIONS = ("overworld", "the_nether", "the_end")
_HYBRID = re.compile(r"arclight|mohist|magma|catserver|ketting|youer|banner|silkard", re.IGNORECASE)
_FOR_A_PROXY = re.compile(r"fabricproxy.*|pcf|proxy.?compatible.?forge|neovelocity|neoforwarding")
_CONTENT = re.compile(r"assets/(?!minecraft/)\w+/(blockstates|items|models/item)/")
# Paper's, Forge's and NeoForge's, and Fabric's list of mods.
_JAVA_IN_A_LOG = re.compile(r"(?:Running Java|java version|^\s*- java) (\d\d)\b", re.MULTILINE)


class Survey:
    def __init__(self, folder: Path, java_line: str | None, profile: Path | None) -> None:
        if not folder.is_dir():
            raise UserError(f"There is no folder {folder}.")
        self.folder, self.start, self._profile = folder, read_start(folder, java_line), profile
        self.software = software_in(folder, self.start.launcher)
        self.type = read_types(Sources(overrides={"experiments": []}).read())[self.software.type]
        self.minecraft = self.software.minecraft or self.type.minecraft
        self.addons = addons_in(self.type.addons, folder) if self.type.addons else {}

    @cached_property
    def world(self) -> Path | None:
        """The world that the server's arguments choose, if they choose one."""
        start, (container, level) = self.start, main_world(self.folder)
        if not (start.container or start.level):
            return None
        container = self.folder / start.container if start.container else container
        if not (world := container / (start.level or level)).is_dir():
            raise UserError(
                f"By the arguments in {start.sources[0]}, its world is {world}, which does not "
                "exist. Give the right line with --java-line."
            )
        return world

    @cached_property
    def java(self) -> int | None:
        logged = _JAVA_IN_A_LOG.search(text_of(self.folder, "logs/latest.log") or "")
        return self.start.java or (int(logged[1]) if logged else None)

    @cached_property
    def places(self) -> list[BusyPlace]:
        folders = {}
        for name in DIMENSIONS:
            with contextlib.suppress(WorldError):
                folders[name] = region_folder(self.world or self.folder, name)
        if world := self.world:  # Its copy lacks the folders in which Bukkit keeps dimensions.
            folders = {name: it for name, it in folders.items() if it.is_relative_to(world)}
        return busiest_places(folders, _PLACES, self._seen_by_spark())

    def _seen_by_spark(self) -> dict[Spot, int]:
        if not self._profile:
            return {}
        if not self._profile.is_file() or not is_spark(self._profile):
            raise UserError(f"{self._profile} is no profile of spark's.")
        level = (self.world or Path(main_world(self.folder)[1])).name
        names = {level: "overworld", f"{level}_nether": "the_nether", f"{level}_the_end": "the_end"}
        seen = {
            (
                names.get(it.world, it.world.removeprefix("minecraft:")),
                it.x >> 4,
                it.z >> 4,
            ): it.entities
            for it in read_spark(self._profile)[1].busiest_chunks
        }
        return {spot: count for spot, count in seen.items() if spot[0] in DIMENSIONS}

    @property
    def unloaded_plugins(self) -> int:
        """A hybrid's plugins, which its mod loader alone does not load."""
        has_mods = self.type.addons and self.type.addons.folder == "mods"
        launchers = [self.start.launcher or "", *(jar.name for jar in jars_in(self.folder))]
        is_hybrid = any(map(_HYBRID.search, launchers)) or (self.folder / "bukkit.yml").exists()
        return len(jars_in(self.folder / "plugins")) if has_mods and is_hybrid else 0

    @property
    def proxy_mods(self) -> list[str]:
        """The mods that turn away whoever does not come through a proxy."""
        return [each.name for each in self.addons.values() if _FOR_A_PROXY.fullmatch(each.key)]

    @cached_property
    def why_no_bots(self) -> str | None:
        if not client_for(self.minecraft):
            return f"no bot can join Minecraft {self.minecraft}"
        kind = self.type.addons
        mods = {jar: it for jar, it in self.addons.items() if kind and kind.folder == "mods"}
        # Polymer shows a mod's content to plain clients.
        if any("polymer" in each.key for each in mods.values()):
            return None
        name = next((it.name or it.file for jar, it in mods.items() if _adds_content(jar)), None)
        return f"clients need {name} too" if name else None


def _adds_content(jar: Path) -> bool:
    with contextlib.suppress(*UNREADABLE), zipfile.ZipFile(jar) as archive:
        return any(map(_CONTENT.match, archive.namelist()))
    return False
