"""What a tick costs: all that its thread does until the next one, and any stall in between.

Our pauses between turns are no part of it.
"""

from dataclasses import dataclass

import numpy as np

from tickbench.statistics.ticks import stalls, ticks_per_second
from tickbench.trials.evidence import WINDOW, Evidence, Floats


@dataclass(frozen=True)
class Ticks:
    """The ticks that start in the window."""

    times: Floats
    """Each tick's start, in seconds since the window opened, without our pauses."""
    durations: Floats
    """Each tick's length in ms, with the tasks and the stall that follow it."""
    stalls: Floats
    per_second: float
    started: Floats
    """Each tick's start, in epoch seconds."""


def ticks_of(evidence: Evidence) -> Ticks:
    traced = evidence.traced("tick")
    opens, closes = evidence.own_time(evidence.spans[WINDOW])
    tasks = _tasks_after(traced.times, evidence)
    starts, durations = evidence.own_time(traced.times), evidence.durations(traced) + tasks
    # Pooled ticks are no series. In format 1 a gap may be a part of the file that was lost.
    has_gaps = evidence.is_sealed and not evidence.server.has_regions
    waits = stalls(starts, durations) if has_gaps else np.zeros_like(durations)
    chosen = (starts >= opens) & (starts < closes)
    rate = ticks_per_second(starts, (opens, closes)) if len(starts) else 0
    costs = durations + waits
    return Ticks(starts[chosen] - opens, costs[chosen], waits[chosen], rate, traced.times[chosen])


def _tasks_after(starts: Floats, evidence: Evidence) -> Floats:
    """The ms of tasks after each tick.
    One may go to another region's, which leaves the mean right."""
    long, short = evidence.traced("task"), evidence.traced("tasks")
    following = np.searchsorted(starts, np.concatenate([long.times, short.times]), side="right")
    lengths = np.concatenate([evidence.durations(long), short.values])
    return np.bincount(following, lengths, minlength=len(starts) + 1)[1:].astype(np.float64)
