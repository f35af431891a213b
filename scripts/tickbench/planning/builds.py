"""Ties a server's `source` and `patches` to their content."""

from tickbench.base.document import Document
from tickbench.base.errors import UserError
from tickbench.servers.builds.patches import find_patch, patch_digest, read_patch
from tickbench.servers.builds.sources import folder_digest, pin
from tickbench.servers.server import Server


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
