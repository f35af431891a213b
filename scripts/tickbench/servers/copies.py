"""Copies of the user's folders that serve trial after trial, since few of their files change.

A copy is put aside when its trial ends. The next one removes all that is not as it was copied,
and copies only what is then missing. A run removes its copies when it ends.
"""

import contextlib
import os
import shutil
import stat
import time
from collections.abc import Iterator
from pathlib import Path

from tickbench.base import paths
from tickbench.base.errors import AttemptFailed
from tickbench.servers.originals import Original, check_for_interruption

KEPT_COPIES = paths.WORK / ".tickbench-copies"


class Copies:
    def __init__(self, are_kept: bool = False) -> None:
        self._are_kept = are_kept
        self._made: list[tuple[Path, str]] = []

    def make(self, original: Original, planned: str | None, target: Path) -> None:
        """Copies the original to `target`, and fails unless its digest is still `planned`."""
        target.parent.mkdir(parents=True, exist_ok=True)
        copied_at = self._take(planned, target) if planned and self._are_kept else 0
        if copied_at:
            original.copy_to(target, but_for={*_unchanged(original, target, "", copied_at)})
        else:
            self._make_room(original)
            original.copy_to(target)
        if planned and planned != original.read_again().digest:
            raise AttemptFailed(
                f"{original.folder} has changed since this run started. Stop the server that uses "
                "it, or use a backup, and run again"
            )
        if planned and self._are_kept:
            self._made.append((target.resolve(), f"{planned}-{time.time_ns()}"))

    def put_aside(self) -> None:
        for target, name in reversed(self._made):  # a world lies within its server's folder
            with contextlib.suppress(OSError):
                if target.resolve() == target:  # or the server has put a link in its way
                    KEPT_COPIES.mkdir(mode=0o700, parents=True, exist_ok=True)
                    target.rename(KEPT_COPIES / name)

    def _take(self, digest: str, target: Path) -> int:
        """Moves a kept copy to the target. Returns when it was copied, or 0 if there is none."""
        for kept in KEPT_COPIES.glob(f"{digest}-*"):
            with contextlib.suppress(OSError):  # another trial of the round may be quicker
                kept.rename(target)
                return int(kept.name.rpartition("-")[2])
        return 0

    def _make_room(self, original: Original) -> None:
        if self._are_kept and KEPT_COPIES.exists():
            size = sum(file.stat().st_size for file in original.files.values())
            if shutil.disk_usage(KEPT_COPIES).free < 2 * size:
                paths.remove_tree(KEPT_COPIES)


def _unchanged(original: Original, folder: Path, prefix: str, copied_at: int) -> Iterator[str]:
    """Names what is still as it was copied, and removes the rest. It follows no link."""
    check_for_interruption.get()()
    for entry in list(os.scandir(folder)):
        own, name = entry.stat(follow_symlinks=False), prefix + entry.name
        if entry.is_dir(follow_symlinks=False):
            if f"{name}/" in original.entries and own.st_mode & stat.S_IRWXU == stat.S_IRWXU:
                yield f"{name}/"
                yield from _unchanged(original, Path(entry), f"{name}/", copied_at)
            else:
                paths.remove_tree(Path(entry))
                with contextlib.suppress(FileNotFoundError):
                    Path(entry).rmdir()  # fails if any of it is left
        # A program can set a file's time of writing back, but not its time of last change.
        elif (
            (source := original.entries.get(name))
            and entry.is_file(follow_symlinks=False)
            and own.st_ctime_ns <= copied_at
            and (own.st_size, own.st_mtime_ns) == (source.stat().st_size, source.stat().st_mtime_ns)
        ):
            yield name
        else:
            Path(entry).unlink()
