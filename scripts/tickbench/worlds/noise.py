"""Whether a server's worlds differ from the baseline's by more than those differ among themselves.

Pairs share worlds, so they are not independent and no test statistic is used.
"""

from collections.abc import Iterable, Sequence
from typing import Literal

Verdict = Literal["within", "beyond", "inconclusive"]


def limit_of(noise: Sequence[float], floor: float) -> float | None:
    """The most that a world may differ: the floor, plus the most that the baseline's repeats do."""
    return max(noise) + floor if noise else None


def worlds_beyond(worlds: Iterable[Sequence[float]], limit: float) -> int:
    """How many worlds differ from every repeat of the baseline by more than the limit."""
    return sum(min(differences) > limit for differences in worlds)


def judge(worlds: Sequence[Sequence[float]], limit: float | None) -> Verdict:
    if limit is None or not worlds:
        return "inconclusive"
    beyond = worlds_beyond(worlds, limit)
    return "within" if beyond == 0 else "beyond" if beyond == len(worlds) else "inconclusive"
