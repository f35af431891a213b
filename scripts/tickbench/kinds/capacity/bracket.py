"""The search itself: widen, bisect, confirm. It knows sizes and answers, and nothing else."""

import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass

Ask = Callable[[int, int], bool]
"""Whether a size was within budget at a repeat. It raises where that is not known yet."""


@dataclass(frozen=True)
class Bracket:
    holds: int | None
    """The largest size found within budget in every repeat."""
    fails: int | None
    """The smallest size above it found over budget in every repeat."""


def find_bracket(sizes: Sequence[int], first: int, repeats: int, ask: Ask) -> Bracket:
    """Finds sizes on both sides of the limit. It resumes by replaying the same answers."""
    low, high = _widen(sizes, sizes.index(first), ask)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if ask(sizes[middle], 1) else (low, middle)

    def always(index: int, answer: bool) -> bool:
        return all(ask(sizes[index], repeat) == answer for repeat in range(1, repeats + 1))

    # Near the edge chance decides a single trial, so each end moves out until its repeats agree.
    while low >= 0 and not always(low, True):
        low -= 1
    while high < len(sizes) and not always(high, False):
        high += 1
    return Bracket(sizes[low] if low >= 0 else None, sizes[high] if high < len(sizes) else None)


def _widen(sizes: Sequence[int], index: int, ask: Ask) -> tuple[int, int]:
    """Doubles or halves until the answer changes. An end may lie just outside the sizes."""
    low, high = -1, len(sizes)
    while low < index < high:
        if ask(sizes[index], 1):
            low = index
            if high < len(sizes):
                break
            index = min(bisect.bisect_left(sizes, 2 * sizes[index]), high - 1)
        else:
            high = index
            if low >= 0:
                break
            index = max(bisect.bisect_right(sizes, (sizes[index] + 1) // 2, 0, index) - 1, 0)
    return low, high
