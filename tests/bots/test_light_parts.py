"""The light client's parsers and physics, with no socket."""

import math
import random
import struct

import pytest

from tests.bots.packets import frame, into_play, padded, sent, teleport
from tickbench.bots.light.body import Body
from tickbench.bots.light.connection import Connection
from tickbench.bots.light.frames import Frames, Packet
from tickbench.bots.light.ids import known_protocols
from tickbench.bots.light.skipping import skipper
from tickbench.bots.light.terrain import AIR, Terrain
from tickbench.bots.light.text import plain_text
from tickbench.bots.light.wire import Reader, packed_block, varint, varint_at


@pytest.mark.parametrize("threshold", [-1, 0, 64, 256])
@pytest.mark.parametrize("seed", range(4))
def test_wanted_packets_arrive_and_all_are_counted_however_the_stream_is_cut(threshold, seed):
    chance, wanted = random.Random(seed), (0, 44, 131)
    packets = [
        (chance.choice([*wanted, 3, 53, 127, 128, 259]), chance.randbytes(size))
        for size in chance.choices([0, 1, 9, 60, 124, 125, 126, 127, 300, 20_000], k=150)
    ]
    packets[70:70] = [(53, chance.randbytes(9)) for _ in range(40)]
    sizes = padded if seed % 2 else varint
    stream = b"".join(frame(varint(n) + fields, threshold, sizes) for n, fields in packets)
    frames, heard = Frames(), []
    frames.threshold = threshold
    frames.want({n: lambda packet, n=n: heard.append((n, packet.fields().rest())) for n in wanted})
    at = 0
    while at < len(stream):
        size = chance.choice([1, 1, 2, 3, 50, 700, 9000])
        frames.feed(memoryview(stream)[at : at + size])
        at += size
    assert heard == [packet for packet in packets if packet[0] in wanted]
    assert frames.count == len(packets)


@pytest.mark.parametrize("threshold", [-1, 256])
@pytest.mark.parametrize("sizes", [varint, padded])
def test_small_unwanted_packets_are_never_taken_apart(threshold, sizes, monkeypatch):
    frames = Frames()
    frames.threshold = threshold
    frames.want({44: print})
    monkeypatch.setattr(frames, "_dispatch", pytest.fail)
    frames.feed(b"".join(frame(b"\x35" + b"\n" * n, threshold, sizes) for n in range(120)))
    assert frames.count == 120


