"""A bot: its socket, and the orders that it takes."""

import contextlib
import math
import socket
from collections.abc import Callable

from tickbench.bots.light.connection import HOST, Connection, Protocol
from tickbench.bots.light.terrain import Chunk
from tickbench.bots.light.wire import Block, Disconnected, string

_TICKS_PER_REMINDER = 20  # the game repeats its position this often when it stands still
_NEAR_BLOCKS = 2
_CONNECT_SECONDS = 10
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
    ) -> None:
        self.name = name
        self.connection = Connection(name, port, protocol, view_distance, emit)
        self.received_bytes = 0
        self._body, self._terrain = self.connection.body, self.connection.terrain
        self._emit = emit
        self._port = port
        self._awaited: dict[str, Callable[[], bool]] = {}
        self._ticks_unreported = 0

    def connect(self) -> None:
        self.socket = socket.create_connection((HOST, self._port), _CONNECT_SECONDS)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.setblocking(False)

    def read(self) -> bool:
        """True if more may be waiting."""
        try:
            size = self.socket.recv_into(_buffer)
        except BlockingIOError:
            return False
        if not size:
            raise Disconnected(f"connection closed: by the server, in {self.connection.state}")
        self.received_bytes += size
        self.connection.frames.feed(_buffer[:size])
        self._report_arrivals()
        return size == len(_buffer)

    def flush(self) -> None:
        if outbox := self.connection.outbox:
            # If the server has hung up, the next read tells, and may bring its reason.
            with contextlib.suppress(OSError):
                del outbox[: self.socket.send(outbox)]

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

    def await_place(self, x: int, z: int, radius: int) -> None:
        xs, zs = (range((at - radius) >> 4, ((at + radius) >> 4) + 1) for at in (x, z))
        self._await(
            "placed",
            lambda: (
                math.dist(self._body.position[::2], (x, z)) <= _NEAR_BLOCKS
                and all((each_x, each_z) in self._terrain.held for each_x in xs for each_z in zs)
            ),
        )

    def await_view(self, offsets: list[Chunk]) -> None:
        def holds_view() -> bool:
            x, z = (math.floor(at) >> 4 for at in self._body.position[::2])
            held = self._terrain.held
            return len(held) >= len(offsets) and all((x + dx, z + dz) in held for dx, dz in offsets)

        self._await("viewed", holds_view)

    def move(self, yaw: float, walk: bool, jump: bool) -> None:
        self._body.steer(yaw, walk, jump)
        self._ticks_unreported = _TICKS_PER_REMINDER

    def step(self, dx: float, dz: float) -> None:
        x, y, z = self._body.position
        self._body.place([x + dx, y, z + dz])
        self._body.is_hovering = True
        self._report_position()

    def command(self, text: str) -> None:
        self.connection.send("chat_command", string(text))

    def dig(self, block: Block, finish: bool) -> None:
        self.connection.send_dig(block, finish)

    def inspect(self, label: str, blocks: list[Block]) -> None:
        states = [self._terrain.state(*block) for block in blocks]
        position = self._body.position
        self._emit("inspected", label=label, position=position, blocks=blocks, states=states)

    def _report_position(self) -> None:
        self._ticks_unreported = 0
        self.connection.send_position()
        self._report_arrivals()

    def _await(self, event: str, has_come: Callable[[], bool]) -> None:
        self._awaited[event] = has_come
        self._report_arrivals()

    def _report_arrivals(self) -> None:
        if self._awaited and self.connection.is_placed:
            for event in [event for event, has_come in self._awaited.items() if has_come()]:
                del self._awaited[event]
                self._emit(event)
