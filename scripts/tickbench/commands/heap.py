"""`tickbench heap`: who holds a heap, what is wasted in it, and what grew."""

import functools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from tickbench.base.errors import UserError
from tickbench.base.words import number
from tickbench.commands.options import AsJson
from tickbench.heap import words
from tickbench.heap.census import MIB, Census, Growth
from tickbench.kinds.section import Block, Heading, Table
from tickbench.planning.servers import read_types
from tickbench.planning.sources import Sources
from tickbench.profiling.recording import owner_of_class
from tickbench.report.text import lines_of
from tickbench.servers.addons import addons_in, owners_of

_ROWS = 10
_LEAST_GROWTH = 2**15


def heap(
    file: Annotated[Path, typer.Argument(help="An .hprof, plain or gzipped, or a .heapsnapshot.")],
    baseline: Annotated[
        Path | None, typer.Option(help="An earlier dump, to show what has grown since.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Say who holds the memory in a heap dump, and what is wasted."""
    for each in filter(None, [file, baseline]):
        if not each.is_file():
            raise UserError(f"There is no file {each}.")
    census, before = _census(file), _census(baseline) if baseline else None
    grown = [g for g in census.growth_since(before) if g.bytes >= _LEAST_GROWTH] if before else []
    if not as_json:
        print("\n".join(line for it in _blocks(census, before, grown) for line in lines_of(it)))
        return
    found = census.model_dump(exclude={"format", "beyond_heap_bytes"})
    if before:
        found["baseline_total_bytes"] = before.total_bytes
        found["growth"] = [{"holder": h.holder, "addon": h.addon, "bytes": n} for h, n in grown]
    print(json.dumps(found, indent=1))


def _census(file: Path) -> Census:
    from tickbench.heap.counting import census_of, read_graph  # slow to load

    try:
        return census_of(read_graph(file), functools.partial(owner_of_class, _owners_beside(file)))
    except MemoryError:
        raise UserError(f"There is too little free memory here to read {file}.") from None


def _owners_beside(file: Path) -> dict[str, str]:
    """A JVM dumps into the server's folder, and spark two folders below it."""
    kinds = [each.addons for each in read_types(Sources().read()).values() if each.addons]
    for folder in file.resolve().parents[:3]:
        if (folder / "server.properties").exists():
            found = (addons_in(kind, folder) for kind in {it.loader: it for it in kinds}.values())
            pairs = sorted((pair for it in found for pair in it.items()), key=lambda p: p[1].name)
            return owners_of(dict(pairs))
    return {}


def _blocks(census: Census, before: Census | None, grown: list[Growth]) -> Iterator[Block]:
    if before:
        change = f"from {words.mib(before.total_bytes)} to {words.mib(census.total_bytes)}"
        most = (f"{words.named(h)} grew most, by {words.mib(size)}." for h, size in grown)
        yield f"The heap went {change}. {next(most, 'No holder grew.')}"
    yield from words.sentences_on(census)
    gains = [[words.short(h.holder), h.addon or "", number(n / MIB)] for h, n in grown[:_ROWS]]
    addons = [[name, number(size / MIB)] for name, size in census.addons.items()]
    fields = [[words.short(name), number(size / MIB)] for name, size in census.fields.items()]
    tables = {
        "What grew": Table(["holder", "plugin or mod", "MiB"], gains),
        "Who holds it": Table(words.HOLDER_COLUMNS, words.holder_rows(census, _ROWS)),
        "By plugin or mod": Table(["name", "MiB"], addons[:_ROWS]),
        "What it is made of": Table(["field", "MiB"], fields[:_ROWS]),
        "What is wasted": Table(words.WASTE_COLUMNS, words.waste_rows(census, _ROWS)),
    }
    for title, table in tables.items():
        if table.rows:
            yield Heading(title)
            yield table
