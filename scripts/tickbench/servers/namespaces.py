"""Spells commands so that they reach the game, and not a plugin's command of the same name."""

import re

from tickbench.servers.server import Server
from tickbench.servers.versions import is_at_least

_AS_TYPED = "/"
_GAME_COMMAND = re.compile(
    "(advancement|attribute|bossbar|clear|clone|damage|data|datapack|defaultgamemode|deop"
    "|difficulty|effect|enchant|execute|experience|fill|fillbiome|forceload|function|gamemode"
    "|gamerule|give|item|kick|kill|list|locate|loot|me|msg|op|particle|place|playsound|random"
    "|recipe|ride|rotate|save-all|save-off|save-on|say|schedule|scoreboard|seed|setblock"
    "|setworldspawn|spawnpoint|spectate|spreadplayers|stop|stopsound|summon|tag|team|teleport|tell"
    "|tellraw|tick|time|title|tp|trigger|weather|worldborder|xp)( |$)"
)
# It passes over quoted text, where "run" is only a word.
_UP_TO_RUN = re.compile(
    r"""(minecraft:)?execute(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^"'])*? run """
)


def as_typed(command: str) -> str:
    """Marks a user's command, which gets no namespace, even after an `execute ... run` of ours."""
    return _AS_TYPED + command


def spelled_for(server: Server | None, command: str) -> str:
    """The command without that mark, and with the namespaces that the server needs."""
    has_namespace = bool(server and "namespaced_commands" in server.type.can)
    spelled = ""
    while not command.startswith(_AS_TYPED):
        spelled += "minecraft:" if has_namespace and _GAME_COMMAND.match(command) else ""
        if not (wrapper := _UP_TO_RUN.match(command)):
            break
        spelled, command = spelled + wrapper[0], command[wrapper.end() :]
        has_namespace &= bool(server and _plugins_follow_run(server))
    return spelled + command.removeprefix(_AS_TYPED)


def _plugins_follow_run(server: Server) -> bool:
    """Whether a plugin's command may follow `execute run`. On Spigot and older Paper none may."""
    is_spigot = server.type.addons is not None and server.type.addons.loader == "spigot"
    return not is_spigot and is_at_least(server.minecraft, "1.20.6")
