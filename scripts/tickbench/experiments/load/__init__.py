"""The `load` kind: how long do ticks take with these players and mobs?"""

from tickbench.experiments.kind import Kind, Metric, Timeline
from tickbench.experiments.load.assess import FIGURES, assess, window_ticks
from tickbench.experiments.load.params import LoadParams
from tickbench.experiments.load.procedure import run_load
from tickbench.report.markdown import number
from tickbench.servers.server import Server

_SECONDS_OF_SET_UP = 8
_KEEPING_UP_TPS = 19


def _refusal(params: LoadParams, server: Server) -> str | None:
    if params.simulation_distance is not None and "simulation_distance" not in server.type.can:
        return f"{server.settings.type} has no simulation distance"
    return None


def _describe(params: LoadParams) -> str:
    players = f"{params.groups} × {params.bots_per_group} bots"
    apart = f" in pens {params.spacing:,} blocks apart" if params.groups > 1 else ""
    return (
        f"{params.mobs:,} × {params.mob} and {players}{apart}; view distance "
        f"{params.view_distance}; {params.warmup_ticks:,} ticks of warm-up, then a window of "
        f"{params.window_seconds:g} s"
    )


def _remark(means: dict[str, float]) -> str:
    verb = "kept up" if means["tps"] >= _KEEPING_UP_TPS else "fell behind"
    return f"{verb} at {number(means['tps'])} TPS on {number(means['cores_busy'])} cores"


LOAD = Kind(
    params=LoadParams,
    method_version=1,
    tools=("bots",),
    refusal=_refusal,
    expected_seconds=lambda params: (
        _SECONDS_OF_SET_UP + params.warmup_ticks / 20 + params.window_seconds
    ),
    procedure=run_load,
    assess=assess,
    figures=FIGURES,
    primary=Metric("mspt_mean", "MSPT mean", "mean tick time", "ms"),
    shown=(
        Metric("tps", "TPS"),
        Metric("client_tps", "TPS at clients"),
        Metric("mspt_p50", "p50"),
        Metric("mspt_p95", "p95"),
        Metric("mspt_p99", "p99"),
        Metric("mspt_max", "max"),
        Metric("instability", "instability"),
        Metric("cores_busy", "cores busy"),
        Metric("bot_cores", "bots' cores"),
        Metric("rss_peak_mib", "peak RSS, MiB"),
        Metric("gc_pause_ms", "GC pauses, ms"),
    ),
    describe=_describe,
    remark=_remark,
    timeline=Timeline("tick time, ms", window_ticks),
)
