"""Something that is installed once into the shared cache."""

import json
import shutil
import sys
from abc import ABC, abstractmethod
from pathlib import Path

from tickbench.base import paths
from tickbench.system.exclusive import held

Versions = dict[str, str]


class Installable(ABC):
    """Something built once into a folder of the cache."""

    name: str

    @property
    @abstractmethod
    def needs(self) -> "Installable | None": ...

    @property
    @abstractmethod
    def install_digest(self) -> str: ...

    @abstractmethod
    def build(self) -> Versions:
        """Fills `folder`."""

    @property
    def id(self) -> str:
        return f"{self.name}-{self.install_digest}"

    @property
    def folder(self) -> Path:
        return paths.cache() / self.id

    @property
    def log(self) -> Path:
        return paths.cache() / f"{self.id}.log"

    @property
    def marker(self) -> Path:
        """Snakemake's target: the cache is shared, and Snakemake deletes outputs."""
        return paths.SETUP / f"{self.id}.ready"

    @property
    def _receipt(self) -> Path:
        return self.folder / "tickbench.json"

    def is_installed(self) -> bool:
        return self._receipt.exists() and (not self.needs or self.needs.is_installed())

    def versions(self) -> Versions:
        own: Versions = json.loads(self._receipt.read_bytes())
        return (self.needs.versions() if self.needs else {}) | own

    def install(self) -> None:
        """The receipt is written last, so that an install cut by a kill is done again."""
        if self.needs:
            self.needs.install()
        # Other machines may share the cache, and the machine's lock does not hold them back.
        with held(
            paths.cache() / f"{self.id}.lock", f"Waiting for another install of {self.name}."
        ):
            if not self._receipt.exists():
                self._install_afresh()

    def _install_afresh(self) -> None:
        print(f"Installing {self.name} into {self.folder}", file=sys.stderr)
        shutil.rmtree(self.folder, ignore_errors=True)
        self.log.unlink(missing_ok=True)
        self.folder.mkdir(parents=True)
        try:
            paths.write_atomically(self._receipt, json.dumps(self.build()))
        except BaseException:
            shutil.rmtree(self.folder, ignore_errors=True)
            raise
