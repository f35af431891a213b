"""Whether the server that ran is the one that the config describes, and what was in effect."""

import itertools
import re
from collections.abc import Callable
from functools import cached_property

from tickbench.base.properties import parse_properties
from tickbench.kinds.addon_proof import AddonProof
from tickbench.kinds.shut_out import name_shut_out
from tickbench.servers.contents import SPIGOT, Contents
from tickbench.servers.jvm_flags import collector_of, mebibytes, needs_our_collector, size_of
from tickbench.servers.platforms import JVM_FACTS
from tickbench.servers.properties import PROPERTIES_FILE
from tickbench.trials.assessment import Assessment
from tickbench.trials.evidence import CONTENTS, Evidence

_HEAP_ROUNDING_MIB, _HEAP_ROUNDING_SHARE = 32, 0.05
_LEAST_VIEW_OF_SPIGOT = "3"
_COLLECTORS = ("G1", "Parallel", "Serial", "Z", "Shenandoah")  # JFR takes Epsilon for Serial


class Proof:
    """Checks that a server ran as configured.
    Evidence that lacks a file skips that file's checks."""

    def __init__(self, evidence: Evidence, host_cores: int, result: Assessment) -> None:
        self._evidence, self._host_cores, self._result = evidence, host_cores, result
        self._server, self._dialect = evidence.server, evidence.dialect
        self.in_effect: dict[str, str] = {}

    def steps(self) -> dict[str, Callable[[], None]]:
        """The checks that apply, by what each one tests. `tickbench doctor` shows them."""
        kind, has = self._server.type, self._evidence.has
        has_moved_keys = has(CONTENTS) and self._contents.moved_keys
        steps = {
            "it started without the keys that it lacks": (has_moved_keys, self._moved_keys),
            "its thread counts are as set": (kind.threads or kind.chunk_threads, self._threads),
            "its heap and collector are as set": (has(JVM_FACTS), self._jvm),
            "it opened the right world": (has(CONTENTS), self._world),
            "its distances are as set": (has(CONTENTS), self._distances),
            "its mods and plugins loaded": (has(CONTENTS) and self._contents.addons, self._addons),
        }
        return {what: step for what, (applies, step) in steps.items() if applies}

    def run(self) -> "Proof":
        for step in self.steps().values():
            step()
        return self

    @property
    def settings(self) -> dict[str, dict[str, str]]:
        return self._contents.settings if self._evidence.has(CONTENTS) else {}

    @cached_property
    def _contents(self) -> Contents:
        assert self._evidence.contents
        return self._evidence.contents

    @cached_property
    def _messages(self) -> list[str]:
        """The console's messages up to the server's first stop."""
        messages = self._evidence.console_messages
        return [*itertools.takewhile(lambda each: not self._dialect.stopping.match(each), messages)]

    def _moved_keys(self) -> None:
        self._result.warnings += self._contents.moved_keys

    def _threads(self) -> None:
        """Checks that the server states its thread count: it ignores a misplaced key silently."""
        server, problems = self._server, self._result.problems
        asked = {key: count for key, (_, count) in server.knobs(self._host_cores).items()}
        knobs = {"threads": server.type.threads, "chunk_threads": server.type.chunk_threads}
        for key, knob in ((key, knob) for key, knob in knobs.items() if knob):
            lines = (re.search(knob.reported, each) for each in self._evidence.console_messages)
            if found := next(filter(None, lines), None):
                self.in_effect[key.replace("_", " ")] = found[1]
            if (wanted := asked.get(key)) and not found:
                problems.append(
                    f"{key} was set to {wanted}, but no console line matches '{knob.reported}'"
                )
            elif wanted and found and found[1] != str(wanted):
                problems.append(f"{key} was set to {wanted}, but the server says: {found[0]}")
        if server.has_regions and "threads" not in asked and self.in_effect.get("threads") == "1":
            self._result.warnings.append(
                "it chose one tick thread, so its regions did not run side by side; set 'threads'"
            )

    def _jvm(self) -> None:
        facts, flags = self._evidence.parsed(JVM_FACTS, parse_properties), self._server.jvm_flags
        advice = "Is _JAVA_OPTIONS set, or does a file of arguments choose it?"
        if jvm := facts.get("jvm"):
            self.in_effect["JVM"] = jvm
        if heap := int(facts.get("heap_mib", 0)):
            self.in_effect["heap"] = size_of(heap)
            wanted = mebibytes(self._server.settings.heap)
            if abs(heap - wanted) > max(_HEAP_ROUNDING_MIB, _HEAP_ROUNDING_SHARE * wanted):
                self._result.problems.append(
                    f"heap was set to {size_of(wanted)}, but the JVM had {size_of(heap)}. {advice}"
                )
        chosen = "G1" if needs_our_collector(flags) else "".join(collector_of(flags))
        for name in filter(facts.get("collector", "").startswith, _COLLECTORS):
            self.in_effect["collector"] = chosen if chosen == "Epsilon" else name
            if chosen in _COLLECTORS and chosen != name:
                self._result.problems.append(
                    f"the collector was set to {chosen}, but the JVM had {name}. {advice}"
                )

    def _world(self) -> None:
        level, had_world = self._contents.level, self._contents.had_world
        self.in_effect["world"] = f"a copy, as '{level}'" if had_world else "made from the seed"
        opened = [
            found[1] for found in map(self._dialect.world_opened.match, self._messages) if found
        ]
        # A console may not be able to print the name.
        if opened and _ascii(opened[0]) != _ascii(level):
            self._result.problems.append(f"its world is '{level}', but it opened '{opened[0]:.80}'")
        elif had_world and any(map(self._dialect.world_created.match, self._messages)):
            self._result.problems.append(f"it did not find its world '{level}', and made a new one")

    def _distances(self) -> None:
        contents = self._contents
        spigot = contents.settings.get(SPIGOT, {})
        for key, wanted in contents.distances.items():
            # From the weakest word to the last.
            stated = [(PROPERTIES_FILE, contents.settings.get(PROPERTIES_FILE, {}).get(key, ""))]
            for world in ("default", "minecraft:overworld", contents.level):
                stated.append((SPIGOT, spigot.get(f"world-settings.{world}.{key}", "")))
            stated.append(("the console", self._distances_printed.get(key, "")))
            source, found = [("", wanted), *(each for each in stated if each[1].isdecimal())][-1]
            self.in_effect[name := key.replace("-", " ")] = found
            complaint = f"the {name} was set to {wanted}, but {source} says {found}"
            if (key, wanted, found) == ("view-distance", "2", _LEAST_VIEW_OF_SPIGOT):
                self._result.warnings.append(f"{complaint}, the least that this server takes")
            elif found != wanted:
                self._result.problems.append(complaint)

    @cached_property
    def _distances_printed(self) -> dict[str, str]:
        """The view and simulation distances that the server printed for its main world."""
        printed, worlds = {}, 0
        for message in self._messages:
            worlds += bool(self._dialect.world_settings.match(message))
            if worlds == 1 and (found := self._dialect.distance.match(message)):
                name, _, value = found[1].partition(": ")
                printed[name.lower().replace(" ", "-")] = value
        return printed

    def _addons(self) -> None:
        proof = AddonProof(self._server, self._contents, self._messages)
        self.in_effect |= proof.run(self._result)
        name_shut_out(self._evidence, self._result)


def _ascii(name: str) -> str:
    return re.sub(r"[^ ->@-~]", "", name)
