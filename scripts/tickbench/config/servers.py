"""From the config's `servers` and `server_types` to checked servers."""

from typing import Any

from tickbench.config.document import Document, Place, merged
from tickbench.config.models import ServerSettings, ServerType
from tickbench.digests import content_digest
from tickbench.errors import suggest
from tickbench.servers.properties import MANAGED_KEYS
from tickbench.servers.server import Server


def read_servers(document: Document) -> dict[str, tuple[ServerSettings, ServerType]]:
    """Checks every server, used or not."""
    types = {}
    for name in document.data["server_types"]:
        values, places = _inherit(document, "server_types", name)
        types[name.lower()] = document.validate(ServerType, values, ("server_types", name), places)
    servers = {}
    for name in document.data.get("servers", {}):
        values, places = _inherit(document, "servers", name)
        settings = document.validate(ServerSettings, values, ("servers", name), places)
        if settings.type not in types:
            message = f"unknown server type '{settings.type}'. {suggest(settings.type, types)}"
            raise document.error(places["type"], message)
        if refusal := _refusal(settings, types[settings.type]):
            raise document.error(("servers", name, refusal[0]), refusal[1])
        servers[name] = settings, types[settings.type]
    return servers


def pin_server(
    document: Document, name: str, settings: ServerSettings, server_type: ServerType
) -> Server:
    """Looks at the user's files, so only servers that are in use come here."""
    contents = {}
    if settings.world:
        world = settings.world.expanduser().resolve()
        if not world.is_dir():
            raise document.error(("servers", name, "world"), f"there is no folder {world}")
        if not any((world / part).exists() for part in ("level.dat", "region", "dimensions")):
            message = f"{world} is not a world: it has no level.dat, region or dimensions"
            raise document.error(("servers", name, "world"), message)
        contents["world"] = content_digest(world)
        settings = settings.model_copy(update={"world": world})
    return Server(name=name, settings=settings, type=server_type, contents=contents)


def _inherit(
    document: Document, section: str, name: str
) -> tuple[dict[str, Any], dict[str | int, Place]]:
    """Follows `extends`. Also gives the place that each key came from."""
    entries = document.data[section]
    chain = [name]
    while (parent := entries[chain[-1]].get("extends")) is not None:
        place = (section, chain[-1], "extends")
        if not isinstance(parent, str) or parent not in entries:
            raise document.error(place, f"there is no '{parent}'. {suggest(str(parent), entries)}")
        if parent in chain:
            raise document.error(place, f"a circle: {' extends '.join([*chain, parent])}")
        chain.append(parent)
    values: dict[str, Any] = {}
    places: dict[str | int, Place] = {}
    for link in reversed(chain):
        values = merged(values, entries[link])
        places |= {key: (section, link, key) for key in entries[link]}
    return values | {"extends": None}, places


def _refusal(settings: ServerSettings, server_type: ServerType) -> tuple[str, str] | None:
    if settings.minecraft not in (None, server_type.minecraft):
        runs = server_type.minecraft
        return "minecraft", f"{settings.type} runs Minecraft {runs} only, not {settings.minecraft}"
    if settings.threads is not None and not server_type.thread_flag:
        return "threads", f"{settings.type} has no setting for tick threads"
    if settings.jvm and server_type.platform != "jvm":
        return "jvm", f"{settings.type} does not run on the JVM"
    if managed := sorted(MANAGED_KEYS & settings.properties.keys()):
        return "properties", f"'{managed[0]}' is set by tickbench or by the experiment's params"
    return None
