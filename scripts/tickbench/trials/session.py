"""What an experiment's procedure works with: one fresh server, its bots, and the clock."""

import contextlib
import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from tickbench.base.errors import AttemptFailed
from tickbench.bots.protocols import ClientName
from tickbench.bots.remote import BotMachine
from tickbench.bots.swarm import Swarm
from tickbench.servers.console import Console
from tickbench.servers.drivers import driver_of
from tickbench.servers.platforms import PLATFORMS, Launch, Setup
from tickbench.servers.running import is_listening, start_process
from tickbench.servers.sandbox import with_remedy
from tickbench.servers.server import Server
from tickbench.servers.versions import in_words_of
from tickbench.system.child import Child
from tickbench.system.cores import allot, pinned_to
from tickbench.system.usage import thread_named
from tickbench.trials.attempts import Record
from tickbench.trials.batches import Batches
from tickbench.trials.evidence import (
    BOT_LOG,
    CONSOLE_LOG,
    REPORT,
    TRIED_REPORT,
)
from tickbench.trials.out_of_memory import OutOfMemory
from tickbench.trials.server_folder import ServerFolder
from tickbench.trials.settings import Limits
from tickbench.trials.timekeeper import Timekeeper
from tickbench.trials.turns import Turns

_JOINS_AT_ONCE = 8


class TurnedAway(AttemptFailed):
    """The server let no bot in."""


class Session(Timekeeper, contextlib.ExitStack):
    """One server and its bots. Leaving the session ends them, and removes the server's folder."""

    console: Console
    swarm: Swarm
    _launch: Launch
    _batches: Batches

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
        may_touch_heap: bool = False,
    ) -> None:
        Timekeeper.__init__(self, server.name, limits, record, evidence, turns)
        contextlib.ExitStack.__init__(self)
        self.server, self.folder, self.repeat = server, folder, repeat
        self.driver = driver_of(server)
        self._world = shared_world or server.settings.world
        self._processes = contextlib.ExitStack()
        self._has_bots = False
        self._may_touch_heap = may_touch_heap
        self._port = 0

    def start_server(
        self,
        properties: Mapping[str, object],
        *,
        setup: Setup | None = None,
        cores: int | None = None,
        add_to_world: Callable[[Path], None] = lambda world: None,
    ) -> None:
        setup = setup or Setup()
        setup = replace(setup, touches_heap=setup.touches_heap and self._may_touch_heap)
        port = self.driver.choose_port()
        self.server = server = self.driver.server  # It may have chosen a status port, too.
        self._port = port
        if server.variant and server.variant.simulation_distance:
            properties = {**properties, "simulation-distance": server.variant.simulation_distance}
        folder = ServerFolder(server, self.folder, self.evidence)
        self.callback(folder.clear)
        self.enter_context(self._processes)
        if cores:
            self._record.pinning = allot(cores)
            self.enter_context(pinned_to(self._record.pinning.others))  # the bots inherit this
        with pinned_to(self._server_cpus):  # so that `threads: all` counts these
            launch, world = folder.fill(self._world, properties, port, setup)
        add_to_world(world)
        self._launch = self.driver.adapt(launch, self.folder, port)
        self._record.command = self._launch.command
        self._start("start")
        with self.phase("prepare"):
            self.run_commands("prepare", in_words_of(server.minecraft, server.type.prepare))

    def restart_server(self) -> None:
        """Restarts in the same folder.
        The bots are then gone, and the trace is of the last start."""
        self.stop_server()
        if not self.driver.can_stop and isinstance(self.console.child, Child):
            self.console.child.ask_to_exit(self.limits.stop)  # a kill would not let it save
        self._processes.close()
        self._start("restart")

    def run_commands(self, purpose: str, commands: Sequence[str]) -> list[str]:
        """Runs commands on the console, and returns the replies. Both go into the evidence."""
        return self._batches.on_console(purpose, commands) if self.server.has_console else []

    def run_near(self, purpose: str, commands: Mapping[str, Sequence[str]]) -> list[str]:
        """Runs commands that touch the world, each listed under a bot that stands there."""
        if self.server.type.commands_from == "console":
            return self.run_commands(purpose, [each for own in commands.values() for each in own])
        return self._batches.through_bots(purpose, commands)

    def ask_for_report(self, purpose: str = REPORT) -> None:
        if commands := self.server.report_commands:
            self.run_commands(purpose, commands)
        elif self.server.may_answer_tick_query:
            self.run_commands(TRIED_REPORT, ["tick query"])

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
        hear = self._batches.hear
        swarm = Swarm(log, hear, client, self.server, processes=processes, tunnel=tunnel)
        self.swarm = self._batches.swarm = swarm
        self._has_bots = True
        self._processes.enter_context(swarm.child)
        self._polls[swarm.child] = swarm.poll
        self._sampler.bots = swarm.child.usage()
        if not self.wait(lambda: swarm.is_ready, self.limits.reply):
            raise AttemptFailed(f"the bots' machine did not answer within {self.limits.reply:g} s")
        fields = {"port": self._port, "view_distance": view_distance, "overhears": overhear}
        for first in range(0, len(bots), _JOINS_AT_ONCE):
            for bot in bots[first : first + _JOINS_AT_ONCE]:
                swarm.order("join", bot, **fields)
            self.wait_for_bots(bots[: first + _JOINS_AT_ONCE], swarm.joined, "joined")
            for bot in swarm.left.keys() - swarm.joined:
                sort = AttemptFailed if swarm.joined else TurnedAway
                raise sort(f"bot {bot} could not join: {swarm.left[bot]}")
            on_arrival(bots[first : first + _JOINS_AT_ONCE])

    def wait_for_bots(self, bots: Sequence[str], arrived: set[str], what: str) -> None:
        """Waits for bots to arrive, but not for those that have left: the checks find them."""

        def missing() -> list[str]:
            return [bot for bot in bots if bot not in arrived and bot not in self.swarm.left]

        while not self.wait(lambda: not missing(), self.limits.reply):
            if self.is_overdue:
                raise self.overdue(f"{len(missing())} of {len(bots)} bots had not {what}")
            self.run_commands("check for a hang", [])

    def stop_server(self, once_idle: Callable[[], None] = lambda: None) -> None:
        """`once_idle` is called where a server outlives its world, after that has stopped."""
        if self._has_bots:
            self.swarm.quit()
        self.console.poll()
        self._polls, self._has_bots = {}, False
        if not self.driver.can_stop:
            return  # there is no way to ask, so leaving the session kills it
        with self.phase("stop", self.limits.stop):
            if not self.wait(self.driver.begin_stop(self.console)):
                hang = self.driver.describe_hang(self.limits.stop)
                raise AttemptFailed(f"the server hung: {hang}")
            self.driver.end_stop(self.console, once_idle)
        PLATFORMS[self.server.type.platform].collect_trace(self.folder, self.evidence)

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
            out_of_memory = OutOfMemory(server, self.folder, self.evidence)
            console.listeners.append(out_of_memory.hear)
            self._processes.push(
                lambda sort, *_: (
                    out_of_memory.rescue(console, self.limits)
                    if sort and issubclass(sort, AttemptFailed)
                    else None
                )
            )
            self._batches = Batches(server, console, self)
            self._polls = {console.child: console.poll}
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
