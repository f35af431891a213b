"""What any swarm must do, on each real server."""

import dataclasses
import math
import re
import shutil
import time

import pytest

from tests.bots.scene import inspect, next_status, server_of, session_on, small_server
from tests.project import quick
from tickbench.bots.light.terrain import AIR
from tickbench.bots.protocols import client_tools
from tickbench.servers.installation import Installation
from tickbench.servers.tools import TOOLS
from tickbench.trials.evidence import Evidence

pytestmark = pytest.mark.slow

PROPERTIES = {"level-seed": 2**63 - 1, "max-players": 4, "view-distance": 2, "difficulty": "easy"}
FAR_X = 1000
CHUNKS_IN_VIEW = {"minestom": 49, "flying-squid": 16}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("client", ["mineflayer", "light"])
@pytest.mark.parametrize("server_type", ["minestom", "flying-squid"])
def test_the_contract(server_type, client, installed, tmp_path):
    fulfil(small_server(server_type), client, installed, tmp_path)


def test_the_light_client_on_26_2(installed, tmp_path):
    """Our host builds unchanged on Minestom's release for it."""
    host = TOOLS["minestom-host"]
    source = shutil.copytree(host.source, tmp_path / "host")
    pom = (source / "pom.xml").read_text(encoding="utf-8")
    pom = re.sub(r"[\d.]+-26\.1\.2", "2026.08.28-26.2", pom)
    (source / "pom.xml").write_text(pom, encoding="utf-8")
    newer = dataclasses.replace(host, source=source)
    newer.install()
    jar = str(newer.folder / "server.jar")
    server = server_of(quick(minecraft="26.2", jar=jar))
    Installation(server).install()
    fulfil(server, "light", installed, tmp_path)
    assert "server version 26.2" in (tmp_path / "console.log").read_text(encoding="utf-8")


def fulfil(server, client, installed, tmp_path):
    for tool in (*client_tools(client), "jfr-reader", server.type.host):
        installed(tool)
    with session_on(server, tmp_path) as session:
        session.start_server(PROPERTIES)
        with session.phase("contract"):
            session.join(["ann", "bob"], 2, client)
            takes_in_its_view(session, "bob")
            digs(session, "ann", witness="bob")
            is_placed(session, "ann", FAR_X)
            sends_commands(session, "ann", "bob", FAR_X)
            walks_within_walls(session, "ann", FAR_X)
            steps(session, "bob")
            stalls(session, "bob", witness="ann")
            goes(session, "ann", "bob")
        session.stop_server()
        assert session.swarm.child.exit_code() == 0
        assert list((tmp_path / "server/world").rglob("r.1.0.mca"))
    assert len(evidence(session).traced("tick").times) >= 40


def evidence(session):
    return Evidence(session.evidence, {}, session.server)


def takes_in_its_view(session, bot):
    swarm = session.swarm
    swarm.order("await_view", bot, radius=3)
    assert not session.wait(lambda: swarm.viewed, limit=0.5)
    swarm.order("await_view", bot, radius=2)
    assert session.wait(lambda: swarm.viewed == {bot})
    status = next_status(session)
    chunks = CHUNKS_IN_VIEW[session.server.settings.type]
    assert status["chunks"][bot] == status["chunk_packets"][bot] == chunks
    assert status["packets"][bot] > chunks
    assert 100 * chunks < status["bytes"][bot] < status["chunk_bytes"][bot]


def is_placed(session, bot, x):
    session.swarm.order("await_place", bot, x=x, z=0, radius=9)
    assert not session.wait(lambda: session.swarm.placed, limit=0.3)
    session.run_commands("place", [f"op {bot}", f"tp {bot} {x} 201 0"])
    assert session.wait(lambda: session.swarm.placed == {bot})


def sends_commands(session, operator, other, x):
    def has_heard(bot, words):
        chat = evidence(session).bot_events("chat")
        return any(event["bot"] == bot and words in event["text"] for event in chat)

    session.swarm.order("command", operator, text=f"fill {x - 8} 200 -8 {x + 8} 205 8 stone hollow")
    assert session.wait(lambda: has_heard(operator, "Successfully filled 834 block(s)"))
    session.swarm.order("command", other, text="difficulty hard")
    assert session.wait(lambda: has_heard(other, "Unknown or incomplete"))


def server_has(session, selector):
    session.run_commands("look", [f"execute if entity {selector}"])
    return any(reply.startswith("Test passed") for reply in evidence(session).batches[-1].replies)


def server_sees(session, x, y, z):
    return server_has(session, f"@a[x={x},y={y},z={z},dx=0,dy=0,dz=0]")


def walks_within_walls(session, bot, x):
    assert server_sees(session, x, 201, 0) and not server_sees(session, x, 201, 7)
    session.swarm.order("move", bot, yaw=math.pi, walk=True, jump=False)
    assert session.wait(lambda: server_sees(session, x, 201, 7))
    session.swarm.order("move", bot, yaw=math.pi, walk=True, jump=True)
    assert session.wait(lambda: inspect(session, bot)["position"][1] > 202)
    session.swarm.order("move", bot, yaw=math.pi, walk=True, jump=False)
    at_the_wall = pytest.approx([x + 0.5, 201, 7.7], abs=0.001)
    assert session.wait(lambda: inspect(session, bot)["position"] == at_the_wall)


def digs(session, bot, witness):
    x, y, z = map(math.floor, inspect(session, bot)["position"])
    ground, sky, far = (x, y - 1, z), (x, 319, z), (x, y, 500)
    states = inspect(session, witness, ground, sky, far)["states"]
    assert states[0] and states[1:] == [AIR, None]
    session.swarm.order("dig", bot, block=ground, finish=False)
    assert session.wait(lambda: inspect(session, witness, ground)["states"] == [AIR])


def steps(session, bot):
    x, y, z = inspect(session, bot)["position"]
    chunks = session.swarm.status["chunks"][bot]
    for _ in range(5):
        session.swarm.order("step", bot, dx=-4, dz=0.25)
        session.wait(lambda: False, limit=0.1)
    assert session.wait(lambda: server_sees(session, *map(math.floor, (x - 20, y, z + 1.25))))
    assert session.wait(lambda: session.swarm.status["chunks"][bot] > chunks)
    assert next_status(session)["positions"][bot] == [x - 20, y, z + 1.25]


def stalls(session, bot, witness):
    swarm = session.swarm
    swarm.order("stall", bot)
    inspect(session, bot)
    since = time.time()
    assert session.wait(lambda: swarm.time_packets_since(witness, since) >= 2)
    assert swarm.time_packets_since(bot, since) == 0
    swarm.order("stall", bot, on=False)
    assert session.wait(lambda: swarm.time_packets_since(bot, since) >= 2)


def goes(session, leaver, kicked):
    swarm = session.swarm
    swarm.order("leave", leaver)
    session.run_commands("kick", [f"kick {kicked} enough"])
    assert session.wait(lambda: len(swarm.left) == 2)
    assert swarm.left == {leaver: "as ordered", kicked: "kicked: enough"}
    assert session.wait(lambda: not server_has(session, "@a"))
