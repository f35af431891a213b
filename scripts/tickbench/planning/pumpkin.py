"""Checks and digests of the keys that only the two Pumpkin types take."""

import os
from collections.abc import Iterator
from pathlib import Path

from tickbench.base.digests import content_digest
from tickbench.base.document import Document
from tickbench.servers.server import Server

# The rest of a checkout is build output, which is large and changes as it runs.
_CHECKOUT_SOURCES = (
    *("wrangler.jsonc", "package-lock.json", "Cargo.lock", "Cargo.toml"),
    *("src", "worker", "scripts", "patches", ".work/pumpkin/crates"),
)


def pumpkin_refusals(server: Server) -> Iterator[tuple[str, str]]:
    settings, driver, name = server.settings, server.type.driver, server.settings.type
    is_native, is_workers = driver == "pumpkin", driver == "workers"
    refused = {
        "binary": not is_native,
        "command": is_native,
        "console": is_native or is_workers,
        **dict.fromkeys(("checkout", "port"), not is_workers),
        **dict.fromkeys(("world", "folder", "files"), is_workers),
    }
    for field, is_refused in refused.items():
        if is_refused and getattr(settings, field):
            key = type(settings).model_fields[field].alias or field
            yield key, f"type {name} has no '{key}' setting."
    if is_workers and not settings.checkout:
        yield "type", f"type {name} needs 'checkout': the folder in which you built it"
    if is_workers and not server.status:
        yield "type", f"type {name} needs 'status'"
    has_image = bool(settings.docker and "image" in settings.docker.model_fields_set)
    if is_native and not (has_image if server.container else settings.binary):
        yield "type", f"type {name} needs 'binary', or 'runtime: docker' with 'docker.image'"
    if is_native and server.container and settings.binary:
        yield "binary", "has no effect with 'runtime: docker', which runs the image's own"


def pin_pumpkin(document: Document, server: Server) -> tuple[dict[str, Path], dict[str, str]]:
    """The settings with full paths, and the digests of what they name."""
    if server.settings.binary:
        key, path = "binary", server.settings.binary.expanduser().resolve()
        problem, sources = _problem_with_binary(path), [path]
    elif server.settings.checkout:
        key, path = "checkout", server.settings.checkout.expanduser().resolve()
        problem = _problem_with_checkout(path)
        sources = [path / name for name in _CHECKOUT_SOURCES if (path / name).exists()]
    else:
        return {}, {}
    if problem:
        raise document.error(("servers", server.name, key), problem)
    return {key: path}, {str(source): content_digest(source) for source in sources}


def _problem_with_binary(path: Path) -> str | None:
    if not path.is_file():
        return f"there is no file {path}"
    return None if os.access(path, os.X_OK) else f"{path} is not executable: use chmod +x"


def _problem_with_checkout(path: Path) -> str | None:
    if not path.is_dir():
        return f"there is no folder {path}"
    has_config = (path / "wrangler.jsonc").is_file()
    return None if has_config else f"{path} is not a Workers project: it has no wrangler.jsonc"
