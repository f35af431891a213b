"""Servers of one round that are alive together, and run one at a time.

A shared machine changes its speed within a second. Short turns give each server the same mix of
fast and slow moments. Each server has a session on a thread of its own; they meet here.
"""

import sys
import threading
from collections.abc import Iterable, Sequence

from tickbench.servers.platforms import mebibytes_needed
from tickbench.servers.server import Server
from tickbench.system.child import Process
from tickbench.system.usage import free_mebibytes

# Half a tick, so that two servers alternate tick by tick, and neither falls behind.
TURN_SECONDS = 0.025
_MOST_SERVERS = 12


class Abandoned(BaseException):
    """Ends a session's thread as Ctrl-C would, which only the main thread hears."""


class Turns:
    def __init__(self, members: Iterable[str]) -> None:
        self.seconds = TURN_SECONDS
        self._members = set(members)
        self._changed = threading.Condition()
        self._waiting: dict[str, bool] = {}
        """Whether each waiting server wants another turn, in order of arrival."""
        self._processes: dict[str, list[Process]] = {}
        self._votes: dict[str, bool] = {}
        self._is_agreed = False
        self._is_abandoned = False

    def agree(self, member: str, vote: bool) -> bool:
        """Waits for all to vote, and says whether all voted yes."""
        with self._changed:
            self._votes[member] = vote
            self._wait_while_in(self._votes, member)
            return self._is_agreed

    def meet(self, member: str, processes: list[Process]) -> list[Process]:
        """Waits for all, and gives the others' processes."""
        self._processes[member] = processes
        self.agree(member, True)
        with self._changed:
            return [each for name in self._members - {member} for each in self._processes[name]]

    def give_way(self, member: str, wants_more: bool) -> None:
        """Waits for its next turn, or if it wants none, until nobody does."""
        with self._changed:
            self._waiting[member] = wants_more
            self._wait_while_in(self._waiting, member)

    def leave(self, member: str) -> None:
        """Takes a server out of the turns. The others carry on without it."""
        with self._changed:
            self._members.discard(member)
            self._advance()

    def abandon(self) -> None:
        with self._changed:
            self._is_abandoned = True
            self._changed.notify_all()

    def check(self) -> None:
        if self._is_abandoned:
            raise Abandoned

    def _wait_while_in(self, arrived: dict[str, bool], member: str) -> None:
        self._advance()
        self._changed.wait_for(lambda: member not in arrived or self._is_abandoned)
        self.check()

    def _advance(self) -> None:
        if self._votes and self._votes.keys() >= self._members:
            self._is_agreed = all(self._votes.values())
            self._votes.clear()
        if self._waiting.keys() >= self._members:
            eager = [member for member, wants_more in self._waiting.items() if wants_more]
            for member in eager[:1] or list(self._waiting):
                del self._waiting[member]
        self._changed.notify_all()


def obstacle_to_turns(servers: Sequence[Server]) -> str | None:
    """Why these servers cannot take turns on this machine now, if they cannot."""
    if sys.platform == "win32":
        return "Windows has no signal that pauses a process"
    for server in servers:
        if server.container:
            return f"{server.name} runs in Docker"
        if server.has_regions or not server.is_traced:
            return f"{server.name} has no trace of one tick loop to take the pauses out of"
        if server.reads_tick_bean:
            return f"the bean of {server.name} does not say when a tick began, to take pauses out"
        if server.has_own_watchdog:
            return f"the settings of {server.name} switch on a watchdog"
    if len(servers) > _MOST_SERVERS:
        return f"more than {_MOST_SERVERS} servers would each be paused for too long"
    needed = sum(map(mebibytes_needed, servers))
    if needed > (free := free_mebibytes()):
        return f"they need {needed:,} MiB together, and {free:,} MiB were free"
    return None
