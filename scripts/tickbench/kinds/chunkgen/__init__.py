"""The `chunkgen` kind: how fast is a square of new terrain generated?"""

from tickbench.base.words import number
from tickbench.kinds.checks import cores_refusal
from tickbench.kinds.chunkgen.assess import FIGURES, assess, progress
from tickbench.kinds.chunkgen.params import ChunkgenParams, chunks_in
from tickbench.kinds.chunkgen.parity import PARITY_SHEET
from tickbench.kinds.chunkgen.procedure import run_chunkgen
from tickbench.kinds.chunkgen.section import parity_section
from tickbench.kinds.kind import Kind
from tickbench.kinds.measurement import Measurement
from tickbench.kinds.presentation import Presentation, Timeline
from tickbench.servers.server import Server
from tickbench.trials.assessment import Metric

_SECONDS_OF_SET_UP = 5
# Guesses in chunks a second, saving included. The last two follow Tsuruta (2026).
_HOST_RATE, _PARALLEL_RATE, _VANILLA_RATE = 500, 250, 15


def _refusal(params: ChunkgenParams, server: Server) -> str | None:
    if "chunky" not in server.type.can and not server.has_addon("chunky"):
        return "it needs Chunky among its mods or plugins"
    if server.settings.world or server.settings.folder:
        return "it has a world of its own, and generation needs a new one"
    return cores_refusal(params.cores, server)


def _describe(params: ChunkgenParams) -> str:
    others = "".join(f", {seed} for {name}" for name, seed in (params.server_seeds or {}).items())
    warmup = f"{chunks_in(params.warmup_radius):,} chunks of" if params.warmup_radius else "no"
    return (
        f"{chunks_in(params.radius):,} chunks (radius {params.radius:,} blocks) from seed "
        f"{params.seed}{others}, after {warmup} warm-up"
    )


def _expected_seconds(params: ChunkgenParams, server: Server) -> float:
    chunks = chunks_in(params.radius) + chunks_in(params.warmup_radius)
    if not server.type.needs_eula:
        return _SECONDS_OF_SET_UP + chunks / _HOST_RATE
    is_parallel = server.has_addon("c2me") or "parallel_generation" in server.type.can
    return _SECONDS_OF_SET_UP + chunks / (_PARALLEL_RATE if is_parallel else _VANILLA_RATE)


def _remark(means: dict[str, float]) -> str:
    return (
        f"kept {number(means['cores_busy'])} cores busy and took "
        f"{number(means['save_s'])} s to save and stop"
    )


MEASUREMENT = Measurement(
    params=ChunkgenParams,
    method_version=1,
    keeps_world=lambda params: params.share,
    refusal=_refusal,
    expected_seconds=_expected_seconds,
    procedure=run_chunkgen,
    assess=assess,
    figures=FIGURES,
    primary=Metric(
        "chunks_per_second", "chunks/s", "generation rate", "chunks/s", lower_is_better=False
    ),
    shown=(
        Metric("generation_s", "generation, s"),
        Metric("save_s", "save and stop, s"),
        Metric("cores_busy", "cores busy"),
        Metric("cpu_s_per_chunk", "CPU s per chunk", "CPU time per chunk", "s"),
        Metric("chunks_on_disk", "full chunks on disk"),
        Metric("rss_peak_mib", "peak RSS, MiB"),
        Metric("gc_pause_ms", "GC pauses, ms"),
    ),
)
PRESENTATION = Presentation(
    describe=_describe,
    remark=_remark,
    timeline=Timeline("chunks generated", progress),
    appendix=parity_section,
    sheets=(PARITY_SHEET,),
)
KIND = Kind(MEASUREMENT, PRESENTATION)
