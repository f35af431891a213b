"""Writing derived files into a folder, and knowing later what they were made from."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field

from tickbench.base import paths
from tickbench.report.authorship import is_named_as_a_chart, is_our_output, require_replaceable

_BEING_WRITTEN = ""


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
        self.require_room_for(files)
        earlier = self._made().files or (dict(self._unlisted()) if sweep else {})
        digests = {address: _digest(content) for address, content in files.items()}
        # Listed first, so that a kill leaves no file that the next run does not know of.
        self._note(_Made(files=earlier | dict.fromkeys(files, _BEING_WRITTEN)))
        for address, content in files.items():
            paths.write_atomically(self.folder / address, content)
        folders = (self.folder / paths.TABLES.name, self.folder / paths.CHARTS.name)
        for address in earlier.keys() - files.keys():
            file = self.folder / address
            if file.parent in folders and _is_as_listed(file, earlier[address]):
                file.unlink()
        self._note(_Made(key=key, files=digests))

    def require_room_for(self, addresses: Iterable[str]) -> None:
        """Raises UserError if a file that tickbench did not write has one of these addresses."""
        listed = self._made().files
        for address in addresses:
            if not _is_as_listed(file := self.folder / address, listed.get(address)):
                require_replaceable(file)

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

    def _unlisted(self) -> Iterator[tuple[str, str]]:
        """The address and digest of each file left by a release that kept no list."""
        found: Iterable[Path]
        if self.group == "tables":
            found = self.folder.glob(f"{paths.TABLES.name}/*.csv")
        else:
            found = filter(is_named_as_a_chart, self.folder.glob(f"{paths.CHARTS.name}/*"))
        for file in (each for each in found if each.is_file() and is_our_output(each)):
            yield file.relative_to(self.folder).as_posix(), _digest(file.read_bytes())

    def _made(self) -> _Made:
        try:
            return _Made.model_validate_json(self._list.read_bytes())
        except (FileNotFoundError, ValueError):
            return _Made()

    def _note(self, made: _Made) -> None:
        paths.write_atomically(self._list, made.model_dump_json(indent=1))


def _is_as_listed(file: Path, digest: str | None) -> bool:
    """An empty file holds nobody's work."""
    if not file.is_file():
        return False
    content = file.read_bytes()
    return not content or digest in (_BEING_WRITTEN, _digest(content))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
