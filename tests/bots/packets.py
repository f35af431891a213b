"""Packets as a server would send them, built without the client's own framing."""

import struct
import zlib

from tickbench.bots.light.ids import known_protocols
from tickbench.bots.light.wire import varint

PROTOCOL = known_protocols()["26.1"]


def padded(number):
    """As Minestom writes sizes."""
    return bytes([number & 127 | 128, number >> 7 & 127 | 128, number >> 14])


def frame(packet, threshold=-1, size=varint):
    if threshold >= 0:
        is_large = len(packet) >= threshold
        packet = size(len(packet)) + zlib.compress(packet) if is_large else size(0) + packet
    return size(len(packet)) + packet


def sent(state, name, fields=b"", protocol=PROTOCOL, threshold=-1):
    return frame(varint(protocol["ids"][state]["clientbound"][name]) + fields, threshold)


def into_play(protocol=PROTOCOL):
    return sent("login", "login_finished", protocol=protocol) + sent(
        "configuration", "finish_configuration", protocol=protocol
    )


def teleport(x, y, z, relative=0, protocol=PROTOCOL):
    return sent(
        "play", "player_position", b"\7" + struct.pack(">3d32xi", x, y, z, relative), protocol
    )


def nbt_text(text):
    return b"\x08" + struct.pack(">H", len(text.encode())) + text.encode()
