"""The figures of an `exploration` trial, and whether its evidence proves the walk."""

import math
import re
from collections import defaultdict
from statistics import fmean
from typing import Any

import numpy as np

from tickbench.bots.swarm import TICKS_PER_TIME_PACKET
from tickbench.kinds import checks as common
from tickbench.kinds.exploration.params import ExplorationParams
from tickbench.kinds.exploration.procedure import (
    EXPLORE,
    JOIN,
    SETTLE,
    STAND,
    TURN,
    WALK_BACK,
    directions,
)
from tickbench.statistics.ticks import ticks_per_second
from tickbench.trials.assessment import Assessment, Figures
from tickbench.trials.evidence import Evidence, Series, Span
from tickbench.trials.memory import source_of
from tickbench.trials.memory.source import CAPACITY, HEAP, MIB, TICKS
from tickbench.trials.settings import Checks

_TPS_COLUMNS = {
    STAND: "tps_standing",
    EXPLORE: "tps_exploring",
    WALK_BACK: "tps_walking_back",
    SETTLE: "tps_settling",
}
FIGURES = (
    *("heap_settled_mib", "heap_peak_mib", "capacity_settled_mib", "capacity_peak_mib"),
    *("rss_settled_mib", "views_s", "chunks", "chunk_packets", "chunk_bytes", "received_mib"),
    *_TPS_COLUMNS.values(),
    *common.USAGE_FIGURES,
)
_BLOCKS_THAT_MUST_SHOW_NEW_TERRAIN = 48
_BLOCKS_ASTRAY = 16  # a server may undo a step or two
# The light client shows the message's key. Its first argument is who died.
_DEATH = re.compile(r"(death\.[\w.]+) \((\w+)[,)]")
_RSS = "server_rss_mib"


def assess(params: ExplorationParams, evidence: Evidence, checks: Checks) -> Assessment:
    result = Assessment()
    with_views = evidence.spans[STAND][0], evidence.spans[SETTLE][1]
    common.check_commands(evidence, result)
    common.check_bots(evidence, with_views, checks, result)
    _check_paths(params, evidence, result)
    common.measure_usage(evidence, _whole(evidence), checks, result)
    _measure_memory(evidence, result)
    _measure_delivery(params, evidence, result)
    for phase, column in _TPS_COLUMNS.items():
        if phase in evidence.spans and (tps := _tick_rate(evidence, evidence.spans[phase])):
            result.figures[column] = tps
    return result


def less_terrain(
    params: ExplorationParams, own: list[Figures], baseline: list[Figures]
) -> str | None:
    """An objection, if a server sent fewer chunks. Fewer bytes for the same chunks are fair."""
    counted = {"chunks": "distinct chunks"}
    if params.walks_back:  # the way back adds no new chunks, but each must come again
        counted["chunk_packets"] = "chunks, the way back included,"
    for column, what in counted.items():
        sent, due = (fmean(figures[column] for figures in side) for side in (own, baseline))
        if sent < due * (1 - params.chunk_shortfall):
            return (
                f"it delivered {sent:,.0f} {what} against the baseline's {due:,.0f}, "
                "and memory saved on terrain is no saving"
            )
    return None


def memory_timeline(evidence: Evidence, of_heap: bool) -> Series:
    """The heap or else the RSS over time, in seconds since the first join."""
    source = source_of(evidence.server)
    series = source.series(evidence, HEAP) if of_heap else evidence.sampled(_RSS)
    shown = series.within(_whole(evidence))
    return Series(shown.times - evidence.spans[JOIN][0], shown.values)


def _whole(evidence: Evidence) -> Span:
    """The span from the first join until just before the forced collection."""
    return evidence.spans[JOIN][0], evidence.spans[SETTLE][1]


def _check_paths(params: ExplorationParams, evidence: Evidence, result: Assessment) -> None:
    """Checks that the bots kept to their paths: one that dies goes on from the spawn."""
    faults = _strays(params, evidence)
    for event in evidence.bot_events("chat"):
        death = _DEATH.match(event["text"])
        if death and death[2] in params.bots and event["time"] <= evidence.spans[SETTLE][1]:
            faults[death[2]] = f"died ({death[1]:.80})"
    if faults:
        bot, fault = next(iter(faults.items()))
        others = f" (and {len(faults) - 1} more)" if len(faults) > 1 else ""
        result.problems.append(f"bot {bot}{others} {fault}; try another seed or a shorter walk")


