"""Pumpkin on Cloudflare Workers, run by the Wrangler of the user's checkout."""

import socket
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

from tickbench.base.errors import AttemptFailed
from tickbench.servers.console import Console
from tickbench.servers.drivers.plain import Condition, Driver
from tickbench.servers.drivers.wrangler import mirror_checkout, private_environment, trial_config
from tickbench.servers.platforms import Launch
from tickbench.servers.properties import COMPRESSION, COMPRESSION_LEVEL, read_properties
from tickbench.servers.running import is_listening
from tickbench.servers.server import Server
from tickbench.servers.status import Reading, StatusPage
from tickbench.servers.status_settings import Status
from tickbench.system.child import Child, run_to_end
from tickbench.system.ports import free_port

_USUAL_PORT = 25565
_SECONDS_TO_EXIT = 3
_VARIABLES = {
    "level-seed": "WORLD_SEED",
    "view-distance": "VIEW_DISTANCE",
    "simulation-distance": "SIMULATION_DISTANCE",
    "max-players": "MAX_PLAYERS",
    COMPRESSION: "COMPRESSION_THRESHOLD",
    COMPRESSION_LEVEL: "COMPRESSION_LEVEL",
}
_SAVE_TIMES = ("checkpointed_at", "saved_at")  # its status has come in two shapes


class Workers(Driver):
    def __init__(self, server: Server) -> None:
        super().__init__(server)
        self._command = server.settings.command or server.type.command
        self._has_own_config = any(w.partition("=")[0] in ("--config", "-c") for w in self._command)
        self._phase = "unknown"

    @property
    def can_stop(self) -> bool:
        return True

    @property
    def has_inspector(self) -> bool:
        return not self._has_own_config

    def choose_port(self) -> int:
        """Chooses the game and status ports. Whatever holds a fixed port must not be measured."""
        settings = self.server.settings
        if not (self._has_own_config or settings.status):
            status = Status(url=f"http://127.0.0.1:{free_port()}{urlsplit(self._url).path}")
            settings = settings.model_copy(update={"status": status})
            self.server = self.server.model_copy(update={"settings": settings})
        with _reserved(self._status_port):
            game_port = settings.port or (_USUAL_PORT if self._has_own_config else free_port())
            with _reserved(game_port):
                return game_port

    def adapt(self, launch: Launch, folder: Path, port: int) -> Launch:
        folder, checkout = folder.resolve(), self.server.settings.checkout
        assert checkout
        config = None
        if not self._has_own_config:
            sources = map(Path, self.server.contents)
            self.inspector_port = free_port()
            ports = port, self._status_port, self.inspector_port
            config = trial_config(checkout, sources, *ports)
        mirror_checkout(checkout, folder / "checkout", config)
        program, *arguments = launch.command or self._command
        if program == "node":
            # A version manager's shim would not find its Node from Wrangler's private home.
            question = [program, "--print", "process.execPath"]
            program = run_to_end(question, folder=checkout, log=folder / "node.log")[-1]
        arguments += ["--persist-to", str(folder / "state")]
        properties = read_properties(folder)
        variables = {name: properties[key] for key, name in _VARIABLES.items() if key in properties}
        variables["IDLE_TIMEOUT_SECONDS"] = "0"  # so that it saves and stops as the last bot leaves
        for name, value in variables.items():
            arguments += ["--var", f"{name}:{value}"]
        environment, inspector = private_environment(folder), filter(None, [self.inspector_port])
        return Launch([program, *arguments], environment, folder / "checkout", (*inspector,))

    def readiness(self, console: Console, port: int) -> Condition:
        """A condition for the Worker being ready.
        The game itself starts only at the first login."""
        ports = (port, self._status_port)
        return lambda: all(is_listening(console.child, p) for p in ports) and bool(self._read())

    def begin_stop(self, console: Console) -> Condition:
        def has_stopped() -> bool:
            console.poll()
            return bool((reading := self._read()) and _has_saved(reading))

        return has_stopped

    def end_stop(self, console: Console, once_idle: Callable[[], None]) -> None:
        once_idle()
        assert isinstance(console.child, Child)
        console.child.ask_to_exit(_SECONDS_TO_EXIT)  # so that it clears its temporary files

    def describe_hang(self, seconds: float) -> str:
        return f"no checkpoint {seconds:g} s after the bots had left; its phase is {self._phase}"

    @property
    def _url(self) -> str:
        assert self.server.status
        return self.server.status.url

    @property
    def _status_port(self) -> int:
        return urlsplit(self._url).port or 0

    def _read(self) -> Reading | None:
        with StatusPage(self._url) as page:
            reading = page.read()
        if reading:
            self._phase = f"{reading.value('phase')!s:.40}"
            if failure := reading.value("failure"):
                raise AttemptFailed(f"the server failed: {failure!s:.300}")
        return reading


def _reserved(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError:
        raise AttemptFailed(f"port {port} is in use: stop what listens there") from None


def _has_saved(reading: Reading) -> bool:
    if reading.value("phase") != "idle" or reading.value("connections"):
        return False
    field = next((name for name in _SAVE_TIMES if name in reading.content), _SAVE_TIMES[0])
    return bool(reading.value(field)) or not reading.value("runtime_starts")
