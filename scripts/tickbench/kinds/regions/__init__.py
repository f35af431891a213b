"""The `regions` kind: how far apart must two players be to tick on threads of their own?

One bot stays while another comes closer in steps. That direction is chosen because regions
merge as soon as their chunks load, but split only some time after they unload.
"""

import math
import time
from typing import Annotated, Self

from pydantic import Field, model_validator

from tickbench.base.settings import Settings
from tickbench.bots.protocols import DEFAULT_CLIENT, ClientName, client_tools, protocol_refusal
from tickbench.bots.swarm import TICKS_PER_TIME_PACKET
from tickbench.kinds import checks as common
from tickbench.kinds.kind import Kind
from tickbench.kinds.measurement import Measurement
from tickbench.kinds.presentation import Presentation
from tickbench.servers.reports import read_reports
from tickbench.servers.server import Server
from tickbench.trials.assessment import Assessment, Metric
from tickbench.trials.evidence import Evidence
from tickbench.trials.session import Session
from tickbench.trials.settings import Checks

_BOTS = ("stays", "approaches")
_APPROACH = "approach"
# Clear of the spawn's own region, and on the edge of a region section.
_Y, _Z = 201, 16_384
_MAX_STEPS = 200
Blocks = Annotated[int, Field(ge=16, le=100_000)]


class RegionsParams(Settings):
    """Two players come closer in steps, until they share a region."""

    max_spacing: Blocks = 3072
    """Where the approach starts, in blocks."""
    min_spacing: Blocks = 256
    """Where the approach ends, in blocks."""
    step: Blocks = 128
    """How far the players come closer in each step, which is the precision of the answer."""
    view_distance: Annotated[int, Field(ge=2, le=32)] = 6
    """The view distance in chunks. It is the simulation distance too."""
    settle_ticks: Annotated[int, Field(ge=20, le=100_000)] = 200
    """Ticks at each step for the rest of the view to load, before the regions are counted."""
    seed: Annotated[int, Field(ge=-(2**63), lt=2**63)] = 20260927
    """The world's seed."""
    client: ClientName | None = None
    """What the bots are: `mineflayer` (the default) or `light`."""

    @property
    def spacings(self) -> range:
        return range(self.max_spacing, self.min_spacing - 1, -self.step)

    @model_validator(mode="after")
    def _check_steps(self) -> Self:
        if not 2 <= len(self.spacings) <= _MAX_STEPS:
            raise ValueError(f"that makes {len(self.spacings)} steps; it needs 2 to {_MAX_STEPS}")
        return self


def _refusal(params: RegionsParams, server: Server) -> str | None:
    if not server.has_regions:
        return f"{server.settings.type} has no regions"
    return protocol_refusal(server, params.client)


def _run(params: RegionsParams, session: Session) -> None:
    distances = dict.fromkeys(("view-distance", "simulation-distance"), params.view_distance)
    session.start_server({"level-seed": params.seed, "difficulty": "peaceful", **distances})
    with session.phase("join"):
        session.join(_BOTS, params.view_distance, params.client)
        session.run_commands("place", [f"gamemode creative {bot}" for bot in _BOTS])
        _go(session, _BOTS[0], 0, params.settle_ticks)
    with session.phase(_APPROACH, session.limits.phase * len(params.spacings)):
        for spacing in params.spacings:
            _go(session, _BOTS[1], spacing, params.settle_ticks)
            session.ask_for_report(f"spacing {spacing}")
    session.stop_server()


def _go(session: Session, bot: str, x: int, settle_ticks: int) -> None:
    swarm = session.swarm
    swarm.order("await_place", bot, x=x, z=_Z, radius=16)
    session.run_commands("place", [f"tp {bot} {x} {_Y} {_Z}"])
    session.wait_for_bots([bot], swarm.placed, "reached their places")
    since, packets = time.time(), math.ceil(settle_ticks / TICKS_PER_TIME_PACKET) + 1
    if not session.wait(
        lambda: swarm.left or swarm.time_packets_since(bot, since) >= packets, session.limits.phase
    ):
        raise session.overdue(f"{settle_ticks} ticks had not passed")


def _assess(params: RegionsParams, evidence: Evidence, checks: Checks) -> Assessment:
    result = Assessment()
    common.check_commands(evidence, result)
    common.check_bots(evidence, evidence.spans[_APPROACH], checks, result)
    apart, together = [], []
    for spacing in params.spacings:
        reports = read_reports(evidence.replies(f"spacing {spacing}"))
        regions = [
            r for each in reports if each["kind"] == "folia_health" for r in each["top_regions"]
        ]
        # Regions that a player has left linger, so only those with players count.
        players = [region["players"] for region in regions if region["players"]]
        if players == [1, 1]:
            apart.append(spacing)
        elif players == [2]:
            together.append(spacing)
        else:
            result.problems.append(
                f"at {spacing} blocks, expected a report of regions holding 2 players, "
                f"but found {sum(players)}"
            )
            return result
    if not apart:
        result.problems.append(f"they shared a region at {params.max_spacing}: raise max_spacing")
    elif not together:
        result.problems.append(f"they were still apart at {min(apart)}: lower min_spacing")
    elif max(together) > min(apart):
        result.problems.append(
            f"they shared a region at {max(together)} but not at {min(apart)}: raise settle_ticks"
        )
    else:
        result.figures = {"split_spacing": min(apart), "merged_spacing": max(together)}
    return result


MEASUREMENT = Measurement(
    params=RegionsParams,
    method_version=1,
    tools=lambda params: client_tools(params.client),
    refusal=_refusal,
    implied=lambda params: {"client": DEFAULT_CLIENT},
    expected_seconds=lambda params, server: (
        20 + (params.settle_ticks / 20 + 2) * (len(params.spacings) + 1)
    ),
    procedure=_run,
    assess=_assess,
    figures=("split_spacing", "merged_spacing"),
    primary=Metric(
        "split_spacing", "apart from, blocks", "splitting distance", "blocks", is_timed=False
    ),
    shown=(Metric("merged_spacing", "together up to, blocks"),),
)
PRESENTATION = Presentation(
    describe=lambda params: (
        f"two players approach from {params.max_spacing:,} to {params.spacings[-1]:,} blocks in "
        f"steps of {params.step}; view distance {params.view_distance}"
    ),
    remark=lambda means: (
        f"kept two players in one region up to {means['merged_spacing']:,.0f} blocks"
    ),
)
KIND = Kind(MEASUREMENT, PRESENTATION)
