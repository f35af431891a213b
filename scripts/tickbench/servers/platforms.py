"""What differs between the JVM, Node and a bare command: how it starts, and how it is traced."""

import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol
from xml.sax.saxutils import escape

from tickbench.base.digests import digest_of
from tickbench.base.machine import usable_cores
from tickbench.servers.builds.build import Build
from tickbench.servers.folder import JAR
from tickbench.servers.server import Server
from tickbench.servers.tools import (
    JDKS,
    JFR_READER,
    NODE,
    TOOLS,
    java_program,
    node_environment,
    node_program,
)
from tickbench.system.child import run_to_end

TRACE, JFR_RECORDING, V8_PROFILE = "trace.csv", "trace.jfr", "profile.cpuprofile"
_STACK_DEPTH = 512  # the default, 64, drops the outer frames of most of the game's stacks
# Without these, time in inlined methods is charged to whichever neighbour has a safepoint.
_EXACT_FRAMES = ("-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints")
_JVM_FLAGS = (
    "-Dstdout.encoding=UTF-8",
    "-Dstderr.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
    # With the repository here, a kill litters nowhere else.
    f"-XX:FlightRecorderOptions:repository=tmp,stackdepth={_STACK_DEPTH}",
    f"-XX:StartFlightRecording:settings=./trace.jfc,filename={JFR_RECORDING},maxsize=0",
)
# JFR's own clock guesses the CPU's frequency, and can be out by a quarter of a per cent. These
# change no tick, only its timestamps, so they are no part of a trial's identity.
_SYSTEM_CLOCK = (
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:-UseFastUnorderedTimeStamps",
    "-XX:-UnlockExperimentalVMOptions",
)
# On a small machine the JVM would silently choose the serial collector.
DEFAULT_COLLECTOR = "-XX:+UseG1GC"
# Only these events, so that a recording holds no environment variables or process list.
_RECORDING_SETTINGS = """<configuration version="2.0">
  <event name="jdk.MethodTrace">
    <setting name="enabled">true</setting>
    <setting name="stackTrace">false</setting>
    <setting name="threshold">0 ms</setting>
    <setting name="filter">{tick_method}</setting>
  </event>
  <event name="jdk.GCPhasePause">
    <setting name="enabled">true</setting>
    <setting name="threshold">0 ms</setting>
  </event>
  <event name="jdk.GCHeapSummary"><setting name="enabled">true</setting></event>
  <event name="jdk.ExecutionSample">
    <setting name="enabled">{sampled}</setting>
    <setting name="period">2 ms</setting>
  </event>
  <event name="jdk.GCHeapMemoryUsage">
    <setting name="enabled">true</setting>
    <setting name="period">250 ms</setting>
  </event>
</configuration>
"""


@dataclass(frozen=True)
class Launch:
    command: list[str]
    environment: dict[str, str] = field(default_factory=dict)
    folder: Path | None = None
    """Where it runs, if not in the trial's own folder."""


def collectors_in(flags: list[str]) -> list[str]:
    return [flag for flag in flags if re.fullmatch(r"-XX:\+Use\w+GC", flag)]


def mebibytes(size: str) -> int:
    return int(size[:-1]) * (1024 if size.endswith("G") else 1)


class Platform(Protocol):
    def method(self, server: Server, profiled: bool) -> dict[str, object]:
        """What tickbench adds of its own to the way that it runs, for a trial's identity."""

    def prepare(self, server: Server, folder: Path, port: int, profiled: bool) -> Launch: ...

    def collect_trace(self, folder: Path, evidence: Path) -> None:
        """After a clean stop. A missing trace is judged later, with the rest of the evidence."""


class Jvm:
    def method(self, server: Server, profiled: bool) -> dict[str, object]:
        chose_another = collectors_in(server.settings.jvm) not in ([], [DEFAULT_COLLECTOR])
        return {
            "our JVM flags": [*_JVM_FLAGS],
            "our flags for profiles": [*_EXACT_FRAMES] if profiled else None,
            "our collector": None if chose_another else DEFAULT_COLLECTOR,
            "recording settings": digest_of(_RECORDING_SETTINGS.split()),
            **({} if server.container else JDKS[server.java].identity),
        }

    def prepare(self, server: Server, folder: Path, port: int, profiled: bool) -> Launch:
        method = server.type.tick_method if server.is_traced else None
        settings = _RECORDING_SETTINGS.format(
            tick_method=escape(method or ""),
            sampled=str(profiled).lower(),
        )
        (folder / "trace.jfc").write_text(settings, encoding="utf-8")
        (folder / "tmp").mkdir(exist_ok=True)
        flags = [
            f"-Xms{server.settings.heap}",
            f"-Xmx{server.settings.heap}",
            *_JVM_FLAGS,
            *_SYSTEM_CLOCK,
            *(_EXACT_FRAMES if profiled else ()),
            *([] if collectors_in(server.settings.jvm) else [DEFAULT_COLLECTOR]),
        ]
        for knob, count in server.knobs(usable_cores()).values():
            flags += [knob.flag.replace("{n}", str(count))] if knob.flag else []
        java = "java" if server.container else str(java_program(jdk=JDKS[server.java]))
        flags += [*server.type.flags, *server.settings.jvm]
        return Launch([java, *flags, "-jar", JAR, *server.type.arguments])

    def collect_trace(self, folder: Path, evidence: Path) -> None:
        recording = folder / JFR_RECORDING
        if recording.exists() and recording.stat().st_size:
            command: list[str | Path] = [java_program(), "-cp", JFR_READER.folder, "StoreTrace"]
            command += [recording.resolve(), JFR_RECORDING, TRACE]
            run_to_end(command, folder=evidence, log=folder / "trace.log")


class Node:
    def method(self, server: Server, profiled: bool) -> dict[str, object]:
        return {**NODE.identity}

    def prepare(self, server: Server, folder: Path, port: int, profiled: bool) -> Launch:
        host, heap = TOOLS[str(server.type.host)], server.settings.heap
        # A build has its own packages beside its launcher.
        launcher = Build(server).product if server.is_built else host.source / "launcher.js"
        profiler = ["--require", str(host.source / "profile.js")] if profiled else []
        command = [node_program(), f"--max-old-space-size={mebibytes(heap)}", *profiler, launcher]
        return Launch(list(map(str, command)), {} if server.is_built else node_environment(host))

    def collect_trace(self, folder: Path, evidence: Path) -> None:
        for name in (TRACE, V8_PROFILE):
            if (folder / name).exists():
                shutil.move(folder / name, evidence / name)


class BareCommand:
    def method(self, server: Server, profiled: bool) -> dict[str, object]:
        return {}

    def prepare(self, server: Server, folder: Path, port: int, profiled: bool) -> Launch:
        return Launch([word.replace("{port}", str(port)) for word in server.settings.command])

    def collect_trace(self, folder: Path, evidence: Path) -> None:
        """Nothing is known of its insides."""


PLATFORMS: dict[str, Platform] = {"jvm": Jvm(), "node": Node(), "command": BareCommand()}
