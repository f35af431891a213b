"""`tickbench profile`: where the tick goes, in any recording."""

import json
import re
from collections.abc import Collection
from pathlib import Path
from typing import Annotated

import typer

from tickbench.base.document import Document
from tickbench.base.errors import UserError, suggest
from tickbench.commands.options import AsJson, ConfigFiles, chosen_sources
from tickbench.planning.servers import read_types
from tickbench.profiling.breakdown import break_down, percent
from tickbench.profiling.flame import flame_graph, printable
from tickbench.profiling.jfr import check_whole
from tickbench.profiling.recording import Recording
from tickbench.profiling.rules import Profiling, read_profiling, with_defaults
from tickbench.profiling.spark import is_spark, read_spark, thread_spellings
from tickbench.report.authorship import require_replaceable
from tickbench.report.profile_text import Profile, profile_json, profile_lines
from tickbench.servers.recordings import needs_jdk, read_recording
from tickbench.servers.tools import JFR_READER
from tickbench.servers.type_settings import ServerType
from tickbench.system.exclusive import machine_lock

_NOTABLE_SHARE, _THREADS_NAMED = 0.05, 3


def profile(
    file: Annotated[Path, typer.Argument(help="From spark, from JFR, or Node's .cpuprofile.")],
    server_type: Annotated[
        str | None, typer.Option("--type", help="Such as paper. spark's profiles need none.")
    ] = None,
    baseline: Annotated[
        Path | None, typer.Option(help="Another recording, to show the shift from.")
    ] = None,
    flame_file: Annotated[
        Path | None, typer.Option("--flame-graph", help="Write a flame graph to this SVG file.")
    ] = None,
    frame: Annotated[
        list[str] | None, typer.Option(help="Give this frame's inclusive share. Repeatable.")
    ] = None,
    threads: Annotated[
        str | None, typer.Option(help="A regular expression, in place of the type's tick threads.")
    ] = None,
    configfile: ConfigFiles = None,
    as_json: AsJson = False,
) -> None:
    """Sort a recording's samples into kinds of work. Your own rules go in a config file."""
    document = chosen_sources(configfile).read()
    types = read_types(document)
    kind = types.get(server_type.casefold()) if server_type else None
    if server_type and not kind:
        raise UserError(f"There is no server type '{server_type}'. {suggest(server_type, types)}")
    configured = read_profiling(document)
    asked = _asked_frames(frame or []) + configured.named_frames
    profiling = with_defaults(Profiling(rules=configured.rules, named_frames=asked))
    try:
        re.compile(threads or "")
    except re.error as error:
        raise UserError(f"--threads is not a regular expression: {error}.") from None
    if flame_file and flame_file.suffix.lower() != ".svg":
        raise UserError(f"A flame graph is an SVG file, but {flame_file} does not end in .svg.")
    if flame_file:
        require_replaceable(flame_file)

    def read(source: Path) -> Profile:
        if not source.is_file():
            raise UserError(f"There is no file {source}.")
        if is_spark(source):
            whole, facts = read_spark(source)
            pattern = threads or _sparks_tick_threads(whole, [kind] if kind else types.values())
        elif kind:
            whole, facts, pattern = _read(source, kind, threads), None, threads or kind.tick_threads
        else:
            raise UserError(f"{source} is not a spark profile. For any other, give its --type.")
        recording = whole.on_threads(pattern, source)
        found = break_down(recording, profiling, source)
        found.named_frames.update(dict.fromkeys(asked, 0))  # a misspelt name must not just vanish
        return Profile(recording, found, facts, found.doubts() + _left_out(whole, recording))

    own, before = read(file), read(baseline) if baseline else None
    if before and (own.found.unit.name == "bytes") != (before.found.unit.name == "bytes"):
        raise UserError("A profile of allocation cannot be compared with one of time.")
    caveat = kind.caveat if kind else ""
    if flame_file:
        graph = flame_graph(own.recording, profiling.rules, file.name, caveat)
        flame_file.write_text(graph, encoding="utf-8")
    if as_json:
        print(json.dumps(profile_json(own, before) | {"caveat": caveat or None}, indent=1))
    else:
        print("\n".join(map(printable, [*profile_lines(own, before), *filter(None, [caveat])])))


def _sparks_tick_threads(recording: Recording, kinds: Collection[ServerType]) -> str | None:
    """The pattern of a spark profile's tick threads, or None where all its threads count."""
    known = re.compile("|".join(kind.tick_threads for kind in kinds if kind.tick_threads))
    names = [
        n for n in recording.samples_by_thread() if any(map(known.fullmatch, thread_spellings(n)))
    ]
    return None if recording.unit.name == "bytes" else "|".join(map(re.escape, names)) or None


def _left_out(whole: Recording, chosen: Recording) -> list[str]:
    counts = whole.samples_by_thread()
    others = counts - chosen.samples_by_thread()
    if (share := others.total() / counts.total()) < _NOTABLE_SHARE:
        return []
    names = ", ".join(repr(name) for name, _ in others.most_common(_THREADS_NAMED))
    return [
        f"This leaves out the {percent(share)} on other threads, led by {names}: see --threads."
    ]


def _asked_frames(frames: list[str]) -> list[str]:
    document = Document({"profiling": {"named_frames": frames}}, {("profiling",): "--frame"})
    return read_profiling(document).named_frames


def _read(file: Path, kind: ServerType, threads: str | None) -> Recording:
    if needs_jdk(kind):
        check_whole(file)  # before a JDK is fetched for nothing
        with machine_lock():
            JFR_READER.install()
    return read_recording(kind, file, threads=threads)
