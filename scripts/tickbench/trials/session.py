"""What an experiment's procedure works with: one fresh server, its bots, and the clock."""

import contextlib
import shutil
import socket
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from tickbench.bots.swarm import Swarm
from tickbench.config.models import Limits
from tickbench.errors import AttemptFailed
from tickbench.servers.console import Console
from tickbench.servers.dialect import dialect_named
from tickbench.servers.platforms import PLATFORMS
from tickbench.servers.properties import WORLD_FOLDER, properties_text
from tickbench.servers.server import Server
from tickbench.system.usage import Usage
from tickbench.trials.attempts import Record
from tickbench.trials.evidence import BATCHES, BOT_LOG, CONSOLE_LOG, SAMPLES, Batch
from tickbench.trials.sampler import Sampler

_BATCH_SIZE = 500
_JOINS_AT_ONCE = 8
_POLL_SECONDS = 0.05
_KEPT_FILES = ("server.properties", "crash-reports/*", "hs_err_pid*.log")


class Session(contextlib.ExitStack):
    """Leaving it ends every process that it started and removes the server's folder."""

    console: Console
    swarm: Swarm

    def __init__(
        self, server: Server, limits: Limits, record: Record, evidence: Path, folder: Path
    ) -> None:
        super().__init__()
        self.server = server
        self.limits = limits
        self.evidence = evidence
        self.folder = folder
        self._record = record
        self._platform = PLATFORMS[server.type.platform]
        self._sampler = Sampler(evidence / SAMPLES)
        self._watched: list[Callable[[], object]] = []
        self._phase = ""
        self._deadline = 0.0
        self._port = 0

    @contextlib.contextmanager
    def phase(self, name: str, limit: float | None = None) -> Iterator[None]:
        """Times a part of the procedure, with samples at both ends, and caps it by the clock."""
        print(f"  {name}", file=sys.stderr)
        self._phase = name
        self._deadline = time.monotonic() + (limit or self.limits.phase)
        start = self._sampler.sample()
        yield
        self._record.spans[name] = start, self._sampler.sample()

    def wait(self, done: Callable[[], object], limit: float | None = None) -> bool:
        """False at the phase's cap or after `limit` seconds. Fails if a process dies."""
        deadline = min(self._deadline, time.monotonic() + limit) if limit else self._deadline
        while True:
            for poll in self._watched:
                poll()
            self._sampler.poll()
            if done():
                return True
            if time.monotonic() >= deadline:
                return False
            time.sleep(_POLL_SECONDS)

    def start_server(self, properties: Mapping[str, object]) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        self.callback(self._clear_folder)
        if world := self.server.settings.world:
            _copy_writable(world, self.folder / WORLD_FOLDER)
        self._port = _free_port()
        chosen = {**self.server.settings.properties, **properties, "server-port": self._port}
        (self.folder / "server.properties").write_text(properties_text(chosen), encoding="utf-8")
        launch = self._platform.prepare(self.server, self.folder)
        self._record.command = launch.command
        with self.phase("start", self.limits.start):
            dialect = dialect_named(self.server.type.dialect)
            self.console = Console(launch, dialect, self.folder, self.evidence / CONSOLE_LOG)
            self.enter_context(self.console.child)
            self._watched = [self.console.poll]
            self._sampler.server = Usage(self.console.child.process, tree=True)
            if not self.wait(lambda: self.console.is_ready):
                raise AttemptFailed(f"the server was not ready within {self.limits.start:g} s")
        with self.phase("prepare"):
            self.run_commands("prepare", self.server.type.prepare)

    def run_commands(self, purpose: str, commands: Sequence[str]) -> None:
        """Returns once the server has run them all. Its replies are stored, and judged later."""
        for first in range(0, max(len(commands), 1), _BATCH_SIZE):
            batch = list(commands[first : first + _BATCH_SIZE])
            sent = time.time()
            replies = self.console.send_batch(batch)
            if not self.wait(lambda: self.console.is_idle, self.limits.reply):
                if time.monotonic() >= self._deadline:
                    raise self.overdue("the server had not run its commands")
                raise AttemptFailed(
                    f"the server hung: no reply to a command within {self.limits.reply:g} s"
                )
            stored = Batch(purpose=purpose, time=sent, commands=batch, replies=replies)
            with (self.evidence / BATCHES).open("a", encoding="utf-8") as file:
                file.write(stored.model_dump_json() + "\n")

    def join(self, bots: Sequence[str], view_distance: int) -> None:
        self.swarm = swarm = Swarm(self.evidence / BOT_LOG)
        self.enter_context(swarm.child)
        self._watched.append(swarm.poll)
        self._sampler.bots = Usage(swarm.child.process)
        address = {"port": self._port, "protocol": self.server.type.protocol}
        for first in range(0, len(bots), _JOINS_AT_ONCE):
            for bot in bots[first : first + _JOINS_AT_ONCE]:
                swarm.order("join", bot, view_distance=view_distance, **address)
            self.wait_for_bots(bots[: first + _JOINS_AT_ONCE], swarm.joined, "joined")
            for bot in swarm.left.keys() - swarm.joined:
                raise AttemptFailed(f"bot {bot} could not join: {swarm.left[bot]}")

    def wait_for_bots(self, bots: Sequence[str], arrived: set[str], what: str) -> None:
        """Bots that have left are not waited for: the checks find them."""

        def missing() -> list[str]:
            return [bot for bot in bots if bot not in arrived and bot not in self.swarm.left]

        while not self.wait(lambda: not missing(), self.limits.reply):
            if time.monotonic() >= self._deadline:
                raise self.overdue(f"{len(missing())} of {len(bots)} bots had not {what}")
            self.run_commands("check for a hang", [])

    def overdue(self, what: str) -> AttemptFailed:
        return AttemptFailed(f"{what} when the '{self._phase}' phase reached limits.phase")

    def stop_server(self) -> None:
        if self._watched[1:]:
            self.swarm.quit()
        self.console.poll()
        self._watched = []
        with self.phase("stop", self.limits.stop):
            self.console.child.send("stop")
            if not self.wait(lambda: self.console.poll(may_exit=True) is not None):
                raise AttemptFailed(f"the server hung: no exit {self.limits.stop:g} s after 'stop'")
        self._platform.collect_trace(self.folder, self.evidence)

    def _clear_folder(self) -> None:
        for pattern in _KEPT_FILES:
            for file in self.folder.glob(pattern):
                shutil.move(file, self.evidence / file.name)
        shutil.rmtree(self.folder, ignore_errors=True)


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port: int = probe.getsockname()[1]
        return port


def _copy_writable(source: Path, target: Path) -> None:
    """Without the source's permissions, since a backup is often read-only."""
    target.mkdir(exist_ok=True)
    for entry in source.iterdir():
        if entry.is_dir():
            _copy_writable(entry, target / entry.name)
        else:
            shutil.copyfile(entry, target / entry.name)
