"""SUMMARY.md."""

import re
from collections.abc import Iterable
from itertools import groupby
from urllib.parse import quote

from tickbench.base import paths
from tickbench.base.words import printable
from tickbench.kinds.section import (
    Block,
    Bullets,
    Chart,
    Drawing,
    Heading,
    Section,
    Styled,
    Table,
    Text,
    WorldMap,
    pieces,
)
from tickbench.report.pictures import address_of

_MARKUP = re.compile(r"[\\`*\[\]<>|&~$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")
# The place for a backslash in what would start a heading, a list or a rule.
_BLOCK_START = re.compile(r"^(\d+(?=[.)] |[.)]$)|(?=(?:#+|-+|\+)(?: |$)))")


def markdown_of(sections: Iterable[Section], to_evidence: str = "") -> str:
    """The summary as Markdown. `to_evidence` leads from its folder to the results folder."""
    parts = ["# tickbench summary"]
    for section in sections:
        parts.append(f"## {line(section.title)}")
        parts += [block_of(block, to_evidence) for block in section.blocks if block]
    return "\n\n".join(parts) + "\n"


def line(text: Text, to_evidence: str = "") -> str:
    """Text as one line of Markdown, in which nobody's words act as markup."""
    parts = []
    for is_plain, run in groupby(pieces(text), lambda piece: isinstance(piece, str)):
        if is_plain:
            parts.append(_inert("".join(map(str, run))))
        else:
            parts += [_styled(piece, to_evidence) for piece in run if isinstance(piece, Styled)]
    return _BLOCK_START.sub(r"\1\\", "".join(parts).strip())


def block_of(block: Block, to_evidence: str = "") -> str:
    match block:
        case Heading(words):
            return f"### {line(words)}"
        case Bullets(items):
            return "\n".join(f"- {line(item, to_evidence)}" for item in items)
        case Table(header, rows):
            cells = [[line(str(cell)) for cell in row] for row in (header, *rows)]
            cells.insert(1, ["---"] * len(header))
            return "\n".join(f"| {' | '.join(row)} |" for row in cells)
        case Chart() | WorldMap() | Drawing():
            opening = "- " if isinstance(block, Drawing) and block.is_folded else "!"
            return f"{opening}[{line(block.title)}]({address_of(block)})"
    return line(block, to_evidence)


def _inert(words: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(re.sub(r"\s+", " ", words)))


def _styled(piece: Styled, to_evidence: str) -> str:
    if piece.style == "code":
        content = printable(" ".join(piece.words.splitlines()))
        fence = "`" * (max(map(len, re.findall("`+", content)), default=0) + 1)
        padding = " " if "`" in content else ""
        return f"{fence}{padding}{content}{padding}{fence}"
    words = _inert(piece.words).strip()
    if piece.style == "link":
        is_evidence = piece.address.startswith(f"{paths.TRIALS.name}/")
        return f"[{words}]({quote(to_evidence * is_evidence + piece.address)})"
    return f"**{words}**" if piece.style == "strong" else f"*{words}*"
