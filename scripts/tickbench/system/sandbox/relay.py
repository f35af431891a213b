"""A container with no network but its own loopback, and the relay that carries its connections.

The relay's inner end is scripts/sandbox/relay. It runs in a second container, whose loopback the
first one shares, so that it counts against none of the program's limits. The two ends exchange
lines over Docker's attach stream, which works on every engine:

    open ID TARGET    a new connection: inwards to a port, or outwards by its index in the policy
    data ID BASE64
    end ID            the sender has no more data
"""

import base64
import contextlib
import itertools
import os
import queue
import socket
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from tickbench.base.errors import AttemptFailed
from tickbench.system.container import Container
from tickbench.system.sandbox.policy import Policy, is_ip_address

_HOSTNAME = "trial"
_JAVA = ("java", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", ".", "Relay")
_SECONDS_TO_START = 120
_Inbox = queue.SimpleQueue[bytes]


class Relay(contextlib.ExitStack):
    def __init__(self, policy: Policy, image: str, classes: Path, cpus: str | None) -> None:
        super().__init__()
        self._policy = policy
        self._inboxes: dict[str, _Inbox] = {}
        self._numbers = itertools.count()
        self._is_ready = threading.Event()
        self._complaint = ""
        # Inside, each opened host's name leads to a loopback address of its own.
        names = {host for host, _ in policy.connect if not is_ip_address(host)} - {"localhost"}
        hosts = {name: f"127.77.{at // 250}.{at % 250 + 1}" for at, name in enumerate(names)}
        inner = {**hosts, "localhost": "127.0.0.1"}
        self.container = Container(
            [*_JAVA, *(f"{inner.get(host, host)}:{port}" for host, port in policy.connect)],
            folder=classes,
            log=Path(os.devnull),
            on_line=self._hear,
            image=image,
            cpus=cpus,
            network="none",
            hostname=_HOSTNAME,
            hosts={**hosts, _HOSTNAME: "127.0.0.1"},
        )
        with contextlib.ExitStack() as stack:
            stack.enter_context(self.container)
            for _ in range(_SECONDS_TO_START):
                if self._is_ready.wait(1):
                    break
                self.check()
            else:
                raise AttemptFailed("the sandbox's relay ended: it was not ready in time")
            for port in policy.ports:
                door = stack.enter_context(socket.create_server(("127.0.0.1", port)))
                stack.callback(_shut, door, socket.SHUT_RDWR)  # which wakes the thread below
                _start(self._admit, door, port)
            stack.callback(self._end_connections)
            self.push(stack.pop_all())

    def check(self) -> None:
        if self.container.exit_code() is not None:
            raise AttemptFailed(f"the sandbox's relay ended: {self._complaint:.200}")

    def _end_connections(self) -> None:
        for inbox in [*self._inboxes.values()]:
            inbox.put(b"")

    def _admit(self, door: socket.socket, port: int) -> None:
        while True:
            outer, name = door.accept()[0], f"i{next(self._numbers)}"
            inbox = self._inboxes[name] = _Inbox()
            self.container.send(f"open {name} {port}")
            _start(self._carry, name, outer, inbox)

    def _hear(self, line: str) -> None:
        match line.split(" "):
            case ["data", name, data] if name in self._inboxes:
                self._inboxes[name].put(base64.b64decode(data))
            case ["end", name] if name in self._inboxes:
                self._inboxes.pop(name).put(b"")
            case ["open", name, index]:
                inbox = self._inboxes[name] = _Inbox()
                _start(self._connect, name, int(index), inbox)
            case ["ready"]:
                self._is_ready.set()
            case _:
                self._complaint = self._complaint or line

    def _connect(self, name: str, index: int, inbox: _Inbox) -> None:
        try:
            outer = socket.create_connection(self._policy.connect[index])
        except OSError:
            self.container.send(f"end {name}")
        else:
            self._carry(name, outer, inbox)

    def _carry(self, name: str, outer: socket.socket, inbox: _Inbox) -> None:
        def write() -> None:
            for data in iter(inbox.get, b""):
                outer.sendall(data)
            _shut(outer, socket.SHUT_WR)

        with outer:
            writer = _start(write)
            with contextlib.suppress(OSError):
                outer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                while data := outer.recv(2**16):
                    self.container.send(f"data {name} {base64.b64encode(data).decode()}")
            self.container.send(f"end {name}")
            writer.join()


class ConfinedContainer(Container):
    def __init__(
        self,
        command: Sequence[str | Path],
        *,
        policy: Policy,
        start_relay: Callable[[Policy], Relay],
        **options: Any,
    ) -> None:
        with contextlib.ExitStack() as on_failure:
            self._relay = on_failure.enter_context(start_relay(policy))
            network = f"container:{self._relay.container.id}"
            super().__init__(command, network=network, mounts=policy.write, **options)
            on_failure.pop_all()

    def exit_code(self, wait: float | None = 0) -> int | None:
        self._relay.check()
        return super().exit_code(wait)

    def __exit__(self, *exception: object) -> None:
        with self._relay:
            super().__exit__(*exception)


def _shut(connection: socket.socket, how: int) -> None:
    with contextlib.suppress(OSError):
        connection.shutdown(how)


def _start(task: Callable[..., None], *arguments: object) -> threading.Thread:
    def run() -> None:
        with contextlib.suppress(OSError):  # the reader of a broken connection tells the inner end
            task(*arguments)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread
