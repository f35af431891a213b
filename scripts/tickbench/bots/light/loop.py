"""Many bots on one thread. tickbench/bots/swarm.py describes the orders and events.

Each bot is served once a tick, with one read and one write. Only those that wait for something
are watched in between. When time runs short, the others still move in every tick, but take turns
to read.
"""

import contextlib
import functools
import gc
import heapq
import itertools
import json
import queue
import selectors
import socket
import struct
import sys
import threading
import time
import zlib
from collections.abc import Callable
from typing import Any

from tickbench.bots.light.bot import Bot
from tickbench.bots.light.skipping import skipper
from tickbench.bots.light.wire import Disconnected

_TICK_SECONDS, _STATUS_SECONDS = 0.05, 1.0
# Servers may write each packet by itself. A pause lets one read take many.
_GATHER_SECONDS = 0.001
_BOTS_BETWEEN_LOOKS = 32
_HURRY_SECONDS, _TICKS_PER_HURRIED_READ = 0.6 * _TICK_SECONDS, 3
_MALFORMED = (IndexError, ValueError, RecursionError, struct.error, zlib.error)
_BEFORE_PLAY = ("await_place", "await_view", "time_chunks", "move", "inspect")
_COUNTS: dict[str, Callable[[Bot], object]] = {
    "packets": lambda bot: bot.connection.frames.count,
    "bytes": lambda bot: bot.received_bytes,
    "chunks": lambda bot: len(bot.connection.terrain.ever_held),
    "chunk_packets": lambda bot: bot.connection.terrain.chunk_packets,
    "chunk_bytes": lambda bot: bot.connection.terrain.chunk_bytes,
    "positions": lambda bot: [round(at, 3) for at in bot.connection.body.position],
}


