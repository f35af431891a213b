"""How a server is shut in: what its sandbox opens, and when it cannot run without one."""

import ipaddress
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from tickbench.base import paths
from tickbench.base.errors import AttemptFailed
from tickbench.servers.sandbox_settings import Sandbox, endpoint_of
from tickbench.servers.server import Server
from tickbench.servers.settings import Docker
from tickbench.servers.tools import JDK, Tool, java_program
from tickbench.system.child import run_to_end
from tickbench.system.installable import Versions
from tickbench.system.sandbox.confined import why_unavailable
from tickbench.system.sandbox.policy import Policy, is_ip_address

SANDBOX_LOG = "sandbox.log"
"""The file of evidence that has a line for each thing that the sandbox refused."""
TEMPORARY_FOLDER = "tmp"
SHUT_OUT = {
    # Java reports a refused connect() as a BindException. In a container, nothing is there.
    "a connection": re.compile(
        r"\b(Bind|Socket|Connect)Exception: (\S+ )?(Permission denied|Connection refused)"
        r"|connect(\(\.\.\) failed:| EACCES)|Network is unreachable"
        r"|\b(UnknownHost|UnresolvedAddress|Communications)Exception|getaddrinfo EAI_AGAIN"
        r"|Connection to \S+ refused|Socket fail to connect"
    ),
    "a file": re.compile(
        r"AccessDeniedException|(?<!Bind)(?<!Socket)Exception: .*Permission denied"
        r"|SQLITE_(READONLY|CANTOPEN)|EACCES: permission denied"
    ),
}
"""How servers and their usual libraries report what a sandbox refuses."""
REMEDY = (
    "To open a test database or a folder, give the server "
    "'sandbox: {connect: [HOST:PORT], write: [FOLDER]}'"
)


def _compile_relay(tool: Tool) -> Versions:
    """Compiles the relay for the oldest Java that a server's image may have."""
    javac: list[str | Path] = [java_program("javac"), "--release", "17", "-d", "."]
    run_to_end([*javac, tool.source / "Relay.java"], folder=tool.folder, log=tool.log)
    return {}


RELAY = Tool("relay", paths.WORKFLOW / "scripts/sandbox/relay", _compile_relay, JDK)


def relay_image(server: Server) -> str:
    """The image in which the relay runs. It needs Java."""
    assert server.container
    return (server.container if server.type.platform == "jvm" else Docker()).image


def sandbox_of(server: Server) -> Sandbox | None:
    chosen = server.settings.sandbox
    return Sandbox() if chosen is True else chosen or None


def sandbox_identity(server: Server) -> dict[str, object]:
    """The sandbox's part in a trial's identity:
    a plugin that reaches its database does other work."""
    if not (sandbox := sandbox_of(server)):
        return {"sandbox": "false"}
    return {
        "sandbox.connect": sorted(set(sandbox.connect)),
        "sandbox.write": sorted({folder.as_posix() for folder in sandbox.write}),
    }


def policy_of(server: Server, folder: Path, port: int) -> Policy | None:
    """A server's sandbox policy.
    None if it opts out, or is a stock server where none can be had."""
    if not (sandbox := sandbox_of(server)):
        return None
    for _, problem in sandbox_refusals(server):  # a cluster's node may differ from the planner
        raise AttemptFailed(problem)
    if not server.container and why_unavailable():
        return None
    status_port = urlsplit(server.status.url).port if server.status else None
    return Policy(
        write=(folder.resolve(), *sandbox.folders),
        ports=(port, status_port) if status_port else (port,),
        connect=tuple(dict.fromkeys(map(endpoint_of, sandbox.connect))),
    )


def with_remedy(failure: AttemptFailed, evidence: Path) -> AttemptFailed:
    """Adds the way to open the sandbox to a failed start that the sandbox may have caused."""
    was_refused = any(pattern.search(str(failure)) for pattern in SHUT_OUT.values())
    if was_refused and (evidence / SANDBOX_LOG).exists():
        return AttemptFailed(f"{str(failure).rstrip('.')}. A trial is shut in. {REMEDY}")
    return failure


def sandbox_refusals(server: Server) -> Iterator[tuple[str, str]]:
    if not (sandbox := sandbox_of(server)):
        return
    settings = server.settings
    originals = [each.expanduser().resolve() for each in (settings.folder, settings.world) if each]
    for folder in sandbox.folders:
        if not folder.is_dir():
            yield "sandbox", f"there is no folder {folder} to write to"
        for original in originals:
            if original.is_relative_to(folder) or folder.is_relative_to(original):
                yield "sandbox", f"'write' opens {folder}, but the original {original} is only read"
    for host, _ in map(endpoint_of, sandbox.connect) if server.container else ():
        if is_ip_address(host) and not ipaddress.ip_address(host).is_loopback:
            yield "sandbox", f"a container reaches {host} only by a name: give 'connect' that"
    key = server.own_addons_key
    if key and not server.container and (why := why_unavailable()):
        yield (
            key,
            f"a plugin or mod could change your real files and databases, and this system cannot "
            f"shut it in: {why}. Give this server 'runtime: docker', or 'sandbox: false' if "
            "nothing in it can do harm",
        )
