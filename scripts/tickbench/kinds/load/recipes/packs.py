"""Puts the loads' datapacks and structures into a trial's world."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path

from tickbench.kinds.load.recipes.model import LoadRecipe

# One range in the words of each age, so that every version takes it.
_ANY_VERSION = {
    "description": "tickbench's structures",
    "pack_format": 15,
    "supported_formats": [15, 9999],
    "min_format": 15,
    "max_format": 9999,
}


def template_of(recipe: LoadRecipe) -> str:
    return f"tickbench:{recipe.digest}"


def add_packs(recipes: Iterable[LoadRecipe], world: Path) -> None:
    """Puts the loads' data packs into the world, where the game enables them at its start."""
    for recipe in (each for each in recipes if each.digest):
        pack = world / "datapacks" / f"tickbench-{recipe.digest}"
        pack.parent.mkdir(parents=True, exist_ok=True)
        if recipe.datapack and recipe.datapack.is_dir():
            shutil.copytree(recipe.datapack, pack, dirs_exist_ok=True)
        elif recipe.datapack:
            shutil.copyfile(recipe.datapack, pack.with_suffix(".zip"))
        if recipe.structure:
            own = pack.with_name(f"{pack.name}-structure")
            for folder in ("structure", "structures"):  # from 1.21, and before
                (target := own / "data/tickbench" / folder).mkdir(parents=True, exist_ok=True)
                shutil.copyfile(recipe.structure, target / f"{recipe.digest}.nbt")
            (own / "pack.mcmeta").write_text(json.dumps({"pack": _ANY_VERSION}), encoding="utf-8")
