"""The pieces that SUMMARY.md is made of."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from tickbench.base.words import printable

_MARKUP = re.compile(r"[\\`*\[\]<>|&~$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")
# The place for a backslash in what would start a heading, a list or a rule.
_BLOCK_START = re.compile(r"^(\d+(?=[.)] |[.)]$)|(?=(?:#+|-+|\+)(?: |$)))")


@dataclass
class Section:
    """One part of the summary. Every field is Markdown."""

    title: str
    findings: list[str] = field(default_factory=list)
    blocks: list[str] = field(default_factory=list)
    not_run: list[str] = field(default_factory=list)

    @property
    def body(self) -> str:
        return "\n\n".join(filter(None, self.blocks))


def text(value: object) -> str:
    """Text from a user or a server, made inert and kept on one line."""
    line = _MARKUP.sub(r"\\\g<0>", printable(" ".join(str(value).split())))
    return _BLOCK_START.sub(r"\1\\", line)


def code(value: object) -> str:
    """Inline code. Not for table cells, where a pipe would end it."""
    content = printable(" ".join(str(value).splitlines()))
    fence = "`" * (max(map(len, re.findall("`+", content)), default=0) + 1)
    padding = " " if "`" in content else ""
    return f"{fence}{padding}{content}{padding}{fence}"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Cells are escaped here, so pass them as plain text."""
    lines = [map(text, header), ["---"] * len(header), *(map(text, row) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def chart(description: str, file_name: str) -> str:
    return f"![{text(description)}](charts/{file_name})"
