"""One batch of commands on its way, and the replies so far."""

import time

from tickbench.servers.dialect import Dialect


class Exchange:
    def __init__(self, dialect: Dialect, commands: list[str]) -> None:
        self.commands = commands
        self.to_send = [*commands, dialect.marker_command]
        self.sent = time.time()
        self.replies: list[str] = []
        self._dialect = dialect
        self._markers_due = sum(
            command.rpartition(" run ")[2] == dialect.marker_command for command in self.to_send
        )
        self._acknowledgements_due = sum(
            bool(dialect.acknowledged_commands.match(command)) for command in commands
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
        """The server has taken in every command, so it has not hung."""
        return self._markers_due <= 0

    @property
    def is_complete(self) -> bool:
        return self.has_run and self._acknowledgements_due <= 0
