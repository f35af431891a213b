"""Ties each server's downloads to exact files, through the lock file."""

from pathlib import Path

from tickbench.base import paths
from tickbench.base.errors import UserError
from tickbench.servers.downloads.lock import Lock
from tickbench.servers.downloads.requests import Apis
from tickbench.servers.server import Origin, Server


def with_artifacts(server: Server, apis: Apis | None) -> Server:
    """The server with its downloads pinned. Without `apis`, only what the lock file has."""
    lock = Lock(paths.LOCK)
    pinned = server.model_copy(update={"artifacts": {}})

    def pin(origin: Origin | None) -> None:
        if origin is None or isinstance(origin, Path):
            return
        if artifact := lock.resolve(origin, apis) if apis else lock.get(origin):
            pinned.artifacts[origin.key] = artifact

    try:
        pin(pinned.jar)  # first, since it decides which game the mods are for
        for addon in pinned.addons:
            pin(addon)
    except UserError as error:
        raise UserError(f"servers.{server.name}: {error}") from None
    return pinned


def require_eula(servers: list[Server], accepted: bool) -> None:
    if not accepted and (names := [server.name for server in servers if server.type.needs_eula]):
        raise UserError(
            f"These servers contain Mojang's: {', '.join(names)}. Nothing was downloaded.\n"
            "Read https://aka.ms/MinecraftEULA and, if you agree, put 'accept_eula: true' at the "
            "top of your config file. A dry run (-n) works without it."
        )
