"""A swarm of bots: a process that takes orders and emits events, both as JSON lines.

Orders have `order` and `bot`:
    join         port, protocol, view_distance. The bot hovers until its first move
    await_place  x, z, radius
    move         yaw in radians, walk, jump. It holds until the next move
    command      text, without the slash
Events have `event`, `time` in epoch seconds and, but for `status`, `bot`:
    joined
    placed       it is at the awaited place, and has the chunks within the radius
    left         reason
    time_packet  the server sends one every 20 ticks
    chat         text
    status       once a second: `packets`, the count that each bot has received
The swarm exits when its input ends.
"""

import bisect
import json
import queue
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tickbench.bots.protocols import ClientName
from tickbench.errors import AttemptFailed
from tickbench.system.child import Child
from tickbench.tools import BOTS, node_environment, node_program

TICKS_PER_TIME_PACKET = 20


class Swarm:
    def __init__(
        self, log: Path, on_chat: Callable[[str, str], None], client: ClientName | None = None
    ) -> None:
        self._on_chat = on_chat
        self.joined: set[str] = set()
        self.placed: set[str] = set()
        self.left: dict[str, str] = {}
        self.time_packets: dict[str, list[float]] = defaultdict(list)
        self.last_heard = time.monotonic()
        """When any bot last received anything."""
        self._packets = 0
        self._last_complaint = ""
        self._inbox: queue.SimpleQueue[str] = queue.SimpleQueue()
        self.child = Child(
            [node_program(), BOTS.source / "swarm.js"],
            folder=log.parent,
            log=log,
            environment=node_environment(BOTS),
            on_line=self._inbox.put,
        )

    def order(self, order: str, bot: str, **fields: object) -> None:
        if order == "await_place":
            self.placed.discard(bot)
        self.child.send(json.dumps({"order": order, "bot": bot, **fields}))

    def poll(self) -> None:
        """Reads what has arrived, and fails if the swarm has died."""
        code = self.child.exit_code()
        while not self._inbox.empty():
            line = self._inbox.get()
            if event := parse_event(line):
                self._note(event)
            elif "Error" in line:
                self._last_complaint = line
        if code is not None:
            raise AttemptFailed(f"the bots exited with code {code}. {self._last_complaint}".strip())

    def time_packets_since(self, bot: str, moment: float) -> int:
        times = self.time_packets[bot]
        return len(times) - bisect.bisect_left(times, moment)

    def quit(self) -> None:
        self.child.close_input()
        self.child.exit_code(wait=10)

    def _note(self, event: dict[str, Any]) -> None:
        match event["event"]:
            case "joined":
                self.joined.add(event["bot"])
            case "placed":
                self.placed.add(event["bot"])
            case "left":
                self.left[event["bot"]] = event["reason"]
            case "chat":
                self._on_chat(event["bot"], event["text"])
            case "time_packet":
                self.time_packets[event["bot"]].append(event["time"])
            case "status" if (packets := sum(event["packets"].values())) != self._packets:
                self._packets = packets
                self.last_heard = time.monotonic()


def parse_event(line: str) -> dict[str, Any] | None:
    """None for the other lines of the log, which libraries print."""
    if not (line.startswith('{"event"') and line.endswith("}")):
        return None
    event: dict[str, Any] = json.loads(line)
    return event
