"""One bot's conversation with the server, from the handshake to play. It touches no socket."""

import hashlib
import json
import math
import struct
import time
import uuid
from collections.abc import Callable
from typing import Any, TypedDict

from tickbench.bots.light.body import Body
from tickbench.bots.light.frames import Frames, Handler, Packet
from tickbench.bots.light.terrain import Terrain
from tickbench.bots.light.text import plain_text
from tickbench.bots.light.wire import (
    Block,
    Disconnected,
    Reader,
    packed_block,
    signed,
    string,
    varint,
)

HOST = "127.0.0.1"
_INTENT_TO_LOG_IN = 2
_CHUNKS_PER_TICK = struct.pack(">f", 8)  # fixed, so that a busy client does not slow the views
_FIRST_TO_CONFIRM_WITH_A_POSITION = _FIRST_WITH_A_FOURTH_DIG_ACTION = 777
_FIRST_WITH_CHAT_CHECKSUMS = 770
_START_DIG, _FINISH_DIG, _TOP = 0, 2, b"\1"
_PACK_ACCEPTED, _PACK_DOWNLOADED, _PACK_LOADED = b"\3", b"\4", b"\0"
_MAIN_HAND, _ATTACK = b"\0", b"\1\0"
# The bottom face and its middle, from outside the block and within the world's border.
_UNDERSIDE = struct.pack(">B3f2?", 0, 0.5, 0, 0.5, False, False)
_POSE = struct.Struct(">3d2f?")
_WORLD_LIMIT = 2**31
# Full chat with colours, the whole skin, right-handed, no filter, listed, all particles.
_OTHER_SETTINGS = bytes([0, 1, 127, 1, 0, 1, 0])


class Protocol(TypedDict):
    number: int
    ids: dict[str, dict[str, dict[str, int]]]
    """Packet ids, by state, direction and the game's name for the packet."""


