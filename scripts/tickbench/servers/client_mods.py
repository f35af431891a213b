"""The mods of a pack that are for clients only, though the pack does not say so.

Modrinth's app long exported every mod as required on servers too, and many of them crash one.
"""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from tickbench.servers.addons import DISABLED, jars_in, need_key, read_addon, with_nested
from tickbench.servers.downloads.makers import modrinth
from tickbench.servers.downloads.requests import Apis


def disable_client_mods(
    doubtful: Mapping[Path, Sequence[str]], loader: str, apis: Apis
) -> list[str]:
    """Takes jars of one folder, each with its addresses. Returns the names of those it disabled."""
    projects = {
        jar: modrinth.project_of(_sha512(jar), urls, apis) for jar, urls in doubtful.items()
    }
    for_clients = modrinth.for_clients_only(filter(None, projects.values()), apis)
    unwanted = {jar for jar, project in projects.items() if project in for_clients}
    unwanted -= _needed_among(unwanted, loader) if unwanted else set()
    for jar in unwanted:
        jar.replace(jar.with_name(jar.name + DISABLED))
    return sorted(jar.name for jar in unwanted)


def _needed_among(unwanted: set[Path], loader: str) -> set[Path]:
    """The unwanted jars that another mod needs, without which the loader would not start."""
    jars = jars_in(min(unwanted).parent)
    mods = {jar: with_nested(read_addon(jar, loader), jar, loader) for jar in jars}
    names = {jar: {*map(need_key, [mod.name, *mod.provides])} for jar, mod in mods.items()}
    kept = mods.keys() - unwanted
    while True:
        running = (mods[jar] for jar in kept if not mods[jar].is_for_clients)
        lacking = {need_key(name) for mod in running for name in mod.needs}
        lacking = lacking.difference(*(names[jar] for jar in kept))
        if not (providers := {jar for jar in names if names[jar] & lacking}):
            return kept & unwanted
        kept |= providers


def _sha512(jar: Path) -> str:
    with jar.open("rb") as stream:
        return hashlib.file_digest(stream, "sha512").hexdigest()
