"""Why a server cannot take a load, or a figure cannot decide on it."""

from tickbench.bots.protocols import can_play, protocol_refusal
from tickbench.bots.remote import lacks_ssh
from tickbench.kinds.checks import cores_refusal
from tickbench.kinds.load import latency
from tickbench.kinds.load.params import LoadParams
from tickbench.kinds.pens import OVERWORLD
from tickbench.servers.recordings import profile_file
from tickbench.servers.server import Server
from tickbench.servers.versions import is_at_least
from tickbench.trials.assessment import Metric

_PLAYING = {"building", "fighting", "chatting"}


def refusal(params: LoadParams, server: Server) -> str | None:
    if params.simulation_distance is not None and "simulation_distance" not in server.type.can:
        return f"{server.settings.type} has no simulation distance"
    if params.profile and not profile_file(server.type):
        return "only servers on the JVM or on Node can be profiled"
    commands = params.setup_commands or params.repeat_commands
    commanded = params.mobs or commands or params.positions or params.loads or params.is_survival
    if not server.has_console and commanded:
        return "with no console its bots can only wander at spawn: set 'mobs: 0' or 'console: true'"
    if not params.has_bots:
        can_do_without = server.can_tell_game_time and server.is_traced
        if not can_do_without or server.type.commands_from != "console":
            return "'client: none' needs traced ticks, and a console that can reach the world"
        return _lacking_mechanics(params, server) or cores_refusal(params.cores, server)
    if params.bots_on and lacks_ssh():
        return "'bots_on' needs ssh, which is not on this machine's PATH"
    if _PLAYING & set(params.roles) and not can_play(server, params.bots_client):
        return (
            f"the light client lacks the packets to build, fight or chat on {server.minecraft}. "
            "Name the game's report under the server's 'protocol': see docs/reference/clients.md"
        )
    return (
        _lacking_mechanics(params, server)
        or cores_refusal(params.cores, server)
        or protocol_refusal(server, params.bots_client)
    )


def _lacking_mechanics(params: LoadParams, server: Server) -> str | None:
    needs: dict[str, str] = {r: f"{r} bots" for r in params.roles if r in ("building", "fighting")}
    if set(params.dimensions or []) - {OVERWORLD}:
        needs["dimensions"] = "groups outside the overworld"
    for name in params.load_counts:
        recipe = params.recipes[name]
        if not is_at_least(server.minecraft, recipe.minecraft):
            return f"the load '{name}' is written for Minecraft {recipe.minecraft} and later"
        packs = ["datapacks"] if recipe.digest else []
        needs |= dict.fromkeys([*recipe.needs, *packs], f"the load '{name}'")
    for mechanic in (each for each in needs if each not in server.type.mechanics):
        return (
            f"its type has no '{mechanic}' among its 'mechanics', as needed for {needs[mechanic]}"
        )
    return None


def metric_refusal(params: LoadParams, metric: Metric) -> str | None:
    if not params.has_bots and metric.column in ("client_tps", "worst_group_mspt"):
        return "is measured by bots, and 'client: none' has none"
    if metric.column not in latency.METRICS:
        return None
    if (activity := latency.activity_for(metric.column)) not in params.roles:
        return f"needs bots that are {activity}: set 'activity'"
    return "cannot be measured in 'turns', whose pauses it would count" if params.turns else None
