"""A census in sentences and rows, for the command and the summary alike."""

import re
from collections.abc import Iterator

from tickbench.base.words import number
from tickbench.heap.census import MIB, WASTE_IN_WORDS, Census, Holder, Waste

HOLDER_COLUMNS = ("holder", "plugin or mod", "own MiB", "share", "retained MiB")
WASTE_COLUMNS = ("waste", "holder", "plugin or mod", "objects", "a mend would save, MiB")


def mib(size: float) -> str:
    return f"{number(size / MIB)} MiB"


def short(holder: str) -> str:
    """A holder without its packages."""
    return re.sub(r"\b(?:[a-z_]\w*\.)+(?=[A-Z])", "", holder)


def named(part: Holder | Waste) -> str:
    return short(part.holder) + (f" ({part.addon})" if part.addon else "")


def sentences_on(census: Census) -> Iterator[str]:
    yield f"The heap holds {mib(census.total_bytes)} in {census.objects:,} objects."
    for top in census.holders[:1]:
        share = top.own_bytes / census.total_bytes
        yield f"The largest holder is {named(top)}, with {mib(top.own_bytes)} or {share:.0%}."
    for worst in census.waste[:1]:
        pattern = WASTE_IN_WORDS[worst.pattern]
        yield f"The largest waste is {mib(worst.bytes)} of {pattern}, in {named(worst)}."


def holder_rows(census: Census, most: int) -> list[list[str]]:
    return [
        [
            *(short(each.holder), each.addon or "", number(each.own_bytes / MIB)),
            *(f"{each.own_bytes / census.total_bytes:.0%}", number(each.retained_bytes / MIB)),
        ]
        for each in census.holders[:most]
        if each.own_bytes >= census.total_bytes / 200
    ]


def waste_rows(census: Census, most: int) -> list[list[str]]:
    return [
        [it.pattern, short(it.holder), it.addon or "", f"{it.objects:,}", number(it.bytes / MIB)]
        for it in census.waste[:most]
    ]
