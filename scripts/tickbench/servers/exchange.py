"""One batch of commands on its way, and the replies so far."""

import time

from tickbench.servers.dialect import Dialect
from tickbench.servers.namespaces import spelled_for
from tickbench.servers.server import Server


class Exchange:
    def __init__(self, dialect: Dialect, commands: list[str], server: Server | None = None) -> None:
        self.to_send = [spelled_for(server, each) for each in (*commands, dialect.marker_command)]
        # The evidence and the dialect's patterns have commands without the namespaces that we add.
        self.commands = [spelled_for(None, each) for each in commands]
        self.sent = time.time()
        self.replies: list[str] = []
        self._dialect = dialect
        self._markers_due = 1 + sum(
            command.rpartition(" run ")[2] == dialect.marker_command for command in self.commands
        )
        self._acknowledgements_due = sum(
            bool(dialect.acknowledged_commands.match(command)) for command in self.commands
        )

    def hear(self, message: str) -> None:
        if self.is_complete:
            return
        self.replies.append(message)
        self._markers_due -= bool(self._dialect.marker_reply.match(message))
        if self._dialect.acknowledgement.match(message) or self._dialect.is_refusal(message):
            self._acknowledgements_due -= 1

    @property
    def has_run(self) -> bool:
        """Whether the server has taken in every command, and so has not hung."""
        return self._markers_due <= 0

    @property
    def is_complete(self) -> bool:
        return self.has_run and self._acknowledgements_due <= 0
