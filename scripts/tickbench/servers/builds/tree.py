"""The files that patches change: found by their paths, and rewritten with their own line ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tickbench.base.errors import UserError

ALREADY_APPLIED = "the patch is applied already"


@dataclass(frozen=True)
class Tree:
    top: Path
    roots: Sequence[str] = ()

    def locate(self, *spellings: str) -> Path:
        """Finds a file under the root that has it,
        or else under the one with most of its folders."""
        top = self.top.resolve()
        roots = [top, *(root for pattern in self.roots for root in sorted(top.glob(pattern)))]

        def fit(choice: tuple[Path, Path]) -> tuple[bool, int]:
            root, path = choice
            return (root / path).is_file(), sum((root / each).is_dir() for each in path.parents)

        root, path = max(((root, Path(each)) for each in spellings for root in roots), key=fit)
        if not (file := (root / path).resolve()).is_relative_to(top):
            raise UserError(f"{spellings[0]}: lies outside the source")
        return file


@dataclass
class Text:
    """A file's content with plain line ends. Bytes that are not UTF-8 pass through."""

    file: Path
    content: str
    line_end: str = "\n"

    @classmethod
    def read(cls, file: Path, name: str) -> "Text":
        if not file.is_file():
            raise UserError(f"{name}: the source has no such file")
        raw = file.read_bytes().decode(errors="surrogateescape")
        return cls(file, raw.replace("\r\n", "\n"), "\r\n" if "\r\n" in raw else "\n")

    @classmethod
    def new(cls, file: Path, name: str, content: str) -> "Text":
        if not file.exists():
            return cls(file, content)
        if file.is_file() and cls.read(file, name).content == content:
            raise UserError(f"{name}: {ALREADY_APPLIED}")
        raise UserError(f"{name}: the patch adds this file, but the source has one already")

    def save(self) -> None:
        self.file.parent.mkdir(parents=True, exist_ok=True)
        raw = self.content.replace("\n", self.line_end)
        if self.file.exists() and self.file.stat().st_nlink > 1:
            self.file.unlink()  # the stock host has the same file
        self.file.write_bytes(raw.encode(errors="surrogateescape"))
