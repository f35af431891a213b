"""All bots on one thread. tickbench/bots/swarm.py describes the orders and events."""

import contextlib
import functools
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
from tickbench.bots.light.wire import Disconnected

_TICK_SECONDS, _STATUS_SECONDS = 0.05, 1.0
# Servers may write each packet by itself. A pause lets one read take many.
_GATHER_SECONDS = 0.005
_MALFORMED = (IndexError, ValueError, RecursionError, struct.error, zlib.error)
_BEFORE_PLAY = ("await_place", "await_view", "move", "inspect")
_COUNTS: dict[str, Callable[[Bot], object]] = {
    "packets": lambda bot: bot.connection.frames.count,
    "bytes": lambda bot: bot.received_bytes,
    "chunks": lambda bot: len(bot.connection.terrain.ever_held),
    "chunk_packets": lambda bot: bot.connection.terrain.chunk_packets,
    "chunk_bytes": lambda bot: bot.connection.terrain.chunk_bytes,
    "positions": lambda bot: [round(at, 3) for at in bot.connection.body.position],
}


class Loop:
    def __init__(self) -> None:
        self._everyone: dict[str, Bot] = {}
        self._online: dict[str, Bot] = {}
        self._events: list[str] = []
        self._orders: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._selector = selectors.DefaultSelector()
        # Windows cannot select on a pipe, so a thread reads the orders and rings.
        self._bell, self._ringer = socket.socketpair()
        self._selector.register(self._bell, selectors.EVENT_READ)

    def run(self) -> None:
        threading.Thread(target=self._read_orders, daemon=True).start()
        next_tick = next_status = time.monotonic()
        is_open = True
        while is_open:
            is_behind = False
            for key, _ in self._selector.select(max(0, next_tick - time.monotonic())):
                if key.data:
                    is_behind |= bool(self._guarded(key.data, key.data.read))
                else:
                    self._bell.recv(65536)
            is_open = self._obey_orders()
            if (now := time.monotonic()) >= next_tick:
                next_tick = max(next_tick + _TICK_SECONDS, now)
                for bot in list(self._online.values()):
                    self._guarded(bot, bot.tick)
            if now >= next_status or not is_open:
                next_status = now + _STATUS_SECONDS
                self._emit_status()
            self._write_events()
            if not is_behind:
                time.sleep(_GATHER_SECONDS)

    def _read_orders(self) -> None:
        for line in sys.stdin.buffer:
            self._orders.put(line)
            self._ringer.send(b"!")
        self._orders.put(b"")

    def _obey_orders(self) -> bool:
        """False once the input has ended."""
        while not self._orders.empty():
            if not (line := self._orders.get()):
                return False
            fields = json.loads(line)
            order, name = fields.pop("order"), fields.pop("bot")
            if order == "join":
                self._join(name, fields)
            elif bot := self._online.get(name):
                self._obey(bot, order, fields)
        return True

    def _obey(self, bot: Bot, order: str, fields: dict[str, Any]) -> None:
        if order == "leave":
            self._drop(bot, "as ordered")
        elif order == "stall":
            self._listen(bot, not fields.get("on", True))
        elif bot.connection.state == "play" or order in _BEFORE_PLAY:
            self._guarded(bot, functools.partial(getattr(bot, order), **fields))

    def _join(self, name: str, fields: dict[str, Any]) -> None:
        bot = self._everyone[name] = Bot(name, functools.partial(self._emit, bot=name), **fields)
        try:
            bot.connect()
        except OSError as error:
            self._emit("left", bot=name, reason=f"error: cannot connect: {error.strerror or error}")
            return
        self._online[name] = bot
        self._listen(bot, True)
        bot.flush()

    def _listen(self, bot: Bot, is_listening: bool) -> None:
        with contextlib.suppress(KeyError):  # it already is as asked
            if is_listening:
                self._selector.register(bot.socket, selectors.EVENT_READ, bot)
            else:
                self._selector.unregister(bot.socket)

    def _guarded(self, bot: Bot, action: Callable[[], object]) -> object:
        """Whatever a server sends ends one bot at most. Chunks are read late, so any action may."""
        try:
            result = action()
        except Disconnected as reason:
            self._drop(bot, str(reason))
        except OSError as error:
            self._drop(bot, f"connection closed: {error.strerror or error}")
        except _MALFORMED as error:
            fault = "it ends too soon" if isinstance(error, IndexError) else error
            self._drop(bot, f"error: malformed packet in {bot.connection.state}: {fault}")
        else:
            bot.flush()
            return result
        return None

    def _drop(self, bot: Bot, reason: str) -> None:
        self._listen(bot, False)
        bot.socket.close()
        bot.connection.terrain.held.clear()
        del self._online[bot.name]
        self._emit("left", bot=bot.name, reason=reason)

    def _emit_status(self) -> None:
        bots = self._everyone.items()
        counts = {key: {name: read(bot) for name, bot in bots} for key, read in _COUNTS.items()}
        self._emit("status", **counts)

    def _emit(self, event: str, **fields: object) -> None:
        self._events.append(json.dumps({"event": event, "time": time.time(), **fields}) + "\n")

    def _write_events(self) -> None:
        if self._events:
            sys.stdout.buffer.write("".join(self._events).encode())
            sys.stdout.buffer.flush()
            self._events.clear()
