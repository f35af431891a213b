"""What an experiment's procedure works with: one fresh server, its bots, and the clock."""

import contextlib
import functools
import math
import shutil
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from tickbench.base import paths
from tickbench.base.errors import AttemptFailed
from tickbench.base.terminal import remark
from tickbench.base.words import printable
from tickbench.bots.protocols import ClientName
from tickbench.bots.remote import BotMachine
from tickbench.bots.swarm import Swarm
from tickbench.servers.console import Console
from tickbench.servers.contents import Contents, contents_at_end, contents_at_start
from tickbench.servers.drivers import driver_of
from tickbench.servers.exchange import Exchange
from tickbench.servers.folder import fill_folder
from tickbench.servers.jvm_files import keep_files, with_files_inside
from tickbench.servers.platforms import PLATFORMS, Launch
from tickbench.servers.running import is_listening, network_of, start_process
from tickbench.servers.sandbox import with_remedy
from tickbench.servers.server import Server
from tickbench.servers.versions import in_words_of
from tickbench.system.child import Child
from tickbench.system.cores import allot, pinned_to
from tickbench.system.usage import thread_named
from tickbench.trials.attempts import Record
from tickbench.trials.evidence import (
    BATCHES,
    BOT_LOG,
    CONSOLE_LOG,
    CONTENTS,
    PAUSES,
    REPORT,
    SAMPLES,
    Batch,
)
from tickbench.trials.sampler import Sampler
from tickbench.trials.settings import Limits
from tickbench.trials.turns import Turns

_CONSOLE = ""
_CONSOLE_BATCH, _PLAYER_BATCH = 500, 200
_JOINS_AT_ONCE = 8
_POLL_SECONDS = 0.05
_KEPT_FILES = ("server.properties", "crash-reports/*", "hs_err_pid*.log")


