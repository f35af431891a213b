"""Writing derived files into a folder, and knowing later what they were made from."""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field

from tickbench.base import paths
from tickbench.planning.sheets import Stage, stage_of
from tickbench.report.authorship import require_replaceable

_BEING_WRITTEN = ""


class _Made(BaseModel):
    format: int = 1
    keys: dict[str, str] = Field(default_factory=dict)
    """What each stage's files were made from."""
    files: dict[str, str] = Field(default_factory=dict)
    """Digests, by address."""


@dataclass(frozen=True)
class Output:
    """A group of derived files: the `tables`, or the `summary`. A rule makes each stage of them."""

    group: str
    folder: Path = paths.RESULTS

    def replace(
        self,
        files: Mapping[str, bytes],
        key: str = "",
        stage: Stage = "figures",
        spared: Collection[Stage] = (),
    ) -> None:
        """Removes the group's earlier files, but for those of the `spared` stages.

        `key` stands for all that the new files are made from.
        """
        self.require_room_for(files)
        made = self._made()
        keys: dict[str, str] = {other: made.keys[other] for other in spared if other in made.keys}
        kept = {at: digest for at, digest in made.files.items() if _stage_of(at) in spared}
        # Listed first, so that a kill leaves no file that the next run does not know of.
        self._note(_Made(keys=keys, files=made.files | dict.fromkeys(files, _BEING_WRITTEN)))
        for address, content in files.items():
            paths.write_atomically(self.folder / address, content)
        folders = (self.folder / paths.TABLES.name, self.folder / paths.CHARTS.name)
        for address in made.files.keys() - files.keys() - kept.keys():
            file = self.folder / address
            if file.parent in folders and _is_as_listed(file, made.files[address]):
                file.unlink()
        digests = {address: _digest(content) for address, content in files.items()}
        self._note(_Made(keys=keys | {stage: key}, files=kept | digests))

    def require_room_for(self, addresses: Iterable[str]) -> None:
        """Raises UserError if a file that tickbench did not write has one of these addresses."""
        listed = self._made().files
        for address in addresses:
            if not _is_as_listed(file := self.folder / address, listed.get(address)):
                require_replaceable(file)

    def is_from(self, key: str, stage: Stage = "figures") -> bool:
        """Whether all files of that stage are there, as they were made from that."""
        made = self._made()
        return made.keys.get(stage) == key and all(
            (file := self.folder / address).is_file() and _digest(file.read_bytes()) == digest
            for address, digest in made.files.items()
            if _stage_of(address) == stage
        )

    @property
    def files(self) -> list[Path]:
        return [*filter(Path.is_file, (self.folder / address for address in self._made().files))]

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


def _stage_of(address: str) -> Stage:
    return stage_of(Path(address).name.removesuffix(".csv"))


def _is_as_listed(file: Path, digest: str | None) -> bool:
    """Whether a file is as we wrote it, or is empty and so holds nobody's work."""
    if not file.is_file():
        return False
    content = file.read_bytes()
    return not content or digest in (_BEING_WRITTEN, _digest(content))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
