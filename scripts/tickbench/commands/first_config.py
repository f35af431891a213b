"""A config for a server's folder: what was found there, what was guessed, and what to run first."""

import json
from collections.abc import Iterator

from tickbench.base.properties import read_properties_file
from tickbench.base.settings_files import flattened, read_settings
from tickbench.base.words import plural
from tickbench.bots.protocols import client_for
from tickbench.commands.survey import Survey
from tickbench.servers.jvm_flags import TO_FILL_IN, first_heap, largest_heap, size_of
from tickbench.servers.tools import JDKS
from tickbench.servers.versions import is_at_least, oldest_java
from tickbench.worlds.busy import BusyPlace

_USUAL_HEAP_MIB, _USUAL_DISTANCE = 4096, 10


class FirstConfig:
    def __init__(self, survey: Survey, wants_bots: bool) -> None:
        self._survey, self._start, self._software = survey, survey.start, survey.software
        self._has_bots = wants_bots and not survey.why_no_bots
        largest, first = largest_heap(self._start.flags), first_heap(self._start.flags)
        self._has_heap = bool(largest)
        self._heap = size_of(
            largest[1] if largest else max(_USUAL_HEAP_MIB, first[1] if first else 0)
        )
        least = max(survey.java or 0, oldest_java(survey.minecraft))
        self._java = min((each for each in JDKS if each >= least), default=max(JDKS))

    def found(self) -> Iterator[str]:
        survey, software, kind = self._survey, self._software, self._survey.type.addons
        build = f" {software.build}" if software.build else ""
        yield f"{software.type}{build} for Minecraft {survey.minecraft}, by {software.found_by}"
        if kind:
            yield plural(len(survey.addons), kind.folder.removesuffix("s"))
        if self._start.flags:
            files = " and ".join(self._start.sources)
            yield f"{plural(len(self._start.flags), 'JVM flag')}, in {files}"
        yield from [f"Java {survey.java}"] if survey.java else []
        yield from [f"its world at {survey.world}, by its arguments"] if survey.world else []
        yield from (f"a busy place at {_position(each)}: {_load(each)}" for each in survey.places)

    def guessed(self) -> Iterator[str]:
        survey = self._survey
        if plugins := survey.unloaded_plugins:
            yield (
                f"This is a hybrid server, which tickbench cannot run. It would measure plain "
                f"{self._software.type}, on which your {plural(plugins, 'plugin')} will not load."
            )
        if not self._software.minecraft and not survey.type.host:
            yield f"Nothing there names the game's version, so it is set to {survey.minecraft}."
        if not self._software.jar:
            yield "The server itself is downloaded afresh, and is not taken from your folder."
        if not survey.java and not survey.type.host:
            yield f"Nothing there names its Java, so it gets Java {self._java}."
        elif survey.java and survey.java != self._java:
            yield f"It gets Java {self._java}. For {survey.java}, set 'java' to its folder."
        if not self._has_heap and not self._start.unread:
            yield f"No -Xmx was found, so the heap is set to {self._heap}."
        if self._start.left_out:
            names = ", ".join(self._start.left_out)
            yield f"Flags that may hold a secret, or depend on your host, are left out: {names}."
        for name in survey.proxy_mods:
            yield f"{name} is left out, since it turns away all that do not come through a proxy."
        if survey.why_no_bots:
            yield f"There are no bots, since {survey.why_no_bots}. The places are kept loaded."
        if survey.places:
            yield "The load is at the busiest places of its world. Add any others to 'positions'."
        else:
            yield "No busy place was found in its world, so the load is villagers in pens."

    def proposed(self) -> dict[str, str]:
        """Each experiment's name, with its question and time."""
        where = (
            "What makes it lag, freeze or leak? About 13"
            if self._soaks
            else "Where does the tick go? About 3"
        )
        others = {each.name for each in self._survey.addons.values()} - {*self._survey.proxy_mods}
        addons = {"addons": "What does leaving out each plugin or mod save? Up to 15 minutes."}
        return {"where": f"{where} minutes."} | (addons if others else {})

    @property
    def _soaks(self) -> bool:
        """Whether its ticks can be traced."""
        return self._survey.type.tick_bean or is_at_least(self._survey.minecraft, "26")

    def text(self) -> str:
        return "".join(f"{line}\n" for line in (*self._server_lines(), *self._experiment_lines()))

    def _server_lines(self) -> Iterator[str]:
        survey, software = self._survey, self._software
        yield "# yaml-language-server: $schema=schema.json"
        yield "# Each trial runs on a copy of your folder. Use a stopped server or a backup."
        yield from (f"# {_on_one_line(each)}" for each in self.guessed())
        if survey.type.needs_eula:
            yield "accept_eula: false  # true if you agree to https://aka.ms/MinecraftEULA"
        keys = {
            "type": software.type,
            "minecraft": None if survey.type.host else survey.minecraft,
            "build": software.build,
            "jar": software.jar and software.jar.as_posix(),
            "from": survey.folder.as_posix(),
            "world": survey.world and survey.world.as_posix(),
            "without": survey.proxy_mods,
            "java": survey.java and self._java,
            "heap": None if self._start.unread else self._heap,
        }
        yield from ("", "servers:", "  mine:")
        yield from (f"    {key}: {_quoted(value)}" for key, value in keys.items() if value)
        if unread := self._start.unread:
            yield f"    # {_on_one_line(unread)}."
            yield f'    jvm: "{TO_FILL_IN} the java line that starts your server"'
        elif flags := [flag for flag in self._start.flags if not largest_heap([flag])]:
            yield from ("    jvm:", *(f"      - {_quoted(flag)}" for flag in flags))

    def _experiment_lines(self) -> Iterator[str]:
        questions, kind = self.proposed(), "soak" if self._soaks else "load"
        yield from ("", "experiments:", f"  # {questions['where']}")
        yield from ("  - name: where", f"    kind: {kind}", "    servers: [mine]", "    repeats: 1")
        yield from ("    params:", "      profile: true")
        if self._soaks and self._has_bots:
            yield "      bots_per_group: 2  # one stays, and one comes and goes"
        yield "      <<: &my-load"
        yield from (f"        {line}" for line in self._load_lines())
        if "addons" in questions:
            yield from ("", f"  # {questions['addons']}")
            yield from ("  - name: addons", "    kind: addons", "    servers: [mine]")
            yield from ("    minutes: 14", "    params: *my-load")
            yield "    long_run_seconds: 0  # remove this to confirm freezes, at 11 minutes each"
        yield ""
        yield "  # Would another collector help? Up to 45 minutes, once you remove the #s."
        yield "  # - {name: collectors, kind: tune, servers: [mine], minutes: 20,"
        yield "  #    params: {<<: *my-load, spaces: [collectors]}}"

    def _load_lines(self) -> Iterator[str]:
        survey = self._survey
        yield f"client: {client_for(survey.minecraft) if self._has_bots else 'none'}"
        yield "bots_per_group: 1"
        properties = read_properties_file(survey.folder / "server.properties")
        spigot = flattened(read_settings(survey.folder / "spigot.yml"))
        for key in ("view-distance", "simulation-distance"):
            stated = (str(spigot.get(f"world-settings.default.{key}")), properties.get(key, ""))
            distance = next((int(each) for each in stated if each.isdecimal()), _USUAL_DISTANCE)
            yield f"{key.replace('-', '_')}: {min(max(distance, 3), 32)}"
        if not survey.places:
            yield from ("groups: 4", "mobs: 800")
            return
        if any(each.dimension != "overworld" for each in survey.places):
            yield f"dimensions: [{', '.join(each.dimension for each in survey.places)}]"
        yield "positions:"
        yield from (f"  - {list(each.position)}  # {_load(each)}" for each in survey.places)


def _on_one_line(text: str) -> str:
    return " ".join(filter(str.isprintable, text.split()))


def _position(place: BusyPlace) -> str:
    abroad = f" in {place.dimension.replace('_', ' ')}" * (place.dimension != "overworld")
    return " ".join(map(str, place.position)) + abroad


def _load(place: BusyPlace) -> str:
    load = place.load
    entities = f"{len(load.heights):,} {'entity' if len(load.heights) == 1 else 'entities'}"
    return f"{entities}, {plural(load.hoppers, 'hopper')}, {plural(load.spawners, 'spawner')}"


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
