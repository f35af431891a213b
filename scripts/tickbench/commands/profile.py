"""`tickbench profile`: where the tick goes, in any recording."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from tickbench.base.document import Document
from tickbench.base.errors import UserError, suggest
from tickbench.commands.options import AsJson, ConfigFiles, chosen_sources
from tickbench.planning.servers import read_types
from tickbench.profiling.breakdown import Breakdown, break_down, percent, points, work_of
from tickbench.profiling.flame import flame_graph, printable
from tickbench.profiling.jfr import check_whole
from tickbench.profiling.recording import Recording
from tickbench.profiling.rules import UNCLASSIFIED, Profiling, read_profiling, with_defaults
from tickbench.servers.recordings import needs_jdk, read_recording
from tickbench.servers.settings import ServerType
from tickbench.servers.tools import JFR_READER
from tickbench.system.exclusive import machine_lock

_METHODS_PRINTED, _METHODS_IN_JSON = 10, 50


def profile(
    file: Annotated[Path, typer.Argument(help="A JFR recording, or Node's .cpuprofile.")],
    server_type: Annotated[str, typer.Option("--type", help="Such as paper, folia or minestom.")],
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
    if not (kind := types.get(server_type.casefold())):
        raise UserError(f"There is no server type '{server_type}'. {suggest(server_type, types)}")
    own = read_profiling(document)
    asked = _asked_frames(frame or []) + own.named_frames
    profiling = with_defaults(Profiling(rules=own.rules, named_frames=asked))
    try:
        re.compile(threads or "")
    except re.error as error:
        raise UserError(f"--threads is not a regular expression: {error}.") from None
    if flame_file and flame_file.suffix.lower() != ".svg":
        raise UserError(f"A flame graph is an SVG file, but {flame_file} does not end in .svg.")

    def read(source: Path) -> Recording:
        return _read(source, kind).on_threads(threads or kind.tick_threads, source)

    recording = read(file)
    found = break_down(recording, profiling, file)
    found.named_frames.update(dict.fromkeys(asked, 0))  # a misspelt name must not just vanish
    before = break_down(read(baseline), profiling, baseline) if baseline else None
    if flame_file:
        graph = flame_graph(recording, profiling.rules, file.name, kind.caveat)
        flame_file.write_text(graph, encoding="utf-8")
    if as_json:
        extras = {"threads": dict(recording.samples_by_thread()), "caveat": kind.caveat or None}
        compared = {"baseline": _figures(before), "shift": _shift(before, found)} if before else {}
        print(json.dumps(_figures(found) | extras | compared, indent=1))
    else:
        notes = [*found.doubts(), *filter(None, [kind.caveat])]
        print("\n".join(map(printable, [*_lines(found, before), *notes])))


def _asked_frames(frames: list[str]) -> list[str]:
    document = Document({"profiling": {"named_frames": frames}}, {("profiling",): "--frame"})
    return read_profiling(document).named_frames


def _read(file: Path, kind: ServerType) -> Recording:
    if not file.is_file():
        raise UserError(f"There is no file {file}.")
    if needs_jdk(kind):
        check_whole(file)  # before a JDK is fetched for nothing
        with machine_lock():
            JFR_READER.install()
    return read_recording(kind, file)


def _figures(found: Breakdown) -> dict[str, object]:
    pauses = found.gc_pauses_ms
    return {
        "format": 1,
        "samples": found.samples,
        "busy_samples": found.busy,
        "truncated": found.truncated,
        "truncated_share": found.truncated_share,
        "unclassified": found.categories[UNCLASSIFIED],
        "unclassified_share": found.unclassified_share,
        "categories": {str(each): samples for each, samples in found.categories.most_common()},
        "kinds": dict(found.kinds.most_common()),
        "amdahl_bound": found.amdahl_bound,
        "amdahl_bound_mobs": found.amdahl_bound_mobs,
        "hottest_methods": dict(found.methods.most_common(_METHODS_IN_JSON)),
        "named_frames": dict(found.named_frames.most_common()),
        "gc_pauses": len(pauses),
        "gc_pause_ms": sum(pauses),
        "gc_pause_max_ms": max(pauses, default=None),
        "warnings": found.doubts(),
    }


def _shift(before: Breakdown, after: Breakdown) -> dict[str, float]:
    """The change in each share."""
    return {
        str(work): after.share(after.samples_of(work)) - before.share(before.samples_of(work))
        for work in work_of([after, before])
    }


def _lines(found: Breakdown, before: Breakdown | None) -> Iterator[str]:
    def line(samples: int, name: object) -> str:
        return f"{percent(found.share(samples)):>8} {samples:>9,}  {name}"

    yield (
        f"{found.samples:,} samples on the tick threads, {found.busy:,} of them busy; "
        f"{percent(found.truncated_share)} truncated, "
        f"{percent(found.unclassified_share)} unclassified."
    )
    yield from ("", "Kinds of work")
    shift = _shift(before, found) if before else {}
    for work in work_of([found, before] if before else [found]):
        name = f"  of which {work.part}" if work.part else work.kind
        change = f" ({points(shift[str(work)])} points)" if before else ""
        yield line(found.samples_of(work), name + change)
    yield from ("", "Hottest methods, without their callees")
    yield from (line(n, name) for name, n in found.methods.most_common(_METHODS_PRINTED))
    if found.named_frames:
        yield from ("", "Named frames, with their callees")
        yield from (line(n, name) for name, n in found.named_frames.most_common())
    pauses = found.gc_pauses_ms
    lengths = f", {sum(pauses):,.1f} ms in all, the longest {max(pauses):,.1f} ms" if pauses else ""
    yield from ("", f"GC pauses: {len(pauses):,}{lengths}.")
    yield (
        f"Amdahl bound: {found.amdahl_bound:.2f}x with a core per kind of work, "
        f"{found.amdahl_bound_mobs:.2f}x with one for the mobs and one for the rest."
    )
