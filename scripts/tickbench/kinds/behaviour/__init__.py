"""The `behaviour` kind: does the game still do what the baseline's does, and as promptly?"""

from tickbench.bots.protocols import DEFAULT_CLIENT, client_tools, protocol_refusal
from tickbench.kinds.behaviour.assess import assess, doubt, objection
from tickbench.kinds.behaviour.params import BUILT_IN, BehaviourParams, Scenario
from tickbench.kinds.behaviour.procedure import run_behaviour
from tickbench.kinds.kind import Kind
from tickbench.kinds.measurement import Measurement
from tickbench.kinds.presentation import Presentation
from tickbench.servers.server import Server
from tickbench.trials.assessment import Figures, Metric

_SECONDS_BESIDES_IDLING = 25


def _refusal(params: BehaviourParams, server: Server) -> str | None:
    if not server.has_console:
        return "scenarios are made of commands, and it has no console"
    return protocol_refusal(server, params.client)


def _remark(means: Figures) -> str:
    times = [
        f"{column.removesuffix('_ticks').replace('_', ' ')} in {ticks:,.0f}"
        for column, ticks in sorted(means.items())
        if column.endswith("_ticks")
    ]
    met = f"met {means['scenarios_met']:.3g} of {means['scenarios_run']:.0f} scenarios"
    return f"{met} ({', '.join(times)} ticks)" if times else met


MEASUREMENT = Measurement(
    params=BehaviourParams,
    method_version=2,
    tools=lambda params: client_tools(params.client),
    refusal=_refusal,
    implied=lambda params: {"client": DEFAULT_CLIENT},
    expected_seconds=lambda params, server: _SECONDS_BESIDES_IDLING + params.idle_ticks / 20,
    procedure=run_behaviour,
    assess=assess,
    figures=(
        *("scenarios_run", "scenarios_met", "ticks_mean"),
        *(scenario.column for scenario in BUILT_IN.values()),
    ),
    primary=Metric("ticks_mean", "mean response, ticks", "mean response", "ticks"),
    shown=(
        Metric("scenarios_met", "scenarios met"),
        *(Metric(each.column, f"{name}, ticks") for name, each in BUILT_IN.items()),
    ),
    judged_params=frozenset({"slower_by_ticks"}),
    objection=objection,
    doubt=doubt,
    is_check=True,
    nested={"One of a `behaviour` experiment's `scenarios`": Scenario},
)
PRESENTATION = Presentation(
    describe=lambda params: (
        f"{', '.join(each.name for each in params.scenarios)}; each is triggered after "
        f"{params.idle_ticks:,} idle ticks, and must be met within {params.within_ticks:,}"
    ),
    remark=_remark,
)
KIND = Kind(MEASUREMENT, PRESENTATION)
