"""server.properties for a trial."""

from collections.abc import Mapping

WORLD_FOLDER = "world"

# Offline mode lets anyone join under an operator's name, hence loopback.
_FIXED = {
    "server-ip": "127.0.0.1",
    "online-mode": "false",
    "enforce-secure-profile": "false",
    "enable-query": "false",
    "enable-rcon": "false",
    "white-list": "false",
    "level-name": WORLD_FOLDER,
}
_DEFAULTS = {
    "allow-flight": "true",  # bots hover while chunks load
    "broadcast-console-to-ops": "false",
    "enforce-whitelist": "false",
    "gamemode": "creative",
    "max-tick-time": "-1",  # a collapsed server is a finding, not a crash
    "pause-when-empty-seconds": "0",
    "spawn-protection": "0",
}
_FROM_THE_TRIAL = {
    "difficulty",
    "level-seed",
    "max-players",
    "server-port",
    "simulation-distance",
    "view-distance",
}
MANAGED_KEYS = _FIXED.keys() | _FROM_THE_TRIAL


def properties_text(chosen: Mapping[str, object]) -> str:
    values = {key: str(value) for key, value in {**_DEFAULTS, **chosen, **_FIXED}.items()}
    escaped = {key: value.replace("\\", "\\\\") for key, value in values.items()}
    return "".join(f"{key}={value}\n" for key, value in sorted(escaped.items()))
