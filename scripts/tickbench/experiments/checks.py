"""Checks and figures that any kind can take from its evidence."""

from collections import defaultdict

from tickbench.bots.swarm import TICKS_PER_TIME_PACKET
from tickbench.config.models import Checks
from tickbench.experiments.kind import Assessment
from tickbench.report.markdown import number
from tickbench.trials.evidence import Evidence, Span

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
)


def check_commands(evidence: Evidence, result: Assessment) -> None:
    refusals: dict[str, list[str]] = defaultdict(list)
    for batch in evidence.batches:
        refusals[batch.purpose] += evidence.dialect.refusals(batch.replies)
    result.problems += [
        f"a command was refused ({purpose:.80}): {messages[0]:.200}"
        for purpose, messages in refusals.items()
        if messages
    ]


def check_bots(evidence: Evidence, window: Span, checks: Checks, result: Assessment) -> None:
    gone = [event for event in evidence.bot_events("left") if event["time"] <= window[1]]
    if gone:
        others = f" (and {len(gone) - 1} more)" if len(gone) > 1 else ""
        result.problems.append(f"bot {gone[0]['bot']}{others} left, {gone[0]['reason']:.200}")

    # A slow server is silent too. But no bot should miss two time packets in a row.
    ticks = evidence.traced("tick")
    silent = {
        bot: span[1] - span[0]
        for bot, span in _longest_silences(evidence, window).items()
        if span[1] - span[0] >= checks.silence_seconds
        and len(ticks.within(span).times) >= 2 * TICKS_PER_TIME_PACKET
        and bot not in {event["bot"] for event in gone}
    }
    if silent:
        bot = max(silent, key=silent.__getitem__)
        others = f" (and {len(silent) - 1} more)" if len(silent) > 1 else ""
        result.problems.append(
            f"bot {bot}{others} went silent: no packet for {silent[bot]:.0f} s "
            "while the server ticked"
        )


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


def measure_usage(evidence: Evidence, window: Span, checks: Checks, result: Assessment) -> None:
    server, bots, harness, machine = (
        evidence.cores_busy(f"{who}_cpu_s", window)
        for who in ("server", "bots", "harness", "machine")
    )
    foreign = max(0, machine - server - bots - harness)
    result.figures |= {
        "cores_busy": server,
        "bot_cores": bots,
        "harness_cores": harness,
        "foreign_cores": foreign,
        "rss_peak_mib": evidence.sampled("server_rss_mib").within(window).values.max(initial=0),
    }
    if len(evidence.traced("tick").times):
        pauses = evidence.traced("gc_pause").within(window).values
        result.figures |= {
            "gc_pauses": len(pauses),
            "gc_pause_ms": pauses.sum(),
            "gc_pause_max_ms": pauses.max(initial=0),
        }
    if len(heap := evidence.traced("heap").within(window).values):
        result.figures["heap_after_gc_mib"] = heap.max()
    if bots > checks.bot_cores:
        result.warnings.append(
            f"the bots were saturated at {number(bots)} cores, and may have held the server back; "
            "use fewer bots or mobs in view"
        )
    if foreign > checks.foreign_cores:
        result.warnings.append(
            f"other programs used {number(foreign)} cores during the window; close them and retry"
        )