class Connection:
    def __init__(
        self,
        name: str,
        port: int,
        protocol: Protocol,
        view_distance: int,
        emit: Callable[..., None],
    ) -> None:
        self.frames = Frames()
        self.outbox = bytearray()
        self.terrain = Terrain(protocol["number"])
        self.body = Body(self.terrain.state)
        self.has_joined = False
        self.is_placed = False
        """Whether the server has said where it is, since it last put it in a world."""
        self.overhears = True
        """Whether it reports the server's messages."""
        self.entity = 0
        self.blows_taken = 0
        self.blows_dealt = 0
        self.unheard: set[bytes] = set()
        """What it has said, until the server passes it back."""
        self._is_alive = False
        self._digs = 0
        self._protocol = protocol
        self._emit = emit
        self._settings = string("en_us") + bytes([view_distance]) + _OTHER_SETTINGS

        address = string(HOST) + struct.pack(">HB", port, _INTENT_TO_LOG_IN)
        self.outbox += self.frames.encode(b"\0" + varint(protocol["number"]) + address)
        self._enter_login()
        offline_id = hashlib.md5(f"OfflinePlayer:{name}".encode(), usedforsecurity=False).digest()
        self.send("hello", string(name) + uuid.UUID(bytes=offline_id, version=3).bytes)

    def send(self, name: str, fields: bytes = b"") -> None:
        self.outbox += self.frames.encode(varint(self._serverbound[name]) + fields)

    def send_position(self) -> None:
        body = self.body
        x, y, z = body.position
        pose = _POSE.pack(x, y, z, 180 - math.degrees(body.yaw), 0, body.is_on_ground)
        self.outbox += self._before_pose + pose + self._tick_end

    def send_placement(self, block: Block) -> None:
        """Places the held block against the underside of the block above."""
        x, y, z = block
        self._digs += 1
        self.send(
            "use_item_on", _MAIN_HAND + packed_block(x, y + 1, z) + _UNDERSIDE + varint(self._digs)
        )
        self.send("swing", _MAIN_HAND)

    def send_attack(self, entity: int) -> None:
        if "attack" in self._serverbound:
            self.send("attack", varint(entity))
        else:
            self.send("interact", varint(entity) + _ATTACK)
        self.send("swing", _MAIN_HAND)

    def send_chat(self, text: str) -> None:
        """Sends an unsigned line of chat. The server does not check a checksum of 0."""
        unsigned = bytes(13 + (self._protocol["number"] >= _FIRST_WITH_CHAT_CHECKSUMS))
        self.unheard.add(text.encode())
        self.send("chat", string(text) + int(time.time() * 1000).to_bytes(8) + unsigned)

    def send_dig(self, block: Block, finish: bool) -> None:
        action = _START_DIG
        if finish:
            action = _FINISH_DIG + (self._protocol["number"] >= _FIRST_WITH_A_FOURTH_DIG_ACTION)
        self._digs += 1
        self.send(
            "player_action", varint(action) + packed_block(*block) + _TOP + varint(self._digs)
        )

    def _pose(self) -> bytes:
        return struct.pack(">3d2f", *self.body.position, 180 - math.degrees(self.body.yaw), 0)

    def _enter(self, state: str, **handlers: Handler) -> None:
        self.state = state
        ids = self._protocol["ids"][state]
        self._serverbound = ids["serverbound"]
        known = ids["clientbound"]
        self.frames.want({known[name]: handlers[name] for name in handlers.keys() & known.keys()})

    def _echo(self, name: str) -> Handler:
        return lambda packet: self.send(name, packet.fields().rest())

    def _enter_login(self) -> None:
        self._enter(
            "login",
            login_disconnect=lambda packet: _kicked(json.loads(packet.fields().string())),
            hello=_refuse_online_mode,
            login_compression=self._start_compressing,
            custom_query=lambda packet: self.send(
                "custom_query_answer", varint(packet.fields().varint()) + b"\0"
            ),
            login_finished=lambda _: self._enter_configuration("login_acknowledged"),
        )

    def _enter_configuration(self, acknowledgement: str) -> None:
        self.send(acknowledgement)
        self.is_placed = False
        self.terrain.clear()
        self._enter(
            "configuration",
            disconnect=lambda packet: _kicked(packet.fields().nbt()),
            keep_alive=self._echo("keep_alive"),
            ping=self._echo("pong"),
            # As the game does, which spares the server from sending whole registries.
            select_known_packs=self._echo("select_known_packs"),
            resource_pack_push=self._accept_pack,
            code_of_conduct=lambda _: self.send("accept_code_of_conduct"),
            finish_configuration=lambda _: self._enter_play(),
        )
        self.send("client_information", self._settings)

    def _accept_pack(self, packet: Packet) -> None:
        """Claims to have loaded a resource pack, since a refusal may get a kick.
        Nothing is fetched."""
        pack = packet.fields().take(16)
        for status in _PACK_ACCEPTED, _PACK_DOWNLOADED, _PACK_LOADED:
            self.send("resource_pack", pack + status)

    def _enter_play(self) -> None:
        self.send("finish_configuration")
        self._enter(
            "play",
            disconnect=lambda packet: _kicked(packet.fields().nbt()),
            keep_alive=self._echo("keep_alive"),
            ping=self._echo("pong"),
            login=self._log_in,
            start_configuration=lambda _: self._enter_configuration("configuration_acknowledged"),
            player_position=self._teleport,
            set_health=self._note_health,
            respawn=self._respawn,
            set_time=lambda _: self._emit("time_packet"),
            system_chat=self._hear_server,
            player_chat=self._hear,
            disguised_chat=self._hear,
            damage_event=self._note_blow,
            chunk_batch_finished=lambda _: self.send("chunk_batch_received", _CHUNKS_PER_TICK),
            level_chunk_with_light=self.terrain.add_chunk,
            forget_level_chunk=self.terrain.forget_chunk,
            block_update=self.terrain.change_block,
            section_blocks_update=self.terrain.change_blocks,
        )
        self._before_pose = self.frames.head(self._serverbound["move_player_pos_rot"], _POSE.size)
        self._tick_end = self.frames.head(self._serverbound["client_tick_end"], 0)

    def _log_in(self, packet: Packet) -> None:
        reader = packet.fields()
        self.entity, _ = reader.unpack(">i?")
        for _ in range(reader.varint()):
            reader.string()
        for _limit in range(3):
            reader.varint()
        reader.take(3)
        self._enter_world(reader)
        # flying-squid hears settings only from here on.
        self.send("client_information", self._settings)

    def _enter_world(self, reader: Reader) -> None:
        reader.varint()
        self.terrain.enter(reader.string())

    def _hear(self, packet: Packet) -> None:
        if self.unheard:
            fields = packet.fields().rest()
            self.unheard = {text for text in self.unheard if text not in fields}

    def _hear_server(self, packet: Packet) -> None:
        self._hear(packet)
        if self.overhears:
            self._emit("chat", text=plain_text(packet.fields().nbt()))

    def _note_blow(self, packet: Packet) -> None:
        reader = packet.fields()
        victim, _, attacker = reader.varint(), reader.varint(), reader.varint() - 1
        self.blows_taken += victim == self.entity and attacker >= 0
        self.blows_dealt += attacker == self.entity

    def _start_compressing(self, packet: Packet) -> None:
        self.frames.threshold = signed(packet.fields().varint(), 32)

    def _teleport(self, packet: Packet) -> None:
        reader = packet.fields()
        teleport_id = varint(reader.varint())
        *target, relative_axes = reader.unpack(">3d32xi")
        for axis in range(3):
            target[axis] += self.body.position[axis] if relative_axes >> axis & 1 else 0
        if not all(abs(each) < _WORLD_LIMIT for each in target):
            raise ValueError(f"it teleports the player to {target}")
        self.body.place(target)
        if self._protocol["number"] >= _FIRST_TO_CONFIRM_WITH_A_POSITION:
            self.send("accept_teleportation", teleport_id + self._pose())
            self.send("client_tick_end")
        else:
            self.send("accept_teleportation", teleport_id)
            self.send_position()
        if not self.is_placed:
            self.is_placed = True
            self.send("player_loaded")
            self._announce()

    def _note_health(self, packet: Packet) -> None:
        self._is_alive = packet.fields().unpack(">f")[0] > 0
        if not self._is_alive:
            self.send("client_command", b"\0")  # respawn
        self._announce()

    def _respawn(self, packet: Packet) -> None:
        self._enter_world(packet.fields())
        self.is_placed = False

    def _announce(self) -> None:
        if self.is_placed and self._is_alive and not self.has_joined:
            self.has_joined = True
            self._emit("joined", entity=self.entity)


def _kicked(reason: Any) -> None:
    raise Disconnected(f"kicked: {plain_text(reason)}")


def _refuse_online_mode(_: Packet) -> None:
    raise Disconnected("error: the server is in online mode, and bots have no accounts")