class Session(contextlib.ExitStack):
    """Leaving it ends every process that it started and removes the server's folder."""

    console: Console
    swarm: Swarm
    _launch: Launch

    def __init__(
        self,
        server: Server,
        limits: Limits,
        record: Record,
        evidence: Path,
        folder: Path,
        shared_world: Path | None = None,
        turns: Turns | None = None,
        repeat: int = 1,
    ) -> None:
        super().__init__()
        self.turns = turns
        self.repeat = repeat
        self.server = server
        self.limits = limits
        self.evidence = evidence
        self.folder = folder
        self._world = shared_world or server.settings.world
        self._record = record
        self._platform = PLATFORMS[server.type.platform]
        self.driver = driver_of(server)
        self._sampler = Sampler(evidence / SAMPLES)
        self._processes = contextlib.ExitStack()
        self._watched: list[Callable[[], object]] = []
        self._exchanges: dict[str, Exchange] = {}
        self._operators: set[str] = set()
        self._phase = ""
        self._deadline = 0.0
        self._port = 0
        self._contents: Contents | None = None
        self._jvm_files: list[Path] = []
        self._pauses: list[tuple[float, float]] = []
        self._paused_seconds = 0.0
        self._turn_ends = math.inf

    def clock(self) -> float:
        """Monotonic seconds, without those in which its server gave way to another."""
        return time.monotonic() - self._paused_seconds

    def server_cpu_seconds(self) -> float:
        return self._sampler.server.read()[0]

    @contextlib.contextmanager
    def phase(self, name: str, limit: float | None = None) -> Iterator[None]:
        """Times a part of the procedure, with samples at both ends, and caps it by the clock."""
        whose = f"{self.server.name}: " if self.turns else ""
        remark(f"  {whose}{printable(name)}")
        self._phase = name
        self._deadline = self.clock() + (limit or self.limits.phase)
        start = self._sampler.sample()
        yield
        self._record.spans[name] = start, self._sampler.sample()

    def wait(self, done: Callable[[], object], limit: float | None = None) -> bool:
        """False at the phase's cap or after `limit` seconds. Fails if a process dies."""
        deadline = min(self._deadline, self.clock() + limit) if limit else self._deadline
        while True:
            for poll in self._watched:
                poll()
            self._sampler.poll()
            if done():
                return True
            if self.clock() >= deadline:
                return False
            if self.turns:
                self.turns.check()
            time.sleep(max(0, min(_POLL_SECONDS, self._turn_ends - self.clock())))
            if self.clock() >= self._turn_ends:
                self._give_way(wants_more=True)

    def all_agree(self, vote: bool) -> bool:
        """Keeps step with the other servers of its round, if they take turns."""
        return self.turns.agree(self.server.name, vote) if self.turns else vote

    @contextlib.contextmanager
    def taking_turns(self) -> Iterator[None]:
        """Meanwhile `wait` pauses its server whenever it is another server's turn."""
        if not self.turns:
            yield
            return
        children = [self.console.child, *([self.swarm.child] if self._watched[1:] else [])]
        self._sampler.partners = [c.usage() for c in self.turns.meet(self.server.name, children)]
        self._give_way(wants_more=True)
        yield
        self._give_way(wants_more=False)  # so that its stop disturbs no other's window
        rows = "".join(f"{start:.6f},{end:.6f}\n" for start, end in self._pauses)
        (self.evidence / PAUSES).write_text(f"start,end\n{rows}", encoding="utf-8")

    def overdue(self, what: str) -> AttemptFailed:
        return AttemptFailed(f"{what} when the '{self._phase}' phase reached its limit")

    def start_server(
        self,
        properties: Mapping[str, object],
        *,
        profiled: bool = False,
        cores: int | None = None,
        add_to_world: Callable[[Path], None] = lambda world: None,
    ) -> None:
        port = self.driver.choose_port()
        self.server = server = self.driver.server  # It may have chosen a status port, too.
        self._port = port
        if server.variant and server.variant.simulation_distance:
            properties = {**properties, "simulation-distance": server.variant.simulation_distance}
        paths.remove_tree(self.folder)
        self.callback(self._clear_folder)
        self.enter_context(self._processes)
        if cores:
            self._record.pinning = allot(cores)
            self.enter_context(pinned_to(self._record.pinning.others))  # the bots inherit this
        # Inside a bridged container it must listen on all addresses. Docker keeps it on loopback.
        address = {"server-ip": ""} if network_of(server) == "bridge" else {}
        with pinned_to(self._server_cpus):  # so that `threads: all` counts these
            original = fill_folder(
                server, self.folder, self._world, {**properties, **address, "server-port": port}
            )
            launch = self._platform.prepare(server, self.folder, port, profiled)
        if original:
            command = [original.redirected(word, self.folder) for word in launch.command]
            launch = replace(launch, command=command)
        launch, self._jvm_files = with_files_inside(server, launch, self.folder)
        self._contents = contents_at_start(server, self.folder, properties, profiled)
        add_to_world(self.folder / self._contents.level)
        self._launch = self.driver.adapt(launch, self.folder, port)
        self._record.command = self._launch.command
        self._start("start")
        with self.phase("prepare"):
            self.run_commands("prepare", in_words_of(server.minecraft, server.type.prepare))

    def restart_server(self) -> None:
        """In the same folder. The bots are gone afterwards, and the trace is of the last start."""
        self.stop_server()
        if not self.driver.can_stop and isinstance(self.console.child, Child):
            self.console.child.ask_to_exit(self.limits.stop)  # a kill would not let it save
        self._processes.close()
        self._operators.clear()
        self._start("restart")

    def run_commands(self, purpose: str, commands: Sequence[str]) -> list[str]:
        """On the console. Returns the replies once all have run. They are stored, too."""
        replies = []
        if self.server.has_console:
            for first in range(0, max(len(commands), 1), _CONSOLE_BATCH):
                batch = commands[first : first + _CONSOLE_BATCH]
                replies += self._exchange(purpose, {_CONSOLE: batch})
        return replies

    def run_near(self, purpose: str, commands: Mapping[str, Sequence[str]]) -> list[str]:
        """For commands that touch the world, each under the name of a bot that stands there."""
        if self.server.type.commands_from == "console":
            return self.run_commands(purpose, [each for own in commands.values() for each in own])
        if new := [bot for bot in commands if bot not in self._operators]:
            self.run_commands("op", [f"op {bot}" for bot in new])
            self._operators.update(new)
        replies = []
        for first in range(0, max(map(len, commands.values())), _PLAYER_BATCH):
            last = first + _PLAYER_BATCH
            batches = {bot: own[first:last] for bot, own in commands.items()}
            replies += self._exchange(purpose, batches)
        return replies

    def ask_for_report(self, purpose: str = REPORT) -> None:
        if commands := self.server.report_commands:
            self.run_commands(purpose, commands)

    def join(
        self,
        bots: Sequence[str],
        view_distance: int,
        client: ClientName | None,
        *,
        overhear: bool = True,
        processes: int = 1,
        machine: BotMachine | None = None,
        on_arrival: Callable[[Sequence[str]], object] = lambda bots: None,
    ) -> None:
        log, tunnel = self.evidence / BOT_LOG, (machine, self._port) if machine else None
        swarm = Swarm(log, self._hear, client, self.server, processes=processes, tunnel=tunnel)
        self.swarm = swarm
        self._processes.enter_context(swarm.child)
        self._watched.append(swarm.poll)
        self._sampler.bots = swarm.child.usage()
        if not self.wait(lambda: swarm.is_ready, self.limits.reply):
            raise AttemptFailed(f"the bots' machine did not answer within {self.limits.reply:g} s")
        fields = {"port": self._port, "view_distance": view_distance, "overhears": overhear}
        for first in range(0, len(bots), _JOINS_AT_ONCE):
            for bot in bots[first : first + _JOINS_AT_ONCE]:
                swarm.order("join", bot, **fields)
            self.wait_for_bots(bots[: first + _JOINS_AT_ONCE], swarm.joined, "joined")
            for bot in swarm.left.keys() - swarm.joined:
                raise AttemptFailed(f"bot {bot} could not join: {swarm.left[bot]}")
            on_arrival(bots[first : first + _JOINS_AT_ONCE])

    def wait_for_bots(self, bots: Sequence[str], arrived: set[str], what: str) -> None:
        """Bots that have left are not waited for: the checks find them."""

        def missing() -> list[str]:
            return [bot for bot in bots if bot not in arrived and bot not in self.swarm.left]

        while not self.wait(lambda: not missing(), self.limits.reply):
            if self.clock() >= self._deadline:
                raise self.overdue(f"{len(missing())} of {len(bots)} bots had not {what}")
            self.run_commands("check for a hang", [])

    def stop_server(self) -> None:
        if self._watched[1:]:
            self.swarm.quit()
        self.console.poll()
        self._watched = []
        if not self.driver.can_stop:
            return  # there is no way to ask, so leaving the session kills it
        with self.phase("stop", self.limits.stop):
            if not self.wait(self.driver.begin_stop(self.console)):
                hang = self.driver.describe_hang(self.limits.stop)
                raise AttemptFailed(f"the server hung: {hang}")
        self._platform.collect_trace(self.folder, self.evidence)

    def _give_way(self, wants_more: bool) -> None:
        server = self.console.child
        assert self.turns and isinstance(server, Child)
        server.set_paused(True)
        start = time.time()
        self.turns.give_way(self.server.name, wants_more)
        end = time.time()
        server.set_paused(False)
        self._pauses.append((start, end))
        self._paused_seconds += end - start
        self._turn_ends = self.clock() + self.turns.seconds if wants_more else math.inf

    @property
    def _server_cpus(self) -> list[int]:
        return self._record.pinning.server if self._record.pinning else []

    def _start(self, phase: str) -> None:
        server, port, log = self.server, self._port, self.evidence / CONSOLE_LOG
        cpus = self._server_cpus
        start = functools.partial(start_process, server, self._launch, port, cpus, self.folder, log)
        with self.phase(phase, self.limits.start):
            self.console = console = Console(server.dialect, start)
            self._processes.enter_context(console.child)
            console.listeners.append(lambda _, message: self._hear(_CONSOLE, message))
            self._watched = [console.poll]
            self._sampler.server = console.child.usage()
            try:
                is_ready = self.wait(self.driver.readiness(console, port))
            except AttemptFailed as failure:
                raise with_remedy(failure, self.evidence) from None
            if not is_ready:
                raise AttemptFailed(
                    f"the server was not ready within {self.limits.start:g} s. "
                    f"Its last line: {console.last_message}"
                )
            console.is_ready = True
            is_listening(console.child, port)
            if (name := server.type.main_thread) and isinstance(console.child, Child):
                self._sampler.main_thread = thread_named(console.child.process, name)

    def _exchange(self, purpose: str, batches: Mapping[str, Sequence[str]]) -> list[str]:
        self.wait(lambda: True)  # so that earlier output is not taken for replies
        dialect = self.server.dialect
        self._exchanges = {
            who: Exchange(dialect, list(batch), self.server) for who, batch in batches.items()
        }
        for who, exchange in self._exchanges.items():
            if who == _CONSOLE:
                self.console.child.send(*exchange.to_send)
            else:
                for command in exchange.to_send:
                    self.swarm.order("command", who, text=command)

        def awaited() -> list[Exchange]:
            senders = self._exchanges.items()
            return [each for who, each in senders if who == _CONSOLE or who not in self.swarm.left]

        self.wait(lambda: all(each.is_complete for each in awaited()), self.limits.reply)
        with (self.evidence / BATCHES).open("a", encoding="utf-8") as file:
            for who, each in self._exchanges.items():
                batch = Batch(
                    purpose=purpose,
                    sender=who or "console",
                    time=each.sent,
                    commands=each.commands,
                    replies=each.replies,
                )
                file.write(batch.model_dump_json() + "\n")
        for unanswered in (each for each in awaited() if not each.has_run):
            if self.clock() >= self._deadline:
                raise self.overdue("the server had not run its commands")
            seen = f"'{unanswered.replies[-1]:.200}'" if unanswered.replies else "nothing"
            raise AttemptFailed(
                f"the server hung: expected '{dialect.marker_reply.pattern}' within "
                f"{self.limits.reply:g} s of '{dialect.marker_command}', but saw {seen}"
            )
        replies = [reply for each in self._exchanges.values() for reply in each.replies]
        self._exchanges = {}
        return replies

    def _hear(self, who: str, text: str) -> None:
        if who in self._exchanges:
            for message in text.split("\n"):
                self._exchanges[who].hear(message)

    def _clear_folder(self) -> None:
        if self._contents:
            contents = contents_at_end(self._contents, self.server, self.folder)
            (self.evidence / CONTENTS).write_text(contents.model_dump_json(), encoding="utf-8")
        keep_files(self._jvm_files, self.evidence)
        for pattern in _KEPT_FILES:
            for file in self.folder.glob(pattern):
                shutil.move(file, self.evidence / file.name)
        paths.remove_tree(self.folder)
