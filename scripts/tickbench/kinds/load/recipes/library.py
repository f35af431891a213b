"""Finds the loads that a config names: beside it, or among ours."""

import functools
import gzip
import struct
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tickbench.base import paths
from tickbench.base.digests import content_digest, digest_of
from tickbench.base.document import read_document
from tickbench.base.errors import suggest
from tickbench.bots.light.wire import Reader
from tickbench.kinds.load.recipes.model import MAX_SIDE, LoadEntry, LoadRecipe

OURS = paths.WORKFLOW / "config" / "loads"
_FOLDER = "loads"
_MAX_STRUCTURE_BYTES = 16 * 2**20
_PACK_FILE = "pack.mcmeta"


def with_recipes(params: dict[str, Any], beside: Path | None) -> dict[str, Any]:
    """Parameters as typed, with every load that they name. Their model refuses what is amiss.

    `beside` is the config's folder. Stored parameters have none, and their files are not opened.
    """
    entries, given = params["loads"], params.get("recipes", {})
    if not isinstance(given, dict):
        return params
    entries = [
        {"load": each} if isinstance(each, str) else each
        for each in (entries if isinstance(entries, list) else [entries])
    ]
    recipes: dict[str, Any] = {}

    def add(name: str) -> list[LoadEntry]:
        try:
            recipe = LoadRecipe.model_validate(given[name]) if name in given else None
        except ValidationError:
            recipes[name] = given[name]
            return []
        if not recipe:
            recipe = _named(name, beside or Path())
        elif beside:
            recipe = _pinned(recipe, beside)
        recipes[name] = recipe
        return recipe.mix

    for entry in (dict(each) for each in entries if isinstance(each, dict | LoadEntry)):
        if isinstance(name := entry.get("load"), str):
            for part in add(name):
                if add(part.load):
                    raise ValueError(f"the mix '{name}' has another in it, '{part.load}'")
    return params | {"loads": entries, "recipes": recipes}


def _named(name: str, beside: Path) -> LoadRecipe:
    """A user's own takes the place of ours. Its files get their whole paths, and a digest."""
    files = {
        file.stem.lower(): file
        for folder in (OURS, beside / _FOLDER)
        for file in sorted(folder.glob("*"))
        if file.suffix.lower() in (".yaml", ".yml")
    }
    if file := files.get(name.lower()):
        return _pinned(_read(file, file.stat().st_mtime_ns), file.parent)
    path = beside / Path(name).expanduser()
    if path.suffix.lower() == ".nbt":
        return _pinned(LoadRecipe(structure=path.resolve()), beside)
    if path.suffix.lower() == ".zip" or path.is_dir():
        return _pinned(LoadRecipe(datapack=path.resolve()), beside)
    raise ValueError(f"unknown load '{name}'. {suggest(name, files)}")


def _pinned(recipe: LoadRecipe, beside: Path) -> LoadRecipe:
    if not (recipe.structure or recipe.datapack):
        return recipe
    found: dict[str, Any] = {}
    for key, named in (("structure", recipe.structure), ("datapack", recipe.datapack)):
        if named and not (path := (beside / named.expanduser()).resolve()).exists():
            raise ValueError(f"there is no {key} {path}")
        found |= {key: path} if named else {}
    if "datapack" in found and not _is_datapack(found["datapack"]):
        raise ValueError(f"{found['datapack']} is no datapack: it has no {_PACK_FILE} at its top")
    size = "structure" in found and _size_of(found["structure"])
    found["digest"] = digest_of([content_digest(each) for each in found.values()])
    if size and not all(isinstance(side, int) and 0 < side <= MAX_SIDE for side in size):
        raise ValueError(f"{found['structure']} is over {MAX_SIDE} blocks long")
    return LoadRecipe.model_validate(dict(recipe) | found | {"cell": recipe.cell or size or None})


def parts_of(entries: Iterable[LoadEntry], recipes: Mapping[str, LoadRecipe]) -> dict[str, int]:
    """The count of each load, with mixes taken apart."""
    counts: dict[str, int] = {}
    for entry in entries:
        for part in recipes[entry.load].mix or [LoadEntry(load=entry.load)]:
            counts[part.load] = counts.get(part.load, 0) + entry.count * part.count
    return counts


@functools.lru_cache(maxsize=64)  # a search has a hundred sizes
def _read(file: Path, _changed: int) -> LoadRecipe:
    document = read_document(file)
    return document.validate(LoadRecipe, document.data, ())


def _is_datapack(path: Path) -> bool:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return _PACK_FILE in archive.namelist()
    return (path / _PACK_FILE).is_file()


def _size_of(structure: Path) -> list[int]:
    try:
        with gzip.open(structure) as file:
            data = file.read(_MAX_STRUCTURE_BYTES + 1)
        if len(data) > _MAX_STRUCTURE_BYTES:
            raise ValueError
        # A file's root has a name, which the protocol's lacks.
        x, y, z = Reader(data[:1] + data[3 + int.from_bytes(data[1:3]) :]).nbt()["size"]
    except (OSError, EOFError, LookupError, TypeError, ValueError, struct.error, zlib.error):
        raise ValueError(
            f"{structure} is not a structure block's file of at most 16 MiB, unpacked"
        ) from None
    return [x, y, z]
