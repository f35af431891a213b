"""Takes each slow tick apart, from the samples, waits and stops that fall into it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from pydantic import BaseModel, Field

from tickbench.profiling.jfr import Folded
from tickbench.profiling.recording import Recording, Stack, Unit, pooled
from tickbench.profiling.rules import IDLE, Classifier, Profiling, with_defaults
from tickbench.profiling.waits import Floats, Places, is_within

# A sampler skips beats. Time beyond this multiple of its samples stays unexplained.
_MOST_PER_SAMPLE = 2.5


class Part(BaseModel):
    """One slow tick, or the mean of many usual ones."""

    at_s: float = 0
    ms: float
    usual_ms: float = 0
    gc_ms: float = 0
    machine_ms: float = 0
    stacks: list[int] = Field(default_factory=list)
    """Places among the recording's stacks: what the tick threads did."""
    asker: int | None = None
    """The stack that asked for a collection meanwhile."""
    holder: int | None = None
    """The stack of the thread that held a lock meanwhile."""


class TickParts(BaseModel):
    recording: Recording = Field(default_factory=lambda: Recording(unit=Unit(name="microseconds")))
    slow: list[Part] = Field(default_factory=list)
    usual: list[Part] = Field(default_factory=list)
    """The usual tick in each third of the window."""


@dataclass(frozen=True)
class TickSpans:
    """Every tick of a window. Times are in epoch seconds."""

    window: tuple[float, float]
    starts: Floats
    ends: Floats
    ms: Floats
    usual_ms: Floats
    slow: Places
    threads: Sequence[str]
    """For each slow tick, a pattern for the threads that worked on it."""
    tick_threads: str
    pauses: Floats

    @cached_property
    def thirds(self) -> Floats:
        return np.linspace(*self.window, 4)

    @cached_property
    def edges(self) -> Floats:
        ends = np.concatenate([self.thirds, self.starts[self.slow], self.ends[self.slow]])
        return np.unique(ends.round(6))


def take_apart(spans: TickSpans, folded: Folded) -> TickParts:
    return _Parting(spans, folded).parts()


