"""Which server a folder holds, by its jar, or else by what that has left there."""

import contextlib
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from tickbench.base.errors import UserError
from tickbench.servers.addons import jars_in
from tickbench.servers.downloads.choices import game_of_neoforge, highest_first

_GAME = r"(?<![\d.])((?:1\.\d{1,2}|2[6-9]\.\d)(?:\.\d{1,2})?)(?!\.?\d)"
_BRANDS = ("shreddedpaper", "canvas", "folia", "leaf", "purpur", "paper", "spigot", "fabric")
_DESCRIBING = (
    "META-INF/versions.list",
    "install.properties",
    "version.json",
    "META-INF/MANIFEST.MF",
)
_MAIN_CLASSES = {"tickbench.host.Main": "minestom", "net.minecraft.bundler.Main": "vanilla"}
_INSTALLED = {
    "neoforge": ("libraries/net/neoforged/neoforge", "libraries/net/neoforged/forge"),
    "forge": ("libraries/net/minecraftforge/forge",),
    "quilt": ("libraries/org/quiltmc/quilt-loader",),
    "fabric": ("libraries/net/fabricmc/fabric-loader",),
}
_LEFT_BEHIND = {
    "purpur.yml": "purpur",
    "config/paper-global.yml": "paper",
    "spigot.yml": "spigot",
    ".fabric": "fabric",
}
_NAMING_THE_GAME = (
    *("libraries/net/minecraft/server/*", "libraries/net/fabricmc/intermediary/*"),
    *(".fabric/server/*-server.jar", "versions/*", "cache/mojang_*"),
)


@dataclass(frozen=True)
class Software:
    type: str
    found_by: str
    minecraft: str | None = None
    jar: Path | None = None
    build: str | None = None
    """The loader's build, where one is installed afresh."""


def software_in(folder: Path, launcher: str | None) -> Software:
    """Recognises the server in a folder. `launcher` is what its start script starts, if any."""
    named = folder / (launcher or "").replace("\\", "/")
    jars = sorted(jars_in(folder), key=lambda jar: (jar.name != "server.jar", -jar.stat().st_mtime))
    jars = [jar for jar in jars if "installer" not in jar.name.lower()]
    if named.suffix == ".jar" and named.is_file():
        jars = [named]
    installed = next(_installed_loaders(folder, launcher or ""), None)
    software = next(filter(None, map(_by_its_jar, jars)), None)
    # Beside an installed loader lies the game's own jar, or a launcher that needs its libraries.
    is_part_of_it = software and (software.type == "vanilla" or not software.minecraft)
    if installed and (not software or is_part_of_it or named.suffix == ".txt"):
        software = installed
    for name, kind in _LEFT_BEHIND.items():
        if not software and (folder / name).exists():
            software = Software(kind, name, jar=next(iter(jars), None))
    if not software:
        raise UserError(
            f"{folder} does not look like a server's folder: it has no server jar that tickbench "
            "knows, and no installed mod loader. Give the folder that holds server.properties."
        )
    game = software.minecraft or next(_games_named_in(folder), None)
    return replace(software, minecraft=game)


def _by_its_jar(jar: Path) -> Software | None:
    text = ""
    unreadable = (OSError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
    with contextlib.suppress(*unreadable), zipfile.ZipFile(jar) as archive:
        for name in filter(archive.namelist().__contains__, _DESCRIBING):
            with archive.open(name) as stream:
                text += stream.read(4096).decode(errors="replace")
    kinds = [kind for main, kind in _MAIN_CLASSES.items() if main in text]
    # Every fork's launcher has Paper's name in its package.
    plain = text.lower().replace("papermc", "").replace("paperclip", "")
    kinds += [brand for words in (plain, jar.name.lower()) for brand in _BRANDS if brand in words]
    kinds += ["paper"] if "paperclip" in text else []
    if not kinds:
        return None
    stated = rf'(?:game-version=|"id": ?"|\t|spigot-){_GAME}'
    game = re.search(stated, text) or re.search(_GAME, jar.name)
    return Software(kinds[0], jar.name, game[1] if game and kinds[0] != "minestom" else None, jar)


def _installed_loaders(folder: Path, launcher: str) -> Iterator[Software]:
    """The loaders installed in a folder: the one that is started first, and then the highest."""
    found = [
        (kind, place, version)
        for kind, places in _INSTALLED.items()
        for place in places
        for version in highest_first(each.name for each in (folder / place).glob("[0-9]*"))
    ]
    started = launcher.replace("\\", "/")
    for kind, place, version in sorted(found, key=lambda it: f"{it[1]}/{it[2]}/" not in started):
        game, build = None, version
        if place.endswith("/forge"):
            game, _, build = version.partition("-")
        elif kind == "neoforge":
            game = game_of_neoforge(version)
        yield Software(kind, f"{place}/{version}", game, build=build)


def _games_named_in(folder: Path) -> Iterator[str]:
    logs = {"logs/latest.log": "server version ", "version_history.json": "currentVersion.*?MC: "}
    for name, words in logs.items():
        with contextlib.suppress(OSError), (folder / name).open("rb") as stream:
            yield from re.findall(words + _GAME, stream.read(2**20).decode(errors="replace"))
    for pattern in _NAMING_THE_GAME:
        yield from highest_first(re.findall(_GAME, " ".join(f.name for f in folder.glob(pattern))))
