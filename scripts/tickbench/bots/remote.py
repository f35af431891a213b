"""Light bots on another machine, over the system's ssh."""

import base64
import io
import json
import secrets
import shlex
import shutil
import threading
import time
import zipfile
from collections import deque
from pathlib import Path
from typing import Annotated, Any

from pydantic import model_validator

from tickbench.base.settings import Line, Settings, matching
from tickbench.system.child import Child

SSH_FAILED = 255
_HERE = Path(__file__).parent
_SSH_OPTIONS = (
    *("BatchMode=yes", "ConnectTimeout=20", "ExitOnForwardFailure=yes", "ControlPath=none"),
    *("ServerAliveInterval=5", "ServerAliveCountMax=3"),
)
_FIRST_PINGS, _PINGS_KEPT, _SECONDS_BETWEEN_PINGS = 8, 30, 1.0


class BotMachine(Settings):
    """Where the bots run. A plain word stands for `host`."""

    host: Annotated[str, matching(r"[^\s-]\S{0,254}", "a host as ssh takes it, such as me@host")]
    """The machine's name, as `ssh` takes it. It must let you in without a question."""
    python: Line = "python3"
    """The machine's Python, 3.11 or later, with llvmlite."""
    ssh_config: Path | None = None
    """A file for `ssh -F`, in place of your own."""

    @model_validator(mode="before")
    @classmethod
    def _from_a_word(cls, data: Any) -> Any:
        return {"host": data.strip()} if isinstance(data, str) else data


def lacks_ssh() -> bool:
    return not shutil.which("ssh")


def ssh_command(machine: BotMachine, port: int, arguments: list[str]) -> list[str]:
    # A socket that only this user can open. A forwarded port would be open to every user there,
    # and to the network under `GatewayPorts yes`.
    tunnel = f"/tmp/tickbench-{secrets.token_hex(8)}.sock"
    program = (_HERE / "far_end.py").read_text(encoding="utf-8")
    # ssh starts in the home folder, and a tilde in quotes would stay a tilde.
    words = [machine.python.removeprefix("~/"), "-c", program, "--tunnel", tunnel, *arguments]
    config = machine.ssh_config and ["-F", str(machine.ssh_config.expanduser().resolve())]
    return [
        *("ssh", "-T", "-a", "-x", *(config or []), *(f"-o{each}" for each in _SSH_OPTIONS)),
        *("-R", f"{tunnel}:127.0.0.1:{port}", "--", machine.host, f"exec {shlex.join(words)}"),
    ]


def _packed_client() -> str:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for package in ("tickbench", "tickbench/bots"):
            archive.writestr(f"{package}/__init__.py", "")
        for file in filter(Path.is_file, (_HERE / "light").iterdir()):
            archive.write(file, f"tickbench/bots/light/{file.name}")
    return base64.b64encode(packed.getvalue()).decode()


class Link:
    """Pings the far end, which then stays alive and stamps its events by this machine's clock."""

    def __init__(self) -> None:
        self.is_in_step = False
        self._trips: deque[tuple[float, float]] = deque(maxlen=_PINGS_KEPT)
        self._has_answered = threading.Event()

    def open(self, ssh: Child) -> None:
        ssh.send(_packed_client())
        threading.Thread(target=self._ping, args=(ssh,), daemon=True).start()

    def hear(self, pong: dict[str, Any]) -> None:
        """Notes a pong's round trip. The reading thread calls this, so that no delay is added."""
        now = time.time()
        self._trips.append((now - pong["sent"], (now + pong["sent"]) / 2 - pong["own_time"]))
        self._has_answered.set()

    def _ping(self, ssh: Child) -> None:
        while ssh.process.is_running():
            # The quickest trip leaves the least room for one way being slower than the other.
            trips = self._trips.copy()
            seconds, offset = min(trips, default=(0, 0))
            ping = {"order": "ping", "sent": time.time(), "offset": offset, "trip": seconds}
            self._has_answered.clear()
            ssh.send(json.dumps(ping))
            self.is_in_step = len(trips) >= _FIRST_PINGS
            if self.is_in_step:
                time.sleep(_SECONDS_BETWEEN_PINGS)
            else:
                self._has_answered.wait(_SECONDS_BETWEEN_PINGS)
