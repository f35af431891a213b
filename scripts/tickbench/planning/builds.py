"""Checks a server's `source` and `patches`, and ties them to their content."""

from collections.abc import Iterator

from tickbench.base.document import Document
from tickbench.base.errors import UserError
from tickbench.servers.builds.patches import find_patch, patch_digest, read_patch
from tickbench.servers.builds.sources import folder_digest, pin
from tickbench.servers.downloads.requests import LATEST
from tickbench.servers.server import Server


def build_refusals(server: Server) -> Iterator[tuple[str, str]]:
    """Each with the key to blame."""
    if not server.is_built:
        return
    settings = server.settings
    key = "source" if settings.source else "patches"
    if not server.type.recipe or server.type.platform == "command":
        yield key, f"type {settings.type} has no 'recipe', so tickbench cannot build it"
    if not settings.source and not server.type.host:
        yield key, f"type {settings.type} needs a 'source' to apply patches to"
    for other in ("jar", "url", "build"):
        if getattr(settings, other):
            yield key, f"give '{key}' or '{other}', not both"
    if settings.minecraft == LATEST:
        yield "minecraft", "'latest' needs a download: name the version that this source builds"


def pin_build(document: Document, server: Server) -> tuple[dict[str, object], dict[str, str]]:
    """The two settings with absolute paths and a commit, and the digests of those paths."""
    settings, recipe = server.settings, server.type.recipe
    if not server.is_built or not recipe:
        return {}, {}
    patches: dict[str, str] = {}
    for index, entry in enumerate(settings.patches or []):
        try:
            path = find_patch(entry)
            digest = patch_digest(read_patch(path, settings.type, recipe.patched_as))
            if digest in patches.values():
                raise UserError(f"'{entry}' would be applied twice")
        except UserError as error:
            raise document.error(("servers", server.name, "patches", index), str(error)) from None
        patches[str(path)] = digest
    try:
        source = settings.source and pin(settings.source)
    except UserError as error:
        raise document.error(("servers", server.name, "source"), str(error)) from None
    folder = {str(source.folder): folder_digest(source.folder)} if source and source.folder else {}
    return {"source": source, "patches": list(patches)}, folder | patches
