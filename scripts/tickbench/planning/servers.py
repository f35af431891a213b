"""From the config's `servers` and `server_types` to checked servers."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from tickbench.base.document import Document, Place, as_it_looks, merged
from tickbench.base.errors import UserError, suggest
from tickbench.servers.dialect import check_replies
from tickbench.servers.inheritance import Entry, extended
from tickbench.servers.jvm_flags import largest_heap, size_of
from tickbench.servers.modpacks import read_modpack
from tickbench.servers.refusals import refusals
from tickbench.servers.server import Pack, Server
from tickbench.servers.settings import ServerSettings
from tickbench.servers.type_settings import ServerType


def read_types(document: Document) -> dict[str, ServerType]:
    types = {}
    for name, entry in document.data["server_types"].items():
        place = ("server_types", name)
        values, places = _inherit(document, *place, extended)
        # Before the parent's are put in front, so that an error counts the items as typed.
        document.validate(ServerType, values | {"flags": entry.get("flags", [])}, place, places)
        check_replies(document, *place)
        types[name.lower()] = document.validate(ServerType, values, place, places)
    return types


def read_servers(document: Document, names: Iterable[str] = ()) -> dict[str, Server]:
    """Reads and checks the named servers, or without `names` every one, used or not."""
    types = read_types(document)
    servers = {}
    for name in names or document.data.get("servers", {}):
        place = ("servers", name)
        values, places = _inherit(document, *place)
        try:
            values, pack = _with_its_pack(values, types)
        except UserError as error:
            raise document.error(places["modpack"], str(error)) from None
        settings = document.validate(ServerSettings, values, place, places)
        if settings.type not in types:
            message = f"unknown server type '{settings.type}'. {suggest(settings.type, types)}"
            raise document.error(places["type"], message)
        kind = types[settings.type]
        if "heap" not in values and (largest := largest_heap([*kind.flags, *settings.jvm])):
            settings = settings.model_copy(update={"heap": size_of(max(1, largest[1]))})
        server = servers[name] = Server(name=name, settings=settings, type=kind, pack=pack)
        for key, message in refusals(server):
            raise document.error(places.get(key, place), message)
        check_replies(document, *place)
    return servers


def _with_its_pack(
    values: dict[str, Any], types: dict[str, ServerType]
) -> tuple[dict[str, Any], Pack | None]:
    if not isinstance(file := values.get("modpack"), str):
        return values, None
    pack = read_modpack(Path(file).expanduser())
    kind = types.get(str(values.get("type", pack.loader)).lower())
    if kind and (kind.addons.loader if kind.addons else "vanilla") != pack.loader:
        raise UserError(f"this pack is for {pack.loader}, not {values.get('type')}")
    if values.get("minecraft", pack.minecraft) != pack.minecraft:
        raise UserError(f"this pack is for Minecraft {pack.minecraft}, not {values['minecraft']}")
    given = {"type": pack.loader, "minecraft": pack.minecraft}
    given |= {"build": pack.build} if pack.build else {}
    files = [*(each.path for each in pack.files), *pack.overrides]
    jars = [Path(path).name for path in files if path.endswith(".jar")]
    return given | values, Pack(title=f"{pack.name} {pack.version}", files=jars)


def _inherit(
    document: Document,
    section: str,
    name: str,
    extend: Callable[[Entry, str, Entry], dict[str, Any]] | None = None,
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
        values = extend(values, link, entries[link]) if extend else merged(values, entries[link])
        places |= {key: (section, link, key) for key in entries[link]}
    if "files" in values:
        values["files"] = as_it_looks(values["files"])
    return values | {"extends": None}, places
