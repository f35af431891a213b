"""Which IP addresses a confined program binds, and which it may connect to."""

import contextlib
import errno
import ipaddress
import re
import socket
import struct
from pathlib import Path

from tickbench.system.sandbox.policy import Endpoint, Policy, is_ip_address

_LOOPBACK, _DNS_PORT = "127.0.0.1", 53
_PLACES_OF_THE_HOST = {socket.AF_INET: slice(4, 8), socket.AF_INET6: slice(8, 24)}


def family_of(address: bytes) -> int:
    return int(struct.unpack_from("H", address)[0])


def endpoint_in(address: bytes) -> Endpoint:
    """The host and port of a `struct sockaddr`."""
    host = address[_PLACES_OF_THE_HOST[socket.AddressFamily(family_of(address))]]
    return _one_spelling(host), int.from_bytes(address[2:4])


def with_endpoint(address: bytes, endpoint: Endpoint) -> bytes:
    family, host = socket.AddressFamily(family_of(address)), ipaddress.ip_address(endpoint[0])
    is_mapped = family == socket.AF_INET6 and host.version == 4
    changed = bytearray(address)
    changed[2:4] = endpoint[1].to_bytes(2)
    changed[_PLACES_OF_THE_HOST[family]] = (bytes(10) + b"\xff\xff") * is_mapped + host.packed
    return bytes(changed)


def needs_dns(policy: Policy) -> bool:
    return any(host != "localhost" and not is_ip_address(host) for host, _ in policy.connect)


class Network:
    def __init__(self, policy: Policy) -> None:
        opened = [*policy.connect, *(_name_servers() if needs_dns(policy) else [])]
        self._opened = {each for endpoint in opened for each in _resolved(endpoint)}
        self._ports = {port: port for port in policy.ports}
        """The port that it gets, by the port that it asks for."""
        self._bound: set[Endpoint] = set()

    def to_bind(self, host: str, port: int) -> Endpoint:
        """Where a bind really goes: a web map starts as usual, but on loopback and another port."""
        host = host if ipaddress.ip_address(host).is_loopback else _LOOPBACK
        if not port or port not in self._ports:
            free = _free_port()
            self._ports |= {free: free, port: free}
        self._bound.add(endpoint := (host, self._ports[port]))
        return endpoint

    def to_connect(self, host: str, port: int) -> Endpoint | None:
        """Where a connection to this address really goes, or None if the address is shut."""
        if (host, port) in self._opened:
            return host, port
        if not port or (port in self._ports and ipaddress.ip_address(host).is_loopback):
            if port and (own := (host, self._ports[port])) in self._bound:
                return own
            # The program waits for itself, or libc probes for a route. Neither is worth a note.
            raise OSError(errno.ECONNREFUSED, "it does not listen there")
        return None


def _one_spelling(host: bytes | str) -> str:
    """One spelling for a host: the JVM writes IPv4 as IPv6, and 0.0.0.0 means loopback."""
    address = ipaddress.ip_address(host)
    address = getattr(address, "ipv4_mapped", None) or address
    return _LOOPBACK if address.is_unspecified else str(address)


def _resolved(endpoint: Endpoint) -> list[Endpoint]:
    """An endpoint's addresses. A name that does not resolve will fail for the program too."""
    with contextlib.suppress(socket.gaierror):
        found = socket.getaddrinfo(*endpoint, type=socket.SOCK_STREAM)
        return [(_one_spelling(str(address[0])), endpoint[1]) for *_, address in found]
    return []


def _name_servers() -> list[Endpoint]:
    settings = Path("/etc/resolv.conf")
    text = settings.read_text(encoding="utf-8", errors="replace") if settings.exists() else ""
    return [(host, _DNS_PORT) for host in re.findall(r"(?m)^nameserver\s+(\S+)", text)]


def _free_port() -> int:
    """A port that is free for TCP and UDP, since the type of the program's socket is not known."""
    while True:
        with socket.socket() as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
            tcp.bind((_LOOPBACK, 0))
            with contextlib.suppress(OSError):
                udp.bind(tcp.getsockname())
                return int(tcp.getsockname()[1])
