"""Gives the bots their orders, by their activity."""

import math
import random
import time
from collections.abc import Callable, Sequence

from tickbench.kinds.load.params import LoadParams
from tickbench.kinds.load.roles import ACTIVITIES
from tickbench.kinds.pens import Group
from tickbench.trials.session import Session

_SECONDS_PER_TURN = 3
_STEP, _SECONDS_PER_STEP = 4, 0.5  # in blocks: the speed of a boat
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_WALK_CHANCE, _JUMP_CHANCE = 0.8, 0.3
# A player is safe for ten ticks after a blow.
_SECONDS_PER_BLOCK, _SECONDS_PER_BLOW, _SECONDS_PER_LINE = 0.4, 1.0, 3.0
_SECONDS_ONLINE, _SECONDS_AWAY = 4.0, 1.0
_SECONDS_TO_TRY_AGAIN, _SECONDS_TO_GIVE_UP_A_JOIN = 5, 60
_TICK_SECONDS = 0.05


class Players:
    def __init__(self, session: Session, groups: Sequence[Group], params: LoadParams) -> None:
        self._session, self._swarm, self._view = session, session.swarm, params.view_distance
        self._chance = random.Random(params.seed)
        # Another generator, so that the wanderers' ways do not depend on the others' timing.
        self._timing = random.Random(params.seed + 1)
        by_role: dict[str, list[str]] = {
            role: [bot for group in groups for bot in group.doing(role)] for role in ACTIVITIES
        }
        self._wanderers, self._explorers = by_role["wandering"], by_role["exploring"]
        self._next_turn = 0.0
        self._group_of = {bot: group for group in groups for bot in group.bots}
        self._last_order: dict[str, tuple[str, float]] = {}
        self._lines, self._seconds_online = 0, _SECONDS_ONLINE
        self._last_line: dict[str, float] = {}
        deeds = {
            "building": (self._build, _SECONDS_PER_BLOCK),
            "fighting": (self._fight, _SECONDS_PER_BLOW),
            "chatting": (self._chat, _SECONDS_PER_LINE),
            "rejoining": (self._rejoin, _SECONDS_ONLINE),
        }
        self._deeds: dict[str, Callable[[str], float]] = {}
        self._due: dict[str, float] = {}
        for role, (deed, period) in deeds.items():
            for bot in by_role[role]:
                self._deeds[bot] = deed
                self._due[bot] = session.clock() + self._timing.uniform(0, period)
        for bot in self._explorers:
            self._swarm.order("time_chunks", bot, radius=self._view)

    def hurry(self) -> None:
        """Has rejoining bots leave sooner, so that joins come about twice as often."""
        self._seconds_online /= 4

    def act(self) -> None:
        if (now := time.monotonic()) >= self._next_turn:
            self._next_turn = now + (_SECONDS_PER_STEP if self._explorers else _SECONDS_PER_TURN)
            self._move()
        now = self._session.clock()
        for bot in [bot for bot, due in self._due.items() if due <= now]:
            self._due[bot] = now + self._deeds[bot](bot)

    def _move(self) -> None:
        for bot in self._wanderers:
            self._swarm.order(
                "move",
                bot,
                yaw=self._chance.uniform(0, math.tau),
                walk=self._chance.random() < _WALK_CHANCE,
                jump=self._chance.random() < _JUMP_CHANCE,
            )
        for index, bot in enumerate(self._explorers):
            way = index * _GOLDEN_ANGLE  # so that any two neighbours part
            self._swarm.order("step", bot, dx=_STEP * math.cos(way), dz=_STEP * math.sin(way))

    def _order(self, order: str, bot: str, **fields: object) -> None:
        """Orders a bot at a random moment of a tick. This loop's own rhythm would favour some."""
        self._swarm.order(order, bot, delay=self._timing.uniform(0, _TICK_SECONDS), **fields)

    def _build(self, bot: str) -> float:
        """Places or digs the bot's block.
        Like each action, it returns the seconds until the next."""
        order = "dig" if self._swarm.last_answers.get(bot) == "block" else "place"
        last, when = self._last_order.get(bot, ("", 0))
        if order == last and self._session.clock() < when + _SECONDS_TO_TRY_AGAIN:
            return 0
        self._last_order[bot] = order, self._session.clock()
        digging = {"finish": False, "timed": True} if order == "dig" else {}
        self._order(order, bot, block=self._group_of[bot].block_of(bot), **digging)
        return _SECONDS_PER_BLOCK

    def _fight(self, bot: str) -> float:
        fighters = self._group_of[bot].fighters
        self._order("attack", bot, entity=self._swarm.entities[fighters[fighters.index(bot) - 1]])
        return _SECONDS_PER_BLOW

    def _chat(self, bot: str) -> float:
        # The game forgives one line in 20 ticks, so on a slow server a steady pace is spam.
        if not self._swarm.time_packets_since(bot, self._last_line.get(bot, 0)):
            return 0
        self._last_line[bot] = time.time()
        self._lines += 1
        self._order("say", bot, text=f"this is line {self._lines} from {bot}, over")
        return _SECONDS_PER_LINE

    def _rejoin(self, bot: str) -> float:
        swarm, now = self._swarm, self._session.clock()
        last, when = self._last_order.get(bot, ("stay", 0))
        if last == "leave":
            swarm.rejoin(bot)
            swarm.order("await_view", bot, radius=self._view, timed=True)
            self._last_order[bot] = "join", now
            return 0
        if last == "stay":
            swarm.order("leave", bot)
            self._last_order[bot] = "leave", now
            return _SECONDS_AWAY
        if bot not in swarm.viewed and now < when + _SECONDS_TO_GIVE_UP_A_JOIN:
            return 0
        self._last_order[bot] = "stay", now
        return self._seconds_online * self._timing.uniform(0.5, 1.5)
