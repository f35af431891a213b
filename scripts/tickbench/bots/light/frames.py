"""Cuts a stream into packets, and passes over those that nobody wants."""

import functools
import re
import zlib
from collections.abc import Callable, Mapping
from typing import NamedTuple

from tickbench.bots.light.wire import Disconnected, Reader, varint, varint_at

MAX_PACKET_BYTES = 8 * 2**20
_HEAD_BYTES = 16  # a packet's id, and a chunk's coordinates
_RUN_LENGTHS = (32, 4, 1)


class Packet(NamedTuple):
    """Still as it was sent: of a compressed one, only the head has been inflated."""

    body: bytes
    inflated_size: int
    """0 if it is not compressed."""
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
        self.want({})

    def want(self, handlers: Mapping[int, Handler]) -> None:
        """By packet id. A handler may call this, and the next packet obeys."""
        self._handlers = handlers
        # The first byte of each id.
        self._wanted = bytes(sorted(varint(packet_id)[0] for packet_id in handlers))

    def encode(self, packet: bytes) -> bytes:
        if len(packet) >= self.threshold >= 0:
            packet = varint(len(packet)) + zlib.compress(packet)
        elif self.threshold >= 0:
            packet = b"\0" + packet
        return varint(len(packet)) + packet

    def feed(self, received: bytes | memoryview) -> None:
        if self._unfinished:
            self._unfinished += received
            if len(self._unfinished) < self._awaited_bytes:
                return
        data = bytes(self._unfinished or received)
        at = self._awaited_bytes = 0
        while (at := self._skip_small(data, at)) < len(data):
            try:
                size, start = varint_at(data, at)
            except IndexError:
                break
            _check_size(size)
            if start + size > len(data):
                self._awaited_bytes = start + size - at
                break
            at = start + size
            self._dispatch(data[start:at])
        self._unfinished[:] = data[at:]

    def _skip_small(self, data: bytes, at: int) -> int:
        """Nearly all of a mob scene ends here, within the regular expression engine."""
        for pattern, frames in _small_frames(self._wanted, self.threshold >= 0):
            while found := pattern.match(data, at):
                at = found.end()
                self.count += frames
        return at

    def _dispatch(self, frame: bytes) -> None:
        self.count += 1
        inflated_size, start = varint_at(frame, 0) if self.threshold >= 0 else (0, 0)
        _check_size(inflated_size)
        head = body = frame[start:]
        if inflated_size:
            head = zlib.decompressobj().decompress(body, _HEAD_BYTES)
        packet_id, fields_at = varint_at(head, 0)
        if handler := self._handlers.get(packet_id):
            handler(Packet(body, inflated_size, head, fields_at))


@functools.cache
def _small_frames(wanted: bytes, may_compress: bool) -> list[tuple[re.Pattern[bytes], int]]:
    """For runs of frames that are under 128 bytes, not compressed, and surely unwanted."""
    unwanted = b"[^%s]" % re.escape(wanted) if wanted else b"."
    forms = []
    # A frame starts with its size, and an inflated size of 0. Minestom pads each to three bytes.
    for more, padding, zero in ((0, b"", b"\0"), (128, b"\x80\0", b"\x80\x80\0")):
        mark = zero if may_compress else b""
        sizes = (
            re.escape(bytes([more + size])) + b".{%d}+" % (len(padding) + size)
            for size in range(len(mark) + 1, 128)
        )
        first = rb"[\x80-\xff]" if more else rb"[\0-\x7f]"
        forms.append(b"(?=%s)(?:%s)" % (first + padding + mark + unwanted, b"|".join(sizes)))
    frame = b"(?s:%s)" % b"|".join(forms)
    return [(re.compile(b"%s{%d}+" % (frame, length)), length) for length in _RUN_LENGTHS]


def _check_size(size: int) -> None:
    if size > MAX_PACKET_BYTES:
        raise Disconnected(
            f"error: the server announced a packet of {size:,} bytes; the limit is 8 MiB"
        )
