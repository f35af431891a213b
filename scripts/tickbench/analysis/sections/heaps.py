"""The summary's section on heaps: who holds them, what leaks, and why a server ran out."""

from collections.abc import Iterator

from tickbench.analysis.heaps import Heap, heaps_of
from tickbench.base import paths
from tickbench.base.words import duration, number
from tickbench.heap import words
from tickbench.heap.census import MIB, Census
from tickbench.heap.leaks import BEYOND_THE_HEAP, Leak
from tickbench.kinds.section import Heading, Section, Table, Text, aside, detail, spaced, strong
from tickbench.kinds.study import Study
from tickbench.servers.jvm_flags import mebibytes
from tickbench.trials.out_of_memory import DUMP

_ROWS, _NAMED = 6, 3
_WHY_NONE = {
    "no-room": "the disk has too little room for its dump",
    "no-dump": "the server gave no dump that can be read",
}
_RELEASED = 0.1


def heap_section(study: Study) -> Section:
    experiment, section = (
        study.experiment,
        Section(f"{study.experiment.name} (heap)", is_background=True),
    )
    cells: dict[tuple[str, str, str, str], Heap] = {}
    for heap in heaps_of(study):
        trial = heap.outcome.trial
        cells.setdefault(
            (trial.config, heap.outcome.host, heap.outcome.status, trial.server.name), heap
        )
    for (config, host, status, server), heap in cells.items():
        parts = [experiment.name, server, experiment.describe(config)]
        where = ", ".join(filter(None, [*parts, f"host {host}" * (len(study.by_host()) > 1)]))
        if failure := heap.censuses.failure:
            section.not_run.append(f"The census of {where}: {_WHY_NONE[failure]}.")
        if not (census := heap.last):
            continue
        said: list[Text] = [*_on_running_out(heap, census), *_on_leaks(heap, census)]
        section.is_background &= not (heap.leaks or heap.censuses.on("out-of-memory"))
        base = cells.get((config, host, status, experiment.baseline))
        if base and base is not heap and base.last and status == "ok":
            said += _on_differences(census, base.last, experiment.baseline)
        said += _on_release(heap, census)
        said += [detail(*words.sentences_on(census))] if said else words.sentences_on(census)
        caveat = aside(heap.outcome.trial.server.type.caveat)
        section.findings.append(spaced(strong(f"{where}, heap:"), *said, caveat))
        waste = Table(words.WASTE_COLUMNS, words.waste_rows(census, _ROWS))
        section.blocks += [
            Heading(f"{where}, repeat {heap.outcome.trial.repeat}"),
            Table(words.HOLDER_COLUMNS, words.holder_rows(census, _ROWS)),
            waste if waste.rows else "",
        ]
    return section


def _on_running_out(heap: Heap, census: Census) -> Iterator[str]:
    for taken in heap.censuses.on("out-of-memory"):
        record = heap.outcome.attempt.record
        after = f" after {duration(taken.span[0] - record.started)}" if record else ""
        large = [it for it in census.holders[:_NAMED] if it.own_bytes > census.total_bytes / 10]
        held = " and ".join(f"{words.named(it)} held {words.mib(it.own_bytes)}" for it in large)
        yield f"It ran out of memory{after}."
        yield f"Of {words.mib(census.total_bytes)}, {held or 'no holder had a tenth'}."
        addon = next(filter(None, (each.addon for each in large)), None)
        yield f"Update or remove {addon}." if addon else "Give it a larger heap, or a lighter load."
        of_its_server = heap.evidence.folder.parents[2]
        for dump in sorted(of_its_server.glob(f"*/*/*/{DUMP}"))[:1]:
            shown = paths.TRIALS / dump.relative_to(of_its_server.parents[1])
            yield f"The dump is {shown.as_posix()}."


def _on_leaks(heap: Heap, census: Census) -> Iterator[str]:
    if (leaks := heap.leaks) is None:
        return
    yield from map(_leak_in_words, leaks[:_NAMED])
    yield from [f"leaks.csv has {len(leaks) - _NAMED} more."] if len(leaks) > _NAMED else []
    first = heap.censuses.taken[0].census
    if pace := sum(leak.mib_per_hour for leak in leaks if leak.holder != BEYOND_THE_HEAP):
        room = mebibytes(heap.outcome.trial.server.settings.heap) - census.total_bytes / MIB
        yield f"At this pace its heap is full in {duration(3600 * max(0, room) / pace)}."
    elif not leaks:
        yield (
            f"Nothing leaks: a full collection left {words.mib(first.total_bytes)} before the "
            f"soak, and {words.mib(census.total_bytes)} after it."
        )
    if addons := [*dict.fromkeys(filter(None, (leak.addon for leak in leaks[:_NAMED])))]:
        yield f"Update or remove {' and '.join(addons)}."
    if first.beyond_heap_bytes and census.beyond_heap_bytes:
        yield (
            f"Beyond its heap it took {words.mib(first.beyond_heap_bytes)} before, and "
            f"{words.mib(census.beyond_heap_bytes)} after."
        )


def _leak_in_words(leak: Leak) -> str:
    pace = f"{number(leak.mib_per_hour)} MiB an hour"
    pace = f"{number(leak.mib_per_join)} MiB a join ({pace} here)" if leak.mib_per_join else pace
    place = (
        "beyond its heap" if leak.holder == BEYOND_THE_HEAP else f"in {words.short(leak.holder)}"
    )
    return f"{leak.addon or 'It'} leaks {pace}, {place}."


def _on_differences(census: Census, base: Census, baseline: str) -> list[str]:
    changes = [
        f"{words.mib(abs(change))} {'more' if change > 0 else 'less'} in {words.short(field)}"
        for field, change in census.differences_from(base)[:_NAMED]
        if abs(change) > base.total_bytes / 100
    ]
    if not changes:
        return [f"No field differs from {baseline}'s by 1% of the heap."]
    return [f"Against {baseline}, it has {', '.join(changes)}."]


def _on_release(heap: Heap, census: Census) -> Iterator[str]:
    for taken in heap.censuses.on("stopped") if census.wasm_bytes else []:
        left, held = taken.census.wasm_bytes, words.mib(census.wasm_bytes)
        yield (
            f"Its Wasm memory of {held} was released after the world stopped."
            if left <= _RELEASED * census.wasm_bytes
            else f"Of its Wasm memory of {held}, {words.mib(left)} stayed after the world stopped."
        )
