"""amulet-core as a second reader. It alters what it reads, so it is given copies."""

import json
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from filelock import FileLock

from tickbench.base import paths
from tickbench.base.digests import digest_of
from tickbench.base.errors import UserError
from tickbench.system.child import run_to_end
from tickbench.worlds.comparison import BAND_FLOORS, RegionTally, empty_counts
from tickbench.worlds.layout import Place, WorldError, copy_regions
from tickbench.worlds.shapes import name_of, shape_of

PINNED = "1.9.32"
_PINS = paths.WORKFLOW / "envs" / "amulet.txt"
_SCRIPT = Path(__file__).with_name("amulet_script.py")


def requirements(version: str) -> list[str]:
    """A release that needs a licence is installed only when it is named."""
    if not re.fullmatch(r"\d+(\.\d+)+", version):
        raise UserError(f"{version!r:.40} is not a version of amulet-core, such as {PINNED}.")
    wanted, pinned = (tuple(map(int, each.split("."))) for each in (version, PINNED))
    if wanted < pinned:
        raise UserError(f"amulet-core {version} is too old: choose {PINNED} or a later one.")
    if wanted > pinned:
        return [f"amulet-core=={version}"]
    return [line for line in _PINS.read_text(encoding="utf-8").splitlines() if "==" in line]


def install(version: str) -> Path:
    """Returns the Python of its environment, which is apart because it needs numpy 1."""
    packages = requirements(version)
    folder = paths.cache() / f"amulet-{digest_of([packages, sys.version_info[:2]])}"
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    receipt, log = folder / "installed", folder.with_suffix(".log")
    paths.cache().mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not (receipt.exists() and python.exists()):
            print(
                f"Installing amulet-core {version} into {folder}. It is not open source "
                "(see docs/worlds.md), and on Linux it compiles for some minutes.",
                file=sys.stderr,
            )
            shutil.rmtree(folder, ignore_errors=True)
            run_to_end([sys.executable, "-m", "venv", folder], folder=paths.cache(), log=log)
            run_to_end([python, "-I", "-m", "pip", "install", *packages], folder=folder, log=log)
            receipt.touch()
    return python


def tally_regions(
    python: Path, folders: tuple[Path, Path], regions: list[Place], reach: int | None
) -> Iterator[RegionTally]:
    for place in regions:
        with tempfile.TemporaryDirectory(prefix="tickbench-amulet-") as name:
            scratch = Path(name)
            for side, folder in zip("ab", folders, strict=True):
                copy_regions(folder, scratch / side, [place])
            job = json.dumps({"region": place, "reach": reach})
            run_to_end([python, "-I", _SCRIPT, job], folder=scratch, log=scratch / "log")
            found = json.loads((scratch / "found.json").read_bytes())
        if "error" in found:
            file = folders["ab".index(found["side"])] / "r.{}.{}.mca".format(*place)
            raise WorldError(f"{file}, {found['error']:.300}.")
        yield _tally(found["chunks"])


def _tally(chunks: list[dict[str, Any]]) -> RegionTally:
    tally = RegionTally()
    for chunk in chunks:
        tally.states[tuple(chunk["full"])] += 1
        if not all(chunk["full"]):
            continue
        tally.versions.add(tuple(chunk["versions"]))
        counts = tally.counts[tuple(chunk["place"])] = empty_counts()
        for y, a, b, blocks in chunk["pairs"]:
            differs = (a != b, name_of(a) != name_of(b), shape_of(a) != shape_of(b))
            band = sum(y >= floor for floor in BAND_FLOORS)
            counts[band] += [blocks, *(blocks * each for each in differs)]
            if a != b:
                tally.substitutions[name_of(a), name_of(b)] += blocks
    return tally