class Loop:
    def __init__(self, tunnel: str) -> None:
        self._tunnel = tunnel
        self._everyone: dict[str, Bot] = {}
        self._online: dict[str, Bot] = {}
        self._watched: set[Bot] = set()
        self._events: list[str] = []
        self._orders: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._delayed: list[tuple[float, int, dict[str, Any]]] = []
        self._arrivals = itertools.count()
        self._is_open = True
        self._clock_offset = 0.0
        self._last_look = 0.0
        self._hurried_ticks = 0
        self._selector = selectors.DefaultSelector()
        # Windows cannot select on a pipe, so a thread reads the orders and rings.
        self._bell, self._ringer = socket.socketpair()
        self._selector.register(self._bell, selectors.EVENT_READ)

    def run(self) -> None:
        skipper()  # compiled now, so that no bot waits for it
        gc.set_threshold(100_000)  # a collection walks every bot's chunks and blocks
        threading.Thread(target=self._read_orders, daemon=True).start()
        next_tick = next_status = time.monotonic()
        while self._is_open:
            if (now := time.monotonic()) >= next_tick:
                next_tick = max(next_tick + _TICK_SECONDS, now)
                self._serve_all()
            if now >= next_status:
                next_status = now + _STATUS_SECONDS
                self._emit_status()
            self._write_events()
            wakes = min(next_tick, self._delayed[0][0]) if self._delayed else next_tick
            has_read = self._look(wakes - time.monotonic())
            self._obey_orders()
            if has_read:
                self._write_events()
                time.sleep(_GATHER_SECONDS)
        self._emit_status()
        self._write_events()

    def _serve_all(self) -> None:
        began, hurried, everyone = time.monotonic(), self._hurried_ticks, [*self._online.values()]
        stride = _TICKS_PER_HURRIED_READ if hurried else 1
        for first in range(0, len(everyone), _BOTS_BETWEEN_LOOKS):
            # One step for all, then the next: a call into the system leaves the caches cold.
            bots = everyone[first : first + _BOTS_BETWEEN_LOOKS]
            for bot in bots[hurried % stride :: stride]:
                bot.unwatched_since = self._last_look
                self._try(bot, bot.read)
            for bot in bots:
                self._try(bot, bot.tick)
            for bot in bots:
                self._send(bot)
            if self._watched:
                self._look(0)
        self._hurried_ticks = hurried + 1 if time.monotonic() - began > _HURRY_SECONDS else 0

    def _look(self, seconds: float) -> bool:
        """Reads for the watched bots. True if any had something."""
        unwatched_since, self._last_look = self._last_look, time.perf_counter()
        ready = self._selector.select(0) if self._watched or seconds <= 0 else []
        if not ready and seconds > 0:
            ready = self._selector.select(seconds)
            unwatched_since = self._last_look = time.perf_counter()
        for key, _ in ready:
            if bot := key.data:
                bot.unwatched_since = unwatched_since
                self._guarded(bot, bot.read)
            else:
                self._bell.recv(65536)
        return any(key.data for key, _ in ready)

    def _read_orders(self) -> None:
        # Not through sys.stdin, whose lock would be in the way of an early exit.
        for line in open(sys.stdin.fileno(), "rb", closefd=False):  # noqa: SIM115
            self._orders.put(line)
            self._ringer.send(b"!")
        self._orders.put(b"")
        self._ringer.send(b"!")

    def _obey_orders(self) -> None:
        while self._is_open and not self._orders.empty():
            if not (line := self._orders.get()):
                self._is_open = False
            elif delay := (fields := json.loads(line)).pop("delay", 0):
                due = time.monotonic() + delay
                heapq.heappush(self._delayed, (due, next(self._arrivals), fields))
            else:
                self._obey(**fields)
        while self._delayed and self._delayed[0][0] <= time.monotonic():
            self._obey(**heapq.heappop(self._delayed)[2])

    def _obey(self, order: str, bot: str = "", **fields: Any) -> None:
        if order == "ping":
            self._clock_offset = fields["offset"]
            self._emit("pong", own_time=time.time(), **fields)
        elif order == "join":
            self._join(bot, fields)
        elif not (found := self._online.get(bot)):
            return
        elif order == "leave":
            self._drop(found, "as ordered")
        elif order == "stall" or found.connection.state == "play" or order in _BEFORE_PLAY:
            found.unwatched_since = self._last_look
            self._guarded(found, functools.partial(getattr(found, order), **fields))

    def _join(self, name: str, fields: dict[str, Any]) -> None:
        bot = self._everyone[name] = Bot(name, functools.partial(self._emit, bot=name), **fields)
        try:
            bot.connect(self._tunnel)
        except OSError as error:
            self._emit("left", bot=name, reason=f"error: cannot connect: {error.strerror or error}")
            return
        self._online[name] = bot
        self._guarded(bot, bot.flush)

    def _guarded(self, bot: Bot, action: Callable[[], object]) -> None:
        self._try(bot, action)
        self._send(bot)

    def _try(self, bot: Bot, action: Callable[[], object]) -> None:
        """Runs a bot's action, and drops only that bot if the server sent something malformed."""
        if not bot.is_connected:
            return
        try:
            action()
        except Disconnected as reason:
            self._drop(bot, str(reason))
        except OSError as error:
            self._drop(bot, f"connection closed: {error.strerror or error}")
        except _MALFORMED as error:
            fault = "it ends too soon" if isinstance(error, IndexError) else error
            self._drop(bot, f"error: malformed packet in {bot.connection.state}: {fault}")

    def _send(self, bot: Bot) -> None:
        if bot.is_connected:
            bot.flush()
            if (is_waiting := bot.is_waiting) != (bot in self._watched):
                self._watch(bot, is_waiting)

    def _watch(self, bot: Bot, is_waiting: bool) -> None:
        if is_waiting:
            self._watched.add(bot)
            self._selector.register(bot.socket, selectors.EVENT_READ, bot)
        else:
            self._watched.remove(bot)
            self._selector.unregister(bot.socket)

    def _drop(self, bot: Bot, reason: str) -> None:
        with contextlib.suppress(KeyError):  # it was not being watched
            self._watch(bot, False)
        bot.disconnect()
        del self._online[bot.name]
        self._emit("left", bot=bot.name, reason=reason)

    def _emit_status(self) -> None:
        if not (bots := self._everyone.items()):
            return  # and its clock may not be in step yet
        counts = {key: {name: read(bot) for name, bot in bots} for key, read in _COUNTS.items()}
        blows = {name: taken for name, bot in bots if (taken := bot.connection.blows_taken)}
        self._emit("status", **counts, blows=blows, cpu_s=time.process_time(), processes=1)

    def _emit(self, event: str, **fields: object) -> None:
        moment = time.time() + self._clock_offset
        self._events.append(json.dumps({"event": event, "time": moment, **fields}) + "\n")

    def _write_events(self) -> None:
        if self._events:
            sys.stdout.buffer.write("".join(self._events).encode())
            sys.stdout.buffer.flush()
            self._events.clear()
