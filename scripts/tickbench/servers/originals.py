"""The user's worlds and server folders: which files a trial gets, and their copies.

One listing serves both the digest and the copy. Links are followed, so that no copy leads back.
"""

import os
import re
import stat
from collections.abc import Callable, Container, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PureWindowsPath

from reflink_copy import reflink

from tickbench.base import paths
from tickbench.base.digests import File, files_digest
from tickbench.base.errors import UserError
from tickbench.servers.properties import WORLD_FOLDER
from tickbench.worlds.layout import main_world

_NEVER_COPIED = {"session.lock", "tickbench.json", "tickbench-files.json"}
_NOT_COPIED_AT_THE_TOP = {"logs", "crash-reports"}
_BUKKIT_DIMENSIONS = ("", "_nether", "_the_end")
_SETTINGS = re.compile(r".*\.(ya?ml|toml|json5?|properties|conf|cfg|ini|xml|txt|sh|bat|cmd)", re.I)
_LARGEST_SETTINGS_FILE = 2**20
_BLOCK_BYTES = 2**20

check_for_interruption: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)
"""A check that stops a copy on another thread, since only the main one hears Ctrl-C."""


@dataclass(frozen=True)
class Original:
    folder: Path
    level: str = WORLD_FOLDER
    """The main world's folder within the copy."""
    moved: dict[str, Path] = field(default_factory=dict)
    """Worlds that its settings put elsewhere, by the names that they get in the copy."""

    @cached_property
    def entries(self) -> dict[str, File]:
        """Folders come before what they hold, and their names end in a slash."""
        skipped = {self.folder / name for name in (*_NOT_COPIED_AT_THE_TOP, *self.moved)}
        found = dict(_walk(self.folder, "", {*map(str, skipped | {*self.moved.values()})}, ()))
        for name, world in self.moved.items():
            found |= {f"{name}/": world, **dict(_walk(world, f"{name}/", set(), ()))}
        return found

    @cached_property
    def files(self) -> dict[str, File]:
        return {name: file for name, file in self.entries.items() if not name.endswith("/")}

    @property
    def digest(self) -> str:
        return files_digest(self.files)

    def read_again(self) -> "Original":
        """The same folder, without the listing and the file times that were already read."""
        return replace(self)

    def copy_to(self, target: Path, but_for: Container[str] = ()) -> None:
        target.mkdir(exist_ok=True)
        for name in (name for name in self.entries if name not in but_for):
            if name.endswith("/"):
                (target / name).mkdir(parents=True, exist_ok=True)
            else:
                _copy_file(self.entries[name], target / name)

    def self_references(self) -> list[str]:
        """The settings files that name a place in the original by its whole path."""
        worlds = (f"{self.level}/", *(f"{name}/" for name in self.moved))
        return [
            name
            for name, file in self.files.items()
            if _SETTINGS.fullmatch(name)
            and (not name.startswith(worlds) or "serverconfig/" in name)
            and file.stat().st_size <= _LARGEST_SETTINGS_FILE
            and self._own_paths.search(os.fsdecode(Path(file).read_bytes()))
        ]

    def redirected(self, text: str, copy: Path) -> str:
        """The text with each path into the original turned into one into the copy."""

        def within_copy(found: re.Match[str]) -> str:
            return (copy.resolve() / self._places[found[0]]).as_posix()

        return self._own_paths.sub(within_copy, text)

    @cached_property
    def _places(self) -> dict[str, str]:
        """Each spelling of each folder that is copied, with its place in the copy."""
        links = {name: Path(each) for name, each in self.entries.items() if each.is_symlink()}
        return {
            spelling: name
            for name, named in {**links, **self.moved, "": self.folder}.items()
            for path in (named, named.resolve())
            for spelling in (str(path), path.as_posix(), str(path).replace("\\", "\\\\"))
        }

    @cached_property
    def _own_paths(self) -> re.Pattern[str]:
        spellings = "|".join(map(re.escape, sorted(self._places, key=len, reverse=True)))
        return re.compile(rf"(?<![\w.])(?:{spellings})(?![\w.-])")


def _copy_file(source: File, copy: Path) -> None:
    check, found = check_for_interruption.get(), source.stat()
    check()
    try:
        reflink(Path(source), copy)  # both share their blocks on the disk, until one is written to
    except OSError:
        with Path(source).open("rb") as reader, copy.open("wb") as writer:
            while block := reader.read(_BLOCK_BYTES):
                check()
                writer.write(block)
    copy.chmod(found.st_mode | stat.S_IWUSR)  # a backup is often read-only
    # Map plugins draw again whatever looks newer than its tiles.
    os.utime(copy, ns=(found.st_atime_ns, found.st_mtime_ns))


def server_folder(folder: Path, needs_world: bool = True) -> Original:
    """Finds its worlds as the server would."""
    container, level = main_world(folder)
    main, has_container = container / level, container.resolve() != folder.resolve()
    is_elsewhere = has_container or not stays_inside(level)
    others = sorted(file.parent for file in container.glob("*/level.dat"))
    if needs_world and not main.is_dir() and (is_elsewhere or others):
        key = "bukkit.yml's settings.world-container and " * has_container
        known = f" It has: {', '.join(other.name for other in others)}." if others else ""
        raise UserError(
            f"by {key}server.properties' level-name, its world is {main}, which does not exist, "
            f"so a trial would run on a new one.{known} Correct that, or give the server a 'world'"
        )
    if not is_elsewhere:
        return Original(folder, level)
    if not stays_inside(level):
        level = main.resolve().name if main.name == ".." else main.name
    worlds = {other.name: other for other in others if has_container}
    worlds |= {level + suffix: Path(f"{main}{suffix}") for suffix in _BUKKIT_DIMENSIONS}
    return Original(folder, level, {name: it for name, it in worlds.items() if it.is_dir()})


def stays_inside(path: str) -> bool:
    """Whether a relative path stays inside its folder, on any system."""
    parsed = PureWindowsPath(path)
    return not parsed.anchor and ".." not in parsed.parts


def _walk(
    folder: Path, prefix: str, skipped: set[str], above: tuple[Path, ...]
) -> Iterator[tuple[str, File]]:
    check_for_interruption.get()()
    real = folder.resolve()
    if any(parent.is_relative_to(real) for parent in above):
        raise UserError(f"the link {folder} leads to a folder that contains it, so no copy ends")
    if paths.RESULTS.resolve().is_relative_to(real):
        raise UserError(f"{folder} contains the results folder, and would be copied into itself")
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name in _NEVER_COPIED or entry.path in skipped:
            continue
        if entry.is_dir():
            yield f"{prefix}{entry.name}/", entry
            yield from _walk(Path(entry), f"{prefix}{entry.name}/", skipped, (*above, real))
        elif entry.is_file():  # not a dead link, nor a pipe to its console
            yield prefix + entry.name, entry
