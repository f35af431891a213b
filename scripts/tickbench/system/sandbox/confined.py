"""A child process under Landlock and seccomp, neither of which needs a privilege or a namespace."""

import contextlib
import functools
import json
import os
import secrets
import socket
import struct
import sys
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from tickbench.base.errors import AttemptFailed
from tickbench.system.child import Child
from tickbench.system.sandbox.policy import Policy

_LAUNCHER = Path(__file__).with_name("launcher.py")
_DEVICES = ("null", "zero", "full", "random", "urandom", "nvidia*", "dri", "kfd", "dxg")
_PROBE = "import _socket; _socket.socket().bind(('127.0.0.1', 0))"
_OLDEST_KERNEL = "Linux 5.19 or later with Landlock, and libseccomp 2.5"


@functools.cache
def why_unavailable() -> str | None:
    """Why there is no sandbox, found by trying: a container may forbid what the kernel has."""
    if sys.platform != "linux":
        return f"that needs {_OLDEST_KERNEL}"
    with tempfile.TemporaryDirectory() as name:
        folder, lines = Path(name), list[str]()
        try:
            with ConfinedChild(
                [sys.executable, "-I", "-S", "-c", _PROBE],
                folder=folder,
                log=folder / "log",
                on_line=lines.append,
                policy=Policy(write=()),
                notes=folder / "notes",
            ) as probe:
                if probe.exit_code(wait=None) == 0:
                    return None
            cause = "".join(lines[-1:])
            return f"that needs a kernel.yama.ptrace_scope of 0 or 1 ({cause:.200})"
        except (AttemptFailed, ImportError, RuntimeError, OSError) as error:
            return f"that needs {_OLDEST_KERNEL} ({' '.join(str(error).split()):.200})"


class ConfinedChild(Child):
    """A process in the sandbox. Each connection or signal that it is refused goes into `notes`."""

    def __init__(
        self,
        command: Sequence[str | Path],
        *,
        folder: Path,
        log: Path,
        environment: Mapping[str, str] | None = None,
        on_line: Callable[[str], None] = lambda line: None,
        policy: Policy,
        notes: Path,
    ) -> None:
        # These modules load only on Linux.
        from tickbench.system.sandbox.network import needs_dns
        from tickbench.system.sandbox.seccomp import compiled_filter, number_of
        from tickbench.system.sandbox.supervisor import Supervisor

        devices = [device for pattern in _DEVICES for device in Path("/dev").glob(pattern)]
        orders = {
            "write": [*map(str, [*policy.write, *devices])],
            "filter": compiled_filter().hex(),
            "import_from": [*map(os.path.abspath, sys.path)],
            "seccomp_call": number_of("seccomp"),
        }
        dns_over_tcp = {"RES_OPTIONS": "use-vc"} if needs_dns(policy) else {}
        address = f"tickbench-{secrets.token_hex(16)}"
        self._supervising: threading.Thread | None = None
        with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as door:
            door.bind(f"\0{address}")
            door.listen()
            super().__init__(
                [sys.executable, "-I", "-S", _LAUNCHER, address, *command],
                folder=folder,
                log=log,
                environment={**dns_over_tcp, **(environment or {})},
                on_line=on_line,
            )
            with contextlib.ExitStack() as on_failure:
                on_failure.push(self)
                with self._launcher_at(door) as launcher:
                    launcher.send(json.dumps(orders).encode())
                    supervisor = Supervisor(policy, self.process.pid, notes)
                    reply, listeners, _, _ = socket.recv_fds(launcher, 4096, 1)
                    if not listeners:
                        raise AttemptFailed(f"the sandbox did not start: {reply.decode()}")
                    self._supervising = threading.Thread(
                        target=supervisor.serve, args=listeners, daemon=True
                    )
                    self._supervising.start()
                    if code := int(launcher.recv(16) or 0):
                        raise OSError(code, os.strerror(code), str(command[0]))
                on_failure.pop_all()

    def __exit__(self, *exception: object) -> None:
        try:
            super().__exit__(*exception)
        finally:
            if self._supervising:
                self._supervising.join(timeout=2)

    def _launcher_at(self, door: socket.socket) -> socket.socket:
        door.settimeout(0.1)
        while self.exit_code() is None:
            with contextlib.suppress(TimeoutError):
                caller, _ = door.accept()
                credentials = caller.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 4)
                if struct.unpack("i", credentials) == (self.process.pid,):
                    return caller
                caller.close()
        raise AttemptFailed(f"the sandbox did not start: Python exited with {self.exit_code()}")
