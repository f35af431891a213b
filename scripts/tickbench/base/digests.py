"""Digests of values and files, computed offline."""

import contextlib
import functools
import hashlib
import json
import os
import re
from collections.abc import Container, Iterator, Mapping
from pathlib import Path

from tickbench.base import paths

File = Path | os.DirEntry[str]
"""A listing's entry costs far less than a path, and reads its stamps only once."""
_BUILD_FOLDERS = {"__pycache__", "node_modules", "target", "bundled"}
_STRING = "|".join(rf"{quote}(?:\\.|[^{quote}\\\n])*{quote}" for quote in "\"'")
_BLOCK = r'"""[\s\S]*?"""'
# Each matches a comment, or as its group a piece of code that may only look like one.
_AS_IN_C = rf"({_BLOCK}|{_STRING}|`(?:\\.|[^`\\])*`|\\.)|//.*|/\*[\s\S]*?\*/"
_COMMENTS = {
    ".java": _AS_IN_C,
    ".js": _AS_IN_C,
    ".py": rf"^ *{_BLOCK}$|({_BLOCK}|{_STRING})|#.*",
    ".yaml": rf"({_STRING})|(?<!\S)#.*",
    ".xml": r"()<!--[\s\S]*?-->",
    ".md": r"()[\s\S]+",
}


def digest_of(value: object, length: int = 8) -> str:
    text = json.dumps(value, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:length]


def sha256_of(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def source_digest(source: Path) -> str:
    """A digest of one of our own files or folders, whatever line ends git gave it."""
    contents = {
        file.relative_to(source).as_posix(): hashlib.sha256(
            file.read_bytes().replace(b"\r\n", b"\n")
        ).hexdigest()
        for file in _source_files(source)
    }
    return digest_of(contents)


def code_digest(source: Path) -> str:
    """A digest of one of our own folders, whatever its comments, empty lines and notes say."""

    def code_in(file: Path) -> list[str]:
        text = file.read_text(encoding="utf-8", errors="replace")
        if comments := _COMMENTS.get(file.suffix):
            text = re.sub(comments, r"\1", text, flags=re.MULTILINE)
        lines = (line.rstrip() for line in text.split("\n") if line.strip())
        return list(lines) if file.suffix in (".py", ".yaml") else " ".join(lines).split()

    code = {file.relative_to(source).as_posix(): code_in(file) for file in _source_files(source)}
    return digest_of({name: lines for name, lines in code.items() if lines})


def stamps_of(folder: Path, ignored: Container[str] = ()) -> list[tuple[str, int, int]]:
    """The size and time of each file. They change with it, and cost no reading."""
    stamps, folders, start = [], [str(folder)], len(str(folder))
    for parent in folders:
        with contextlib.suppress(OSError), os.scandir(parent) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
                elif entry.name not in ignored:
                    try:
                        stat = entry.stat()
                    except FileNotFoundError:
                        continue
                    stamps.append((entry.path[start:], stat.st_size, stat.st_mtime_ns))
    return sorted(stamps)


def content_digest(source: Path) -> str:
    """A digest of a user's file, or of all in a folder but for the folders that it links to."""
    files = [source] if source.is_file() else sorted(filter(Path.is_file, source.rglob("*")))
    return files_digest({file.relative_to(source).as_posix(): file for file in files})


def files_digest(files: Mapping[str, File]) -> str:
    """A digest of files' names and contents. Unchanged files are read only once."""
    stamps = {
        name: (os.fspath(file), (stat := file.stat()).st_size, stat.st_mtime_ns, stat.st_ino)
        for name, file in files.items()
    }
    remembered = paths.cache() / "digests" / digest_of(stamps, 32)
    if not remembered.exists():
        contents = {name: _sha256_while(stamp) for name, stamp in stamps.items()}
        paths.write_atomically(remembered, digest_of(contents, 16))
    return remembered.read_text(encoding="utf-8")


@functools.cache
def _sha256_while(stamp: tuple[str, int, int, int]) -> str:
    return sha256_of(Path(stamp[0]))


def _source_files(source: Path) -> Iterator[Path]:
    if source.is_file():
        yield source
        return
    for entry in source.iterdir():
        if entry.name not in _BUILD_FOLDERS and not entry.name.startswith("."):
            yield from _source_files(entry)
