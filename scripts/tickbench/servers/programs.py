"""A program that the user supplies in place of a jar: a binary, or a Workers checkout."""

import os
from pathlib import Path

from tickbench.base.digests import content_digest
from tickbench.base.document import Document
from tickbench.servers.server import Server

# The rest of a checkout is build output, which is large and changes as it runs.
_CHECKOUT_SOURCES = (
    *("wrangler.jsonc", "package-lock.json", "Cargo.lock", "Cargo.toml"),
    *("src", "worker", "scripts", "patches", ".work/pumpkin/crates"),
    *(".dev.vars*", ".env*"),
)


def pin_program(document: Document, server: Server) -> tuple[dict[str, Path], dict[str, str]]:
    """The settings with full paths, and the digests of what they name."""
    if server.settings.binary:
        key, path = "binary", server.settings.binary.expanduser().resolve()
        problem, sources = _problem_with_binary(path), [path]
    elif server.settings.checkout:
        key, path = "checkout", server.settings.checkout.expanduser().resolve()
        problem = _problem_with_checkout(path)
        sources = [each for name in _CHECKOUT_SOURCES for each in sorted(path.glob(name))]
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
