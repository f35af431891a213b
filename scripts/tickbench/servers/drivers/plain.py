"""Servers that read server.properties, with vanilla's console or with none."""

import functools
from collections.abc import Callable
from pathlib import Path

from tickbench.servers.console import Console
from tickbench.servers.platforms import Launch
from tickbench.servers.running import free_port, is_listening
from tickbench.servers.server import Server

Condition = Callable[[], bool]


class Driver:
    def __init__(self, server: Server) -> None:
        self.server = server

    @property
    def can_stop(self) -> bool:
        return self.server.has_console

    def choose_port(self) -> int:
        return free_port()

    def adapt(self, launch: Launch, folder: Path, port: int) -> Launch:
        """The trial's settings are in the server.properties of `folder`."""
        return launch

    def readiness(self, console: Console, port: int) -> Condition:
        if self.server.has_console:
            return lambda: console.is_ready
        return functools.partial(is_listening, console.child, port)

    def begin_stop(self, console: Console) -> Condition:
        """The bots have left. What it returns holds once the world is saved."""
        console.child.send("stop")
        return lambda: console.poll(may_exit=True) is not None

    def describe_hang(self, seconds: float) -> str:
        return f"no exit {seconds:g} s after 'stop'"
