"""From the config's `servers` and `server_types` to checked servers."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tickbench.base import paths
from tickbench.base.digests import content_digest, digest_of
from tickbench.base.document import Document, Place, Quoted, merged
from tickbench.base.errors import UserError, suggest
from tickbench.bots.light.ids import reported_protocol
from tickbench.planning.builds import build_refusals, pin_build
from tickbench.planning.pumpkin import pin_pumpkin, pumpkin_refusals
from tickbench.servers.dialect import Dialect, dialect_named
from tickbench.servers.downloads.requests import LATEST
from tickbench.servers.properties import MANAGED_KEYS, read_properties
from tickbench.servers.server import Server, is_jar_path
from tickbench.servers.settings import ServerSettings, ServerType
from tickbench.servers.tools import JDKS
from tickbench.servers.versions import oldest_java


def read_types(document: Document) -> dict[str, ServerType]:
    types = {}
    for name in document.data["server_types"]:
        values, places = _inherit(document, "server_types", name)
        types[name.lower()] = document.validate(ServerType, values, ("server_types", name), places)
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
        for key, message in _refusals(server):
            raise document.error(places.get(key, place), message)
        if settings.replies:
            replies = dict(dialect_named(server.type.dialect)) | settings.replies
            document.validate(Dialect, replies, places["replies"])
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
    pumpkin, pumpkin_digests = pin_pumpkin(document, server)
    pinned = settings.model_copy(update=update | build | pumpkin)
    contents |= digests | pumpkin_digests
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


def _refusals(server: Server) -> Iterator[tuple[str, str]]:
    """What a server's type cannot do, each with the key to blame."""
    settings, kind, name = server.settings, server.type, server.settings.type
    is_jvm, is_command = kind.platform == "jvm", kind.platform == "command"
    addon_key = kind.addons and kind.addons.folder
    allowed = {
        "threads": kind.threads,
        "chunk_threads": kind.chunk_threads,
        "build": kind.download and kind.download.api != "mojang",
        "mods": addon_key == "mods",
        "plugins": addon_key == "plugins",
        "command": is_command,
        "console": is_command,
        **dict.fromkeys(("jvm", "java", "jar", "url"), is_jvm),
    }
    for key, is_allowed in allowed.items():
        if getattr(settings, key) and not is_allowed:
            instead = (
                f" It takes '{addon_key}'." if addon_key and key in ("mods", "plugins") else ""
            )
            yield key, f"type {name} has no '{key}' setting.{instead}"
    yield from pumpkin_refusals(server)
    if is_command and not settings.command and not kind.driver:
        yield "type", "type command needs 'command': the program and its arguments, as a list"
    yield from build_refusals(server)
    if not is_command and not kind.host and not server.jar and not server.is_built:
        yield "type", f"type {name} has no download, so this server needs 'jar' or 'url'"
    if bool(settings.url) != bool(settings.sha256):
        yield "url", "'url' and 'sha256' go together"
    if settings.url and settings.jar:
        yield "url", "give 'jar' or 'url', not both"
    if settings.minecraft == LATEST and (settings.jar or settings.url or not kind.download):
        yield "minecraft", "'latest' needs a download: name the version that this server runs"
    if kind.host and not settings.jar and server.minecraft != kind.minecraft:
        yield "minecraft", f"{name} runs Minecraft {kind.minecraft} only, not {server.minecraft}"
    if is_jvm and server.java < (oldest := oldest_java(server.minecraft)):
        yield "java", f"Java {server.java} is too old: Minecraft {server.minecraft} needs {oldest}"
    if is_jvm and not server.container and server.java not in JDKS:
        yield "java", f"tickbench installs Java {', '.join(map(str, JDKS))}; others need an image"
    if server.container and not is_jvm and kind.driver != "pumpkin":
        yield "runtime", f"only JVM servers and pumpkin run in Docker, and {name} is neither"
    if settings.docker and not server.container:
        yield "docker", "has no effect without 'runtime: docker'"
    for key in sorted(MANAGED_KEYS & settings.properties.keys()):
        yield "properties", f"'{key}' is set by tickbench or by the experiment's params"
    for entry in settings.mods + settings.plugins:
        if not is_jar_path(entry) and not re.fullmatch(r"[\w.+-]+( ?@ ?[\w.+-]+)?", entry):
            yield addon_key or "", f"'{entry}' is not a project, project@version or a .jar file"
