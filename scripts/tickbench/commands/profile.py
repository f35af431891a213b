"""`tickbench profile`: where the tick goes and why it froze, from any recording or log."""

import json
import re
from collections.abc import Collection
from pathlib import Path
from typing import Annotated

import httpx
import typer

from tickbench.base import paths
from tickbench.base.document import Document
from tickbench.base.errors import UserError, suggest
from tickbench.commands.options import AsJson, ConfigFiles, chosen_sources
from tickbench.planning.servers import read_types
from tickbench.profiling.breakdown import break_down, percent
from tickbench.profiling.causes import stalls_without_ticks
from tickbench.profiling.flame import flame_graph, printable
from tickbench.profiling.jfr import Folded, check_whole, is_jfr
from tickbench.profiling.logs import is_named_as_a_log, is_text, read_log
from tickbench.profiling.recording import Recording
from tickbench.profiling.rules import Profiling, read_profiling, with_defaults
from tickbench.profiling.spark import MAX_BYTES, is_spark, read_spark, thread_spellings
from tickbench.report.authorship import require_replaceable
from tickbench.report.profile_text import Profile, profile_json, profile_lines
from tickbench.report.stall_text import log_json, log_lines
from tickbench.servers.downloads import web
from tickbench.servers.downloads.requests import Apis
from tickbench.servers.recordings import needs_jdk, read_recording
from tickbench.servers.tools import JFR_READER
from tickbench.servers.type_settings import ServerType
from tickbench.system.exclusive import machine_lock

_SPARK_LINK = re.compile(
    r"https?://spark(?:-usercontent)?\.lucko\.me/#?([A-Za-z0-9]{1,40})/?(?:[?#].*)?", re.I
)
_NOTABLE_SHARE, _THREADS_NAMED = 0.05, 3


def profile(
    file: Annotated[
        str, typer.Argument(help="A profile, a link to spark's viewer, a log or a crash report.")
    ],
    server_type: Annotated[
        str | None, typer.Option("--type", help="Such as paper, for its tick threads alone.")
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(help="Another recording, to show the shift from.")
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
    """Say where the tick goes in a profile, or why the server froze in a log or a crash report."""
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

    apis = document.validate(Apis, document.data.get("apis", {}), ("apis",))
    sources = [_local(each, apis) for each in filter(None, [file, baseline])]
    if any(_is_log(source, kind) for source in sources):
        if baseline or flame_file:
            raise UserError("--baseline and --flame-graph need recordings, and that is a log.")
        log = read_log(sources[0], profiling.rules)
        lines = [json.dumps(log_json(log), indent=1)] if as_json else map(printable, log_lines(log))
        print("\n".join(lines))
        return

    def read(source: Path) -> Profile:
        stalls, folded = [], None
        if is_spark(source) and not is_jfr(source):
            whole, facts = read_spark(source)
            pattern = threads or _sparks_tick_threads(whole, [kind] if kind else types.values())
        else:
            own = kind or _type_for(source, types.values())
            whole, folded = _read(source, own, threads)
            facts, pattern = None, threads or own.tick_threads
            stalls = stalls_without_ticks(folded.waits, profiling.rules) if folded else []
        recording = whole.on_threads(pattern, source)
        found = break_down(recording, profiling, source)
        found.named_frames.update(dict.fromkeys(asked, 0))  # a misspelt name must not just vanish
        # By the wall clock, every idle thread has as many samples as a busy one.
        others = [] if folded and folded.is_wall_clock else _left_out(whole, recording)
        return Profile(recording, found, facts, found.doubts() + others, stalls)

    own, before = read(sources[0]), read(sources[1]) if baseline else None
    if before and (own.found.unit.name == "bytes") != (before.found.unit.name == "bytes"):
        raise UserError("A profile of allocation cannot be compared with one of time.")
    caveat = kind.caveat if kind else ""
    if flame_file:
        graph = flame_graph(own.recording, profiling.rules, sources[0].name, caveat)
        flame_file.write_text(graph, encoding="utf-8")
    if as_json:
        print(json.dumps(profile_json(own, before) | {"caveat": caveat or None}, indent=1))
    else:
        print("\n".join(map(printable, [*profile_lines(own, before), *filter(None, [caveat])])))


def _local(named: str, apis: Apis) -> Path:
    """The named file, or for a link to spark's viewer, a copy of its profile in the cache."""
    if "://" not in named:
        if not (file := Path(named)).is_file():
            raise UserError(f"There is no file {file}.")
        return file
    if not (link := _SPARK_LINK.fullmatch(named.strip())):
        raise UserError(
            "Only a link such as https://spark.lucko.me/abc123 is fetched. Save any other."
        )
    try:
        content = web.get(f"{apis.spark}/{link[1]}", apis, _within_sparks_limit)
    except web.NotFound:
        raise UserError(
            f"spark has no profile '{link[1]}'. Its links expire after a while."
        ) from None
    paths.write_atomically(file := paths.cache() / "spark" / f"{link[1]}.sparkprofile", content)
    return file


def _within_sparks_limit(response: httpx.Response) -> bytes:
    content = bytearray()
    for piece in response.iter_bytes():
        content += piece
        if len(content) > MAX_BYTES:
            raise UserError(f"That profile is larger than the limit of {MAX_BYTES:,} bytes.")
    return bytes(content)


def _is_log(file: Path, kind: ServerType | None) -> bool:
    """A file that is given as a recording, by its name or by a type, gets a recording's errors."""
    is_a_recording = kind or re.search(r"\.(jfr|cpuprofile|spark)", file.name, re.IGNORECASE)
    return is_named_as_a_log(file) or (not is_a_recording and is_text(file))


def _type_for(file: Path, types: Collection[ServerType]) -> ServerType:
    """A type that reads this format, and that takes the tick threads of all its kin."""
    platform = "jvm" if is_jfr(file) else "node"
    kin = [each for each in types if each.platform == platform]
    threads = "|".join(dict.fromkeys(filter(None, (each.tick_threads for each in kin))))
    return kin[0].model_copy(update={"tick_threads": threads or None})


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


def _read(file: Path, kind: ServerType, threads: str | None) -> tuple[Recording, Folded | None]:
    if needs_jdk(kind):
        check_whole(file)  # before a JDK is fetched for nothing
        with machine_lock():
            JFR_READER.install()
    return read_recording(kind, file, threads=threads)
