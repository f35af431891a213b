"""From the config's `servers` and `server_types` to checked servers."""

import re
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tickbench.base import paths
from tickbench.base.digests import content_digest, digest_of
from tickbench.base.document import Document, Place, Quoted, merged
from tickbench.base.errors import UserError, suggest
from tickbench.bots.light.ids import reported_protocol
from tickbench.planning.builds import pin_build
from tickbench.servers.dialect import check_replies
from tickbench.servers.inheritance import Entry, extended
from tickbench.servers.programs import pin_program
from tickbench.servers.properties import read_properties
from tickbench.servers.refusals import refusals
from tickbench.servers.server import Server, is_jar_path
from tickbench.servers.settings import ServerSettings, ServerType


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


def read_servers(document: Document) -> dict[str, Server]:
    """Checks every server, used or not."""
    types = read_types(document)
    servers = {}
    for name in document.data.get("servers", {}):
        place = ("servers", name)
        values, places = _inherit(document, *place)
        settings = document.validate(ServerSettings, values, place, places)
        if settings.type not in types:
            message = f"unknown server type '{settings.type}'. {suggest(settings.type, types)}"
            raise document.error(places["type"], message)
        server = servers[name] = Server(name=name, settings=settings, type=types[settings.type])
        for key, message in refusals(server):
            raise document.error(places.get(key, place), message)
        check_replies(document, *place)
    return servers


def with_own_files(document: Document, server: Server) -> Server:
    """Finds and digests the user's files, so only servers that are in use come here."""
    settings, contents = server.settings, {}

    def found(key: str, path: Path | str) -> Path:
        resolved = Path(path).expanduser().resolve()
        if problem := _problem_with(key, resolved):
            raise document.error(("servers", server.name, key), problem)
        contents[str(resolved)] = content_digest(resolved)
        return resolved

    def addons(key: str, entries: list[str]) -> list[str]:
        return [str(found(key, entry)) if is_jar_path(entry) else entry for entry in entries]

    update: dict[str, object] = {
        "jar": settings.jar and found("jar", settings.jar),
        "world": settings.world and found("world", settings.world),
        "folder": settings.folder and found("from", settings.folder),
        "mods": addons("mods", settings.mods),
        "plugins": addons("plugins", settings.plugins),
    }
    if settings.protocol:
        report = settings.protocol.report.expanduser().resolve()
        try:
            contents[str(report)] = digest_of(reported_protocol(settings.protocol.number, report))
        except UserError as error:
            place = ("servers", server.name, "protocol", "report")
            raise document.error(place, str(error)) from None
        update["protocol"] = settings.protocol.model_copy(update={"report": report})
    for word in settings.command:
        if Path(word).is_absolute() and Path(word).is_file():
            contents[word] = content_digest(Path(word))
    build, digests = pin_build(document, server)
    program, program_digests = pin_program(document, server)
    pinned = settings.model_copy(update=update | build | program)
    contents |= digests | program_digests
    return Server(name=server.name, settings=pinned, type=server.type, contents=contents)


def _problem_with(key: str, path: Path) -> str | None:
    if key not in ("world", "from"):
        if not path.is_file():
            return f"there is no file {path}"
        return None if zipfile.is_zipfile(path) else f"{path} is not a jar, or is cut short"
    if not path.is_dir():
        return f"there is no folder {path}"
    if paths.RESULTS.resolve().is_relative_to(path):
        return f"{path} contains the results folder, and would be copied into itself"
    if key == "world" and not any(
        (path / n).exists() for n in ("level.dat", "region", "dimensions")
    ):
        return f"{path} is not a world: it has no level.dat, region or dimensions"
    level = read_properties(path).get("level-name", "")
    if key == "from" and re.search(r"^[/\\]|:|\.\.", level):
        return f"its level-name '{level}' lies outside it, so a trial would change the real world"
    return None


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
        values["files"] = _typed(values["files"])
    return values | {"extends": None}, places


def _typed(value: Any) -> Any:
    """No model knows the keys of a server's own files, so their values go by how they look."""
    if isinstance(value, dict):
        return {key: _typed(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_typed, value))
    if isinstance(value, Quoted):
        return str(value)
    if isinstance(value, str) and value.lower() in ("true", "false"):
        return value.lower() == "true"
    if isinstance(value, str) and re.fullmatch(r"-?\d{1,30}(\.\d+)?", value):
        return float(value) if "." in value else int(value)
    return value
