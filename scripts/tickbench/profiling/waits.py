"""Counts the time that tick threads waited beside their samples, and in the same unit."""

import math
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from tickbench.profiling.recording import WHOLE, Recording, Stack, pooled
from tickbench.profiling.rules import IDLE, WAITING, Classifier, Profiling, with_defaults

Floats = NDArray[np.float64]
Places = NDArray[np.intp]
Mask = NDArray[np.bool_]


class Waits(BaseModel):
    """JFR's wait events, and its samples of native code. Times are in epoch seconds."""

    sites: Recording = Field(default_factory=Recording)
    """Each stack at which a thread waited or ran native code."""
    events: list[tuple[int, float, float]] = Field(default_factory=list)
    """The place of each wait's site, and its start and end."""
    native: list[tuple[int, float]] = Field(default_factory=list)
    """The place of each sample's site, and its time."""
    rounds: list[float] = Field(default_factory=list)
    """The sampler goes round the threads in native code, so each such sample stands for a round."""
    sample_seconds: float = 0
    """The period of the execution samples."""
    stops: list[tuple[float, float]] = Field(default_factory=list)
    """The start and end of each collection or other safepoint of 10 ms or more."""
    silences: list[tuple[float, float]] = Field(default_factory=list)
    """The spans in which no thread at all was sampled."""
    locks: list[tuple[str, float, float]] = Field(default_factory=list)
    """Each long wait for a monitor: the thread that held it, and the start and end."""
    asked_collections: list[tuple[int, float, float]] = Field(default_factory=list)
    """The calls of `System.gc` on any thread, each with its place in `other_sites`."""
    holders_waits: list[tuple[int, float, float]] = Field(default_factory=list)
    """The long waits of the threads that held a lock, each with its place in `other_sites`."""
    other_sites: Recording = Field(default_factory=Recording)


def _no_spans() -> Floats:
    return np.empty((0, 2))


@dataclass(frozen=True)
class Timeline:
    """What a trial knows of its own time. A recording from elsewhere has none of it."""

    window: tuple[float, float] = WHOLE
    pauses: Floats = field(default_factory=_no_spans)
    """The start and end of each time that the server gave way to another."""
    ticks: Floats = field(default_factory=_no_spans)
    """The start and end of each tick, and of each traced task between ticks."""
    tick_seconds: float = 0
    """The time of all ticks and tasks in the window, without the pauses."""
    edges: tuple[float, ...] = ()
    """Ascending times between which the samples are also counted apart."""


def with_waits(recording: Recording, waits: Waits, timeline: Timeline, is_team: bool) -> Recording:
    """Adds each wait as the samples that computing for as long would have given.

    The threads of a team work on one tick together, so each moment counts once among them.
    """
    if not waits.events:
        return recording
    rules = with_defaults(Profiling()).rules
    seconds = _seconds_by_site(waits, Classifier(rules, waits.sites.names), timeline, is_team)
    threads, classify = waits.sites.samples_by_thread(), Classifier(rules, recording.names)
    busy: Counter[str] = Counter()
    for stack in recording.stacks:
        if stack.thread in threads and classify(stack.frames) != IDLE:
            busy[stack.thread] += stack.samples
    # A sampler skips beats, so its count only gives the least that was computed.
    sampled = waits.sample_seconds * (max(busy.values(), default=0) if is_team else busy.total())
    computing = max(timeline.tick_seconds - seconds.sum(), sampled)
    per_sample = computing / busy.total() if busy else waits.sample_seconds
    counts = np.rint(seconds / per_sample).astype(int).tolist()
    stacks: list[Stack] = [
        site._replace(samples=count)
        for site, count in zip(waits.sites.stacks, counts, strict=True)
        if count
    ]
    return pooled([recording, waits.sites.model_copy(update={"stacks": stacks})])


