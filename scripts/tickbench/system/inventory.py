"""Which files a folder of the cache should hold, and how long each is.

Sizes find what a full disk, a cut copy or a cleaner leaves, for one `stat` a file.
"""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from tickbench.base.paths import remove_tree

Sizes = dict[str, int | None]
"""File sizes by path within a folder. None is for what only has to exist, such as a link."""

# Written again by whoever uses the folder: git, npm, Python, fontconfig, our own `java_trust`.
_CHANGING = {".cache", ".git", ".package-lock.json", "__pycache__", "fontconfig", "trust.jks"}
UNREADABLE = (OSError, ValueError, LookupError, TypeError, AttributeError)
"""What reading a damaged JSON file, or using what it holds, can raise."""


def sizes_in(folder: Path) -> Sizes:
    return dict(_walk(str(folder), ""))


def first_damage(folder: Path, sizes: Mapping[str, int | None]) -> str | None:
    top = f"{folder}{os.sep}"  # a Path for each of thousands of files would cost more than its stat
    for name, size in sizes.items():
        try:
            found = os.lstat(top + name).st_size
        except OSError:
            return f"{name} is missing"
        if size is not None and found != size:
            return f"{name} has {found:,} bytes instead of {size:,}"
    return None


def drop_damaged_packages(unpacked: Path) -> None:
    """Removes damaged conda packages, whose cut files would be linked into a new environment."""
    # rattler leaves a lock beside each that it unpacks. The cache may also hold the user's folders.
    for package in filter(
        Path.is_dir, (each.with_suffix("") for each in unpacked.glob("*-*-*.lock"))
    ):
        try:
            listed = json.loads((package / "info" / "paths.json").read_bytes())
            is_whole = not first_damage(package, _conda_sizes(listed))
        except UNREADABLE:
            is_whole = False
        if not is_whole:
            remove_tree(package)


def _conda_sizes(listed: Mapping[str, list[dict[str, Any]]]) -> Sizes:
    """The sizes of conda's files, but for those that name the folder that they are installed in."""
    return {
        each["_path"]: each.get("size_in_bytes")
        if each["path_type"] == "hardlink" and not each.get("prefix_placeholder")
        else None
        for each in listed["paths"]
    }


def _walk(folder: str, prefix: str) -> Iterator[tuple[str, int | None]]:
    for entry in list(os.scandir(folder)):
        if entry.name in _CHANGING or entry.name.endswith(".log"):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(entry.path, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name, None if entry.is_symlink() else entry.stat().st_size