class _Parting:
    def __init__(self, spans: TickSpans, folded: Folded) -> None:
        self._spans, self._waits, waits = spans, folded.waits, folded.waits
        whole = pooled([folded.recording, waits.sites, waits.other_sites])
        self._found = TickParts()
        self._names, self._stacks, self._places = whole.names, whole.stacks, dict[int, int]()
        self._first_site = len(folded.recording.stacks)
        self._first_other = self._first_site + len(waits.sites.stacks)
        classify = Classifier(with_defaults(Profiling()).rules, whole.names)
        self._is_idle = np.array([classify(stack.frames) == IDLE for stack in whole.stacks])
        self._samples = defaultdict(list)
        for place, edges_before in enumerate(folded.edges_before):
            self._samples[edges_before].append(place)
        events = np.array(waits.events).reshape(-1, 3)
        self._events = events[~self._is_idle[events[:, 0].astype(np.intp) + self._first_site]]
        native = np.array(waits.native).reshape(-1, 2)
        is_new = ~is_within(native[:, 1], self._events[:, 1:])
        self._native = native[
            is_new & ~self._is_idle[native[:, 0].astype(np.intp) + self._first_site]
        ]
        self._round = float(np.median(np.diff(waits.rounds))) if waits.rounds[1:] else 0
        self._stops = union(np.array(waits.stops))
        self._still = union(np.array([*waits.stops, *waits.silences, *spans.pauses]))

    def parts(self) -> TickParts:
        spans, found = self._spans, self._found
        for tick, threads in zip(spans.slow, spans.threads, strict=True):
            span = np.array([[spans.starts[tick], spans.ends[tick]]])
            gc, still, paused = (
                _overlap(span, it)[0] for it in (self._stops, self._still, spans.pauses)
            )
            part = Part(
                at_s=span[0, 0] - spans.window[0],
                ms=spans.ms[tick],
                usual_ms=spans.usual_ms[tick],
                gc_ms=1000 * gc,
                machine_ms=1000 * max(0, still - gc - paused),
            )
            running = part.ms - part.gc_ms - part.machine_ms
            part.stacks = self._keep(self._ms_by_stack(span, threads, running))
            part.asker = self._longest(self._waits.asked_collections, span)
            part.holder = self._holder(span)
            found.slow.append(part)
        is_usual = np.isin(np.arange(len(spans.ms)), spans.slow, invert=True)
        between = np.column_stack([spans.edges[:-1], spans.edges[1:]])
        slow = np.column_stack([spans.starts[spans.slow], spans.ends[spans.slow]])
        between = between[~is_within(between.mean(axis=1), slow)]
        for third in np.column_stack([spans.thirds[:-1], spans.thirds[1:]]):
            ticks = spans.ms[is_usual & is_within(spans.starts, third[None])]
            if len(ticks):
                own = between[is_within(between.mean(axis=1), third[None])]
                times = self._ms_by_stack(own, spans.tick_threads, ticks.sum())
                stacks = self._keep({place: ms / len(ticks) for place, ms in times.items()})
                at_s = third.mean() - spans.window[0]
                found.usual.append(Part(at_s=at_s, ms=ticks.mean(), stacks=stacks))
        return found

    def _ms_by_stack(self, spans: Floats, threads: str, total_ms: float) -> dict[int, float]:
        """Waits are timed exactly. The samples share what they leave of `total_ms`."""
        events = self._events
        events = events[(events[:, 2] > spans[0, 0]) & (events[:, 1] < spans[-1, 1])]
        seconds = _overlap(events[:, 1:], _without(spans, self._still))
        native = self._native[is_within(self._native[:, 1], spans)]
        sites = np.append(events[:, 0], native[:, 0]).astype(np.intp)
        waited = np.bincount(sites, 1000 * np.append(seconds, [self._round] * len(native)))
        times = {self._first_site + int(site): waited[site] for site in np.flatnonzero(waited)}
        times = {place: ms for place, ms in times.items() if self._is_on(place, threads)}
        places = (
            p for p in self._sampled(spans) if self._is_on(p, threads) and not self._is_idle[p]
        )
        if samples := {place: self._stacks[place].samples for place in places}:
            left = max(0, total_ms - sum(times.values())) / sum(samples.values())
            each = min(left, _MOST_PER_SAMPLE * 1000 * self._waits.sample_seconds)
            times |= {place: count * each for place, count in samples.items()}
        return times

    def _sampled(self, spans: Floats) -> Iterator[int]:
        for first, last in np.searchsorted(self._spans.edges, spans.round(6)):
            for edges_before in range(first + 1, last + 1):
                yield from self._samples[edges_before]

    def _is_on(self, place: int, threads: str) -> bool:
        return not threads or bool(re.fullmatch(threads, self._stacks[place].thread))

    def _longest(self, waits: Sequence[tuple[int, float, float]], span: Floats) -> int | None:
        """Keeps the stack of whichever of these other threads' waits covers most of the span."""
        seconds = _overlap(np.array(waits).reshape(-1, 3)[:, 1:], span)
        if not seconds.any():
            return None
        return self._keep(
            {self._first_other + waits[int(seconds.argmax())][0]: 1000 * seconds.max()}
        )[0]

    def _holder(self, span: Floats) -> int | None:
        locks = self._waits.locks
        seconds = _overlap(np.array([lock[1:] for lock in locks]).reshape(-1, 2), span)
        if not seconds.any():
            return None
        thread, others = locks[seconds.argmax()][0], self._waits.other_sites.stacks
        waits = [wait for wait in self._waits.holders_waits if others[wait[0]].thread == thread]
        sampled = (place for place in self._sampled(span) if self._stacks[place].thread == thread)
        busiest = max(sampled, key=lambda place: self._stacks[place].samples, default=None)
        waiting = self._longest(waits, span)
        return self._keep({busiest: 1})[0] if waiting is None and busiest is not None else waiting

    def _keep(self, times: dict[int, float]) -> list[int]:
        """Copies these stacks into the result, with their times, and returns their places."""
        kept, merged = self._found.recording, defaultdict[tuple[str, tuple[int, ...]], float](float)
        for place, ms in times.items():
            merged[self._stacks[place].thread, self._stacks[place].frames] += ms
        first = len(kept.stacks)
        for (thread, frames), ms in merged.items():
            for frame in (frame for frame in frames if frame not in self._places):
                self._places[frame] = len(kept.names)
                kept.names.append(self._names[frame])
            own = tuple(self._places[frame] for frame in frames)
            kept.stacks.append(Stack(thread, own, round(1000 * ms)))
        return list(range(first, len(kept.stacks)))


def union(spans: Floats) -> Floats:
    """Ascending spans that cover the same time, and do not overlap."""
    merged: list[list[float]] = []
    for start, end in sorted(spans.reshape(-1, 2).tolist()):
        if merged and start <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    return np.array(merged).reshape(-1, 2)


def _without(spans: Floats, holes: Floats) -> Floats:
    holes = holes[(holes[:, 1] > spans[0, 0]) & (holes[:, 0] < spans[-1, 1])]
    edges = np.unique(np.append(spans, holes))
    pieces = np.column_stack([edges[:-1], edges[1:]])
    middles = pieces.mean(axis=1)
    return pieces[is_within(middles, spans) & ~is_within(middles, holes)]


def _overlap(spans: Floats, others: Floats) -> Floats:
    """The seconds that each span shares with `others`, which ascend and do not overlap."""
    if not len(others):
        return np.zeros(len(spans))
    covered = np.cumsum(np.diff(others))
    before = np.column_stack([covered - np.diff(others)[:, 0], covered]).ravel()
    return np.diff(np.interp(spans, others.ravel(), before))[:, 0]
