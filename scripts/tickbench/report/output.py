"""Writing derived files into a folder, and knowing later what they were made from."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field

from tickbench.base import paths
from tickbench.kinds.registry import KINDS

_SHEETS = [sheet.name for kind in KINDS.values() for sheet in kind.sheets]
# What a release that kept no list may have left.
_UNLISTED = {
    "tables": [f"{paths.TABLES.name}/{name}.csv" for name in (*_SHEETS, "profiles", "kernel_*")],
    "summary": [f"{paths.CHARTS.name}/{name}" for name in ("*.png", "*.flame-*.svg")],
}


class _Made(BaseModel):
    format: int = 1
    key: str = ""
    files: dict[str, str] = Field(default_factory=dict)
    """Digests, by address."""


@dataclass(frozen=True)
class Output:
    """A group of files that are made together: the `tables`, or the `summary`."""

    group: str
    folder: Path = paths.RESULTS

    def replace(self, files: Mapping[str, bytes], key: str = "", sweep: bool = True) -> None:
        """Removes the group's earlier files. `key` stands for all that the new ones come from."""
        earlier = set(self._made().files)
        for pattern in _UNLISTED[self.group] if sweep else []:
            earlier |= {f.relative_to(self.folder).as_posix() for f in self.folder.glob(pattern)}
        # Listed first, so that a kill leaves no file that the next run does not know of.
        self._note(_Made(files=dict.fromkeys([*earlier, *files], "")))
        for address, content in files.items():
            paths.write_atomically(self.folder / address, content)
        for file in (self.folder / address for address in earlier - files.keys()):
            if file.parent in (self.folder / paths.TABLES.name, self.folder / paths.CHARTS.name):
                file.unlink(missing_ok=True)
        self._note(_Made(key=key, files={name: _digest(it) for name, it in files.items()}))

    def is_from(self, key: str) -> bool:
        """Whether all its files are there, as they were made from that."""
        made = self._made()
        return made.key == key and all(
            (file := self.folder / address).is_file() and _digest(file.read_bytes()) == digest
            for address, digest in made.files.items()
        )

    @property
    def _list(self) -> Path:
        return self.folder / f".{self.group}.json"

    def _made(self) -> _Made:
        try:
            return _Made.model_validate_json(self._list.read_bytes())
        except (FileNotFoundError, ValueError):
            return _Made()

    def _note(self, made: _Made) -> None:
        paths.write_atomically(self._list, made.model_dump_json(indent=1))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
