"""A trial's own server folder: copies of everything, and settings written over them."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from tickbench.base import paths
from tickbench.base.errors import AttemptFailed
from tickbench.base.settings_files import edit_settings
from tickbench.servers.addons import addons_in, remove_addons
from tickbench.servers.copies import Copies
from tickbench.servers.installation import STOCK_FILES, installation_of
from tickbench.servers.keys import Keys, refuse_unknown_keys
from tickbench.servers.originals import Original, server_folder, stays_inside
from tickbench.servers.overrides import resets_in
from tickbench.servers.plugin_libraries import libraries_of
from tickbench.servers.properties import (
    PROPERTIES_FILE,
    WORLD_FOLDER,
    own_properties,
    read_properties,
    write_properties,
)
from tickbench.servers.server import JAR, Server


def original_of(server: Server) -> Original | None:
    folder = server.settings.folder
    return server_folder(folder, needs_world=not server.settings.world) if folder else None


def fill_folder(
    server: Server,
    folder: Path,
    world: Path | None,
    properties: Mapping[str, object],
    copies: Copies | None = None,
) -> Original | None:
    """Fills a trial's folder, and returns the user's server folder if it is a copy of one."""
    refuse_unknown_keys([server])
    copies = copies or Copies()
    if original := original_of(server):
        copies.make(original, server.contents.get(str(original.folder)), folder)
        for name in original.self_references():
            text = original.redirected(os.fsdecode((folder / name).read_bytes()), folder)
            (folder / name).write_bytes(os.fsencode(text))
    folder.mkdir(parents=True, exist_ok=True)
    _add_software(server, folder)
    level = original.level if original else read_properties(folder).get("level-name", "")
    if world or not level or not stays_inside(level):
        level = WORLD_FOLDER
    if world:
        paths.remove_tree(folder / level)
        copies.make(Original(world), server.contents.get(str(world)), folder / level)
    if server.type.needs_eula:  # a real run gets this far only with accept_eula
        (folder / "eula.txt").write_text("eula=true\n", encoding="utf-8")
    known, ours = Keys(server), own_properties(server.reads_tick_bean)
    if known.defaults(PROPERTIES_FILE):
        ours = {key: value for key, value in ours.items() if known.has(PROPERTIES_FILE, key)}
    write_properties(
        folder, {**ours, **server.settings.properties, **properties, "level-name": level}
    )
    for name, keys in [*known.ours().items(), *server.chosen_files()]:
        edit_settings(folder, name, keys, known.defaults(name))
    for name, keys in resets_in(folder).items():
        edit_settings(folder, name, keys)
    return original


def _add_software(server: Server, folder: Path) -> None:
    installation, kind = installation_of(server), server.type.addons
    if installation and kind and server.settings.folder:
        # A listed one takes the place of the folder's own, whatever their files are called.
        listed = addons_in(kind, installation.folder).values()
        remove_addons(kind, folder, [each.key for each in listed])
    if installation:
        Original(installation.folder).copy_to(folder)
        _fill_gaps(folder, folder / STOCK_FILES)
    for name in remove_addons(kind, folder, server.settings.without) if kind else []:
        raise AttemptFailed(f"'without' names '{name}', which the server does not have")
    if server.type.platform == "jvm" and server.stock_host:
        shutil.copyfile(server.stock_host.folder / JAR, folder / JAR)
    if libraries := libraries_of(server):
        libraries.copy_to(folder)


def _fill_gaps(folder: Path, stock: Path) -> None:
    for file in [each for each in stock.rglob("*") if each.is_file()]:
        target = folder / file.relative_to(stock)
        if not target.exists() and target != folder / PROPERTIES_FILE:  # that holds no values
            target.parent.mkdir(parents=True, exist_ok=True)
            file.replace(target)
    paths.remove_tree(stock)