def container(values, bits, max_palette_bits, protocol):
    palette = sorted(set(values))
    if not bits:
        head, words = varint(palette[0]), []
    else:
        head = b""
        if bits <= max_palette_bits:
            head = b"".join(map(varint, [len(palette), *palette]))
            values = list(map({state: n for n, state in enumerate(palette)}.get, values))
        groups = (values[at : at + 64 // bits] for at in range(0, len(values), 64 // bits))
        words = [sum(value << bits * n for n, value in enumerate(group)) for group in groups]
    length = varint(len(words)) if protocol == 769 else b""
    return bytes([bits]) + head + length + struct.pack(f">{len(words)}Q", *words)


def plain(fields):
    return Packet(fields, 0, fields, 0)


@pytest.mark.parametrize("protocol", [769, 774, 775])
def test_blocks_are_read_from_every_kind_of_section(protocol):
    chance, sections, data = random.Random(protocol), [], b""
    for bits, biome_bits in [(0, 0), (4, 1), (5, 3), (8, 7), (15, 0)]:
        sections.append(chance.choices(chance.sample(range(30_000), min(2**bits, 300)), k=4096))
        data += bytes(4 if protocol == 775 else 2) + container(sections[-1], bits, 8, protocol)
        data += container(chance.choices(range(2**biome_bits), k=64), biome_bits, 3, protocol)
    heightmaps = b"\x0a\x0c\0\1h\0\0\0\1" + bytes(9) if protocol == 769 else b"\1\4\1" + bytes(8)
    terrain = Terrain(protocol)
    terrain.add_chunk(plain(struct.pack(">ii", -3, 5) + heightmaps + varint(len(data)) + data))
    for _ in range(200):
        x, y, z = chance.randrange(16), chance.randrange(80), chance.randrange(16)
        assert terrain.state(x - 48, y - 64, z + 80) == sections[y // 16][y % 16 * 256 + z * 16 + x]
    assert [terrain.state(-48, y, 80) for y in (-65, 16)] == [AIR, AIR]

    terrain.change_block(plain(packed_block(-47, -5, 82) + varint(300)))
    section = struct.pack(">q", -3 << 42 | 5 << 20 | -2 & 0xFFFFF)
    terrain.change_blocks(plain(section + b"\1" + varint(29_000 << 12 | 0x123)))
    assert (terrain.state(-47, -5, 82), terrain.state(-47, -29, 82)) == (300, 29_000)
    terrain.forget_chunk(plain(struct.pack(">ii", 5, -3)))
    assert terrain.state(-47, -5, 82) is None


def in_pen(x, y, z):
    """Four blocks square and three high, with a block standing in it."""
    is_inside = -2 <= x < 2 and 0 <= y < 3 and -2 <= z < 2
    return AIR if is_inside and (x, y, z) != (1, 0, 1) else 1


@pytest.mark.parametrize("seed", range(3))
def test_a_wanderer_roams_its_pen_and_never_enters_a_block(seed):
    chance, body, visited = random.Random(seed), Body(in_pen), set()
    body.place([0.5, 1.0, -0.5])
    for tick in range(1200):
        if tick % 20 == 0:
            body.steer(chance.uniform(0, math.tau), True, chance.random() < 0.3)
        before = body.position.copy()
        body.tick()
        x, y, z = body.position
        assert math.dist(before, body.position) < 0.7
        corners = [
            (x + a, y + b, z + c) for a in (-0.3, 0.3) for b in (0, 1.79) for c in (-0.3, 0.3)
        ]
        assert all(in_pen(*map(math.floor, corner)) == AIR for corner in corners)
        visited.add((math.floor(x), math.floor(z)))
    assert len(visited) >= 14


def test_a_body_has_the_speed_and_the_jump_of_a_player_and_lands_from_any_height():
    body = Body(lambda x, y, z: int(y == -1))
    body.place([0.5, 300.0, 0.5])
    body.steer(math.pi / 2, walk=True, jump=False)
    for _ in range(200):
        body.tick()
    x, y, _ = body.position
    body.tick()
    assert (y, (x - body.position[0]) * 20) == (0, pytest.approx(4.317, abs=0.01))
    body.steer(0, walk=False, jump=True)
    heights = [body.tick() or body.position[1] for _ in range(12)]
    assert max(heights) == pytest.approx(1.252, abs=0.01)


@pytest.mark.parametrize(
    ("component", "text"),
    [
        ({"text": "§ea", "extra": ["b", {"": "c"}]}, "abc"),
        (
            {
                "translate": "commands.difficulty.query",
                "with": [{"translate": "options.difficulty.easy"}],
            },
            "The difficulty is Easy",
        ),
        (
            {"translate": "commands.execute.conditional.pass_count", "with": [7]},
            "Test passed. Count: 7",
        ),
        ({"translate": "chat.type.announcement", "with": ["%s"]}, "[%s] "),
        ({"translate": "some.mod.key", "with": ["a", 2]}, "some.mod.key (a, 2)"),
        ({"translate": "a.mod.key", "fallback": "Install %s", "with": ["21.1"]}, "Install 21.1"),
        ({"translate": "chat.type.announcement", "fallback": "x", "with": ["a", "b"]}, "[a] b"),
    ],
)
def test_components_read_as_a_console_prints_them(component, text):
    assert plain_text(component) == text


def replies(connection, stream):
    """What it sends in answer, as ids and fields."""
    connection.outbox.clear()
    connection.frames.feed(stream)
    reader, found = Reader(bytes(connection.outbox)), []
    while not reader.is_at_end:
        packet = reader.take(reader.varint())
        found.append((packet[0], packet[1:]))
    return found


@pytest.mark.parametrize(
    ("release", "confirmation_bytes", "finish"), [("26.2", 1, 2), ("26.3", 33, 3)]
)
def test_play_follows_the_layouts_of_its_protocol(release, confirmation_bytes, finish):
    protocol, events = known_protocols()[release], []
    ids = protocol["ids"]["play"]["serverbound"]
    connection = Connection("ann", 1, protocol, 2, lambda event, **_: events.append(event))
    replies(connection, into_play(protocol) + teleport(1, 2, 3, protocol=protocol))

    answer = dict(replies(connection, teleport(10, 20, 30, relative=0b101, protocol=protocol)))
    assert connection.body.position == [11, 20, 33]
    assert len(answer[ids["accept_teleportation"]]) == confirmation_bytes
    alive = sent("play", "keep_alive", b"12345678", protocol)
    assert replies(connection, alive) == [(ids["keep_alive"], b"12345678")]

    dead = sent("play", "set_health", struct.pack(">f", 0), protocol)
    assert (replies(connection, dead), events) == ([(ids["client_command"], b"\0")], [])
    replies(connection, sent("play", "set_health", struct.pack(">f", 20), protocol))
    assert events == ["joined"]
    connection.send_dig((0, 0, 0), finish=True)
    assert connection.outbox[1:3] == bytes([ids["player_action"], finish])


@pytest.mark.parametrize("seed", range(3))
def test_the_compiled_loop_never_passes_a_wanted_frame_or_the_end_of_noise(seed):
    chance, skip = random.Random(seed), skipper()
    wanted = bytes(byte % 5 == 0 for byte in range(256))
    for _ in range(300):
        data = bytes(chance.choices([0, 1, 2, 3, 5, 9, 128, 130, 255], k=chance.randrange(40)))
        at = count = 0
        while len(data) - at >= 7:
            try:
                size, start = varint_at(data, at, most_bytes=3)
            except ValueError:
                break
            if not size or start + size > len(data) or wanted[data[start]]:
                break
            at, count = start + size, count + 1
        assert skip(data, 0, len(data), wanted, False) == count << 32 | at
