"""Something that is installed once into the shared cache."""

import json
import shutil
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path

from tickbench.base import paths
from tickbench.base.errors import UserError, disk_full
from tickbench.base.terminal import remark
from tickbench.base.words import printable
from tickbench.system import inventory
from tickbench.system.child import line_about_full_disk
from tickbench.system.exclusive import held

Versions = dict[str, str]

RECEIPT = "tickbench.json"
INVENTORY = "tickbench-files.json"


def _causes(error: Exception) -> list[str]:
    """An error's causes as text, since tools, rattler and copytree keep no error number."""
    if isinstance(error, shutil.Error) and isinstance(error.args[0], list):
        return [str(why) for *_, why in error.args[0]]
    return str(error).splitlines()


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
        """Snakemake's target. It is outside the shared cache, since Snakemake deletes outputs."""
        return paths.SETUP / f"{self.id}.ready"

    def is_installed(self) -> bool:
        """Whether it is installed and whole, with all that it needs. It writes nothing."""
        return not self.missing_among([self])

    @staticmethod
    def missing_among(wanted: "Iterable[Installable]") -> "list[Installable]":
        """Looks only once at what several need."""
        whole: dict[str, bool] = {}

        def is_whole(each: Installable) -> bool:
            if each.id not in whole:
                whole[each.id] = not each._damage() and (not each.needs or is_whole(each.needs))
            return whole[each.id]

        return [each for each in wanted if not is_whole(each)]

    def versions(self) -> Versions:
        if (own := self._own_versions()) is None:
            raise UserError(f"{self.folder} is damaged. Run again, and it is installed afresh.")
        return (self.needs.versions() if self.needs else {}) | own

    def install(self) -> None:
        """Does nothing if it is whole, and replaces it if it is damaged."""
        if self.needs:
            self.needs.install()
        if not self._damage():
            return  # without the lock, which trials that end together would wait for
        try:
            # Other machines may share the cache, and the machine's lock does not hold them back.
            with held(
                paths.cache() / f"{self.id}.lock", f"Waiting for another install of {self.name}."
            ):
                if damage := self._damage():
                    self._install_afresh(damage)
        except (OSError, UserError) as error:
            if not (cause := line_about_full_disk(_causes(error))):
                raise
            raise UserError(
                f"{disk_full(paths.cache())} Or set TICKBENCH_CACHE to a folder on another disk.\n"
                f"Installing {self.name} failed with: {printable(cause):.300}"
            ) from None

    def _own_versions(self) -> Versions | None:
        try:
            return dict(json.loads((self.folder / RECEIPT).read_bytes()).items())
        except inventory.UNREADABLE:
            return None

    def _damage(self) -> str | None:
        if self._own_versions() is None:
            return f"{RECEIPT} cannot be read"
        try:
            sizes = json.loads((self.folder / INVENTORY).read_bytes())
            return inventory.first_damage(self.folder, sizes)
        except inventory.UNREADABLE:
            return f"{INVENTORY} cannot be read"

    def _seal(self, versions: Versions) -> None:
        """Writes the receipt last, so that an install cut by a kill is done again."""
        sizes = inventory.sizes_in(self.folder) | {RECEIPT: None}
        paths.write_atomically(self.folder / INVENTORY, json.dumps(sizes))
        paths.write_atomically(self.folder / RECEIPT, f"{json.dumps(versions)}\n")

    def _install_afresh(self, damage: str) -> None:
        doing = f"Installing {self.name} into {self.folder}"
        if self.folder.exists():
            print(f"{doing} again, as {printable(damage)}", file=sys.stderr)
        else:
            remark(doing)
        paths.remove_tree(self.folder)
        inventory.drop_damaged_packages(paths.cache() / "pkgs")
        self.log.unlink(missing_ok=True)
        self.folder.mkdir(parents=True)
        try:
            self._seal(self.build())
        except BaseException:
            paths.remove_tree(self.folder)
            raise
