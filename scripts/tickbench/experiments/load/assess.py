"""The figures of a `load` trial, and whether its evidence proves the load."""

from collections import defaultdict

import numpy as np

from tickbench.bots.swarm import TICKS_PER_TIME_PACKET
from tickbench.config.models import Checks
from tickbench.experiments import checks as common
from tickbench.experiments.kind import Assessment
from tickbench.experiments.load.params import LoadParams
from tickbench.experiments.load.pens import lay_out
from tickbench.experiments.load.procedure import COUNT_AFTER, COUNT_BEFORE, WARM_UP, WINDOW
from tickbench.report.markdown import number
from tickbench.statistics.ticks import drift, instability_ratio, ticks_per_second
from tickbench.trials.evidence import Evidence, Series

FIGURES = (
    "tps",
    "client_tps",
    "mspt_mean",
    "mspt_p50",
    "mspt_p95",
    "mspt_p99",
    "mspt_max",
    "instability",
    "ticks",
    "window_s",
    "warmup_ticks",
    "mobs_at_start",
    "mobs_at_end",
    *common.USAGE_FIGURES,
)
_SMALLEST_DRIFT_MS = 1


def assess(params: LoadParams, evidence: Evidence, checks: Checks) -> Assessment:
    window = evidence.spans[WINDOW]
    result = Assessment(figures={"window_s": window[1] - window[0]})
    common.check_commands(evidence, result)
    _count_mobs(params, evidence, checks, result)
    common.check_bots(evidence, window, checks, result)
    _time_at_clients(params, evidence, result)
    _time_ticks(params, evidence, checks, result)
    common.measure_usage(evidence, window, checks, result)
    return result


def window_ticks(evidence: Evidence) -> Series:
    """With times in seconds since the window opened."""
    ticks = evidence.traced("tick").within(evidence.spans[WINDOW])
    return Series(ticks.times - evidence.spans[WINDOW][0], ticks.values)


def _count_mobs(params: LoadParams, evidence: Evidence, checks: Checks, result: Assessment) -> None:
    for purpose, end in ((COUNT_BEFORE, "start"), (COUNT_AFTER, "end")):
        counts = evidence.dialect.entity_counts(evidence.replies(purpose))
        if len(counts) != params.groups:
            result.problems.append(
                f"mobs were counted in {len(counts)} of {params.groups} pens "
                f"at the {end} of the window"
            )
            continue
        result.figures[f"mobs_at_{end}"] = found = sum(counts)
        if params.mobs - found > params.mobs * checks.mob_shortfall:
            result.problems.append(
                f"only {found:,} of {params.mobs:,} mobs were there at the {end} of the window"
            )


def _time_at_clients(params: LoadParams, evidence: Evidence, result: Assessment) -> None:
    """By the gaps between time packets, since world age is not every server's tick count."""
    start, end = evidence.spans[WINDOW]
    arrivals = defaultdict(list)
    for event in evidence.bot_events("time_packet"):
        if start <= event["time"] <= end:
            arrivals[event["bot"]].append(event["time"])
    rates = []
    for pen in lay_out(params):
        times = max((arrivals[bot] for bot in pen.bots), key=len)
        if len(times) < 2 or times[-1] == times[0]:
            result.warnings.append("a group timed no 20 ticks, so there is no TPS at the clients")
            return
        rates.append(TICKS_PER_TIME_PACKET * (len(times) - 1) / (times[-1] - times[0]))
    result.figures["client_tps"] = min(rates)


def _time_ticks(params: LoadParams, evidence: Evidence, checks: Checks, result: Assessment) -> None:
    window, traced = evidence.spans[WINDOW], evidence.traced("tick")
    durations = traced.within(window).values
    seen_by_clients = result.figures.get("client_tps", 0) * result.figures["window_s"]
    if len(durations) < max(1, seen_by_clients / 2):
        result.problems.append(
            f"ticks were not recorded: the trace has {len(durations)} in the window, "
            f"where the clients saw about {seen_by_clients:.0f}"
        )
        return
    p50, p95, p99 = np.percentile(durations, [50, 95, 99])
    warmed = len(traced.within((evidence.spans[WARM_UP][0], window[0])).times)
    result.figures |= {
        "ticks": len(durations),
        "warmup_ticks": warmed,
        "tps": ticks_per_second(traced.times, window),
        "mspt_mean": durations.mean(),
        "mspt_p50": p50,
        "mspt_p95": p95,
        "mspt_p99": p99,
        "mspt_max": durations.max(),
        "instability": instability_ratio(durations),
    }
    if warmed < params.warmup_ticks - TICKS_PER_TIME_PACKET:
        result.warnings.append(
            f"the warm-up ended after {warmed:,} of {params.warmup_ticks:,} ticks; "
            "raise warmup_cap_seconds"
        )
    early, late = drift(durations)
    if abs(late - early) > max(checks.drift * min(early, late), _SMALLEST_DRIFT_MS):
        result.warnings.append(
            f"the mean tick drifted from {number(early)} to {number(late)} ms between the "
            "halves of the window; raise warmup_ticks"
        )
