"""A swarm of bots: a process that takes orders and emits events, both as JSON lines.

Orders have `order` and `bot`, and may have a `delay` in seconds:
    join         port, protocol, view_distance, overhears. The bot hovers until its first move
    await_place  x, z, radius, and perhaps y
    await_view   offsets, in chunks from the bot's own. `Swarm.order` makes them from `radius`.
                 With `timed` it asks `join`, counted from its connecting
    time_chunks  offsets, likewise. A step that brings new ones into view then asks `chunk`
    move         yaw in radians, walk, jump. It holds until the next move or step
    step         dx, dz, and perhaps dy: there at once, and then it hovers
    command      text, without the slash
    say          text. It asks `chat`
    place        block as [x, y, z]: what it holds, under the block above. It asks `block`
    dig          block, finish. Starting is enough in creative mode. With `timed` it asks `dig`
    attack       entity. It asks `blow`
    inspect      label, blocks
    stall        on, by default true: whether it has stopped reading its socket
    leave
    ping         for no bot, and only the light client: offset, to add to its clock. It emits `pong`
Events have `event`, `time` in epoch seconds and, but for `status`, `bot`:
    joined       entity, the server's number for it
    asked        what, serial: it has sent something that the server should answer
    answered     the same, ms since it asked, and own_ms, the part in which it was not looking
    placed       it is at the awaited place, and has the chunks within the radius
    viewed       it holds all the awaited chunks around where it now is
    inspected    label, blocks, its position, and the blocks' states: 0 is air, null not held
    left         reason. After `leave` that is "as ordered"
    time_packet  the server sends one every 20 ticks
    chat         text. A bot that does not overhear may report none before its first command
    status       once a second and at the end, each by bot: `packets` and `bytes` received, distinct
                 `chunks`, `chunk_packets`, their `chunk_bytes` uncompressed, `positions`, and
                 the `blows` that it took. The light client adds its `cpu_s` and `processes`
The swarm exits when its input ends.
"""

import bisect
import json
import queue
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from tickbench.base.errors import AttemptFailed
from tickbench.bots.protocols import ClientName, protocol_of
from tickbench.bots.remote import SSH_FAILED, BotMachine, Link, ssh_command
from tickbench.servers.server import Server
from tickbench.servers.tools import BOTS, node_environment, node_program
from tickbench.servers.views import view_offsets
from tickbench.system.child import Child

TICKS_PER_TIME_PACKET = 20
_LIGHT_COMMAND = (sys.executable, "-m", "tickbench.bots.light")


class Swarm:
    def __init__(
        self,
        log: Path,
        on_chat: Callable[[str, str], None],
        client: ClientName | None,
        server: Server,
        *,
        processes: int = 1,
        tunnel: tuple[BotMachine, int] | None = None,
    ) -> None:
        """Starts the bots. `tunnel` has another machine for them, and the server's port."""
        self._protocol = protocol_of(server, client)
        self._view_shape = server.view_shape
        self._on_chat = on_chat
        self.joined: set[str] = set()
        self.placed: set[str] = set()
        self.viewed: set[str] = set()
        self.inspected: dict[str, dict[str, Any]] = {}
        """Each bot's answer to its last `inspect`, once it has come."""
        self.status: dict[str, Any] = {}
        """The last `status` event."""
        self.entities: dict[str, int] = {}
        self.unanswered: set[tuple[str, int]] = set()
        self.last_answers: dict[str, str] = {}
        self.left: dict[str, str] = {}
        self.time_packets: dict[str, list[float]] = defaultdict(list)
        self.last_heard = time.monotonic()
        """When any bot last received anything."""
        self.last_new_chunk: dict[str, float] = {}
        """When each bot was last seen to have got a chunk for the first time."""
        self._last_complaint = ""
        self._inbox: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._joins: dict[str, dict[str, Any]] = {}
        self._link = Link() if tunnel else None
        arguments = ["--processes", str(processes)]
        command: Sequence[str | Path] = [*_LIGHT_COMMAND, *arguments]
        if tunnel:
            command = ssh_command(*tunnel, arguments)
        elif client != "light":
            command = [node_program(), BOTS.source / "swarm.js"]
        self.child = Child(
            command,
            folder=log.parent,
            log=log,
            environment={} if client == "light" else node_environment(BOTS),
            on_line=self._receive,
        )
        if self._link:
            self._link.open(self.child)

    @property
    def is_ready(self) -> bool:
        return not self._link or self._link.is_in_step

    def rejoin(self, bot: str) -> None:
        self.order("join", bot, **self._joins[bot])

    def order(self, order: str, bot: str, **fields: Any) -> None:
        match order:
            case "join":
                self.joined.discard(bot)
                self.left.pop(bot, None)
                self._joins[bot] = fields
                fields = fields | {"protocol": self._protocol}
            case "await_place":
                self.placed.discard(bot)
            case "await_view" | "time_chunks":
                self.viewed.discard(bot)
                fields["offsets"] = view_offsets(self._view_shape, fields.pop("radius"))
            case "inspect":
                self.inspected.pop(bot, None)
        self.child.send(json.dumps({"order": order, "bot": bot, **fields}))

    def poll(self) -> None:
        """Reads what has arrived, and fails if the swarm has died."""
        code = self.child.exit_code()
        while not self._inbox.empty():
            line = self._inbox.get()
            if event := parse_event(line):
                self._note(event)
            elif "Error" in line or (self._link and line.strip()):
                self._last_complaint = line
        if self._link and code == SSH_FAILED:
            what = "lost its connection to" if self.is_ready else "could not connect to"
            raise AttemptFailed(f"ssh {what} the bots' machine. {self._last_complaint}".strip())
        if code is not None:
            raise AttemptFailed(f"the bots exited with code {code}. {self._last_complaint}".strip())

    def time_packets_since(self, bot: str, moment: float) -> int:
        times = self.time_packets[bot]
        return len(times) - bisect.bisect_left(times, moment)

    def quit(self) -> None:
        self.child.close_input()
        self.child.exit_code(wait=10)

    def _receive(self, line: str) -> None:
        if self._link and line.startswith('{"event": "pong"') and (pong := parse_event(line)):
            self._link.hear(pong)
        self._inbox.put(line)

    def _note(self, event: dict[str, Any]) -> None:
        match event["event"]:
            case "joined":
                self.joined.add(event["bot"])
                self.entities[event["bot"]] = event["entity"]
            case "asked":
                self.unanswered.add((event["bot"], event["serial"]))
            case "answered":
                self.unanswered.discard((event["bot"], event["serial"]))
                self.last_answers[event["bot"]] = event["what"]
            case "placed":
                self.placed.add(event["bot"])
            case "viewed":
                self.viewed.add(event["bot"])
            case "inspected":
                self.inspected[event["bot"]] = event
            case "left":
                self.left[event["bot"]] = event["reason"]
            case "chat":
                self._on_chat(event["bot"], event["text"])
            case "time_packet":
                self.time_packets[event["bot"]].append(event["time"])
            case "status":
                if event["packets"] != self.status.get("packets", {}):
                    self.last_heard = time.monotonic()
                for bot, chunks in event["chunks"].items():
                    if chunks > self.status.get("chunks", {}).get(bot, 0):
                        self.last_new_chunk[bot] = event["time"]
                self.status = event


def parse_event(line: str) -> dict[str, Any] | None:
    """The event in a line of the bots' log, or None for a line that a library printed."""
    if not (line.startswith('{"event"') and line.endswith("}")):
        return None
    event: dict[str, Any] = json.loads(line)
    return event
