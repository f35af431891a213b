"""Cuts a stream into packets, and passes over those that nobody wants."""

import zlib
from collections.abc import Callable, Mapping
from typing import NamedTuple

from tickbench.bots.light.skipping import skipper
from tickbench.bots.light.wire import Disconnected, Reader, varint, varint_at

MAX_PACKET_BYTES = 8 * 2**20
_HEAD_BYTES = 16  # a packet's id, and a chunk's coordinates


class Packet(NamedTuple):
    """A packet as it was sent. Of a compressed one, only the head has been inflated."""

    body: bytes
    inflated_size: int
    """Its size once inflated, or 0 if it is not compressed."""
    head: bytes
    fields_at: int

    @property
    def size(self) -> int:
        return self.inflated_size or len(self.body)

    def fields(self) -> Reader:
        if not self.inflated_size:
            return Reader(self.body, self.fields_at)
        data = zlib.decompressobj().decompress(self.body, self.inflated_size + 1)
        if len(data) != self.inflated_size:
            raise ValueError(f"it does not inflate to the {self.inflated_size:,} bytes it claims")
        return Reader(data, self.fields_at)


Handler = Callable[[Packet], None]


class Frames:
    def __init__(self) -> None:
        self.threshold = -1
        """Packets of this size or more are compressed. Negative while compression is off."""
        self.count = 0
        self._unfinished = bytearray()
        self._awaited_bytes = 0
        self._skip = skipper()
        self.want({})

    def want(self, handlers: Mapping[int, Handler]) -> None:
        """Sets the handler of each packet id.
        A handler may call this, and the next packet obeys."""
        self._handlers = handlers
        first_bytes = {varint(packet_id)[0] for packet_id in handlers}
        self._wanted = bytes(byte in first_bytes for byte in range(256))

    def encode(self, packet: bytes) -> bytes:
        if len(packet) >= self.threshold >= 0:
            packet = varint(len(packet)) + zlib.compress(packet)
        elif self.threshold >= 0:
            packet = b"\0" + packet
        return varint(len(packet)) + packet

    def head(self, packet_id: int, size: int) -> bytes:
        """What goes before that many bytes of fields, too few to be worth compressing."""
        mark = b"\0" * (self.threshold >= 0) + varint(packet_id)
        return varint(len(mark) + size) + mark

    def feed(self, received: bytes | memoryview) -> None:
        if self._unfinished:
            self._unfinished += received
            if len(self._unfinished) < self._awaited_bytes:
                return
        data = bytes(self._unfinished or received)
        at = self._awaited_bytes = 0
        was_wanted = False  # such packets come in runs
        while at < len(data):
            if not was_wanted:
                # Nearly all of a mob scene ends here.
                skipped = self._skip(data, at, len(data), self._wanted, self.threshold >= 0)
                self.count += skipped >> 32
                if (at := skipped & 0xFFFFFFFF) == len(data):
                    break
            try:
                size, start = varint_at(data, at)
            except IndexError:
                break
            _check_size(size)
            if start + size > len(data):
                self._awaited_bytes = start + size - at
                break
            at = start + size
            was_wanted = self._dispatch(data[start:at])
        self._unfinished[:] = data[at:]

    def _dispatch(self, frame: bytes) -> bool:
        self.count += 1
        inflated_size, start = varint_at(frame, 0) if self.threshold >= 0 else (0, 0)
        _check_size(inflated_size)
        head = body = frame[start:]
        if inflated_size:
            head = zlib.decompressobj().decompress(body, _HEAD_BYTES)
        packet_id, fields_at = varint_at(head, 0)
        if handler := self._handlers.get(packet_id):
            handler(Packet(body, inflated_size, head, fields_at))
        return handler is not None


def _check_size(size: int) -> None:
    if size > MAX_PACKET_BYTES:
        raise Disconnected(
            f"error: the server announced a packet of {size:,} bytes; the limit is 8 MiB"
        )
