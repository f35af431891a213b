"""Where a world keeps its region files."""

import re
import shutil
import struct
from collections.abc import Collection
from pathlib import Path

from tickbench.base.errors import UserError, suggest
from tickbench.base.properties import read_properties_file
from tickbench.base.settings_files import flattened, read_settings

OVERWORLD = "minecraft:overworld"
Place = tuple[int, int]

# Before 26.1: a dimension's folder, and the suffix of the separate world that Bukkit gives it.
_OLD_FOLDERS = {
    OVERWORLD: (".", ""),
    "minecraft:the_nether": ("DIM-1", "_nether"),
    "minecraft:the_end": ("DIM1", "_the_end"),
}
_SHORT_NAMES = {"nether": "the_nether", "end": "the_end"}
_REGION = re.compile(r"r\.(-?\d{1,7})\.(-?\d{1,7})\.(mca|linear)")
_EXTERNAL_CHUNK = re.compile(r"c\.(-?\d+)\.(-?\d+)\.mcc")


class WorldError(UserError):
    """A folder that is no world, or a world that is damaged."""


def region_folder(path: Path, dimension: str = OVERWORLD) -> Path:
    """The folder of region files in a world, a server's folder or a dimension's,
    or `path` itself."""
    if not path.is_dir():
        raise WorldError(f"{path} is not a folder.")
    dimension = _SHORT_NAMES.get(dimension.lower(), dimension.lower())
    dimension = dimension if ":" in dimension else f"minecraft:{dimension}"
    container, level = main_world(path)
    found = _dimensions(path) or _dimensions(container / level)
    if dimension in found:
        return found[dimension]
    if found:
        raise WorldError(f"{path} has no region files of {dimension}. {suggest(dimension, found)}")
    if region_files(path):
        return path
    if container / level != path / "world":
        raise WorldError(
            f"By its settings, the world of {path} is {container / level}: none is there."
        )
    raise WorldError(f"{path} is not a Java Edition world: it has no region files (r.X.Z.mca).")


def main_world(server_folder: Path) -> tuple[Path, str]:
    """The folder in which a server keeps its worlds, and its level-name."""
    level = read_properties_file(server_folder / "server.properties").get("level-name")
    bukkit = flattened(read_settings(server_folder / "bukkit.yml"))
    return server_folder / str(bukkit.get("settings.world-container") or "."), level or "world"


def region_files(folder: Path, reach: int | None = None) -> dict[Place, Path]:
    """The region files with a chunk at most `reach` chunks from the origin along both axes."""
    return {
        place: file
        for place, file in _numbered(folder, _REGION).items()
        if reach is None or all(-reach >> 5 <= axis <= reach >> 5 for axis in place)
    }


def is_within(chunk: Place, reach: int | None) -> bool:
    return reach is None or (abs(chunk[0]) <= reach and abs(chunk[1]) <= reach)


def copy_regions(folder: Path, target: Path, places: Collection[Place]) -> None:
    regions = {place: file for place, file in region_files(folder).items() if place in places}
    external = _numbered(folder, _EXTERNAL_CHUNK).items()
    target.mkdir(parents=True)
    for file in [*regions.values(), *(f for (x, z), f in external if (x >> 5, z >> 5) in regions)]:
        shutil.copyfile(file, target / file.name)


def _dimensions(world: Path) -> dict[str, Path]:
    """A world's dimensions. Where one has several places, as after a migration, the newest wins."""
    places = []
    for name, (folder, suffix) in _OLD_FOLDERS.items():
        places.append((name, world / folder / "region"))
        if suffix and world.is_dir():
            places.append((name, Path(f"{world.resolve()}{suffix}", folder, "region")))
    for regions in sorted(world.glob("dimensions/*/*/**/region")):
        namespace, *parts = regions.parent.relative_to(world / "dimensions").parts
        places.append((f"{namespace}:{'/'.join(parts)}", regions))
    return {name: folder for name, folder in places if folder.is_dir() and region_files(folder)}


def _numbered(folder: Path, pattern: re.Pattern[str]) -> dict[Place, Path]:
    try:
        matches = [(pattern.fullmatch(file.name), file) for file in sorted(folder.iterdir())]
    except OSError as error:
        raise WorldError(f"{folder} cannot be read: {error.strerror}.") from None
    files: dict[Place, Path] = {}
    for place, file in (((int(found[1]), int(found[2])), file) for found, file in matches if found):
        # A change of format leaves the old file behind. In a tie the .linear one comes first.
        files[place] = max(files[place], file, key=_last_saved) if place in files else file
    return files


def _last_saved(file: Path) -> int:
    """When a region was last saved, by its chunks' time stamps, since a copy changes the file's."""
    try:
        with file.open("rb") as stream:
            header = stream.read(8192).ljust(8192, b"\0")
    except OSError as error:
        raise WorldError(f"{file} cannot be read: {error.strerror}.") from None
    layout, offset = (">Q", 9) if file.suffix == ".linear" else (">1024I", 4096)
    return int(max(struct.unpack_from(layout, header, offset)))
