"""A trial's own server folder: copies of everything, and settings written over them."""

import shutil
import stat
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

import tomlkit
import yaml
from tomlkit.exceptions import TOMLKitError

from tickbench.base.errors import AttemptFailed
from tickbench.base.machine import usable_cores
from tickbench.servers.installation import installation_of
from tickbench.servers.properties import WORLD_FOLDER, write_properties
from tickbench.servers.server import Server

JAR = "server.jar"
_NOT_COPIED = {"logs", "crash-reports", "session.lock", "tickbench.json", "tickbench-files.json"}


def settings_files(server: Server) -> dict[str, dict[str, Any]]:
    """Every key that tickbench writes, by file."""
    layers = [server.type.files, server.settings.files]
    for knob, count in server.knobs(usable_cores()).values():
        if knob.file and knob.key:
            layers.append({knob.file: {knob.key: count}})
    files: dict[str, dict[str, Any]] = {}
    for layer in layers:
        for name, keys in layer.items():
            _set_keys(files.setdefault(name, {}), keys)
    return files


def fill_folder(
    server: Server, folder: Path, world: Path | None, properties: Mapping[str, object]
) -> None:
    folder.mkdir(parents=True)
    if server.settings.folder:
        _copy_writable(server.settings.folder, folder)
    if installation := installation_of(server):
        _copy_writable(installation.folder, folder)
    if server.type.platform == "jvm" and server.stock_host:
        shutil.copyfile(server.stock_host.folder / JAR, folder / JAR)
    if world:
        shutil.rmtree(folder / WORLD_FOLDER, ignore_errors=True)
        _copy_writable(world, folder / WORLD_FOLDER)
        properties = {**properties, "level-name": WORLD_FOLDER}
    if server.type.needs_eula:  # a real run gets this far only with accept_eula
        (folder / "eula.txt").write_text("eula=true\n", encoding="utf-8")
    write_properties(folder, {**server.settings.properties, **properties})
    for name, keys in settings_files(server).items():
        edit_settings(folder, name, keys)


def edit_settings(folder: Path, name: str, keys: Mapping[str, Any]) -> None:
    file, is_toml = folder / name, name.endswith(".toml")
    try:
        text = file.read_text(encoding="utf-8-sig") if file.exists() else ""
        settings = tomlkit.parse(text) if is_toml else yaml.safe_load(text) or {}
    except (UnicodeDecodeError, yaml.YAMLError, TOMLKitError) as error:
        raise AttemptFailed(f"{name} in the server's folder cannot be read: {error}") from None
    if not isinstance(settings, MutableMapping):
        raise AttemptFailed(f"{name} in the server's folder has no keys at its top level")
    _set_keys(settings, keys)
    text = (
        tomlkit.dumps(settings)
        if is_toml
        else yaml.safe_dump(settings, sort_keys=False, allow_unicode=True)
    )
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")


def _set_keys(settings: MutableMapping[str, Any], keys: Mapping[str, Any]) -> None:
    for dotted, value in keys.items():
        key, _, rest = dotted.partition(".")
        if rest or isinstance(value, Mapping):
            if not isinstance(settings.get(key), MutableMapping):
                settings[key] = {}
            _set_keys(settings[key], {rest: value} if rest else value)
        else:
            settings[key] = value


def _copy_writable(source: Path, target: Path) -> None:
    """Follows links, so that nothing in the copy leads back to the original."""
    target.mkdir(exist_ok=True)
    for entry in source.iterdir():
        if entry.name in _NOT_COPIED:
            continue
        if entry.is_dir():
            _copy_writable(entry, target / entry.name)
        else:
            copy = shutil.copyfile(entry, target / entry.name)
            copy.chmod(entry.stat().st_mode | stat.S_IWUSR)  # a backup is often read-only
