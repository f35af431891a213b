"""Starting a server's process or container, and where it listens."""

import contextlib
import ipaddress
import socket
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Literal

import psutil

from tickbench.base.errors import AttemptFailed
from tickbench.servers.platforms import Launch
from tickbench.servers.server import Server
from tickbench.system.child import Child, Process
from tickbench.system.cores import pinned_to


def network_of(server: Server) -> Literal["host", "bridge"]:
    if not server.container:
        return "host"
    return server.container.network or ("host" if sys.platform == "linux" else "bridge")


def start_process(
    server: Server,
    launch: Launch,
    port: int,
    cpus: list[int],
    folder: Path,
    log: Path,
    on_line: Callable[[str], None],
) -> Process:
    if not (box := server.container):
        with pinned_to(cpus):
            environment, folder = launch.environment, launch.folder or folder
            return Child(
                launch.command, folder=folder, log=log, environment=environment, on_line=on_line
            )
    from tickbench.system.container import Container

    return Container(
        launch.command,
        folder=folder,
        log=log,
        environment=launch.environment,
        on_line=on_line,
        image=box.image,
        cpus=",".join(map(str, cpus)) or box.cpus,
        memory=box.memory,
        port=port,
        network=network_of(server),
    )


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port: int = probe.getsockname()[1]
        return port


def is_listening(process: Process, port: int) -> bool:
    """Fails if it listens beyond loopback, where anyone could join as an operator."""
    addresses = []
    with contextlib.suppress(psutil.Error):
        root = process.process if isinstance(process, Child) else None
        for member in [root, *root.children(recursive=True)] if root else []:
            addresses += [
                each.laddr.ip
                for each in member.net_connections("tcp")
                if each.status == psutil.CONN_LISTEN and each.laddr and each.laddr.port == port
            ]
    for address in addresses:
        if not ipaddress.ip_address(address.removeprefix("::ffff:")).is_loopback:
            raise AttemptFailed(f"expected the server on 127.0.0.1, but it listens on {address}")
    return bool(addresses)
