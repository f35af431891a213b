"""Checks and figures that any kind can take from its evidence."""

from collections import defaultdict
from collections.abc import Container
from typing import Any

import numpy as np

from tickbench.base.machine import usable_cores
from tickbench.base.words import number
from tickbench.bots.swarm import TICKS_PER_TIME_PACKET
from tickbench.servers.server import Server
from tickbench.system.cores import CAN_PIN, Allotment
from tickbench.trials.assessment import Assessment, Figures
from tickbench.trials.evidence import BOT_LOG, TRIED_REPORT, Evidence, Span
from tickbench.trials.settings import Checks

_SILENCE_SECONDS_WITHOUT_TICKS = 60  # four keep-alives
_PINNING_TOLERANCE = 1.1  # CPU time is counted in coarse steps
USAGE_FIGURES = (
    "cores_busy",
    "bot_cores",
    "harness_cores",
    "foreign_cores",
    "rss_peak_mib",
    "heap_after_gc_mib",
    "gc_pauses",
    "gc_pause_ms",
    "gc_pause_max_ms",
    "steal_cores",
    "core_speed",
)


def cores_refusal(cores: int | None, server: Server) -> str | None:
    if not cores:
        return None
    if server.container and server.container.cpus:
        return "its container has 'cpus' of its own, so 'cores' cannot pin it"
    if not CAN_PIN:
        return "this system cannot pin a process to cores"
    if cores > usable_cores():
        return f"it asks for {cores} cores, and this machine has {usable_cores()}"
    return None


def check_pinning(cores: Allotment, result: Assessment) -> None:
    """Checks that the server kept to its cores, since it can change its own affinity."""
    busy, given = result.figures.get("cores_busy", 0), len(cores.server)
    if busy > given * _PINNING_TOLERANCE:
        result.problems.append(f"it was pinned to {given} cores, but kept {number(busy)} busy")


def check_commands(evidence: Evidence, result: Assessment) -> None:
    refusals: dict[str, list[str]] = defaultdict(list)
    for batch in (each for each in evidence.batches if each.purpose != TRIED_REPORT):
        refusals[batch.purpose] += filter(evidence.dialect.is_refusal, batch.replies)
    result.problems += [
        f"a command was refused ({purpose:.80}): {messages[0]:.200}"
        for purpose, messages in refusals.items()
        if messages
    ]


def departures(evidence: Evidence, window: Span, rejoiners: Container[str]) -> list[dict[str, Any]]:
    """The `left` events, up to the window's end, of bots that were meant to stay."""
    return [
        event
        for event in evidence.bot_events("left")
        if event["time"] <= window[1]
        and not (event["bot"] in rejoiners and event["reason"] == "as ordered")
    ]


def check_bots(
    evidence: Evidence,
    window: Span,
    checks: Checks,
    result: Assessment,
    rejoiners: Container[str] = (),
) -> None:
    gone = departures(evidence, window, rejoiners)
    if gone:
        others = f" (and {len(gone) - 1} more)" if len(gone) > 1 else ""
        result.problems.append(f"bot {gone[0]['bot']}{others} left, {gone[0]['reason']:.200}")

    silent = {
        bot: span[1] - span[0]
        for bot, span in _longest_silences(evidence, window).items()
        if _is_too_long(evidence, span, checks)
        and bot not in {event["bot"] for event in gone}
        and bot not in rejoiners
    }
    if silent:
        bot = max(silent, key=silent.__getitem__)
        others = f" (and {len(silent) - 1} more)" if len(silent) > 1 else ""
        result.problems.append(f"bot {bot}{others} went silent: no packet for {silent[bot]:.0f} s")


def _is_too_long(evidence: Evidence, silence: Span, checks: Checks) -> bool:
    """Whether a silence is too long even for a slow server: no bot should miss two time packets."""
    seconds = evidence.own_seconds(silence)
    if evidence.server.has_regions or not evidence.server.is_traced:
        # The ticks of the bot's own surroundings are unknown.
        return seconds >= max(checks.silence_seconds, _SILENCE_SECONDS_WITHOUT_TICKS)
    ticks = len(evidence.traced("tick").within(silence).times)
    return seconds >= checks.silence_seconds and ticks >= 2 * TICKS_PER_TIME_PACKET


def _longest_silences(evidence: Evidence, window: Span) -> dict[str, Span]:
    start, end = window
    heard = {event["bot"]: [start] for event in evidence.bot_events("joined")}
    before: dict[str, int] = {}
    for status in evidence.bot_events("status"):
        for bot, packets in status["packets"].items():
            if start < status["time"] < end and packets != before.get(bot) and bot in heard:
                heard[bot].append(status["time"])
        before = status["packets"]
    return {
        bot: max(zip(times, [*times[1:], end], strict=True), key=lambda gap: gap[1] - gap[0])
        for bot, times in heard.items()
    }


def are_bots_saturated(figures: Figures, checks: Checks) -> bool:
    return figures["bot_cores"] > checks.bot_cores * figures.get("bot_processes", 1)


def foreign_cores(evidence: Evidence, span: Span) -> float:
    """The cores that other programs kept busy."""
    ours = ["server", "bots", "harness", *["partners"] * (len(evidence.pauses) > 0)]
    used = sum(evidence.cores_busy(f"{who}_cpu_s", span) for who in ours)
    return max(0, evidence.cores_busy("machine_cpu_s", span) - used)


def measure_usage(evidence: Evidence, window: Span, checks: Checks, result: Assessment) -> None:
    server, bots, harness = (
        evidence.cores_busy(f"{who}_cpu_s", window) for who in ("server", "bots", "harness")
    )
    foreign = foreign_cores(evidence, window)
    statuses = evidence.bot_events("status") if evidence.has(BOT_LOG) else []
    if statuses and evidence.bot_events("pong"):  # they are elsewhere, and the samples are of ssh
        times, used = ([each[key] for each in statuses] for key in ("time", "cpu_s"))
        bots = float(np.diff(np.interp(window, times, used))[0]) / (window[1] - window[0])
    if (processes := statuses[-1].get("processes", 1) if statuses else 1) > 1:
        result.figures["bot_processes"] = processes
    result.figures |= {
        "cores_busy": server,
        "bot_cores": bots,
        "harness_cores": harness,
        "foreign_cores": foreign,
        "rss_peak_mib": evidence.sampled("server_rss_mib").within(window).values.max(initial=0),
    }
    if evidence.has_sampled("core_speed"):
        speeds = evidence.sampled("core_speed").within(window).values
        result.figures["steal_cores"] = steal = evidence.cores_busy("steal_s", window)
        result.figures |= {"core_speed": speeds.mean()} if len(speeds) else {}
        if steal > checks.steal_cores:
            result.warnings.append(
                f"this virtual machine's host withheld {number(steal)} cores during the window"
            )
    if evidence.has_trace:
        pauses = evidence.durations(evidence.traced("gc_pause").within(window))
        result.figures |= {
            "gc_pauses": len(pauses),
            "gc_pause_ms": pauses.sum(),
            "gc_pause_max_ms": pauses.max(initial=0),
        }
    if len(heap := evidence.traced("heap").within(window).values):
        result.figures["heap_after_gc_mib"] = heap.max()
    if are_bots_saturated(result.figures, checks):
        result.warnings.append(
            f"the bots were saturated at {number(bots)} cores, and may have held the server back; "
            "use fewer bots or mobs in view"
        )
    if foreign > checks.foreign_cores:
        result.warnings.append(
            f"other programs used {number(foreign)} cores during the window; close them and retry"
        )
