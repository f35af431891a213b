"""Starting a server's process or container, and where it listens."""

import contextlib
import functools
import ipaddress
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import psutil

from tickbench.base.errors import AttemptFailed
from tickbench.servers.platforms import Launch
from tickbench.servers.sandbox import (
    RELAY,
    SANDBOX_LOG,
    TEMPORARY_FOLDER,
    policy_of,
    relay_image,
    sandbox_of,
)
from tickbench.servers.server import Server
from tickbench.system.child import Child, Process
from tickbench.system.container import Container, shares_our_network
from tickbench.system.cores import pinned_to
from tickbench.system.sandbox.confined import ConfinedChild
from tickbench.system.sandbox.relay import ConfinedContainer, Relay

# JNA unpacks into the user's cache if that looks writable, which it still does under Landlock.
_TEMPORARY_VARIABLES = ("TMPDIR", "XDG_CACHE_HOME", "CUDA_CACHE_PATH")


def network_of(server: Server) -> Literal["host", "bridge", "none"]:
    """The network that a server runs on. It may ask Docker, so planning must not call it."""
    if not (box := server.container):
        return "host"
    if sandbox_of(server):
        return "none"
    if box.network == "bridge" and server.stock_host:
        raise AttemptFailed(
            f"{server.settings.type} listens only on loopback, which no bridge reaches: "
            "remove 'docker.network'"
        )
    is_our_host = server.type.host and not server.jar
    return box.network or ("host" if is_our_host or shares_our_network() else "bridge")


def start_process(
    server: Server,
    launch: Launch,
    port: int,
    cpus: list[int],
    folder: Path,
    log: Path,
    on_line: Callable[[str], None],
) -> Process:
    policy, notes = policy_of(server, folder, port), log.with_name(SANDBOX_LOG)
    if policy:
        policy = replace(policy, ports=policy.ports + launch.ports)
        notes.touch()
    if not (box := server.container):
        temporary = dict.fromkeys(_TEMPORARY_VARIABLES, str(folder.resolve() / TEMPORARY_FOLDER))
        if policy and server.settings.needs_gpu:
            _make_gpu_devices()
        start = functools.partial(ConfinedChild, policy=policy, notes=notes) if policy else Child
        with pinned_to(cpus):
            return start(
                launch.command,
                folder=launch.folder or folder,
                log=log,
                environment=temporary | launch.environment,
                on_line=on_line,
            )
    options: dict[str, Any] = {
        "folder": folder,
        "log": log,
        "environment": launch.environment,
        "on_line": on_line,
        "image": box.image,
        "cpus": _as_list(cpus) or box.cpus,
        "memory": box.memory,
    }
    if not policy:
        return Container(launch.command, port=port, network=network_of(server), **options)
    # With `cores`, this process is on the cores that the server does not have.
    others = _as_list(psutil.Process().cpu_affinity() or []) if cpus else None
    relay = functools.partial(Relay, image=relay_image(server), classes=RELAY.folder, cpus=others)
    return ConfinedContainer(launch.command, policy=policy, start_relay=relay, **options)


def _make_gpu_devices() -> None:
    """Makes the GPU's device files, which a confined program cannot do on first use."""
    if program := shutil.which("nvidia-modprobe"):
        subprocess.run([program, "-u", "-c", "0"], capture_output=True)


def _as_list(cpus: list[int]) -> str:
    return ",".join(map(str, cpus))


def is_listening(process: Process, port: int) -> bool:
    """Fails if it listens beyond loopback, where anyone could join as an operator.

    A container's sockets cannot be listed. Ask once it is ready: it fails if it is out of reach.
    """
    if isinstance(process, Container):
        process.check_reachable()
        return True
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
        if not _is_loopback(address):
            raise AttemptFailed(f"expected the server on 127.0.0.1, but it listens on {address}")
    return bool(addresses)


def _is_loopback(text: str) -> bool:
    """Whether an address is loopback, also as ::ffff:127.0.0.1 or macOS's ::127.0.0.1."""
    address = ipaddress.ip_address(text)
    prefix, last_four_bytes = divmod(int(address), 2**32)
    holds_loopback = prefix in (0, 0xFFFF) and ipaddress.IPv4Address(last_four_bytes).is_loopback
    return address.is_loopback or holds_loopback
