"""The `load` kind: how long do ticks take with these players and mobs?"""

import math
from collections.abc import Callable, Sequence

from tickbench.base.words import number
from tickbench.bots.protocols import client_tools
from tickbench.bots.remote import BotMachine
from tickbench.kinds.kind import Kind
from tickbench.kinds.load import latency
from tickbench.kinds.load.assess import FIGURES, HEAP, PACKETS, assess
from tickbench.kinds.load.checkup import CHECKUP
from tickbench.kinds.load.groups import placement_for
from tickbench.kinds.load.params import LoadParams
from tickbench.kinds.load.procedure import run_load
from tickbench.kinds.load.recipes.model import LoadEntry, LoadProof, LoadRecipe
from tickbench.kinds.load.refusals import metric_refusal, refusal
from tickbench.kinds.load.ticks import KEEPING_UP_TPS, WORST_GROUP_MSPT, window_pauses, window_ticks
from tickbench.kinds.measurement import Measurement
from tickbench.kinds.presentation import Presentation, Sheet, Timeline
from tickbench.kinds.section import Section
from tickbench.kinds.study import Study
from tickbench.servers.jvm_flags import collector_of
from tickbench.servers.server import Server
from tickbench.trials.assessment import Figures, Metric

_SECONDS_OF_SET_UP = 8
_MS_PER_TICK = 50
_IDLE_CPU_MS_PER_TICK = 2
_FAR_FEWER_PACKETS = 0.15
_CONCURRENT_COLLECTORS = {"Z", "Shenandoah"}
_OF_RARE_EVENTS = {"mspt_p99", "gc_pause_ms"}

_TRACED = Metric(
    "mspt_mean", "MSPT mean", "mean tick time", "ms", needs_trace=True, is_mean_tick=True
)
_REPORTED = Metric("own_mspt", "MSPT, server's own", "self-reported tick time", "ms")
_WORST_GROUP = Metric(
    "client_tps",
    "TPS, worst group",
    "worst group's tick rate",
    "TPS",
    lower_is_better=False,
    saturates_at=KEEPING_UP_TPS,
)
_WORST_GROUPS_TICK = Metric(
    WORST_GROUP_MSPT, "MSPT, worst group", "worst group's tick time", "ms", is_mean_tick=True
)


def _primary_among(servers: Sequence[Server]) -> Metric:
    """The best measure that all of them share. Pooled ticks would hide a stalled region."""
    if any(server.has_regions for server in servers):
        are_timed = all(s.report_commands or (s.is_traced and not s.has_regions) for s in servers)
        return _WORST_GROUPS_TICK if are_timed else _WORST_GROUP
    if all(server.is_traced for server in servers):
        return _TRACED
    return _REPORTED if all(server.report_commands for server in servers) else _WORST_GROUP


def _obstacle_to_turns(params: LoadParams, server: Server, long_runs: list[Figures]) -> str | None:
    if server.type.reads_the_clock:
        return f"{server.name} would take a pause for being late, and put off saving and unloading"
    if server.own_addons_key:
        return f"a plugin of {server.name} may wait in a tick, and a wait runs on during a pause"
    if set(collector_of(server.jvm_flags)) & _CONCURRENT_COLLECTORS:
        return f"the collector of {server.name} works between ticks, when a server is paused"
    if params.profile and server.type.platform == "node":
        return "Node's profiler would count the pauses"
    if "exploring" in params.roles:
        return "terrain is made between the ticks, which is when a server is paused"
    if params.cores:
        return "'cores' pins one server at a time"
    return None if server.is_steady else _work_that_pauses_would_skew(server, long_runs)


def _work_that_pauses_would_skew(server: Server, long_runs: list[Figures]) -> str | None:
    if not long_runs:
        return f"no long run shows that {server.name} never waits in a tick"
    for figures in long_runs:
        tick, cpu = figures.get("mspt_mean", math.inf), figures.get("cpu_ms_per_tick", 0)
        if tick > cpu:
            return "a long run shows that ticks wait, and a wait runs on during a pause"
        if cpu > 2 * tick + _IDLE_CPU_MS_PER_TICK:
            return "a long run shows much work on other threads, which pauses would cut"
    return None


def _less_movement(params: LoadParams, own: Figures, baseline: Figures) -> str | None:
    """Mobs that think less often pass every count, but they move less."""
    if not (params.mobs or params.loads) or not baseline.get(PACKETS) or PACKETS not in own:
        return None
    if (fewer := 1 - own[PACKETS] / baseline[PACKETS]) < _FAR_FEWER_PACKETS:
        return None
    return (
        f"Its players got {fewer:.0%} fewer packets a tick, so its mobs move less or are shown "
        "less often. Judge whether that is the same game."
    )


def _expected_seconds(params: LoadParams, server: Server) -> float:
    before = max(_SECONDS_OF_SET_UP + params.warmup_ticks / 20, params.age_seconds or 0)
    return before + params.window_seconds


def _defaults_among(metric: Metric, servers: Sequence[Server]) -> dict[str, object]:
    return placement_for(servers) | ({"collect": True} if metric.column == HEAP else {})


