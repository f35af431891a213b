"""The figures of a load's ticks, and what work each of them covers."""

from tickbench.servers.versions import is_at_least
from tickbench.trials.assessment import Assessment
from tickbench.trials.evidence import WINDOW, Evidence, Series
from tickbench.trials.ticks import ticks_of

KEEPING_UP_TPS = 19
WORST_GROUP_MSPT = "worst_group_mspt"
_TRACED_FIGURES = ("mspt_mean", "mspt_p50", "mspt_p95", "mspt_p99")
_WHOLE, _ALONE = "ticks with the work between them", "ticks without the work between them"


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
