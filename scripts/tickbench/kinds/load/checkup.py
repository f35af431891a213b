"""A small load as a first contact with a server."""

from collections.abc import Iterator, Mapping

from tickbench.bots.protocols import protocol_refusal
from tickbench.kinds.load.assess import Judge
from tickbench.kinds.load.groups import placement_for
from tickbench.kinds.load.params import LoadParams
from tickbench.kinds.measurement import Checkup
from tickbench.servers.server import Server
from tickbench.trials.evidence import FORCE_LOAD, Evidence
from tickbench.trials.settings import Checks

_PHASES = {
    "start": "it starts, and says that it is ready",
    "prepare": "its console answers",
    FORCE_LOAD: "its places can be kept loaded",
    "join": "bots can join",
    "place": "bots can be teleported, and get their chunks",
    "terrain": "it sends the terrain around them",
    "window": "it keeps ticking",
    "stop": "it stops when asked",
}
_NEEDING_A_CONSOLE = {"prepare", "place", "stop"}
_SMALL_LOAD = {"groups": 2, "bots_per_group": 1, "spacing": 2560, "view_distance": 3}
_AS_PLANNED = (
    *("client", "view_distance", "simulation_distance", "seed", "cores", "profile"),
    *("mob", "difficulty", "pen_size", "setup_commands", "repeat_commands", "repeat_ticks"),
    *("bots_on", "dimensions", "gamemode", "far_from_spawn"),
)


def _params(server: Server, planned: Mapping[str, object]) -> dict[str, object]:
    load: dict[str, object] = {"warmup_ticks": 60, "window_seconds": 6}
    load |= {"mobs": 20 * server.has_console, **placement_for([server])}
    if isinstance(positions := planned.get("positions"), list):
        load |= {"positions": positions[:2], "groups": len(positions[:2]), "mobs": 0}
    if not planned and protocol_refusal(server, None):
        load |= {"client": "light"}
    return {**_SMALL_LOAD, **load, **{key: planned[key] for key in _AS_PLANNED if key in planned}}


def _phases(server: Server, params: LoadParams) -> dict[str, str]:
    lacking = {FORCE_LOAD} if params.has_bots else {"join", "place", "terrain"}
    lacking |= set() if server.has_console else _NEEDING_A_CONSOLE
    return {phase: shown for phase, shown in _PHASES.items() if phase not in lacking}


def _steps(params: LoadParams, evidence: Evidence, checks: Checks) -> Iterator[tuple[str, str]]:
    # Drift and a busy machine say nothing about the server.
    lenient = dict.fromkeys(("drift", "foreign_cores", "steal_cores", "bot_cores"), float("inf"))
    judge = Judge(params, evidence, checks.model_copy(update=lenient))
    for assumption, step in judge.steps().items():
        step()
        yield assumption, "; ".join(judge.result.problems + judge.result.warnings)
        judge.result.problems.clear()
        judge.result.warnings.clear()


CHECKUP = Checkup(_params, _phases, _steps)
