"""Sections as plain text."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator

from tickbench.base.words import one_line
from tickbench.kinds.section import (
    Block,
    Bullets,
    Heading,
    Picture,
    Table,
    Text,
    is_caveat,
    pieces,
)

_WIDEST = 110


def words_of(text: Text) -> str:
    return one_line("".join(each if isinstance(each, str) else each.words for each in pieces(text)))


def gist_of(finding: Text) -> str:
    """A finding's words without its details and its caveats."""
    kept = [each for each in pieces(finding, with_details=False) if not is_caveat(each)]
    return words_of(kept)


def caveats_in(findings: Iterable[Text]) -> list[str]:
    found = (each for finding in findings for each in pieces(finding) if is_caveat(each))
    return list(dict.fromkeys(map(words_of, found)))


def wrapped(line: str) -> str:
    """Wraps a line at spaces if it goes to a terminal, which would break it within a word."""
    if not sys.stderr.isatty():
        return line
    width = min(_WIDEST, shutil.get_terminal_size().columns - 1)
    return textwrap.fill(
        line, width, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )


def lines_of(block: Block) -> Iterator[str]:
    if isinstance(block, Heading):
        yield from ("", one_line(block.words))
    elif isinstance(block, Bullets):
        yield from (f"- {words_of(item)}" for item in block.items)
    elif isinstance(block, Table):
        rows = [list(map(one_line, row)) for row in (block.header, *block.rows)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        yield from ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    elif block and not isinstance(block, Picture):
        yield words_of(block)
