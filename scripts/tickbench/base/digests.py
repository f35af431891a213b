"""Digests of values and files, computed offline."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

from tickbench.base import paths

_BUILD_FOLDERS = {"__pycache__", "node_modules", "target", "bundled"}


def digest_of(value: object, length: int = 8) -> str:
    text = json.dumps(value, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:length]


def sha256_of(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def source_digest(source: Path) -> str:
    """Of one of our own files or folders, whatever line ends git gave it."""
    contents = {
        file.relative_to(source).as_posix(): hashlib.sha256(
            file.read_bytes().replace(b"\r\n", b"\n")
        ).hexdigest()
        for file in _source_files(source)
    }
    return digest_of(contents)


def content_digest(source: Path) -> str:
    """Of a user's file or folder. Worlds are large, so unchanged files are read only once."""
    files = [source] if source.is_file() else sorted(filter(Path.is_file, source.rglob("*")))
    stamps = [(str(file), (stat := file.stat()).st_size, stat.st_mtime_ns) for file in files]
    remembered = paths.cache() / "digests" / digest_of(stamps, 32)
    if not remembered.exists():
        contents = {file.relative_to(source).as_posix(): sha256_of(file) for file in files}
        paths.write_atomically(remembered, digest_of(contents, 16))
    return remembered.read_text(encoding="utf-8")


def _source_files(source: Path) -> Iterator[Path]:
    if source.is_file():
        yield source
        return
    for entry in source.iterdir():
        if entry.name not in _BUILD_FOLDERS and not entry.name.startswith("."):
            yield from _source_files(entry)