def _seconds_by_site(
    waits: Waits, classify: Classifier, timeline: Timeline, is_team: bool
) -> Floats:
    sites, events = waits.sites.stacks, np.array(waits.events)
    native = np.array(waits.native).reshape(-1, 2)
    is_cost = _costly_sites(sites, events, native, classify, timeline.ticks)
    threads = np.unique([site.thread for site in sites], return_inverse=True)[1]

    # No wait or pause starts or ends within one of these stretches.
    edges = np.unique(np.clip(np.append(events[:, 1:], timeline.pauses), *timeline.window))
    moments = edges[:-1] + np.diff(edges) / 2
    lengths = np.diff(edges) * ~is_within(moments, timeline.pauses)
    is_counted = is_within(native[:, 1], np.array([timeline.window]))
    is_counted &= ~is_within(native[:, 1], timeline.pauses)

    seconds = np.zeros(len(sites))
    first_end, first_site = np.full(len(moments), math.inf), np.zeros(len(moments), np.intp)
    is_running = np.zeros(len(moments), np.bool_)
    for thread in np.unique(threads[events[:, 0].astype(np.intp)]):
        own = events[threads[events[:, 0].astype(np.intp)] == thread]
        is_own = threads[native[:, 0].astype(np.intp)] == thread
        is_counted &= ~(is_own & is_within(native[:, 1], own[:, 1:]))
        place = _span_at(moments, own[:, 1:])
        site, end = own[place, 0].astype(np.intp), own[place, 2]
        is_waiting = (place >= 0) & is_cost[site]
        if not is_team:
            seconds += np.bincount(site, lengths * is_waiting, len(sites))
            continue
        # JFR records a wait when it ends, so nothing is known of a thread after its last one.
        is_running |= (place < 0) & (moments > own[:, 1].min()) & (moments < own[:, 2].max())
        # A thread that waits for another is the later of the two to go on.
        is_first = is_waiting & (end < first_end)
        first_end[is_first], first_site[is_first] = end[is_first], site[is_first]
    seconds += np.bincount(first_site, lengths * (np.isfinite(first_end) & ~is_running), len(sites))

    rounds = _round_seconds(np.array(waits.rounds), timeline) * is_counted
    seconds += np.bincount(native[:, 0].astype(np.intp), rounds, len(sites))
    costs: Floats = seconds * is_cost
    return costs


def _costly_sites(
    sites: list[Stack], events: Floats, native: Floats, classify: Classifier, ticks: Floats
) -> Mask:
    """The rules know the game's idle loops. Any other wait must lie mostly within the ticks."""
    kinds = [classify(site.frames) for site in sites]
    is_cost: Mask = np.array([kind != IDLE for kind in kinds])
    if len(ticks):
        lengths = events[:, 2] - events[:, 1]
        votes = np.where(is_within(events[:, 1] + lengths / 2, ticks), lengths, -lengths)
        votes = np.append(votes, np.where(is_within(native[:, 1], ticks), 1, -1))
        voters = np.append(events[:, 0], native[:, 0]).astype(np.intp)
        is_in_ticks = np.bincount(voters, votes, len(sites)) > 0
        is_cost &= is_in_ticks | np.array([kind != WAITING for kind in kinds])
    return is_cost


def _round_seconds(rounds: Floats, timeline: Timeline) -> float:
    """The mean length of the sampler's rounds within the window, without the pauses."""
    rounds = rounds[is_within(rounds, np.array([timeline.window]))]
    if len(rounds) < 2:
        return 0
    paused = np.diff(np.clip(timeline.pauses, rounds[0], rounds[-1])).sum()
    return float(rounds[-1] - rounds[0] - paused) / (len(rounds) - 1)


def _span_at(moments: Floats, spans: Floats) -> Places:
    """The place of the outermost span around each moment, or -1."""
    if not len(spans):
        return np.full(len(moments), -1)
    order = np.lexsort((-spans[:, 1], spans[:, 0]))
    reach = np.maximum.accumulate(spans[order, 1])
    places = order[np.minimum(np.searchsorted(reach, moments, side="right"), len(order) - 1)]
    return np.where((spans[places, 0] <= moments) & (moments < spans[places, 1]), places, -1)


def is_within(moments: Floats, spans: Floats) -> Mask:
    return _span_at(moments, spans) >= 0
