"""What a swarm says about servers that refuse it or talk nonsense. They are canned bytes."""

import json
import random
import socket
import struct
import zlib

import pytest

from tests.bots.packets import PROTOCOL, frame, into_play, nbt_text, sent, teleport
from tests.bots.scene import server_of
from tests.project import wait_for
from tickbench.bots.light.wire import Reader, string, varint
from tickbench.bots.protocols import client_tools
from tickbench.bots.swarm import Swarm

ONLINE_MODE = sent("login", "hello", string("") + b"\1k\1t\1")
NOT_LISTED = string(json.dumps({"translate": "multiplayer.disconnect.not_whitelisted"}))
COMPRESS = sent("login", "login_compression", varint(256))
MALFORMED = "error: malformed packet in "
OVERSIZED = "a packet of 8,388,609 bytes; the limit is 8 MiB"
FAULTS = {
    "online mode": (ONLINE_MODE, "the server is in online mode"),
    "kick at login": (sent("login", "login_disconnect", NOT_LISTED), "kicked: You are not white"),
    "kick in play": (
        into_play() + sent("play", "disconnect", nbt_text("à bientôt")),
        "kicked: à b",
    ),
    "hang-up": (into_play(), "connection closed"),
    "oversized": (varint(8 * 2**20 + 1), OVERSIZED),
    "inflates too far": (COMPRESS + frame(varint(8 * 2**20 + 1) + b"x"), OVERSIZED),
    "endless length": (b"\xff" * 6, MALFORMED + "login: a number runs past 5 bytes"),
    "empty": (b"\0\0\0", MALFORMED + "login: it ends too soon"),
    "not zlib": (COMPRESS + frame(varint(300) + b"nonsense"), MALFORMED + "login: Error -3"),
    "false size": (
        COMPRESS + frame(varint(300) + zlib.compress(bytes(10**6))),
        "does not inflate to the 300 bytes it claims",
    ),
    "cut short": (into_play() + sent("play", "player_position", b"\1ab"), "play: it ends too soon"),
    "nowhere": (into_play() + teleport(float("nan"), 0, 0), "teleports the player to [nan"),
    "deep": (
        into_play() + sent("play", "system_chat", b"\x09" + b"\x09\0\0\0\1" * 5000),
        "nested more than 128 deep",
    ),
    "vast list": (
        into_play() + sent("play", "system_chat", b"\x09\0" + struct.pack(">i", 2**31 - 1)),
        "NBT has no tag of type 0",
    ),
}


@pytest.fixture(scope="module")
def swarm_of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bad")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        server = server_of({"type": "minestom"})
    return lambda client: Swarm(folder / f"{client}.log", lambda *_: None, client, server)


@pytest.fixture(scope="module")
def swarm(swarm_of):
    """One for all faults, since none may end the process."""
    swarm = swarm_of("light")
    with swarm.child:
        yield swarm


def reasons_after(swarm, *streams):
    bots = [f"bot{n}" for n in range(len(streams))]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        for bot in bots:
            swarm.order("join", bot, port=listener.getsockname()[1], view_distance=2)
        clients = [listener.accept()[0] for _ in bots]
    for client, stream in zip(clients, streams, strict=True):
        client.recv(1000)
        client.sendall(stream)
        client.shutdown(socket.SHUT_WR)
    wait_for(lambda: swarm.poll() or swarm.left.keys() >= set(bots))
    for client in clients:
        client.close()
    return [swarm.left[bot] for bot in bots]


def test_each_fault_is_named(swarm):
    reasons = reasons_after(swarm, *(stream for stream, _ in FAULTS.values()))
    for (fault, (_, expected)), reason in zip(FAULTS.items(), reasons, strict=True):
        assert expected in reason, fault


def test_random_packets_end_only_their_own_bot(swarm):
    chance = random.Random(1)

    def noise():
        packets = (varint(chance.randrange(125)) + chance.randbytes(70) for _ in range(40))
        return into_play() + teleport(0, 0, 0) + b"".join(map(frame, packets))

    reasons = reasons_after(swarm, *(noise() for _ in range(60)))
    assert any(reason.startswith(MALFORMED) for reason in reasons)
    assert swarm.child.exit_code() is None


def test_a_port_that_nobody_listens_on(swarm):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        swarm.order("join", "late", port=closed.getsockname()[1], view_distance=2)
        wait_for(lambda: swarm.poll() or "late" in swarm.left)
    assert swarm.left["late"].startswith("error: cannot connect")


@pytest.mark.slow
def test_mineflayer_names_online_mode_too(swarm_of, installed):
    installed(*client_tools("mineflayer"))
    swarm = swarm_of("mineflayer")
    with swarm.child:
        assert "the server is in online mode" in reasons_after(swarm, ONLINE_MODE)[0]
        assert swarm.child.exit_code(wait=1) is None


def packets_from(client):
    """Each one's id and fields. None here is long enough for a size of two bytes."""
    with client.makefile("rb") as stream:
        while size := stream.read(1):
            reader = Reader(stream.read(size[0]))
            yield reader.varint(), reader.rest()


@pytest.mark.parametrize("client", ["light", pytest.param("mineflayer", marks=pytest.mark.slow)])
def test_packs_offered_in_configuration_are_answered_and_a_mods_kick_is_read(
    swarm_of, installed, client
):
    installed(*client_tools(client))
    swarm, packs = swarm_of(client), [bytes(range(16)), bytes(range(16, 32))]
    offers = [pack + string("http://127.0.0.1/a.zip") + string("") + b"\1\0" for pack in packs]
    kick = {"translate": "a.mod.key", "fallback": "Install our mod"}
    fields = b"".join(nbt_text(key) + nbt_text(text)[1:] for key, text in kick.items())
    ids = PROTOCOL["ids"]["configuration"]["serverbound"]
    with swarm.child, socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(120)
        swarm.order("join", "ann", port=listener.getsockname()[1], view_distance=2)
        with listener.accept()[0] as bot:
            bot.settimeout(60)
            packets = packets_from(bot)
            next(packets), next(packets)
            bot.sendall(sent("login", "login_finished", bytes(16) + string("ann") + b"\0"))
            next(packets)
            for pack, offer in zip(packs, offers, strict=True):
                bot.sendall(sent("configuration", "resource_pack_push", offer))
                answers = (body for number, body in packets if number == ids["resource_pack"])
                assert next(answers) == pack + b"\3"
                assert next(body for body in answers if body[-1] != 4) == pack + b"\0"
            bot.sendall(sent("configuration", "disconnect", b"\x0a" + fields + b"\0"))
            wait_for(lambda: swarm.poll() or "ann" in swarm.left)
    assert swarm.left["ann"] == "kicked: Install our mod"
