"""What leaks, from three censuses: before a window, after it, and after a stretch of faster joins.

A cache that fills grows in the window alone. A leak goes on, at the pace of the clock or of joins.
"""

from collections.abc import Sequence
from typing import NamedTuple

from tickbench.heap.census import MIB, Census

BEYOND_THE_HEAP = "(memory beyond the heap)"
# The JIT and the collector take memory beyond the heap in steps of some MiB.
_LEAST_BYTES, _LEAST_BEYOND_THE_HEAP = MIB, 64 * MIB
_LEAST_PACE = 0.5


class Stretch(NamedTuple):
    """The time between two censuses."""

    seconds: float
    joins: int


class Leak(NamedTuple):
    holder: str
    addon: str | None
    mib_per_hour: float
    mib_per_join: float | None
    """Only where it grows with the joins, and not with the clock."""


def leaks_in(censuses: Sequence[Census], window: Stretch, after: Stretch) -> list[Leak]:
    first, second, third = censuses
    later = {holder.field: size for holder, size in third.growth_since(second)}
    gains = [
        (holder.holder, holder.addon, size, later.get(holder.field, 0))
        for holder, size in second.growth_since(first)
        if size >= _LEAST_BYTES
    ]
    a, b, c = (each.beyond_heap_bytes for each in censuses)
    if a and b and c and b - a >= _LEAST_BEYOND_THE_HEAP:
        gains.append((BEYOND_THE_HEAP, None, b - a, c - b))
    found = []
    for holder, addon, gain, more in gains:
        by_clock = gain * after.seconds / window.seconds
        by_joins = gain * after.joins / window.joins if window.joins else 0
        if more >= _LEAST_PACE * by_clock:
            follows_joins = by_joins and abs(more - by_joins) < abs(more - by_clock)
            per_join = (gain + more) / MIB / (window.joins + after.joins) if follows_joins else None
            found.append(Leak(holder, addon, 3600 * gain / MIB / window.seconds, per_join))
    return found
