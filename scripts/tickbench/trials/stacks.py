"""The stacks of a profiled window. They are kept beside the recording, whose reader needs a JDK."""

import contextlib
import csv
import re
from dataclasses import replace

import numpy as np
from pydantic import BaseModel

from tickbench.base.errors import UserError
from tickbench.profiling.recording import Recording
from tickbench.profiling.slow_ticks import TickParts, TickSpans, take_apart
from tickbench.profiling.waits import Timeline
from tickbench.servers.platforms import TRACE
from tickbench.servers.recordings import needs_jdk, profile_file, read_recording
from tickbench.statistics.freezes import usual_around
from tickbench.statistics.ticks import TICK_BUDGET_MS
from tickbench.trials.evidence import WINDOW, Evidence
from tickbench.trials.store import Store
from tickbench.trials.ticks import ticks_of

STACKS = "stacks.json"
_MOST_SLOW_TICKS = 5000
# The agent polls the bean, so it dates a tick up to a poll or two late.
_BEAN_LAG_SECONDS = 0.02


class _Stored(BaseModel):
    format: int = 1
    recording: Recording
    ticks: TickParts | None = None
    """The slow and the usual ticks, taken apart. Only a JVM's profile has them."""


def window_stacks(evidence: Evidence, store: Store) -> Recording:
    return _stored(evidence, store).recording


def tick_parts(evidence: Evidence, store: Store) -> TickParts | None:
    if (parts := _stored(evidence, store).ticks) and evidence.contents:
        parts.recording.owners = evidence.contents.owners
    return parts


def _stored(evidence: Evidence, store: Store) -> _Stored:
    with contextlib.suppress(OSError, ValueError):
        return _Stored.model_validate_json((evidence.folder / STACKS).read_bytes())
    kind = evidence.server.type
    if not (file := evidence.folder / str(profile_file(kind))).exists():
        raise UserError(f"{file} is missing.")
    if not store.may_install and needs_jdk(kind):
        raise UserError(f"Its {STACKS} is missing or damaged, and {file.name} needs a JDK.")
    spans = _tick_spans(evidence)
    timeline = replace(_timeline(evidence), edges=tuple(spans.edges) if spans else ())
    recording, folded = read_recording(kind, file, timeline)
    stored = _Stored(recording=recording, ticks=spans and folded and take_apart(spans, folded))
    store.remember(evidence.folder / STACKS, stored.model_dump_json())
    return stored


def _tick_spans(evidence: Evidence) -> TickSpans | None:
    ticks, pattern = ticks_of(evidence), evidence.server.type.tick_threads or ""
    if not len(ticks.durations):
        return None
    usual = usual_around(ticks.durations)
    slow = np.flatnonzero(ticks.durations > usual + np.maximum(usual, TICK_BUDGET_MS))
    slow = np.sort(slow[np.argsort(-ticks.durations[slow])[:_MOST_SLOW_TICKS]])
    starts = ticks.started - _BEAN_LAG_SECONDS * evidence.server.reads_tick_bean
    ends = ticks.started + ticks.durations / 1000
    threads = [pattern] * len(slow)
    if evidence.server.has_regions:  # they tick apart, each on one thread
        rows = csv.reader(evidence.text(TRACE).splitlines())
        by_start = {float(row[1]): row[3] for row in rows if row[0] == "tick"}
        threads = [re.escape(by_start[start]) or pattern for start in ticks.started[slow]]
    else:  # a slow tick's stall or pauses last until the next tick
        ends = np.maximum(ends, np.append(ticks.started[1:], 0))
    window = evidence.spans[WINDOW]
    return TickSpans(
        window, starts, ends, ticks.durations, usual, slow, threads, pattern, evidence.pauses
    )


def _timeline(evidence: Evidence) -> Timeline:
    window, lag = evidence.spans[WINDOW], _BEAN_LAG_SECONDS * evidence.server.reads_tick_bean
    traced = [evidence.traced(event) for event in ("tick", "task")]
    spans = [np.column_stack([e.times - lag, e.times + e.values / 1000]) for e in traced]
    milliseconds = sum(evidence.durations(each.within(window)).sum() for each in traced)
    milliseconds += evidence.traced("tasks").within(window).values.sum()
    return Timeline(window, evidence.pauses, np.concatenate(spans), milliseconds / 1000)


def window_profile(evidence: Evidence, store: Store) -> Recording:
    """The tick threads' profile within the window, with the owners of their classes."""
    kind = evidence.server.type
    source = f"The window of {evidence.folder / str(profile_file(kind))}"
    recording = window_stacks(evidence, store).on_threads(kind.tick_threads, source)
    recording.owners = evidence.contents.owners if evidence.contents else {}
    return recording
