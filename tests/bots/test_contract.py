"""What any swarm must do, on each real server."""

import math
import time

import pytest

from tests.project import load
from tickbench.config.models import Limits
from tickbench.config.planning import make_plan
from tickbench.config.sources import Sources
from tickbench.system.host import this_host
from tickbench.trials.attempts import Record
from tickbench.trials.evidence import Evidence
from tickbench.trials.session import Session

PROPERTIES = {"level-seed": 2**63 - 1, "max-players": 4, "view-distance": 2, "difficulty": "easy"}


@pytest.mark.slow
@pytest.mark.parametrize("server_type", ["minestom", "flying-squid"])
def test_bots_join_move_command_and_leave(server_type, installed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    config = {"servers": {"s": {"type": server_type}}, "experiments": [load("e", ["s"])]}
    server = make_plan(Sources(overrides=config)).servers["s"]
    for tool in ("bots", "jfr-reader", server.type.host):
        installed(tool)
    record = Record(
        trial="", kind="", params={}, server={}, run="", host=this_host(), versions={}, started=0
    )
    session = Session(server, Limits(phase=60), record, tmp_path, tmp_path / "server")

    def evidence():
        return Evidence(tmp_path, {}, server)

    def heard(bot):
        return [event["text"] for event in evidence().bot_events("chat") if event["bot"] == bot]

    def is_in_row(z):
        session.run_commands("look", [f"execute if entity @a[x=990,y=200,z={z},dx=20,dy=4,dz=2]"])
        return "Test passed. Count: 1" in evidence().batches[-1].replies

    with session:
        session.start_server(PROPERTIES)
        with session.phase("contract"):
            session.join(["ann", "bob"], view_distance=2)
            swarm = session.swarm
            swarm.order("await_place", "ann", x=1000, z=0, radius=9)
            assert not session.wait(lambda: swarm.placed, limit=0.5)
            session.run_commands("place", ["op ann", "tp ann 1000 201 0"])
            assert session.wait(lambda: swarm.placed == {"ann"})

            swarm.order("command", "ann", text="fill 992 200 -8 1008 205 8 stone hollow")
            assert session.wait(lambda: any("Successfully filled" in t for t in heard("ann")))
            swarm.order("command", "bob", text="difficulty hard")
            assert session.wait(lambda: any("Unknown or incomplete" in t for t in heard("bob")))

            assert is_in_row(-1) and not is_in_row(6)
            swarm.order("move", "ann", yaw=math.pi, walk=True, jump=False)
            assert session.wait(lambda: is_in_row(6))

            since = time.time()
            assert session.wait(lambda: swarm.time_packets_since("bob", since) >= 2)
            assert evidence().bot_events("status")[-1]["packets"]["bob"] > 0
            session.run_commands("kick", ["kick bob enough"])
            assert session.wait(lambda: swarm.left)
            assert swarm.left == {"bob": "kicked: enough"}
        session.stop_server()
        assert swarm.child.exit_code() == 0
        assert list((tmp_path / "server/world").rglob("r.1.0.mca"))
    assert len(evidence().traced("tick").times) >= 40