def _strays(params: ExplorationParams, evidence: Evidence) -> dict[str, str]:
    """The bots that stood off their paths, allowing for statuses that come once a second."""
    spans, statuses = evidence.spans, evidence.bot_events("status")

    def while_standing(phase: str) -> tuple[dict[str, list[float]], float]:
        """Where the bots were, and how far they may have walked on by then."""
        start, end = spans[phase]
        since = [each for each in statuses if each["time"] >= start]
        status = _last_status(evidence, max(end, since[0]["time"]) if since else -math.inf)
        steps = math.ceil(max(0, status["time"] - end) / params.step_seconds)
        return status.get("positions", {}), steps * params.step_blocks

    length = params.steps * params.step_blocks
    due = {TURN: length, SETTLE: 0} if params.walks_back else {SETTLE: length}
    gone = {event["bot"] for event in evidence.bot_events("left")}
    origins, slack = while_standing(STAND)
    strays: dict[str, str] = {}
    for phase, blocks in due.items():
        places, more_slack = while_standing(phase)
        for bot, (dx, dz) in zip(params.bots, directions(params.players), strict=True):
            if bot in origins and bot in places and bot not in gone:
                x, _, z = origins[bot]
                off = math.dist(places[bot][::2], (x + dx * blocks, z + dz * blocks))
                if off > _BLOCKS_ASTRAY + slack + more_slack:
                    strays.setdefault(bot, f"died or was moved: it was {off:.0f} blocks astray")
    return strays


def _measure_memory(evidence: Evidence, result: Assessment) -> None:
    source, settling, figures = source_of(evidence.server), evidence.spans[SETTLE], result.figures
    heap, capacity = (source.series(evidence, name) for name in (HEAP, CAPACITY))
    for column, series in (("heap_peak_mib", heap), ("capacity_peak_mib", capacity)):
        if len(values := series.within(_whole(evidence)).values):
            figures[column] = values.max()
    if len(values := capacity.within(settling).values):
        figures["capacity_settled_mib"] = values[-1]
    rss = evidence.sampled(_RSS)
    figures["rss_settled_mib"] = float(np.interp(settling[1], rss.times, rss.values))
    figures["rss_peak_mib"] = max(figures["rss_peak_mib"], figures["rss_settled_mib"])
    if settled := source.settled_heap(evidence, settling):
        figures["heap_settled_mib"] = settled
    elif source.tells_settled_heap:
        result.problems.append(f"its settled heap is unknown: {source.why_no_settled_heap}")


def _measure_delivery(params: ExplorationParams, evidence: Evidence, result: Assessment) -> None:
    first_views = {event["bot"]: event["time"] for event in evidence.bot_events("viewed")[::-1]}
    if first_views:
        result.figures["views_s"] = max(first_views.values()) - evidence.spans[JOIN][0]
    before, after = (_last_status(evidence, evidence.spans[p][1]) for p in (STAND, SETTLE))
    for key in ("chunks", "chunk_packets", "chunk_bytes"):
        result.figures[key] = sum(after[key].values())
    result.figures["received_mib"] = sum(after["bytes"].values()) / MIB
    if _last_status(evidence, after["time"] - 0.5)["chunk_packets"] != after["chunk_packets"]:
        result.warnings.append(
            "chunks were still arriving as its memory was read; raise settle_seconds or "
            "step_seconds, or set await_views"
        )
    if (blocks := params.steps * params.step_blocks) < _BLOCKS_THAT_MUST_SHOW_NEW_TERRAIN:
        return
    if stuck := [b for b in params.bots if after["chunks"].get(b) == before["chunks"].get(b)]:
        others = f" (and {len(stuck) - 1} more)" if len(stuck) > 1 else ""
        result.problems.append(f"bot {stuck[0]}{others} got no new chunk in {blocks:g} blocks")


def _last_status(evidence: Evidence, moment: float) -> dict[str, Any]:
    earlier = [event for event in evidence.bot_events("status") if event["time"] <= moment]
    return earlier[-1] if earlier else defaultdict(dict, time=moment)


def _tick_rate(evidence: Evidence, span: Span) -> float | None:
    """TPS from the trace, or else from the status URL, or else from the slowest bot."""
    if len(ticks := evidence.traced("tick").times) and not evidence.server.has_regions:
        return ticks_per_second(ticks, span)
    if len((counts := source_of(evidence.server).series(evidence, TICKS).within(span)).times) > 1:
        return float(np.ptp(counts.values) / np.ptp(counts.times))
    arrivals = defaultdict(list)
    for event in evidence.bot_events("time_packet"):
        if span[0] <= event["time"] <= span[1]:
            arrivals[event["bot"]].append(event["time"])
    rates = (
        TICKS_PER_TIME_PACKET * (len(times) - 1) / (times[-1] - times[0])
        for times in arrivals.values()
        if times[-1] > times[0]
    )
    return min(rates, default=None)
