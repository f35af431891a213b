"""amulet-core as a second reader. It alters what it reads, so it is given copies."""

import errno
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from filelock import FileLock

from tickbench.base import paths
from tickbench.base.digests import digest_of
from tickbench.base.errors import UserError, disk_full
from tickbench.worlds.comparison import BAND_FLOORS, RegionTally, empty_counts
from tickbench.worlds.layout import Place, WorldError, copy_regions
from tickbench.worlds.shapes import name_of, shape_of

PINNED = "1.9.32"
_PINS = paths.WORKFLOW / "envs" / "amulet.txt"
_SCRIPT = Path(__file__).with_name("amulet_script.py")
_RECEIPT = "installed"
_LOG_LINES_SHOWN = 20


def requirements(version: str) -> list[str]:
    """The packages for a release of amulet.
    One that needs a licence must be named to be installed."""
    if not re.fullmatch(r"\d+(\.\d+)+", version):
        raise UserError(f"{version!r:.40} is not a version of amulet-core, such as {PINNED}.")
    wanted, pinned = (tuple(map(int, each.split("."))) for each in (version, PINNED))
    if wanted < pinned:
        raise UserError(f"amulet-core {version} is too old: choose {PINNED} or a later one.")
    if wanted > pinned:
        return [f"amulet-core=={version}"]
    return [line for line in _PINS.read_text(encoding="utf-8").splitlines() if "==" in line]


def is_installed(version: str) -> bool:
    """Whether it is whole, by the size in its receipt, which a cut or deleted file lowers."""
    folder = _folder(version)
    try:
        size = int((folder / _RECEIPT).read_bytes())
        return _python(folder).exists() and _size(folder) >= size
    except (OSError, ValueError):
        return False


def install(version: str) -> Path:
    """Returns the Python of its environment, which is apart because it needs numpy 1."""
    folder = _folder(version)
    try:
        paths.cache().mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not is_installed(version):
                _install_afresh(version, folder)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        advice = "Or set TICKBENCH_CACHE to a folder on another disk."
        raise UserError(f"{disk_full(paths.cache())} {advice}") from None
    return _python(folder)


def _install_afresh(version: str, folder: Path) -> None:
    print(
        f"Installing amulet-core {version} into {folder}. It is not open source "
        "(see docs/reference/worlds.md), and on Linux it compiles for some minutes.",
        file=sys.stderr,
    )
    shutil.rmtree(folder, ignore_errors=True)
    log = folder.with_suffix(".log")
    try:
        _run([sys.executable, "-m", "venv", folder], paths.cache(), log)
        _run([_python(folder), "-I", "-m", "pip", "install", *requirements(version)], folder, log)
        paths.write_atomically(folder / _RECEIPT, str(_size(folder)))
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def _folder(version: str) -> Path:
    return paths.cache() / f"amulet-{digest_of([requirements(version), sys.version_info[:2]])}"


def _python(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def _size(folder: Path) -> int:
    """The installation's size, without the receipt and compiled modules, which come and go."""
    return sum(
        Path(parent, name).lstat().st_size
        for parent, _, names in os.walk(folder)
        for name in names
        if name != _RECEIPT and not name.endswith(".pyc")
    )


def _run(command: list[str | Path], folder: Path, log: Path) -> None:
    done = subprocess.run(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    with log.open("ab") as file:
        file.write(done.stdout)
    if done.returncode:
        output, full = done.stdout.decode(errors="replace"), os.strerror(errno.ENOSPC)
        if full in output:
            raise OSError(errno.ENOSPC, full, str(folder))
        ending = "\n".join(output.splitlines()[-_LOG_LINES_SHOWN:])
        name = Path(command[0]).name
        raise UserError(f"{name} exited with {done.returncode}. The end of {log}:\n{ending}")


def tally_regions(
    python: Path, folders: tuple[Path, Path], regions: list[Place], reach: int | None
) -> Iterator[RegionTally]:
    for place in regions:
        with tempfile.TemporaryDirectory(prefix="tickbench-amulet-") as name:
            scratch = Path(name)
            for side, folder in zip("ab", folders, strict=True):
                copy_regions(folder, scratch / side, [place])
            job = json.dumps({"region": place, "reach": reach})
            _run([python, "-I", _SCRIPT, job], scratch, scratch / "log")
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
