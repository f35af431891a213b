"""A server's build, kept in the cache under a digest of all that goes into it."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tickbench.base.digests import digest_of
from tickbench.base.errors import UserError
from tickbench.base.paths import remove_tree
from tickbench.servers.builds.patches import patch_digest, read_patch
from tickbench.servers.builds.sources import check_out, copy_folder, copy_packages, folder_digest
from tickbench.servers.builds.tree import Tree
from tickbench.servers.recipes import Recipe
from tickbench.servers.server import Server
from tickbench.servers.tools import NODE, TOOLS, Tool, build_environment
from tickbench.system.child import run_to_end
from tickbench.system.installable import Installable, Versions

# Paper's build makes commits. This leaves the user's own git settings alone.
_COMMITTER = {
    f"GIT_{role}_{key}": value
    for role in ("AUTHOR", "COMMITTER")
    for key, value in (("NAME", "tickbench"), ("EMAIL", "tickbench@localhost"))
}


class BuildFailed(UserError):
    pass


@dataclass
class Build(Installable):
    server: Server
    name = "build"

    @property
    def needs(self) -> Tool:
        if self.server.type.platform == "jvm":
            return self.server.our_jdk
        return NODE if self.server.settings.source else self._host

    @cached_property
    def install_digest(self) -> str:
        return digest_of([self.server.built_from(), self.needs.digest], 12)

    @property
    def tree(self) -> Path:
        """The patched source. A JVM server's is removed once there is a jar."""
        return self.folder / "source"

    @property
    def product(self) -> Path:
        is_jar = self.server.type.platform == "jvm"
        return self.folder / "server.jar" if is_jar else self._find_product()

    def build(self) -> Versions:
        recipe = self._recipe
        try:
            self._fetch_source()
            if not (recipe.prepared and any(self.tree.glob(recipe.prepared))):
                self._run(recipe.prepare)
            for path in self.server.settings.patches or []:
                self._apply(Path(path))
            self._run(recipe.compile)
            made = self._find_product()
        except UserError as error:
            raise BuildFailed(f"{self.server.name} could not be built: {error}") from None
        if made != self.product:
            made.replace(self.product)
            remove_tree(self.tree)
        return {"build": self.install_digest}

    @property
    def _recipe(self) -> Recipe:
        assert self.server.type.recipe
        return self.server.type.recipe

    @property
    def _host(self) -> Tool:
        return TOOLS[str(self.server.type.host)]

    def _fetch_source(self) -> None:
        source = self.server.settings.source
        if not source:
            copy_folder(self._host.source, self.tree, self.log)
            if self.needs is self._host:
                copy_packages(self._host.folder / "node_modules", self.tree / "node_modules")
        elif source.folder:
            copy_folder(source.folder, self.tree, self.log)
            self._require_unchanged(source.folder, folder_digest(self.tree))
        else:
            check_out(str(source.git), str(source.revision), self.tree, self.log)

    def _apply(self, path: Path) -> None:
        patch = read_patch(path, self.server.settings.type, self._recipe.patched_as)
        self._require_unchanged(path, patch_digest(patch))
        try:
            patch.apply(Tree(self.tree, self._recipe.roots))
        except UserError as error:
            raise UserError(f"the patch {path.name} does not apply. {error}") from None

    def _require_unchanged(self, path: Path, digest: str) -> None:
        """Refuses a source that changed since planning, or the build would get another's digest."""
        if digest != self.server.identity(path):
            raise UserError(f"{path} has changed since this run started. Run again.")

    def _run(self, command: Sequence[str]) -> None:
        if not command:
            return
        environment = build_environment(self.needs.needs or self.needs) | _COMMITTER
        # If the source has no repository, git must not find the user's around the cache.
        environment["GIT_CEILING_DIRECTORIES"] = str(self.folder)
        # The repositories that Paper's build makes have paths too long for Windows, too.
        own = os.environ.get("GIT_CONFIG_PARAMETERS", "")
        environment["GIT_CONFIG_PARAMETERS"] = f"{own} 'core.longpaths=true'".strip()
        program = shutil.which(command[0], path=f"{self.tree}{os.pathsep}{environment['PATH']}")
        if not program:
            raise UserError(f"neither its source nor the PATH has a program '{command[0]}'")
        run_to_end([program, *command[1:]], folder=self.tree, log=self.log, environment=environment)

    def _find_product(self) -> Path:
        found = sorted(self.tree.glob(self._recipe.product))
        if len(found) != 1:
            names = ", ".join(file.name for file in found) or "none"
            raise UserError(f"expected one file like {self._recipe.product}, but found {names}")
        return found[0]
