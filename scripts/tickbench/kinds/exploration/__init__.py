"""The `exploration` kind: how much memory does a server keep as players spread out?"""

from collections.abc import Sequence

from tickbench.bots.protocols import client_tools, protocol_refusal
from tickbench.kinds.exploration.assess import FIGURES, assess, less_terrain, memory_timeline
from tickbench.kinds.exploration.params import ExplorationParams
from tickbench.kinds.exploration.procedure import run_exploration
from tickbench.kinds.kind import Kind
from tickbench.kinds.measurement import Measurement
from tickbench.kinds.presentation import Breakdown, Presentation, Timeline
from tickbench.servers.server import Server
from tickbench.trials.assessment import Figures, Metric
from tickbench.trials.censuses import CENSUSES
from tickbench.trials.memory import source_of

_SECONDS_OF_SET_UP = 8

_HEAP = Metric("heap_settled_mib", "settled heap, MiB", "settled heap", "MiB", is_timed=False)
_RSS = Metric("rss_settled_mib", "settled RSS, MiB", "settled RSS", "MiB", is_timed=False)


def _primary_among(servers: Sequence[Server]) -> Metric:
    return _HEAP if all(source_of(server).tells_settled_heap for server in servers) else _RSS


def _timeline_of(primary: Metric) -> Timeline:
    heading = "heap with garbage, MiB" if primary is _HEAP else "RSS, MiB"
    return Timeline(heading, lambda evidence: memory_timeline(evidence, primary is _HEAP))


def _refusal(params: ExplorationParams, server: Server) -> str | None:
    for key in ("simulation_distance", "compression_level"):
        if getattr(params, key) is not None and key not in server.type.can:
            return f"{server.settings.type} has no {key.replace('_', ' ')}"
    return protocol_refusal(server, params.client)


def _describe(params: ExplorationParams) -> str:
    players = f"{params.players:,} player{'s' * (params.players > 1)}"
    if params.steps:
        back = ", and back" if params.walks_back else ""
        least = "at least " if params.await_views else ""
        doing = (
            f"going {params.steps:,} steps of {params.step_blocks:g} blocks, "
            f"{least}{params.step_seconds:g} s apart{back}"
        )
    else:
        doing = f"standing for {params.stand_seconds + params.settle_seconds:g} s"
    return f"{players} {doing}; view distance {params.view_distance}; seed {params.seed}"


def _remark(means: Figures) -> str:
    return (
        f"delivered {means['chunks']:,.0f} distinct chunks "
        f"and {means['chunk_bytes']:,.0f} bytes of chunks"
    )


MEASUREMENT = Measurement(
    params=ExplorationParams,
    method_version=1,
    tools=lambda params: client_tools(params.client),
    refusal=_refusal,
    implied=lambda params: {"simulation_distance": params.view_distance},
    expected_seconds=lambda params, server: (
        _SECONDS_OF_SET_UP + params.stand_seconds + params.walking_seconds + params.settle_seconds
    ),
    procedure=run_exploration,
    takes_census=lambda params: params.list_holders,
    assess=assess,
    figures=FIGURES,
    primary=_HEAP,
    primary_among=_primary_among,
    shown=(
        _HEAP,
        Metric("heap_peak_mib", "peak heap, MiB", "peak heap", "MiB", is_timed=False),
        Metric("capacity_peak_mib", "peak capacity, MiB"),
        _RSS,
        Metric("rss_peak_mib", "peak RSS, MiB", "peak RSS", "MiB", is_timed=False),
        Metric("views_s", "initial views, s"),
        Metric("chunks", "distinct chunks"),
        Metric("chunk_bytes", "chunk bytes"),
        Metric("received_mib", "received, MiB"),
        Metric("tps_standing", "TPS, standing"),
        Metric("tps_exploring", "TPS, exploring"),
        Metric("tps_walking_back", "TPS, walking back"),
        Metric("tps_settling", "TPS, settling"),
    ),
    judged_params=frozenset({"chunk_shortfall"}),
    objection=less_terrain,
)
PRESENTATION = Presentation(
    note=(
        "Heap is what is allocated, capacity is what the runtime has reserved for it, and RSS is "
        "what its processes have resident. On the JVM and Node, settled heap is what a full "
        "collection leaves, while peak heap includes garbage. Peaks are sampled, and can miss "
        "spikes. Chunks are summed over the players."
    ),
    describe=_describe,
    remark=_remark,
    timeline_of=_timeline_of,
    breakdown=Breakdown(
        "What holds the heap at the end",
        "MiB",
        lambda evidence: (
            {} if evidence.has(CENSUSES) else source_of(evidence.server).holders(evidence)
        ),
    ),
)
KIND = Kind(MEASUREMENT, PRESENTATION)
