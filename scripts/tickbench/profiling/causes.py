"""Names the cause of each slow tick, and what grows in the usual one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tickbench.base.words import timestamp
from tickbench.profiling.rules import IDLE, ProfileRule
from tickbench.profiling.slow_ticks import Part, TickParts, union
from tickbench.profiling.stalls import NOTED_FROM_MS, Blamer, Stall
from tickbench.profiling.waits import Waits

# A cause is named if it explains this share of what the tick took beyond a usual one.
_ENOUGH = 0.5


class Causes:
    def __init__(self, parts: TickParts, rules: Sequence[ProfileRule]) -> None:
        self._parts, recording = parts, parts.recording
        self._stacks = recording.stacks
        self._blamer = Blamer(rules, recording.names, recording.owner_of)

    def stalls(self) -> list[Stall]:
        usual = [self._causes(part) for part in self._parts.usual]
        return [self._stall(part, usual) for part in self._parts.slow]

    def usual_costs(self) -> list[Stall]:
        """What each addon or kind of work takes of a usual tick, with its main cause."""
        parts, found = self._parts.usual, defaultdict(list)
        for stall in (stall for part in parts for stall in self._causes(part).values()):
            found[stall.addon or stall.work].append(stall)
        costs = (
            replace(max(own, key=lambda it: it.ms), ms=sum(it.ms for it in own) / len(parts))
            for own in found.values()
        )
        return sorted(costs, key=lambda cost: -cost.ms)

    def growth(self) -> tuple[str, float] | None:
        """The addon or kind of work that gained most from the first third to the last, in ms."""
        gains: dict[str, float] = defaultdict(float)
        for part, sign in zip(
            self._parts.usual[:: max(1, len(self._parts.usual) - 1)], (-1, 1), strict=False
        ):
            for stall in self._causes(part).values():
                gains[stall.addon or stall.work or "other work"] += sign * stall.ms
        return max(gains.items(), key=lambda gain: gain[1], default=None)

    def _causes(self, part: Part) -> dict[object, Stall]:
        """The part's time by cause and culprit, each with its costliest stack."""
        found: dict[object, Stall] = {}
        for stack in sorted((self._stacks[at] for at in part.stacks), key=lambda it: -it.samples):
            stall = self._blamer.stall(stack.frames, stack.samples / 1000)
            key = stall.cause, stall.addon or stall.work
            first = found.get(key, replace(stall, ms=0))
            found[key] = replace(first, ms=first.ms + stall.ms)
        return found

    def _stall(self, part: Part, usual: list[dict[object, Stall]]) -> Stall:
        # What a culprit takes in every tick does not make this one slow.
        rivals = [
            replace(it, ms=it.ms - max((u[key].ms for u in usual if key in u), default=0))
            for key, it in self._causes(part).items()
        ]
        asker = Stall(0, "gc") if part.asker is None else self._stall_of(part.asker)
        rivals += [replace(asker, cause="gc", ms=part.gc_ms), Stall(part.machine_ms, "machine")]
        lost = part.ms - part.usual_ms
        best = max(rivals, key=lambda stall: stall.ms)
        if best.ms < _ENOUGH * lost:
            # The game's work may be spread over many kinds, and still be all of one cause.
            alike = sum(it.ms for it in rivals if it.cause == best.cause and not it.addon)
            is_the_games = not best.addon and alike >= _ENOUGH * lost
            best = best if is_the_games else Stall(0, "unknown")
        if best.cause == "lock" and part.holder is not None:
            thread, holder = self._stacks[part.holder].thread, self._stall_of(part.holder)
            best = replace(best, held_by=holder.addon, holding_thread=thread)
        return replace(best, ms=part.ms, lost_ms=lost, at_s=part.at_s)

    def _stall_of(self, place: int) -> Stall:
        return self._blamer.stall(self._stacks[place].frames, 0)


def stalls_without_ticks(waits: Waits, rules: Sequence[ProfileRule]) -> list[Stall]:
    """The long waits and pauses of a recording from elsewhere, which has no tick times."""
    sites = waits.sites
    blamer = Blamer(rules, sites.names, sites.owner_of)
    pauses = union(np.array(waits.stops)).tolist()
    found = [(Stall(0, "gc"), start, end) for start, end in pauses]
    for site, start, end in waits.events:
        if 1000 * (end - start) >= NOTED_FROM_MS:
            frames = sites.stacks[site].frames
            paused = sum(max(0, min(end, b) - max(start, a)) for a, b in pauses)
            if blamer.classify(frames) != IDLE and paused < _ENOUGH * (end - start):
                found.append((blamer.stall(frames, 0), start, end))
    return [
        replace(stall, ms=1000 * (end - start), at_s=start, at=timestamp(start))
        for stall, start, end in sorted(found, key=lambda each: each[1])
        if 1000 * (end - start) >= NOTED_FROM_MS
    ]
