"""A time in which a server stood still, its cause, and who is to blame."""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import Literal

from tickbench.base.words import duration, number, plural
from tickbench.profiling.frames import OF_THE_GAME, OF_THE_RUNTIME, TICKS_SOMETHING, frames_matching
from tickbench.profiling.rules import GC, UNCLASSIFIED, WAITING, Classifier, ProfileRule

Cause = Literal["computing", "gc", "lock", "network", "disk", "waiting", "machine", "unknown"]
_CAUSES: dict[str | None, Cause] = {
    None: "computing",
    "the network": "network",
    "the disk": "disk",
    "a lock": "lock",
}
_DOING: dict[Cause, str] = {
    "computing": "computing",
    "gc": "collecting garbage",
    "lock": "waiting for a lock",
    "network": "waiting for the network",
    "disk": "waiting for the disk",
    "waiting": "waiting for another thread or a sleep",
}
_OF_A_JOIN = ("placeNewPlayer", "PlayerJoinEvent", "Player.UNSAFE_init", "updateWaitingPlayers")
_REGULAR_WITHIN, _REGULAR_SHARE, _LEAST_FOR_A_PERIOD = 0.1, 0.75, 3
_NOTICED_MS = 250
NOTED_FROM_MS = 100
"""The shortest pause or wait that counts as a stall, where the ticks are not known."""
_GROUPS_NAMED, _FAR_LONGER = 8, 5
_BACK_TO_BACK = 1.2  # a period under this many lengths is one slow spell, and no rhythm


@dataclass(frozen=True)
class Stall:
    ms: float
    cause: Cause
    at_s: float | None = None
    """When it began, in seconds on a clock that all stalls of its source share."""
    at: str | None = None
    """When it was noted, as its source writes that."""
    lost_ms: float | None = None
    """Its length beyond that of a usual tick, where that is known."""
    addon: str | None = None
    work: str | None = None
    """The kind of work, such as `autosave`."""
    frame: str | None = None
    held_by: str | None = None
    """For a lock: the addon whose thread held it."""
    holding_thread: str | None = None
    is_at_a_join: bool = False
    stack: tuple[str, ...] = ()
    """Its costliest stack, outermost frame first."""

    @property
    def doing(self) -> str:
        return _DOING.get(self.cause, "")


class Blamer:
    """Reads the cause and the culprit off the stacks of one recording."""

    def __init__(
        self,
        rules: Sequence[ProfileRule],
        names: Sequence[str],
        owner_of: Callable[[str], str | None],
    ) -> None:
        self.classify = Classifier(rules, names)
        self._names, self._owners = names, [*map(owner_of, names)]
        self._joining = frames_matching(_OF_A_JOIN, names)

    def stall(self, frames: Sequence[int], ms: float) -> Stall:
        kind, waits = self.classify(frames), self.classify.waits
        cause = "gc" if kind.kind == GC.kind else _CAUSES.get(waits.cause(frames), "waiting")
        stack = tuple(self._names[frame] for frame in frames)
        own = [name for name in stack if not OF_THE_RUNTIME.match(name) and name[0] != "("]
        addon, frame = self.culprit(frames) or (None, next(reversed(own or stack), None))
        work = None if kind in (UNCLASSIFIED, WAITING, GC) else kind.part or kind.kind
        found = Stall(ms, cause, addon=addon, work=work, frame=frame, stack=stack)
        return replace(found, is_at_a_join=not self._joining.isdisjoint(frames))

    def culprit(self, frames: Sequence[int]) -> tuple[str, str] | None:
        """The innermost addon and its frame, unless it only wraps a part of the game's tick."""
        for frame in reversed(frames):
            name = self._names[frame]
            if owner := self._owners[frame]:
                return owner, name
            if name.startswith(OF_THE_GAME) and TICKS_SOMETHING.search(name):
                break
        return None


