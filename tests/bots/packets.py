"""Packets as a server would send them, built without the client's own framing."""

import struct
import zlib

from tickbench.bots.light.ids import known_protocols
from tickbench.bots.light.wire import varint

PROTOCOL = known_protocols()["26.1"]


def frame(packet, threshold=-1):
    if threshold >= 0:
        is_large = len(packet) >= threshold
        packet = varint(len(packet)) + zlib.compress(packet) if is_large else b"\0" + packet
    return varint(len(packet)) + packet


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
