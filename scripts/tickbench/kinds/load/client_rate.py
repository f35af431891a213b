"""The tick rate as the bots hear it, and whether it is the server's or only the bots' own."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from tickbench.base.words import number
from tickbench.bots.swarm import TICKS_PER_TIME_PACKET
from tickbench.kinds.checks import are_bots_saturated
from tickbench.kinds.pens import Group
from tickbench.servers.reports import REGION_REPORT_SECONDS, own_figures, read_reports
from tickbench.trials.assessment import Assessment
from tickbench.trials.evidence import REPORT, WINDOW, Evidence
from tickbench.trials.settings import Checks

FULL_TPS = 20
# Bots have a backlog if they hear of more ticks than were made, by this many and by this share.
_BACKLOG_TICKS, _BACKLOG_SHARE = 15, 0.1
# Their backlog grows if they hear of fewer, by this share and by more than timing can explain.
_LAG_SHARE, _LAG_SECONDS, _LAG_TICKS = 0.05, 1, 3


def time_at_clients(groups: Sequence[Group], evidence: Evidence, result: Assessment) -> None:
    """Adds the worst group's TPS, by its time packets: Folia's world age ignores slow regions."""
    start, end = evidence.spans[WINDOW]
    arrivals = defaultdict(list)
    for event in evidence.bot_events("time_packet"):
        if start <= event["time"] <= end:
            arrivals[event["bot"]].append(event["time"])
    has_one_tick = _has_one_tick(evidence)
    ticks = evidence.own_time(evidence.traced("tick").times)
    rates = []
    for group in groups:
        times = evidence.own_time(max((arrivals[bot] for bot in group.stayers), key=len))
        if len(times) < 2 or times[-1] <= times[0]:
            complaints = result.warnings if has_one_tick else result.problems
            complaints.append("a group timed no 20 ticks, so there is no TPS at the clients")
            return
        heard, seconds = TICKS_PER_TIME_PACKET * (len(times) - 1), times[-1] - times[0]
        traced = np.count_nonzero((times[0] <= ticks) & (ticks < times[-1])) * has_one_tick
        made, rate = max(traced, FULL_TPS * seconds), heard / seconds
        if heard - made >= max(_BACKLOG_TICKS, _BACKLOG_SHARE * made):
            what = f"had fallen behind, and heard of {rate:,.0f} ticks a second as they caught up"
            _blame_bots(what, evidence, result)
            return
        if _lags(rate, traced / seconds, seconds):
            _blame_bots(_fell_behind(rate, traced / seconds), evidence, result)
            return
        rates.append(min(rate, FULL_TPS))
    result.figures["client_tps"] = min(rates)
    if not has_one_tick:
        result.figures["tps"] = min(rates)


def check_backlog(evidence: Evidence, checks: Checks, result: Assessment) -> None:
    """Checks for a backlog in the bots, where no trace can confirm the rate that they heard."""
    figures = result.figures
    if _has_one_tick(evidence) or "client_tps" not in figures:
        return
    rate, seconds = figures["client_tps"], figures["window_s"]
    reports = [own_figures([each]) for each in read_reports(evidence.replies(REPORT))]
    of_regions = [each["worst_region_tps"] for each in reports if "worst_region_tps" in each]
    if of_regions and seconds >= REGION_REPORT_SECONDS:
        if _lags(rate, min(of_regions), seconds):
            _blame_bots(_fell_behind(rate, min(of_regions)), evidence, result)
    elif are_bots_saturated(figures, checks):
        # Other reports reach back before the window, so they can only confirm a low rate.
        said = of_regions + [each["own_tps"] for each in reports if "own_tps" in each]
        if _lags(rate, min(said, default=FULL_TPS), seconds):
            what = f"were saturated, so the {number(rate)} TPS that they heard may be their limit"
            _blame_bots(what, evidence, result)


def _has_one_tick(evidence: Evidence) -> bool:
    return evidence.server.is_traced and not evidence.server.has_regions


def _lags(heard_tps: float, made_tps: float, seconds: float) -> bool:
    made_tps = min(made_tps, FULL_TPS)
    least = max(_LAG_SHARE * made_tps * seconds, _LAG_SECONDS * made_tps, _LAG_TICKS)
    return (made_tps - heard_tps) * seconds >= least


def _fell_behind(heard_tps: float, made_tps: float) -> str:
    return (
        f"fell ever further behind: they heard of {number(heard_tps)} ticks a second, "
        f"where the server made {number(made_tps)}"
    )


def _blame_bots(what: str, evidence: Evidence, result: Assessment) -> None:
    result.figures["bots_behind"] = 1
    result.figures.pop("client_tps", None)
    if not _has_one_tick(evidence):
        result.figures.pop("tps", None)
    result.problems.append(
        f"the bots {what}; use fewer bots or mobs in view, or the light client in more processes"
    )
