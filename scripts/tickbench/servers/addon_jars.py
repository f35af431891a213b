"""What the jar of a mod or plugin says of itself, in each loader's format."""

import contextlib
import io
import json
import re
import tomllib
import zipfile
import zlib
from collections.abc import Callable, Iterator
from typing import Any

import yaml

from tickbench.base.limits import load_yaml

FORGES = ("forge", "neoforge")
UNREADABLE = (
    *(OSError, ValueError, LookupError, TypeError, AttributeError, RuntimeError, EOFError),
    *(zipfile.BadZipFile, zlib.error, yaml.YAMLError),
)
_LARGEST_DESCRIPTION = 2**20
_MOST_NESTED_JARS, _MOST_NESTED_BYTES = 1000, 2**29
_FABRIC, _MANIFEST, _JARS_OF_FORGE = (
    "fabric.mod.json",
    "META-INF/MANIFEST.MF",
    "META-INF/jarjar/metadata.json",
)
_CONNECTOR = "connector"  # Sinytra's mod, which loads Fabric's mods on Forge and NeoForge


def description_of(archive: zipfile.ZipFile, loader: str) -> dict[str, Any]:
    """The fields of an `Addon`, and `jars`. A jar may have a description for each loader."""
    entries = set(archive.namelist())
    name = next(filter(entries.__contains__, [*_PREFERRED.get(loader, ()), *_READERS]), None)
    fields = _READERS[name](_text(archive, name)) if name else {}
    if loader not in FORGES:
        return fields
    manifest = _manifest(_text(archive, _MANIFEST)) if _MANIFEST in entries else {}
    if fields.get("version") == "${file.jarVersion}":
        fields["version"] = manifest.get("Implementation-Version", "")
    fields["is_library"] = manifest.get("FMLModType", "MOD") != "MOD"
    if name == _FABRIC and not fields["is_library"]:
        fields["needs"].append(_CONNECTOR)
    if _JARS_OF_FORGE in entries:
        with contextlib.suppress(*UNREADABLE):
            listed = json.loads(_text(archive, _JARS_OF_FORGE))["jars"]
            fields["jars"] = [*fields.get("jars", []), *(each["path"] for each in listed)]
    return fields


def nested_descriptions(archive: zipfile.ZipFile, loader: str) -> Iterator[dict[str, Any]]:
    """The descriptions of the jars within a jar, at any depth. Unreadable ones are passed over."""
    waiting = [(archive, path) for path in description_of(archive, loader).get("jars", [])]
    room = _MOST_NESTED_BYTES
    for _ in range(_MOST_NESTED_JARS):  # a jar can hold itself
        if not waiting or room <= 0:
            return
        outer, path = waiting.pop()
        with contextlib.suppress(*UNREADABLE), outer.open(path) as stream:
            room -= len(content := stream.read(room))
            fields = description_of(inner := zipfile.ZipFile(io.BytesIO(content)), loader)
            waiting += [(inner, path) for path in fields.get("jars", [])]
            yield fields


def _text(archive: zipfile.ZipFile, name: str) -> str:
    with archive.open(name) as stream:
        return stream.read(_LARGEST_DESCRIPTION).decode("utf-8-sig", errors="replace")


def _manifest(text: str) -> dict[str, str]:
    """The main section of a manifest. A line that starts with a space continues the last."""
    main = text.replace("\r\n", "\n").partition("\n\n")[0].replace("\n ", "")
    return dict(re.findall(r"^([\w-]+): (.*)", main, re.MULTILINE))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _plugin(text: str) -> dict[str, Any]:
    keys = load_yaml(text, yaml.BaseLoader)  # so that version 1.10 stays text
    newer = keys.get("dependencies")
    stages = map(newer.get, ("bootstrap", "server")) if isinstance(newer, dict) else ()
    needs = [
        name
        for stage in filter(None, stages)
        for name, how in stage.items()
        if dict(how).get("required") != "false"
    ]
    # Paper's own format first had a list, in which a plugin is optional unless it says otherwise.
    first = [each for each in _listed(newer) if isinstance(each, dict)]
    needs += [each["name"] for each in first if each.get("required") == "true"]
    return {
        "name": keys["name"],
        "version": keys.get("version", ""),
        "needs": _listed(keys.get("depend")) + needs,
        "provides": _listed(keys.get("provides")),
        "supports_folia": keys.get("folia-supported", "").lower() in ("true", "yes", "on"),
    }


def _fabric_mod(text: str) -> dict[str, Any]:
    keys = json.loads(text, strict=False)  # descriptions often hold raw line ends
    return {
        "name": keys["id"],
        "version": keys["version"],
        "needs": list(keys.get("depends", {})),
        "provides": keys.get("provides", []),
        "is_for_clients": str(keys.get("environment")).lower() == "client",
        "jars": [each["file"] for each in keys.get("jars", [])],
    }


def _quilt_mod(text: str) -> dict[str, Any]:
    whole = json.loads(text, strict=False)
    keys = whole["quilt_loader"]

    def ids(entry: Any) -> list[str]:
        """The ids in a dependency.
        A list within it holds alternatives; an id may have a Maven group."""
        if isinstance(entry, list):
            return [name for each in entry for name in ids(each)]
        entry = {"id": entry} if isinstance(entry, str) else entry
        return [] if entry.get("optional") else [entry["id"].rpartition(":")[2]]

    return {
        "name": keys["id"],
        "version": keys["version"],
        "needs": ids(keys.get("depends", [])),
        "provides": ids(keys.get("provides", [])),
        "is_for_clients": whole.get("minecraft", {}).get("environment") == "client",
        "jars": keys.get("jars", []),
    }


def _forge_mod(text: str) -> dict[str, Any]:
    keys = tomllib.loads(text)
    first, *others = keys["mods"]
    tables = keys.get("dependencies")
    tables = tables if isinstance(tables, dict) else {}
    needs = [
        each["modId"]
        for mod in keys["mods"]
        for each in _listed(tables.get(mod["modId"]))
        if each.get("mandatory", each.get("type", "required").lower() == "required")
        and each.get("side") != "CLIENT"
    ]
    return {
        "name": first["modId"],
        "version": first.get("version", ""),
        # A language such as Kotlin comes in a mod that has the name of its loader.
        "needs": needs + _listed(keys.get("modLoader")),
        "provides": [each["modId"] for each in others],
        "is_for_clients": bool(keys.get("clientSideOnly")),
    }


_READERS: dict[str, Callable[[str], dict[str, Any]]] = {
    "paper-plugin.yml": _plugin,
    "plugin.yml": _plugin,
    _FABRIC: _fabric_mod,
    "quilt.mod.json": _quilt_mod,
    "META-INF/mods.toml": _forge_mod,
    "META-INF/neoforge.mods.toml": _forge_mod,
}
_PREFERRED = {
    "spigot": ["plugin.yml"],
    "fabric": [_FABRIC],
    "quilt": ["quilt.mod.json", _FABRIC],
    "forge": ["META-INF/mods.toml"],
    "neoforge": ["META-INF/neoforge.mods.toml", "META-INF/mods.toml"],
}
