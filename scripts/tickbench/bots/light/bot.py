"""A bot: its socket, and the orders that it takes."""

import math
import socket
import time
from collections.abc import Callable

from tickbench.bots.light.connection import HOST, Connection, Protocol
from tickbench.bots.light.questions import Questions
from tickbench.bots.light.terrain import AIR, Chunk
from tickbench.bots.light.wire import Block, Disconnected, string

_TICKS_PER_REMINDER = 20  # the game repeats its position this often when it stands still
_NEAR_BLOCKS = 2
_CONNECT_SECONDS = 10
# After a long read more may follow at once, which the socket had no room for.
_SIZE_OF_A_BACKLOG, _MOST_READS = 2**15, 16
# One for all bots: what is read is used up before the next read.
_buffer = memoryview(bytearray(2**20))


class Bot:
    def __init__(
        self,
        name: str,
        emit: Callable[..., None],
        *,
        port: int,
        protocol: Protocol,
        view_distance: int,
        overhears: bool = True,
    ) -> None:
        self.name = name
        self.connection = Connection(name, port, protocol, view_distance, emit)
        self.connection.overhears = overhears
        self.received_bytes = 0
        self.is_connected = False
        self.unwatched_since = 0.0
        self._questions = Questions(emit)
        self._began = time.perf_counter()
        self._is_stalled = self._has_commanded = False
        self._timed_view: list[Chunk] = []
        self._body, self._terrain = self.connection.body, self.connection.terrain
        self._emit = emit
        self._port = port
        self._awaited: dict[str, Callable[[], bool]] = {}
        self._ticks_unreported = 0

    @property
    def is_waiting(self) -> bool:
        """Whether it cannot leave what arrives until its next tick."""
        is_settled = self.connection.has_joined and self.connection.is_placed
        waits = self._awaited or self._questions.open or self._has_commanded or not is_settled
        return bool(waits) and not self._is_stalled

    def connect(self, tunnel: str) -> None:
        if tunnel:
            self.socket = socket.socket(socket.AF_UNIX)
            self.socket.connect(tunnel)
        else:
            self.socket = socket.create_connection((HOST, self._port), _CONNECT_SECONDS)
            self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.setblocking(False)
        self.is_connected = True

    def disconnect(self) -> None:
        self.is_connected = False
        self.socket.close()
        self._terrain.clear()

    def read(self) -> None:
        for _ in range(0 if self._is_stalled else _MOST_READS):
            try:
                size = self.socket.recv_into(_buffer)
            except BlockingIOError:
                return
            if not size:
                raise Disconnected(f"connection closed: by the server, in {self.connection.state}")
            self.received_bytes += size
            self.connection.frames.feed(_buffer[:size])
            self._report_arrivals()
            if size < _SIZE_OF_A_BACKLOG:
                return

    def flush(self) -> None:
        if outbox := self.connection.outbox:
            try:  # noqa: SIM105 (a context manager would cost as much as the rest)
                del outbox[: self.socket.send(outbox)]
            except OSError:
                pass  # if the server has hung up, the next read tells, and may bring its reason

    def tick(self) -> None:
        if not self.connection.is_placed:
            return
        body = self._body
        before = body.position.copy()
        if not body.is_hovering:
            body.tick()
        self._ticks_unreported += 1
        if body.position != before or self._ticks_unreported >= _TICKS_PER_REMINDER:
            self._report_position()

    def stall(self, on: bool = True) -> None:
        self._is_stalled = on

    def await_place(self, x: int, z: int, radius: int, y: int | None = None) -> None:
        xs, zs = (range((at - radius) >> 4, ((at + radius) >> 4) + 1) for at in (x, z))
        self._await(
            "placed",
            lambda: (
                math.dist(self._body.position[::2], (x, z)) <= _NEAR_BLOCKS
                and (y is None or abs(self._body.position[1] - y) <= _NEAR_BLOCKS)
                and all((each_x, each_z) in self._terrain.held for each_x in xs for each_z in zs)
            ),
        )

    def await_view(self, offsets: list[Chunk], timed: bool = False) -> None:
        def holds_view() -> bool:
            x, z = self._chunk
            held = self._terrain.held
            return len(held) >= len(offsets) and all((x + dx, z + dz) in held for dx, dz in offsets)

        if timed:
            self._questions.ask("join", holds_view, since=self._began)
        self._await("viewed", holds_view)

    def time_chunks(self, offsets: list[Chunk]) -> None:
        self._timed_view = offsets

    def move(self, yaw: float, walk: bool, jump: bool) -> None:
        self._body.steer(yaw, walk, jump)
        self._ticks_unreported = _TICKS_PER_REMINDER

    def step(self, dx: float, dz: float, dy: float = 0) -> None:
        x, y, z = self._body.position
        left = self._chunk
        self._body.place([x + dx, y + dy, z + dz])
        self._body.is_hovering = True
        if self._timed_view and self._chunk != left:
            self._ask_for_chunks(left)
        self._report_position()

    def command(self, text: str) -> None:
        self._has_commanded = self.connection.overhears = True
        self.connection.send("chat_command", string(text))

    def say(self, text: str) -> None:
        self.connection.send_chat(text)
        self._questions.ask("chat", lambda: text.encode() not in self.connection.unheard)

    def place(self, block: Block) -> None:
        self.connection.send_placement(block)
        self._questions.ask("block", lambda: self._terrain.state(*block))

    def dig(self, block: Block, finish: bool, timed: bool = False) -> None:
        self.connection.send_dig(block, finish)
        if timed:
            self._questions.ask("dig", lambda: self._terrain.state(*block) == AIR)

    def attack(self, entity: int) -> None:
        before = self.connection.blows_dealt
        self.connection.send_attack(entity)
        self._questions.ask("blow", lambda: self.connection.blows_dealt > before)

    def inspect(self, label: str, blocks: list[Block]) -> None:
        states = [self._terrain.state(*block) for block in blocks]
        position = self._body.position
        self._emit("inspected", label=label, position=position, blocks=blocks, states=states)

    @property
    def _chunk(self) -> Chunk:
        x, _, z = self._body.position
        return math.floor(x) >> 4, math.floor(z) >> 4

    def _ask_for_chunks(self, left: Chunk) -> None:
        """Times the chunks that have come into view. It may leave some behind before they come."""

        def view_from(chunk: Chunk) -> set[Chunk]:
            return {(chunk[0] + dx, chunk[1] + dz) for dx, dz in self._timed_view}

        def have_come() -> bool:
            due = new - self._terrain.ever_held
            return due != new and (not due or not due & view_from(self._chunk))

        if new := view_from(self._chunk) - view_from(left) - self._terrain.ever_held:
            self._questions.ask("chunk", have_come)

    def _report_position(self) -> None:
        self._ticks_unreported = 0
        self.connection.send_position()
        self._report_arrivals()

    def _await(self, event: str, has_come: Callable[[], bool]) -> None:
        self._awaited[event] = has_come
        self._report_arrivals()

    def _report_arrivals(self) -> None:
        if self._questions.open and self.connection.is_placed:
            self._questions.check(self.unwatched_since)
        if self._awaited and self.connection.is_placed:
            for event in [event for event, has_come in self._awaited.items() if has_come()]:
                del self._awaited[event]
                self._emit(event)