@dataclass(frozen=True)
class Group:
    """Stalls with one cause and one culprit."""

    stalls: list[Stall]

    @property
    def worst(self) -> Stall:
        return max(self.stalls, key=lambda stall: stall.ms)

    @property
    def lost_ms(self) -> float:
        return sum(stall.lost_ms or stall.ms for stall in self.stalls)

    @property
    def is_at_joins(self) -> bool:
        return sum(stall.is_at_a_join for stall in self.stalls) >= _REGULAR_SHARE * len(self.stalls)

    @property
    def period_s(self) -> float | None:
        """The usual gap between them, if most gaps are about that long."""
        times = sorted(stall.at_s for stall in self.stalls if stall.at_s is not None)
        if len(times) < _LEAST_FOR_A_PERIOD or self.is_at_joins:
            return None
        gaps = [later - earlier for earlier, later in itertools.pairwise(times)]
        period = median(gaps)
        regular = sum(math.isclose(gap, period, rel_tol=_REGULAR_WITHIN) for gap in gaps)
        return period if period and regular >= _REGULAR_SHARE * len(gaps) else None

    @property
    def is_notable(self) -> bool:
        return self.worst.ms >= _NOTICED_MS or len(self.stalls) >= _LEAST_FOR_A_PERIOD

    @property
    def culprit(self) -> str:
        worst = self.worst
        if worst.cause in ("machine", "unknown"):
            return "The machine itself" if worst.cause == "machine" else "Something unknown"
        if worst.addon or worst.cause == "gc":
            return worst.addon or "The JVM"
        is_the_games = worst.cause == "computing" or (worst.frame or "").startswith(OF_THE_GAME)
        return (
            f"The game's own work ({worst.work})"
            if worst.work and is_the_games
            else str(worst.frame)
        )

    @property
    def rhythm(self) -> str:
        if self.is_at_joins:
            return "at joins"
        if (period := self.period_s) and 1000 * period < _BACK_TO_BACK * self.worst.ms:
            return f"{plural(len(self.stalls), 'time')} in a row"
        if period:
            return f"every {number(period)} s" if period < 600 else f"every {duration(period)}"
        if len(self.stalls) == 1:
            return f"at {self.worst.at}" if self.worst.at else "once"
        return "twice" if len(self.stalls) == 2 else plural(len(self.stalls), "time")

    def __str__(self) -> str:
        worst, length = self.worst, span_in_words(median(stall.ms for stall in self.stalls))
        doing = f", {worst.doing}" * bool(worst.doing)
        doing += f" that {worst.held_by} holds" if worst.held_by else ""
        if self.is_at_joins:
            return f"{self.culprit} holds each join for {length}{doing}."
        if worst.ms > _FAR_LONGER * median(stall.ms for stall in self.stalls):
            length = f"up to {span_in_words(worst.ms)}"
        verb = "freezes" if len(self.stalls) > 1 else "froze"
        return f"{self.culprit} {verb} the server for {length} {self.rhythm}{doing}."


def span_in_words(ms: float) -> str:
    return f"{number(ms / 1000)} s" if ms >= 1000 else f"{number(ms)} ms"


def groups_of(stalls: Iterable[Stall]) -> list[Group]:
    """Like stalls together, with those that lose the most time first."""
    alike = defaultdict(list)
    for stall in stalls:
        is_by_work = not stall.addon and stall.cause != "gc"
        work = (stall.work if stall.cause == "computing" else stall.frame) if is_by_work else None
        alike[stall.cause, stall.addon, work].append(stall)
    return sorted(map(Group, alike.values()), key=lambda group: -group.lost_ms)


def sentences_on(groups: Sequence[Group]) -> list[str]:
    """One for each notable group, and then the next step."""
    if not (notable := [group for group in groups if group.is_notable]):
        return []
    more = len(notable) - _GROUPS_NAMED
    rest = [f"There are {plural(more, 'smaller cause')}."] if more > 0 else []
    return [*map(str, notable[:_GROUPS_NAMED]), *rest, _next_step(notable)]


def _next_step(groups: Sequence[Group]) -> str:
    worst = next((g.worst for g in groups if g.worst.cause not in ("machine", "unknown")), None)
    if not worst:
        if groups[0].worst.cause == "machine":
            return "No plugin or mod is to blame. Look for other work on the machine, or its host."
        if groups[0].worst.lost_ms is not None:  # only a trial knows what a tick lost
            return "No sample explains that. Other programs on the machine are a common cause."
        return "Run a 'kind: soak' experiment on a copy of the server, to find the cause."
    if addon := worst.held_by or worst.addon:
        return f"Update or remove {addon} first. 'kind: addons' can confirm it by leaving it out."
    if worst.cause == "gc":
        return "Try a larger heap or another collector: 'kind: tune' compares them."
    return f"Look for a setting that lightens or spreads {worst.work or 'that work'}."
