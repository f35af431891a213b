"""Ports on loopback for the servers that we start."""

import contextlib
import random
import socket

from tickbench.base.errors import AttemptFailed

# Below those that the system lends to outgoing connections, one of which could take it before the
# server has started. And below the game's own, which the user's real server may want.
_PORTS = range(10_000, 25_000)


def free_port() -> int:
    for port in random.SystemRandom().sample(_PORTS, 100):
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AttemptFailed(f"found no free port from {_PORTS[0]} to {_PORTS[-1]}")
