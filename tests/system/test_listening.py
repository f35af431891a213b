"""Where a server listens, and on which of Docker's networks it is put."""

import contextlib
import socket
import sys
from types import SimpleNamespace

import psutil
import pytest

from tickbench.base.errors import AttemptFailed
from tickbench.servers.running import is_listening, network_of
from tickbench.system.child import Child

PLAIN = {"OperatingSystem": "Debian GNU/Linux 12", "SecurityOptions": ["name=cgroupns"]}
ROOTLESS = PLAIN | {"SecurityOptions": ["name=seccomp,profile=builtin", "name=rootless"]}
PUMPKIN = {"type": "pumpkin", "runtime": "docker"}
MINESTOM = {"type": "minestom", "runtime": "docker"}


@pytest.fixture(scope="module")
def child(tmp_path_factory):
    folder = tmp_path_factory.mktemp("child")
    with Child([sys.executable, "-c", "input()"], folder=folder, log=folder / "log") as child:
        yield child


@pytest.fixture
def shown_on(child, monkeypatch):
    """As psutil would show its sockets. None is opened."""

    def listens(*addresses):
        sockets = [
            SimpleNamespace(status=psutil.CONN_LISTEN, laddr=SimpleNamespace(ip=ip, port=7))
            for ip in addresses
        ]
        monkeypatch.setattr(psutil.Process, "net_connections", lambda self, kind: sockets)
        return is_listening(child, 7)

    return listens


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "127.8.9.10", "::1", "0:0:0:0:0:0:0:1", "::1%lo0", "::1%1"),
        *("::127.0.0.1", "::7f00:1", "::ffff:127.0.0.1", "::FFFF:7F00:1", "::ffff:127.0.0.1%0"),
    ],
)
def test_loopback_in_any_spelling(shown_on, address):
    assert shown_on(address)


@pytest.mark.parametrize(
    "address",
    [
        *("0.0.0.0", "::", "::%0", "::0.0.0.0", "::ffff:0.0.0.0", "::ffff:0:0", "0.0.0.1"),
        *("192.0.2.1", "::192.0.2.1", "::ffff:192.0.2.1", "::ffff:0.0.0.1", "fe80::1%en0"),
        *("2001:db8::1", "2001:db8::127.0.0.1", "2001:db8::ffff:7f00:1"),
    ],
)
def test_any_other_address_is_refused_even_beside_loopback(shown_on, address):
    with pytest.raises(AttemptFailed, match=f"it listens on {address}"):
        shown_on("127.0.0.1", address)


def test_a_real_ipv6_socket_on_ipv4_loopback(child, monkeypatch):
    monkeypatch.setattr(child, "process", psutil.Process())
    try:
        listener = socket.create_server(
            ("::ffff:127.0.0.1", 0), family=socket.AF_INET6, dualstack_ipv6=True
        )
    except (OSError, ValueError):
        pytest.skip("this machine has no IPv6")
    with listener:
        assert is_listening(child, listener.getsockname()[1])


@pytest.fixture
def network(plan_of, monkeypatch):
    def chosen(settings, info=None, system="linux", **docker):
        """Without `info`, the engine must not be asked. Planning never may."""
        connect = "tickbench.system.container._connect"
        monkeypatch.setattr(connect, lambda: pytest.fail("the engine was asked"))
        servers = {"s": {"sandbox": False} | settings | {"docker": {"image": "any", **docker}}}
        experiment = {"name": "e", "kind": "exploration", "servers": ["s"]}
        server = plan_of({"servers": servers, "experiments": [experiment]}).servers["s"]
        with monkeypatch.context() as patch:
            if info:
                api = SimpleNamespace(info=lambda: info)
                patch.setattr(connect, lambda: contextlib.nullcontext(api))
            patch.setattr(sys, "platform", system)
            return network_of(server)

    return chosen


@pytest.mark.parametrize(
    ("info", "system", "expected"),
    [
        (PLAIN, "linux", "host"),
        (PLAIN | {"SecurityOptions": None}, "linux", "host"),
        (ROOTLESS, "linux", "bridge"),
        (PLAIN | {"OperatingSystem": "Docker Desktop"}, "linux", "bridge"),
        (PLAIN | {"OperatingSystem": "Docker Desktop (containerized)"}, "linux", "bridge"),
        (None, "darwin", "bridge"),
        (None, "win32", "bridge"),
    ],
)
def test_the_default_network_is_one_that_reaches_this_machine(network, info, system, expected):
    assert network(PUMPKIN, info, system) == expected


@pytest.mark.parametrize("wish", ["host", "bridge"])
def test_a_chosen_network_stands(network, wish):
    assert network(PUMPKIN, network=wish) == wish


@pytest.mark.parametrize("wish", [None, "host", "bridge"])
def test_a_server_that_is_shut_in_has_no_network(network, wish):
    assert network(MINESTOM | {"sandbox": True}, network=wish) == "none"


def test_minestom_is_never_put_on_a_bridge(network):
    assert network(MINESTOM, ROOTLESS) == network(MINESTOM, system="darwin") == "host"
    with pytest.raises(AttemptFailed, match="minestom listens only on loopback"):
        network(MINESTOM, network="bridge")
