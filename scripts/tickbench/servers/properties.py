"""server.properties for a trial."""

from collections.abc import Mapping
from pathlib import Path

from tickbench.base.properties import format_properties, read_properties_file

WORLD_FOLDER = "world"
COMPRESSION = "network-compression-threshold"
COMPRESSION_LEVEL = "network-compression-level"  # not vanilla's: only drivers read it
PROPERTIES_FILE = "server.properties"

# Offline mode lets anyone join under an operator's name, hence loopback. The secrets of a
# user's own folder are blanked because this file is kept as evidence.
_FIXED = {
    "server-ip": "127.0.0.1",
    "online-mode": "false",
    "enforce-secure-profile": "false",
    "enable-query": "false",
    "enable-rcon": "false",
    "rcon.password": "",
    "management-server-enabled": "false",
    "management-server-secret": "",
    "management-server-tls-keystore-password": "",
    "white-list": "false",
}
_DEFAULTS = {
    "allow-flight": "true",  # bots hover while chunks load
    "broadcast-console-to-ops": "false",
    "enforce-whitelist": "false",
    "gamemode": "creative",
    "max-tick-time": "-1",  # a collapsed server is a finding, not a crash
    "op-permission-level": "4",
    "pause-when-empty-seconds": "0",
    "player-idle-timeout": "0",
    "rate-limit": "0",
    "resource-pack": "",  # bots would never answer the offer
    "spawn-protection": "0",
}
OWN_PROPERTIES = _DEFAULTS | _FIXED
# For what a user's kind leaves unsaid. Not every server has defaults of its own.
_AS_VANILLA = {
    "difficulty": "easy",
    "level-name": WORLD_FOLDER,
    "max-players": "20",
    "view-distance": "10",
}
FROM_THE_TRIAL = {
    "difficulty",
    "level-name",
    "level-seed",
    "max-players",
    "server-port",
    "simulation-distance",
    "view-distance",
}
MANAGED_KEYS = _FIXED.keys() | FROM_THE_TRIAL


def own_properties(reads_tick_bean: bool) -> dict[str, str]:
    return OWN_PROPERTIES | ({"enable-jmx-monitoring": "true"} if reads_tick_bean else {})


def read_properties(folder: Path) -> dict[str, str]:
    return read_properties_file(folder / PROPERTIES_FILE)


def write_properties(folder: Path, chosen: Mapping[str, object]) -> None:
    """Writes server.properties, on top of the user's own if the folder is a copy."""
    # A user's kind may choose no seed, and its repeats must still get the same terrain.
    values = {**_AS_VANILLA, **read_properties(folder), "level-seed": 1, **chosen}
    text = format_properties(dict(sorted(values.items())))
    (folder / PROPERTIES_FILE).write_text(text, encoding="utf-8")
