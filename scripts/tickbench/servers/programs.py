"""A program that the user supplies in place of a jar: a binary, or a Workers checkout."""

import os
from pathlib import Path

from tickbench.base.digests import content_digest, digest_of
from tickbench.base.document import Document
from tickbench.servers.server import Server

# The rest of a checkout is build output, which is large and changes as it runs.
_CHECKOUT_SOURCES = (
    *("wrangler.jsonc", "package-lock.json", "Cargo.lock", "Cargo.toml"),
    *("src", "worker", "scripts", "patches", ".work/pumpkin/crates"),
)
SECRET_FILES = (".dev.vars", ".env")
"""How the names begin of the files from which Wrangler takes a Worker's secrets."""


def pin_program(document: Document, server: Server) -> tuple[dict[str, Path], dict[str, str]]:
    """The settings with full paths, and the digests of what they name."""
    stamps: dict[str, str] = {}
    if server.settings.binary:
        key, path = "binary", server.settings.binary.expanduser().resolve()
        problem, sources = _problem_with_binary(path), [path]
    elif server.settings.checkout:
        key, path = "checkout", server.settings.checkout.expanduser().resolve()
        problem = _problem_with_checkout(path)
        sources = [path / name for name in _CHECKOUT_SOURCES if (path / name).exists()]
        stamps = _stamps_of_secrets(path)
    else:
        return {}, {}
    if problem:
        raise document.error(("servers", server.name, key), problem)
    return {key: path}, {str(source): content_digest(source) for source in sources} | stamps


def _stamps_of_secrets(checkout: Path) -> dict[str, str]:
    """Identifies secret files by their times: a digest would let anyone test guesses at them."""
    files = (file for name in SECRET_FILES for file in sorted(checkout.glob(f"{name}*")))
    return {str(file): digest_of(file.stat().st_mtime_ns) for file in files if file.is_file()}


def _problem_with_binary(path: Path) -> str | None:
    if not path.is_file():
        return f"there is no file {path}"
    return None if os.access(path, os.X_OK) else f"{path} is not executable: use chmod +x"


def _problem_with_checkout(path: Path) -> str | None:
    if not path.is_dir():
        return f"there is no folder {path}"
    has_config = (path / "wrangler.jsonc").is_file()
    return None if has_config else f"{path} is not a Workers project: it has no wrangler.jsonc"
