"""Servers that read server.properties, with vanilla's console or with none."""

import functools
import math
import time
from collections.abc import Callable
from pathlib import Path

from tickbench.servers.console import Console
from tickbench.servers.namespaces import spelled_for
from tickbench.servers.platforms import Launch
from tickbench.servers.running import is_listening
from tickbench.servers.server import Server
from tickbench.system.child import Child
from tickbench.system.container import Container
from tickbench.system.ports import free_port

Condition = Callable[[], bool]
_SECONDS_TO_EXIT = 15


class Driver:
    def __init__(self, server: Server) -> None:
        self.server = server
        self.inspector_port = 0

    @property
    def has_inspector(self) -> bool:
        """Whether V8's inspector will listen on `inspector_port`."""
        return False

    @property
    def can_stop(self) -> bool:
        return self.server.has_console

    def choose_port(self) -> int:
        return free_port()

    def adapt(self, launch: Launch, folder: Path, port: int) -> Launch:
        """Adapts the launch to the trial's settings,
        which are in the folder's server.properties."""
        return launch

    def readiness(self, console: Console, port: int) -> Condition:
        if self.server.has_console:
            return lambda: console.is_ready
        return functools.partial(is_listening, console.child, port)

    def begin_stop(self, console: Console) -> Condition:
        """Starts the shutdown, and returns a condition that holds once the world is saved."""
        child, saved_at, has_been_asked = console.child, math.inf, False

        def hear(_: float, message: str) -> None:
            nonlocal saved_at
            saved_at = time.monotonic() if console.dialect.world_saved.match(message) else saved_at

        def has_stopped() -> bool:
            nonlocal has_been_asked
            if has_been_asked:  # its exit code is then the signal's
                return child.exit_code() is not None
            if console.poll(may_exit=True) is not None:
                return True
            if time.monotonic() < saved_at + _SECONDS_TO_EXIT or not isinstance(
                child, Child | Container
            ):
                return False
            # The game only lets its threads end, so a mod's stray thread keeps the JVM alive.
            # On a signal the JVM still waits for the game's own thread, and writes the trace.
            child.ask_to_exit(_SECONDS_TO_EXIT)
            has_been_asked = True
            return False

        console.listeners.append(hear)
        child.send(spelled_for(self.server, "stop"))
        return has_stopped

    def end_stop(self, console: Console, once_idle: Callable[[], None]) -> None:
        """Ends a server that outlives its world, after calling `once_idle`."""

    def describe_hang(self, seconds: float) -> str:
        return f"no exit {seconds:g} s after 'stop'"
