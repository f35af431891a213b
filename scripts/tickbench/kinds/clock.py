"""Counts the ticks that pass in a warm-up or a window."""

import math
import time
from collections.abc import Callable, Sequence

import numpy as np

from tickbench.base.errors import AttemptFailed
from tickbench.bots.swarm import TICKS_PER_TIME_PACKET
from tickbench.kinds.pens import Group
from tickbench.statistics.ticks import TICK_BUDGET_MS
from tickbench.trials.session import Session

GAME_TIME = "game time"
_LEAST_SECONDS_BETWEEN_QUERIES, _SECONDS_BETWEEN_READINGS = 1, 0.5


class TickClock:
    """Asks the server for its game time, where one tick loop advances that.

    Each region has ticks of its own, and some servers have no console. Their ticks are counted
    by the time packets that each group gets.
    """

    def __init__(self, session: Session, groups: Sequence[Group], has_bots: bool) -> None:
        self._session, self._groups, self._has_bots = session, groups, has_bots
        self._readings: list[tuple[float, int]] = []
        self._can_ask = session.server.can_tell_game_time

    def timer(self, ticks: int, is_sprinting: bool = False) -> Callable[[], bool]:
        """Returns a function that says whether this many ticks have passed since now."""
        if (start := self._game_time()) is None:
            since, packets = time.time(), math.ceil(ticks / TICKS_PER_TIME_PACKET)
            # The first packet may come at once, so it stands for no ticks.
            return lambda: self.have_heard(since, packets + (not is_sprinting))
        session, left, asked = self._session, ticks, self._session.clock()

        def has_passed() -> bool:
            nonlocal left, asked
            # A query is work for the server, so none is sent before the ticks can have passed.
            due = (
                0
                if is_sprinting
                else max(left * TICK_BUDGET_MS / 1000, _LEAST_SECONDS_BETWEEN_QUERIES)
            )
            if left > 0 and session.clock() - asked >= due:
                left, asked = start + ticks - (self._game_time() or start), session.clock()
            return left <= 0

        return has_passed

    def packets_since(self, leader: str, since: float) -> int:
        """The time packets that a group's leader has had, or would have had if it were there."""
        if self._has_bots:
            return self._session.swarm.time_packets_since(leader, since)
        if not self._readings or time.time() > self._readings[-1][0] + _SECONDS_BETWEEN_READINGS:
            self._game_time()
        times, ticks = np.array(self._readings or [(0, 0)]).T
        return int(ticks[-1] - np.interp(since, times, ticks)) // TICKS_PER_TIME_PACKET

    def is_present(self, leader: str) -> bool:
        return not self._has_bots or leader not in self._session.swarm.left

    def have_heard(self, since: float, packets: int) -> bool:
        """Whether a bot of each group has had this many time packets. True if there is none."""
        if not self._has_bots:
            return True
        swarm = self._session.swarm
        present = ([bot for bot in each.stayers if bot not in swarm.left] for each in self._groups)
        return all(
            any(swarm.time_packets_since(bot, since) >= packets for bot in bots)
            for bots in present
            if bots
        )

    def _game_time(self) -> int | None:
        if not self._can_ask:
            return None
        replies = self._session.run_commands(GAME_TIME, ["time query gametime"])
        answers = filter(None, map(self._session.server.dialect.game_time.match, replies))
        if (ticks := next((int(answer[1]) for answer in answers), None)) is not None:
            self._readings.append((time.time(), ticks))
        elif not self._has_bots:
            seen = "".join(replies[:1])
            raise AttemptFailed(
                f"expected the game time, which counts its ticks, but saw '{seen:.200}'"
            )
        return ticks