def _auto_params(metric: Metric, servers: Sequence[Server]) -> dict[str, object]:
    # Half the scatter belongs to each process, so our hosts, which start fast, get short rounds.
    are_ours = all(server.is_steady for server in servers)
    window = {} if metric.column in _OF_RARE_EVENTS else {"window_seconds": 6 if are_ours else 10}
    # A server's own figures count the pauses, and a rate is unsure within a short turn.
    counts_pauses = metric in (_REPORTED, _WORST_GROUP, _WORST_GROUPS_TICK)
    turns = {} if counts_pauses else {"turns": True, **window}
    if metric.column in latency.METRICS:
        turns = {} if metric.column.endswith("p99") else {"window_seconds": 20}
    # Compiled code is thrown away at each rare branch's first use. A sprint gets that over with.
    ticks = (800 if are_ours else 1600) if all(server.can_sprint for server in servers) else 600
    return {"warmup": "settled", "warmup_ticks": ticks, **turns}


def _describe(params: LoadParams) -> str:
    players = f"{params.groups} × {params.bots_per_group} {params.activity_in_effect} bots"
    if isinstance(params.activity, dict):
        players = f"{params.groups} × {params.bots_per_group} bots ({params.activity_in_effect})"
    players += " in survival mode" if params.is_survival else ""
    players += " from another machine" if params.bots_on else ""
    players = players if params.has_bots else "no bots"
    apart = f" {params.spacing:,} blocks apart" if params.groups > 1 else ""
    if params.positions:
        load = f"{players} at given positions, among the world's own mobs"
    elif "exploring" in params.roles:
        load = f"{players}{apart}"
    else:
        load = f"{params.contents} and {players}{apart and f' in pens{apart}'}"
    if params.dimensions:
        places = (each.removeprefix("the_") for each in dict.fromkeys(params.dimensions))
        load += f", in the {' and the '.join(places)}"
    if params.repeat_commands:
        load += f", with a command every {params.repeat_ticks or 20:,} ticks"
    more = " or more, until settled" if params.warmup == "settled" else ""
    turns = ", in turns where they can be taken" if params.turns else ""
    return (
        f"{load}; view distance {params.view_distance}; {params.warmup_ticks:,} ticks of warm-up"
        f"{more}, then a window of {params.window_seconds:g} s{turns}"
    )


def _remark(means: dict[str, float]) -> str:
    verb = "kept up" if means["tps"] >= KEEPING_UP_TPS else "fell behind"
    regions = f" (regions: {means['regions']:.3g})" if "regions" in means else ""
    return f"{verb} at {number(means['tps'])} TPS on {number(means['cores_busy'])} cores{regions}"


MEASUREMENT = Measurement(
    params=LoadParams,
    method_version=2,
    tools=lambda params: client_tools(params.client),
    refusal=refusal,
    metric_refusal=metric_refusal,
    nested={
        "`params.bots_on`": BotMachine,
        "`params.loads`": LoadEntry,
        "A load's file": LoadRecipe,
        "A load's `proofs`": LoadProof,
    },
    expected_seconds=_expected_seconds,
    procedure=run_load,
    assess=assess,
    figures=FIGURES,
    primary=_TRACED,
    primary_among=_primary_among,
    if_saturated=_WORST_GROUPS_TICK,
    shown=(
        _TRACED,
        Metric("mspt_p50", "p50", "p50 tick time", "ms", needs_trace=True),
        Metric("mspt_p95", "p95", "p95 tick time", "ms", needs_trace=True),
        Metric("mspt_p99", "p99", "p99 tick time", "ms", needs_trace=True),
        Metric("mspt_max", "max"),
        Metric("cpu_ms_per_tick", "CPU per tick, ms", "CPU time per tick", "ms"),
        Metric("main_thread_ms_per_tick", "main thread, ms", "main thread's CPU per tick", "ms"),
        _REPORTED,
        Metric("tps", "TPS"),
        _WORST_GROUP,
        _WORST_GROUPS_TICK,
        Metric("own_tps", "TPS, server's own"),
        Metric("regions", "regions"),
        Metric("worst_region_tps", "TPS, worst region"),
        Metric("median_region_tps", "TPS, median region"),
        *latency.METRICS.values(),
        Metric(PACKETS, "packets a tick"),
        Metric("new_chunks", "new chunks received"),
        Metric("instability", "instability"),
        Metric("cores_busy", "cores busy"),
        Metric("bot_cores", "bots' cores"),
        Metric("rss_peak_mib", "peak RSS, MiB"),
        Metric(HEAP, "heap, MiB", "heap after collection", "MiB", is_timed=False),
        Metric("gc_pause_ms", "GC pauses, ms", "time in GC pauses", "ms"),
        Metric("core_speed", "core's speed"),
    ),
    judged_params=frozenset({"expect_regions"}),
    implied=LoadParams.implied,
    is_profiled=lambda params: bool(params.profile),
    takes_turns=lambda params: params.turns,
    obstacle_to_turns=_obstacle_to_turns,
    long_run=LoadParams.long_run,
    defaults_among=_defaults_among,
    auto_params=_auto_params,
    checkup=CHECKUP,
)
PRESENTATION = Presentation(
    describe=_describe,
    remark=_remark,
    contrast=_less_movement,
    timeline=Timeline("tick time, ms", window_ticks, _MS_PER_TICK, window_pauses),
)
KIND = Kind(MEASUREMENT, PRESENTATION)


def presented_by(section: Callable[[Study], Section], sheet: Sheet) -> Presentation:
    """The presentation of a search whose trials are loads."""
    timeline = PRESENTATION.timeline
    return Presentation(describe=_describe, timeline=timeline, section=section, sheets=(sheet,))
