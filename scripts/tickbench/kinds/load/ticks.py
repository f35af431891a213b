"""What a tick costs: all that its thread does until the next one, and any stall in between.

Our pauses between turns are no part of it.
"""

from dataclasses import dataclass

import numpy as np

from tickbench.servers.versions import is_at_least
from tickbench.statistics.ticks import stalls, ticks_per_second
from tickbench.trials.assessment import Assessment
from tickbench.trials.evidence import WINDOW, Evidence, Floats, Series

KEEPING_UP_TPS = 19
WORST_GROUP_MSPT = "worst_group_mspt"
_TRACED_FIGURES = ("mspt_mean", "mspt_p50", "mspt_p95", "mspt_p99")
_WHOLE, _ALONE = "ticks with the work between them", "ticks without the work between them"


@dataclass(frozen=True)
class Ticks:
    """The ticks that start in the window."""

    times: Floats
    """Each tick's start, in seconds since the window opened, without our pauses."""
    durations: Floats
    """Each tick's length in ms, with the tasks and the stall that follow it."""
    stalls: Floats
    per_second: float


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
    return Ticks(starts[chosen] - opens, costs[chosen], waits[chosen], rate)


def _tasks_after(starts: Floats, evidence: Evidence) -> Floats:
    """The ms of tasks after each tick.
    One may go to another region's, which leaves the mean right."""
    long, short = evidence.traced("task"), evidence.traced("tasks")
    following = np.searchsorted(starts, np.concatenate([long.times, short.times]), side="right")
    lengths = np.concatenate([evidence.durations(long), short.values])
    return np.bincount(following, lengths, minlength=len(starts) + 1)[1:].astype(np.float64)


def _has_tasks(evidence: Evidence) -> bool:
    """Whether the work between its ticks was traced. An idle server polls for tasks too."""
    return any(len(evidence.traced(event).times) for event in ("task", "tasks"))


def finish_tick_figures(evidence: Evidence, result: Assessment) -> None:
    """Adds the worst group's tick time, and what work each tick time covers and leaves out."""
    server, figures = evidence.server, result.figures
    # Paper's reworked loop takes packets between ticks, and counts that work in its `mspt`.
    has_papers_loop = "mspt" in server.report_commands and is_at_least(server.minecraft, "1.21.9")
    traced = _WHOLE if _has_tasks(evidence) else _ALONE
    if server.has_regions:
        traced = "the ticks of its regions"  # only one of Folia's schedulers works between them
    elif traced == _ALONE and server.traces_its_method and not server.reads_tick_bean:
        traced += "" if has_papers_loop else ", but with the players' packets"
    own = _WHOLE if has_papers_loop else _ALONE
    result.scopes = dict.fromkeys(_TRACED_FIGURES, traced) | {"own_mspt": own}
    _time_worst_group(evidence, result)
    if busy := figures.get("main_thread_ms_per_tick"):
        partial = [key for key in ("mspt_mean", "own_mspt") if result.scopes[key] != _WHOLE]
        result.uncounted_ms = {k: max(0, busy - figures[k]) for k in partial if k in figures}


def _time_worst_group(evidence: Evidence, result: Assessment) -> None:
    """Adds the worst group's tick time: by its rate if it lags, and otherwise as reported."""
    figures = result.figures
    sources = ["worst_region_mspt"] if evidence.server.has_regions else ["mspt_mean", "own_mspt"]
    if not (rate := figures.get("client_tps")):
        return
    if rate < KEEPING_UP_TPS:
        figures[WORST_GROUP_MSPT] = 1000 / rate
    elif source := next((each for each in sources if each in figures), None):
        figures[WORST_GROUP_MSPT] = figures[source]
        result.scopes[WORST_GROUP_MSPT] = result.scopes.get(source, _WHOLE)


def window_ticks(evidence: Evidence) -> Series:
    ticks = ticks_of(evidence)
    return Series(ticks.times, ticks.durations)


def window_pauses(evidence: Evidence) -> Series:
    """The GC pauses in the window, by the clock of its ticks."""
    pauses = evidence.traced("gc_pause").within(evidence.spans[WINDOW])
    opens = evidence.own_time(evidence.spans[WINDOW][0])
    return Series(evidence.own_time(pauses.times) - opens, evidence.durations(pauses))
