"""The user's files that a server names: found, checked and digested."""

import contextlib
import zipfile
from collections.abc import Iterator
from pathlib import Path

from tickbench.base.digests import content_digest, digest_of
from tickbench.base.document import Document
from tickbench.base.errors import UserError
from tickbench.bots.light.ids import reported_protocol
from tickbench.planning.builds import pin_build
from tickbench.servers.jdks import own_jdk
from tickbench.servers.originals import Original, server_folder
from tickbench.servers.overrides import overrides_of
from tickbench.servers.programs import pin_program
from tickbench.servers.refusals import addon_refusals, refusals
from tickbench.servers.server import Server, is_jar_path

_SIGNS_OF_A_WORLD = ("level.dat", "region", "dimensions")


def missing_checkout(document: Document, server: Server) -> UserError | None:
    checkout = server.settings.checkout and server.settings.checkout.expanduser().resolve()
    if not checkout or checkout.is_dir():
        return None
    return document.error(("servers", server.name, "checkout"), f"there is no folder {checkout}")


def with_own_files(document: Document, server: Server, has_program: bool = True) -> Server:
    """The server with the user's files checked and identified. Only servers in use need this."""
    settings, contents = server.settings, dict[str, str]()
    update: dict[str, object] = {}
    found: dict[str, object] = {"contents": contents}

    @contextlib.contextmanager
    def blaming(*key: str) -> Iterator[None]:
        try:
            yield
        except (UserError, OSError) as error:
            raise document.error(("servers", server.name, *key), str(error)) from None

    def archive(key: str, path: Path | str) -> Path:
        with blaming(key):
            file = _archive_at(Path(path).expanduser().resolve())
            contents[str(file)] = content_digest(file)
        return file

    for key in ("jar", "modpack"):
        update[key] = getattr(settings, key) and archive(key, getattr(settings, key))
    for key, entries in (("mods", settings.mods), ("plugins", settings.plugins)):
        update[key] = [str(archive(key, each)) if is_jar_path(each) else each for each in entries]
    if settings.world:
        with blaming("world"):
            update["world"] = world = _world_at(_folder_at(settings.world))
            contents[str(world)] = Original(world).digest
    if settings.folder:
        with blaming("from"):
            original = server_folder(_folder_at(settings.folder), needs_world=not settings.world)
            update["folder"], contents[str(original.folder)] = original.folder, original.digest
            found["overrides"] = overrides_of(server, original)
    if isinstance(settings.java, Path):
        with blaming("java"):
            found["jdk"] = own_jdk(settings.java)
    if settings.protocol:
        report = settings.protocol.report.expanduser().resolve()
        with blaming("protocol", "report"):
            contents[str(report)] = digest_of(reported_protocol(settings.protocol.number, report))
        update["protocol"] = settings.protocol.model_copy(update={"report": report})
    for word in settings.command:
        if Path(word).is_absolute() and Path(word).is_file():
            contents[word] = content_digest(Path(word))
    program = pin_program(document, server) if has_program else ({}, {})
    for keys, digests in (pin_build(document, server), program):
        update |= keys
        contents |= digests

    pinned = server.model_copy(update={"settings": settings.model_copy(update=update), **found})
    for key, message in (*refusals(pinned), *addon_refusals(pinned)):
        raise document.error(("servers", server.name, key), message)
    return pinned


def _archive_at(path: Path) -> Path:
    if not path.is_file():
        raise UserError(f"there is no file {path}")
    if not zipfile.is_zipfile(path):
        raise UserError(f"{path} is not a jar, or is cut short")
    return path


def _folder_at(named: Path) -> Path:
    if not (path := named.expanduser().resolve()).is_dir():
        raise UserError(f"there is no folder {path}")
    return path


def _world_at(path: Path) -> Path:
    if not any((path / name).exists() for name in _SIGNS_OF_A_WORLD):
        raise UserError(f"{path} is not a world: it has no level.dat, region or dimensions")
    return path
