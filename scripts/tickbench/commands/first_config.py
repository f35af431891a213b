"""A config for a server's folder: what was found there, what was guessed, and what to run first."""

import json
from collections.abc import Iterator
from pathlib import Path

from tickbench.base.errors import UserError
from tickbench.base.properties import read_properties_file
from tickbench.base.settings_files import flattened, read_settings
from tickbench.base.words import plural
from tickbench.bots.light.ids import known_protocols
from tickbench.planning.servers import read_types
from tickbench.planning.sources import Sources
from tickbench.servers.addons import addons_in
from tickbench.servers.discovery import software_in
from tickbench.servers.jvm_flags import first_heap, largest_heap, size_of
from tickbench.servers.start_scripts import read_start
from tickbench.worlds.busy import MOST_REGIONS, BusyPlace, busiest_places
from tickbench.worlds.layout import WorldError, region_folder

_PLACES = 4
_USUAL_HEAP_MIB, _USUAL_DISTANCE = 4096, 10


class FirstConfig:
    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise UserError(f"There is no folder {folder}.")
        self._folder, self._start = folder, read_start(folder)
        self._software = software_in(folder, self._start.launcher)
        self.type = read_types(Sources(overrides={"experiments": []}).read())[self._software.type]
        self._minecraft = self._software.minecraft or self.type.minecraft
        self._addons = addons_in(self.type.addons, folder) if self.type.addons else {}
        try:
            self._places = busiest_places(region_folder(folder), _PLACES)
        except WorldError:
            self._places = []
        largest, first = largest_heap(self._start.flags), first_heap(self._start.flags)
        self._has_heap = bool(largest)
        self._heap = size_of(
            largest[1] if largest else max(_USUAL_HEAP_MIB, first[1] if first else 0)
        )

    def found(self) -> Iterator[str]:
        software, kind = self._software, self.type.addons
        build = f" {software.build}" if software.build else ""
        yield f"{software.type}{build} for Minecraft {self._minecraft}, by {software.found_by}"
        if kind:
            yield plural(len(self._addons), kind.folder.removesuffix("s"))
        if self._start.flags:
            files = " and ".join(self._start.sources)
            yield f"{plural(len(self._start.flags), 'JVM flag')}, in {files}"
        yield from (f"a busy place at {_position(each)}: {_load(each)}" for each in self._places)

    def guessed(self) -> Iterator[str]:
        if not self._software.minecraft and not self.type.host:
            yield f"Nothing there names the version of the game, so it is set to {self._minecraft}."
        if not self._software.jar:
            yield "The server itself is downloaded afresh, and is not taken from your folder."
        if not self._has_heap:
            yield f"No -Xmx was found, so the heap is set to {self._heap}."
        if self._start.left_out:
            names = ", ".join(self._start.left_out)
            yield f"Flags that may hold a secret, or depend on your host, are left out: {names}."
        if self._places:
            yield (
                f"Bots stand at the busiest places among the overworld's {MOST_REGIONS} latest "
                "regions. Add any others to 'positions'."
            )
        else:
            yield "No busy place was found in its overworld, so the load is villagers in pens."

    def proposed(self) -> dict[str, str]:
        """Each experiment's name, with its question and time."""
        addons = {"addons": "What does each plugin or mod cost? Up to 45 minutes."}
        return {"where": "Where does the tick go? About 3 minutes."} | (
            addons if self._addons else {}
        )

    def text(self) -> str:
        return "".join(f"{line}\n" for line in self._lines())

    def _lines(self) -> Iterator[str]:
        software, questions = self._software, self.proposed()
        yield "# yaml-language-server: $schema=schema.json"
        yield "# Each trial runs on a copy of your folder. Use a stopped server or a backup."
        yield from (f"# {' '.join(filter(str.isprintable, g.split()))}" for g in self.guessed())
        if self.type.needs_eula:
            yield "accept_eula: false  # true if you agree to https://aka.ms/MinecraftEULA"
        keys = {
            "type": software.type,
            "minecraft": None if self.type.host else self._minecraft,
            "build": software.build,
            "jar": software.jar and software.jar.as_posix(),
            "from": self._folder.as_posix(),
            "heap": self._heap,
        }
        yield from ("", "servers:", "  mine:")
        yield from (f"    {key}: {_quoted(value)}" for key, value in keys.items() if value)
        if flags := [flag for flag in self._start.flags if not largest_heap([flag])]:
            yield from ("    jvm:", *(f"      - {_quoted(flag)}" for flag in flags))
        yield from ("", "experiments:", f"  # {questions['where']}")
        yield from ("  - name: where", "    kind: load", "    servers: [mine]", "    repeats: 1")
        yield from ("    params:", "      profile: true", "      <<: &my-load")
        yield from (f"        {line}" for line in self._load_lines())
        if "addons" in questions:
            yield from ("", f"  # {questions['addons']}")
            yield "  - {name: addons, kind: addons, servers: [mine], minutes: 30, params: *my-load}"
        yield from (
            "",
            "  # Would another collector help? Up to 45 minutes, once you remove the #s.",
        )
        yield "  # - {name: collectors, kind: tune, servers: [mine], minutes: 20,"
        yield "  #    params: {<<: *my-load, spaces: [collectors]}}"

    def _load_lines(self) -> Iterator[str]:
        yield f"client: {'light' if self._minecraft in known_protocols() else 'mineflayer'}"
        yield "bots_per_group: 1"
        properties = read_properties_file(self._folder / "server.properties")
        spigot = flattened(read_settings(self._folder / "spigot.yml"))
        for key in ("view-distance", "simulation-distance"):
            stated = (str(spigot.get(f"world-settings.default.{key}")), properties.get(key, ""))
            distance = next((int(each) for each in stated if each.isdecimal()), _USUAL_DISTANCE)
            yield f"{key.replace('-', '_')}: {min(max(distance, 3), 32)}"
        if not self._places:
            yield from ("groups: 4", "mobs: 800")
            return
        yield "positions:"
        yield from (f"  - {list(each.position)}  # {_load(each)}" for each in self._places)


def _position(place: BusyPlace) -> str:
    return " ".join(map(str, place.position))


def _load(place: BusyPlace) -> str:
    load = place.load
    entities = f"{len(load.heights):,} {'entity' if len(load.heights) == 1 else 'entities'}"
    return f"{entities}, {plural(load.hoppers, 'hopper')}, {plural(load.spawners, 'spawner')}"


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
