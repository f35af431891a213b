"""A census of a heap. It names classes and fields, and holds no value of any."""

from collections import Counter
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

MIB = 2**20
Pattern = Literal["uniform", "duplicate", "spare-capacity", "narrow"]
WASTE_IN_WORDS: dict[Pattern, str] = {
    "uniform": "arrays of one value",
    "duplicate": "duplicate arrays or strings",
    "spare-capacity": "spare capacity",
    "narrow": "numbers stored wider than their values",
}


class Holder(BaseModel):
    holder: str
    """A field, after the fields that alone lead to it."""
    field: str
    addon: str | None
    retained_bytes: int
    """What would be freed without it."""
    own_bytes: int
    """That, less what further holders within it retain. These add up to the heap."""


class Waste(BaseModel):
    pattern: Pattern
    holder: str
    addon: str | None
    objects: int
    bytes: int


class Growth(NamedTuple):
    holder: Holder
    bytes: int


class Census(BaseModel):
    format: int = 1
    total_bytes: int
    objects: int
    unreachable_bytes: int
    """Garbage, and what only weak references hold. It is no part of the total."""
    holders: list[Holder]
    waste: list[Waste]
    fields: dict[str, int]
    """Bytes by the nearest field that is not a library's, however many objects have that field."""
    addons: dict[str, int] = Field(default_factory=dict)
    wasm_bytes: int = 0
    """The part that WebAssembly's memories hold, in a snapshot of V8."""
    beyond_heap_bytes: int | None = None
    """The resident memory of its process outside the heap, where a trial could read that."""

    def growth_since(self, earlier: "Census") -> list[Growth]:
        """Each holder's gain, largest first."""
        before = {each.field: each for each in earlier.holders}

        def gain(now: Holder) -> int:
            if not (then := before.get(now.field)):
                return now.own_bytes
            # A holder also gains own bytes when one within it stops being listed.
            return min(now.own_bytes - then.own_bytes, now.retained_bytes - then.retained_bytes)

        return sorted((Growth(each, gain(each)) for each in self.holders), key=lambda g: -g.bytes)

    def differences_from(self, other: "Census") -> list[tuple[str, int]]:
        """By how many bytes each field is larger here, the largest change first."""
        changes = Counter(self.fields)
        changes.subtract(other.fields)
        return sorted(changes.items(), key=lambda change: -abs(change[1]))
