"""From an entry of a server's `patches` to the patch that it names."""

from pathlib import Path

from tickbench.base import paths
from tickbench.base.digests import digest_of
from tickbench.base.errors import UserError, suggest
from tickbench.servers.builds.anchored import MANIFEST, AnchoredPatch
from tickbench.servers.builds.diffs import Diff, Series, diffs_in

Patch = AnchoredPatch | Diff | Series


def find_patch(entry: str) -> Path:
    """A patch's path, from a path or from the name of one of ours."""
    ours = {each.parent.name: each.parent for each in paths.WORKFLOW.glob(f"patches/*/{MANIFEST}")}
    path = Path(entry).expanduser().resolve()
    if path.is_file():
        return path.parent if path.name == MANIFEST else path
    if (path / MANIFEST).is_file():
        return path
    if entry.lower() in ours:
        return ours[entry.lower()]
    if path.is_dir() and diffs_in(path):
        return path
    if path.is_dir():
        raise UserError(f"the folder {path} has no {MANIFEST}, and no .patch or .diff files")
    raise UserError(f"there is no file {path}, and no such patch of ours. {suggest(entry, ours)}")


def read_patch(path: Path, *type_names: str) -> Patch:
    if (path / MANIFEST).is_file():
        return AnchoredPatch.read(path, *type_names)
    return Series.read(path) if path.is_dir() else Diff.read(path)


def patch_digest(patch: Patch) -> str:
    """A digest of what a patch changes, without its README or its entries for other types."""
    return digest_of(patch.content(), 16)
