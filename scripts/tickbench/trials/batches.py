"""Sends batches of commands, on the console or through bots, and stores their replies."""

from collections.abc import Mapping, Sequence

from tickbench.base.errors import AttemptFailed
from tickbench.bots.swarm import Swarm
from tickbench.servers.console import Console
from tickbench.servers.exchange import Exchange
from tickbench.servers.server import Server
from tickbench.trials.evidence import BATCHES, Batch
from tickbench.trials.timekeeper import Timekeeper

CONSOLE = ""
_CONSOLE_BATCH, _PLAYER_BATCH = 500, 200


class Batches:
    """The commands of one start of a server."""

    swarm: Swarm

    def __init__(self, server: Server, console: Console, time: Timekeeper) -> None:
        self._server, self._console, self._time = server, console, time
        self._exchanges: dict[str, Exchange] = {}
        self._operators: set[str] = set()
        console.listeners.append(lambda _, message: self.hear(CONSOLE, message))

    def on_console(self, purpose: str, commands: Sequence[str]) -> list[str]:
        replies = []
        for first in range(0, max(len(commands), 1), _CONSOLE_BATCH):
            replies += self._exchange(purpose, {CONSOLE: commands[first : first + _CONSOLE_BATCH]})
        return replies

    def through_bots(self, purpose: str, commands: Mapping[str, Sequence[str]]) -> list[str]:
        if new := [bot for bot in commands if bot not in self._operators]:
            self.on_console("op", [f"op {bot}" for bot in new])
            self._operators.update(new)
        replies = []
        for first in range(0, max(map(len, commands.values())), _PLAYER_BATCH):
            last = first + _PLAYER_BATCH
            batches = {bot: own[first:last] for bot, own in commands.items()}
            replies += self._exchange(purpose, batches)
        return replies

    def hear(self, sender: str, text: str) -> None:
        if sender in self._exchanges:
            for message in text.split("\n"):
                self._exchanges[sender].hear(message)

    def _exchange(self, purpose: str, batches: Mapping[str, Sequence[str]]) -> list[str]:
        time, dialect = self._time, self._server.dialect
        time.wait(lambda: True)  # so that earlier output is not taken for replies
        self._exchanges = {
            who: Exchange(dialect, list(batch), self._server) for who, batch in batches.items()
        }
        for who, exchange in self._exchanges.items():
            if who == CONSOLE:
                self._console.child.send(*exchange.to_send)
            else:
                for command in exchange.to_send:
                    self.swarm.order("command", who, text=command)
        time.wait(lambda: all(each.is_complete for each in self._awaited()), time.limits.reply)
        self._store(purpose)
        for unanswered in (each for each in self._awaited() if not each.has_run):
            if time.is_overdue:
                raise time.overdue("the server had not run its commands")
            seen = f"'{unanswered.replies[-1]:.200}'" if unanswered.replies else "nothing"
            raise AttemptFailed(
                f"the server hung: expected '{dialect.marker_reply.pattern}' within "
                f"{time.limits.reply:g} s of '{dialect.marker_command}', but saw {seen}"
            )
        replies = [reply for each in self._exchanges.values() for reply in each.replies]
        self._exchanges = {}
        return replies

    def _awaited(self) -> list[Exchange]:
        senders = self._exchanges.items()
        return [each for who, each in senders if who == CONSOLE or who not in self.swarm.left]

    def _store(self, purpose: str) -> None:
        with (self._time.evidence / BATCHES).open("a", encoding="utf-8") as file:
            for who, each in self._exchanges.items():
                batch = Batch(
                    purpose=purpose,
                    sender=who or "console",
                    time=each.sent,
                    commands=each.commands,
                    replies=each.replies,
                )
                file.write(batch.model_dump_json() + "\n")
