"""What differs between the JVM, Node and a bare command: how it starts, and how it is traced."""

import gzip
import math
import shutil
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Protocol

from tickbench.base.digests import digest_of
from tickbench.base.machine import usable_cores
from tickbench.profiling.frames import WAIT_EVENTS
from tickbench.servers.builds.build import Build
from tickbench.servers.installation import Installation
from tickbench.servers.jfr_reader import fold
from tickbench.servers.jvm_flags import (
    DEFAULT_COLLECTOR,
    collector_of,
    mebibytes,
    needs_our_collector,
)
from tickbench.servers.server import Server
from tickbench.servers.tools import (
    JFR_READER,
    NODE,
    QUICK_START,
    TICK_AGENT,
    TOOLS,
    java_program,
    node_environment,
    node_program,
)
from tickbench.system.child import run_to_end
from tickbench.system.usage import free_mebibytes

TRACE, JFR_RECORDING, V8_PROFILE = "trace.csv", "trace.jfr", "profile.cpuprofile"
JVM_FACTS, WAITS = "jvm.properties", "waits.json.gz"
_SETTINGS, _TICK_THREADS = "trace.jfc", "tick-threads.txt"
_AGENT, _BEAN_TICKS = f"{TICK_AGENT.name}.jar", "bean-ticks.csv"
SAMPLE_MS, SLOW_SAMPLE_MS = 2, 10  # each sample delays the tick, and a long window needs fewer
_MIB_BESIDE_THE_HEAP = 768  # the JVM's own, and the bots'
_STACK_DEPTH = 512  # the default, 64, drops the outer frames of most of the game's stacks
# Without these, time in inlined methods is charged to whichever neighbour has a safepoint.
EXACT_FRAMES = ("-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints")
_JVM_FLAGS = (
    "-Dstdout.encoding=UTF-8",
    "-Dstderr.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
    # With the repository here, a kill litters nowhere else.
    f"-XX:FlightRecorderOptions:repository=tmp,stackdepth={_STACK_DEPTH}",
    f"-XX:StartFlightRecording:settings=./{_SETTINGS},filename={JFR_RECORDING},maxsize=0",
)
# JFR's own clock guesses the CPU's frequency, and can be out by a quarter of a per cent. These
# change no tick, only its timestamps, so they are no part of a trial's identity.
_SYSTEM_CLOCK = (
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:-UseFastUnorderedTimeStamps",
    "-XX:-UnlockExperimentalVMOptions",
)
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
    <setting name="period">{sample_ms} ms</setting>
  </event>
  <event name="jdk.GCHeapMemoryUsage">
    <setting name="enabled">true</setting>
    <setting name="period">250 ms</setting>
  </event>
</configuration>
"""
# Recorded once, as it starts, so they too are no part of a trial's identity.
_FACTS_OF_THE_JVM = "".join(
    f'<event name="jdk.{event}"><setting name="enabled">true</setting>'
    '<setting name="period">beginChunk</setting></event>'
    for event in ("GCConfiguration", "GCHeapConfiguration", "JVMInformation")
)
# The game waits for a chunk in parks of 100 µs, so the threshold lies well below that. Java 25 may
# throttle socket and file events. Native samples see the rest: connecting, DNS, and SQLite.
_WAIT_SETTINGS = "".join(
    f'<event name="{event}"><setting name="enabled">true</setting>'
    '<setting name="stackTrace">true</setting><setting name="threshold">20 us</setting>'
    '<setting name="throttle">off</setting></event>'
    for event in WAIT_EVENTS
) + (
    '<event name="jdk.NativeMethodSample"><setting name="enabled">true</setting>'
    '<setting name="period">5 ms</setting></event>'
)
_WAIT_SETTINGS += "".join(
    f'<event name="jdk.{event}"><setting name="enabled">true</setting>'
    '<setting name="stackTrace">true</setting><setting name="threshold">10 ms</setting></event>'
    for event in ("SystemGC", "SafepointBegin", "ExecuteVMOperation")
)


@dataclass(frozen=True)
class Setup:
    """What a measurement asks of a server's runtime."""

    profiled: bool = False
    sample_ms: int = SAMPLE_MS
    touches_heap: bool = False
    """Whether a JVM touches its whole heap as it starts. Ticks that are the first to use a page
    can take twice as long, which a server that has run for some time no longer sees."""


def recording_settings(traced_methods: str, setup: Setup) -> str:
    """The text of a trial's .jfc file, which tells JFR what to record."""
    more = _FACTS_OF_THE_JVM + (_WAIT_SETTINGS if setup.profiled else "")
    return _RECORDING_SETTINGS.format(
        tick_method=escape(traced_methods, quote=False),
        sampled=str(setup.profiled).lower(),
        sample_ms=setup.sample_ms,
    ).replace("</configuration>", f"{more}</configuration>")


@dataclass(frozen=True)
class Launch:
    command: list[str]
    environment: dict[str, str] = field(default_factory=dict)
    folder: Path | None = None
    """Where it runs, if not in the trial's own folder."""
    ports: tuple[int, ...] = ()
    """Ports on which it must be reached, beside those of the game and its status."""


class Platform(Protocol):
    def method(self, server: Server, profiled: bool) -> dict[str, object]:
        """What tickbench adds of its own to the way that it runs, for a trial's identity."""

    def prepare(self, server: Server, folder: Path, port: int, setup: Setup) -> Launch: ...

    def collect_trace(self, folder: Path, evidence: Path) -> None:
        """Stores the trace after a clean stop. A missing one is judged later, with the evidence."""


