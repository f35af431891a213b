"""What a trial's server folder held, kept as evidence of what was in effect."""

import contextlib
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel, Field

from tickbench.base.errors import UserError
from tickbench.base.settings_files import flattened, read_settings
from tickbench.servers.addons import Addon, addons_in, owners_of
from tickbench.servers.keys import Keys
from tickbench.servers.overrides import shown_value
from tickbench.servers.properties import PROPERTIES_FILE, read_properties
from tickbench.servers.server import Server

DISTANCES = ("view-distance", "simulation-distance")
SPIGOT = "spigot.yml"
_COMPARED = (PROPERTIES_FILE, "bukkit.yml", SPIGOT, "config/paper-world-defaults.yml", "purpur.yml")
_FORGES_LOG = "logs/debug.log"


class Contents(BaseModel):
    addons: list[Addon]
    level: str
    had_world: bool
    distances: dict[str, str]
    """The view and simulation distances that the experiment asked for."""
    settings: dict[str, dict[str, str]] = Field(default_factory=dict)
    """The settings by file, as the server left them, and without private values."""
    mods_logged: list[str] = Field(default_factory=list)
    """Lines that list a mod, from a log other than the console."""
    moved_keys: list[str] = Field(default_factory=list)
    """A sentence for each key of its type that the server lacks."""
    owners: dict[str, str] = Field(default_factory=dict)
    """The plugin or mod of each package or class, in a profiled trial."""


def contents_at_start(
    server: Server, folder: Path, asked: Mapping[str, object], profiled: bool = False
) -> Contents:
    kind, level = server.type.addons, read_properties(folder)["level-name"]
    addons = addons_in(kind, folder) if kind else {}
    return Contents(
        addons=list(addons.values()),
        owners=owners_of(addons) if profiled else {},
        moved_keys=Keys(server).moved(),
        level=level,
        had_world=(folder / level / "level.dat").exists(),
        distances={key: str(asked[key]) for key in DISTANCES if key in asked},
    )


def contents_at_end(at_start: Contents, server: Server, folder: Path) -> Contents:
    settings = {}
    for name in dict.fromkeys([*_COMPARED, *server.type.files, *server.settings.files]):
        with contextlib.suppress(UserError):  # a server that was killed may leave half a file
            keys = flattened(read_settings(folder / name))
            settings[name] = {key: shown_value(key, value) for key, value in keys.items()}
    listed = []
    if (log := folder / _FORGES_LOG).is_file():
        with log.open(encoding="utf-8", errors="replace") as lines:
            messages = map(server.dialect.message, lines)
            listed = [each for each in messages if server.dialect.mod_listed[-1].match(each)]
    return at_start.model_copy(update={"settings": settings, "mods_logged": listed})
