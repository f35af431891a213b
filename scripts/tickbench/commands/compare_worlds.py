"""`tickbench compare-worlds`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tickbench.base.errors import UserError

if TYPE_CHECKING:
    from tickbench.worlds.comparison import Comparison

_ROWS_SHOWN = 10


class ReaderChoice(StrEnum):
    own = "own"
    amulet = "amulet"


def compare_worlds(
    a: Annotated[Path, typer.Argument(help="A world, a server's folder or a folder of regions.")],
    b: Annotated[Path, typer.Argument(help="Another.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    dimension: Annotated[
        str, typer.Option(help="overworld, nether, end or namespace:name.")
    ] = "overworld",
    radius: Annotated[
        int | None, typer.Option(min=0, help="Only this many chunks around the origin.")
    ] = None,
    map_file: Annotated[
        Path | None, typer.Option("--map", help="Draw where they differ, as a PNG file.")
    ] = None,
    reader: Annotated[
        ReaderChoice,
        typer.Option(case_sensitive=False, help="amulet-core is installed apart, on first use."),
    ] = ReaderChoice.own,
    amulet_version: Annotated[
        str | None, typer.Option(help="A later amulet-core, if you have bought its licence.")
    ] = None,
) -> None:
    """Count the blocks that differ between two worlds. Neither is changed."""
    if amulet_version and reader != ReaderChoice.amulet:
        raise UserError("--amulet-version needs --reader amulet.")
    if map_file and (map_file.suffix.lower() != ".png" or not map_file.parent.is_dir()):
        raise UserError(f"--map needs a .png file in a folder that exists, but found {map_file}.")

    if map_file:
        from tickbench.report.authorship import require_replaceable

        require_replaceable(map_file)

    from tickbench.worlds.amulet import PINNED
    from tickbench.worlds.compare import compare

    found = compare(
        a,
        b,
        dimension=dimension,
        reach=radius,
        reader="amulet" if reader == ReaderChoice.amulet else "own",
        amulet_version=amulet_version or PINNED,
    )
    if map_file:
        from tickbench.report.maps import draw_map

        try:
            panels = {f"{a}\nagainst {b}": [found]}
            map_file.write_bytes(draw_map(panels, "Where the terrain differs"))
        except OSError as error:
            raise UserError(f"{map_file} cannot be written: {error.strerror}.") from None
    if as_json:
        print(found.model_dump_json(indent=1, exclude={"chunks"}))
    else:
        _print_for_people(found)


def _print_for_people(found: "Comparison") -> None:
    from tickbench.worlds.comparison import MEASURES, percent

    print(f"{found.chunks_differing:,} of {found.chunks_compared:,} compared chunks differ.")
    _print_table(
        ["Chunks left out", "in A", "in B"],
        [
            ["full on this side only", f"{found.full_only_in_a:,}", f"{found.full_only_in_b:,}"],
            ["unfinished", f"{found.unfinished_in_a:,}", f"{found.unfinished_in_b:,}"],
            ["from before 1.13", f"{found.too_old_in_a:,}", f"{found.too_old_in_b:,}"],
            ["missing", f"{found.missing_in_a:,}", f"{found.missing_in_b:,}"],
        ],
    )
    _print_table(
        ["Height", "blocks", *(f"{measure} differs" for measure in MEASURES)],
        [
            [
                band,
                f"{counts.blocks_compared:,}",
                *(f"{counts.differing(m):,} ({percent(counts.share(m))})" for m in MEASURES),
            ]
            for band, counts in {"all": found, **found.bands}.items()
            if counts.blocks_compared
        ],
    )
    _print_table(
        ["In A, then in B", "blocks"],
        [
            [f"{s.in_a}, {'other properties' if s.in_a == s.in_b else s.in_b}", f"{s.blocks:,}"]
            for s in found.substitutions[:_ROWS_SHOWN]
        ],
    )
    worst = sorted(found.chunks, key=lambda chunk: -chunk[2])[:_ROWS_SHOWN]
    _print_table(
        ["Most different chunk", "blocks"],
        [[f"{x},{z}", f"{blocks:,}"] for x, z, blocks, *_ in worst if blocks],
    )
    for note in found.notes:
        print(f"\n{note}")


def _print_table(header: list[str], rows: list[list[str]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    if not rows:
        return
    first, *others = header
    columns = (Column(name, justify="right", overflow="fold") for name in others)
    table = Table(Column(first, overflow="fold"), *columns, box=None, pad_edge=False)
    for row in rows:
        # A world's block names are text from outside: no markup, and no control codes.
        table.add_row(*("".join(filter(str.isprintable, cell)) for cell in row))
    print()
    Console(markup=False, emoji=False, highlight=False).print(table)
