"""The pieces that SUMMARY.md is made of."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

_MARKUP = re.compile(r"[\\`*\[\]<>|&~$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")
# The place for a backslash in what would start a heading, a list or a rule.
_BLOCK_START = re.compile(r"^(\d+(?=[.)] |[.)]$)|(?=(?:#+|-+|\+)(?: |$)))")
# A terminal's colour codes, and then the characters that steer a terminal or reorder a line.
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[mK]")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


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


def printable(value: object) -> str:
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", _COLOUR_CODE.sub("", str(value)))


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


def number(value: float | None) -> str:
    """Three significant digits, or all the whole ones."""
    if value is None:
        return "n/a"
    if abs(value) >= 99.95:
        return f"{value:,.0f}"
    return f"{value:#.3g}" if abs(value) >= 0.001 else f"{value:.2g}"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Cells are escaped here, so pass them as plain text."""
    lines = [map(text, header), ["---"] * len(header), *(map(text, row) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def chart(description: str, file_name: str) -> str:
    return f"![{text(description)}](charts/{file_name})"