class Jvm:
    def method(self, server: Server, profiled: bool) -> dict[str, object]:
        chose_another = collector_of(server.jvm_flags) not in ([], ["G1"])
        return {
            "our JVM flags": [*_JVM_FLAGS],
            "our flags for profiles": [*EXACT_FRAMES] if profiled else None,
            "recording of waits": digest_of(_WAIT_SETTINGS) if profiled else None,
            "our collector": None if chose_another else DEFAULT_COLLECTOR,
            "recording settings": digest_of(_RECORDING_SETTINGS.split()),
            **({} if server.container or server.jdk else server.our_jdk.identity),
            TICK_AGENT.name: server.reads_tick_bean and TICK_AGENT.identity[TICK_AGENT.name],
        }

    def prepare(self, server: Server, folder: Path, port: int, setup: Setup) -> Launch:
        # The bean's ticks are compared only with the bean's, which has no tasks.
        tasks = None if server.reads_tick_bean else server.type.task_method
        methods = [server.type.tick_method, tasks] if server.traces_its_method else []
        settings = recording_settings(";".join(filter(None, methods)), setup)
        (folder / _SETTINGS).write_text(settings, encoding="utf-8")
        if setup.profiled:
            (folder / _TICK_THREADS).write_text(server.type.tick_threads or "", encoding="utf-8")
        (folder / "tmp").mkdir(exist_ok=True)
        flags = [
            f"-Xms{server.settings.heap}",
            f"-Xmx{server.settings.heap}",
            *_JVM_FLAGS,
            *_SYSTEM_CLOCK,
            "-XX:+HeapDumpOnOutOfMemoryError",
            *(EXACT_FRAMES if setup.profiled else ()),
            *(["-XX:+AlwaysPreTouch"] if setup.touches_heap else []),
            *([DEFAULT_COLLECTOR] if needs_our_collector(server.jvm_flags) else []),
        ]
        if server.reads_tick_bean:
            shutil.copyfile(TICK_AGENT.folder / _AGENT, folder / _AGENT)
            flags.append(f"-javaagent:{_AGENT}={_BEAN_TICKS}")
        for knob, count in server.knobs(usable_cores()).values():
            flags += [knob.flag.replace("{n}", str(count))] if knob.flag else []
        java = "java" if server.container else str(java_program(home=server.java_home))
        start = Installation(server).start
        return Launch([java, *flags, *server.jvm_flags, *start, *server.type.arguments])

    def collect_trace(self, folder: Path, evidence: Path) -> None:
        recording, by_bean = folder / JFR_RECORDING, folder / _BEAN_TICKS
        if not recording.exists() or not recording.stat().st_size:
            return
        command: list[str | Path] = [java_program(), *QUICK_START, "-cp", JFR_READER.folder]
        command += ["StoreTrace", recording.resolve(), JFR_RECORDING, TRACE, JVM_FACTS]
        command += ["method_tick" if by_bean.exists() else "tick", (folder / _SETTINGS).resolve()]
        run_to_end(command, folder=evidence, log=folder / "trace.log")
        if (threads := folder / _TICK_THREADS).exists():
            # Wait events name hosts and paths, so the stored recording has none of them.
            waits = fold(recording, (0, 0), threads.read_text(encoding="utf-8")).waits
            # The reader goes by the gaps between samples, which mislead where ticks are short.
            waits.sample_seconds = min(waits.sample_seconds, SLOW_SAMPLE_MS / 1000)
            (evidence / WAITS).write_bytes(gzip.compress(waits.model_dump_json().encode(), 1))
        if by_bean.exists():
            ticks = (row.split(",") for row in by_bean.read_text(encoding="utf-8").split("\n")[:-1])
            with (evidence / TRACE).open("a", encoding="utf-8", newline="") as trace:
                for start, length in ticks:
                    trace.write(f'tick,{int(start) / 1e6:.6f},{int(length) / 1e6:.4f},""\n')


def heap_fits(server: Server) -> bool:
    """Whether its whole heap fits. One that does not may still run, on the part that it uses."""
    limit = server.container and server.container.memory
    return mebibytes_needed(server) <= min(
        free_mebibytes(), mebibytes(limit) if limit else math.inf
    )


def mebibytes_needed(server: Server) -> int:
    return mebibytes(server.settings.heap) + _MIB_BESIDE_THE_HEAP


class Node:
    def method(self, server: Server, profiled: bool) -> dict[str, object]:
        return {**NODE.identity}

    def prepare(self, server: Server, folder: Path, port: int, setup: Setup) -> Launch:
        host, heap = TOOLS[str(server.type.host)], server.settings.heap
        # A build has its own packages beside its launcher.
        launcher = Build(server).product if server.is_built else host.source / "launcher.js"
        profiler = ["--require", str(host.source / "profile.js")] if setup.profiled else []
        command = [node_program(), f"--max-old-space-size={mebibytes(heap)}", *profiler, launcher]
        return Launch(list(map(str, command)), {} if server.is_built else node_environment(host))

    def collect_trace(self, folder: Path, evidence: Path) -> None:
        for name in (TRACE, V8_PROFILE):
            if (folder / name).exists():
                shutil.move(folder / name, evidence / name)


class BareCommand:
    def method(self, server: Server, profiled: bool) -> dict[str, object]:
        return {}

    def prepare(self, server: Server, folder: Path, port: int, setup: Setup) -> Launch:
        return Launch([word.replace("{port}", str(port)) for word in server.settings.command])

    def collect_trace(self, folder: Path, evidence: Path) -> None:
        """Does nothing, since a plain command has no trace."""


PLATFORMS: dict[str, Platform] = {"jvm": Jvm(), "node": Node(), "command": BareCommand()}
