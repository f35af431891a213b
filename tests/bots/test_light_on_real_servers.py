import random
from unittest import mock

import pytest

from tests.bots.scene import inspect, session_on, small_server
from tests.in_process import run_jobs
from tests.project import load, quick

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("server_type", ["minestom", "flying-squid"])
def test_it_reads_the_same_terrain_as_mineflayer(server_type, installed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    server = small_server(server_type)
    for tool in ("bots", server.type.host):
        installed(tool)
    chance = random.Random(1)
    ranges = (range(-32, 32), range(-64, 100), range(-32, 32))
    blocks = [[chance.choice(each) for each in ranges] for _ in range(3000)]
    seen = {}
    with session_on(server, tmp_path) as session:
        session.start_server(
            {"level-seed": 5, "max-players": 2, "view-distance": 2, "difficulty": "easy"}
        )
        with session.phase("look"):
            for client in ("mineflayer", "light"):
                session.join([client], 2, client)
                session.swarm.order("await_view", client, radius=2)
                session.wait_for_bots([client], session.swarm.viewed, "received their view")
                seen[client] = inspect(session, client, *blocks)["states"]
    assert seen["light"] == seen["mineflayer"]
    assert None not in seen["light"] and len(set(seen["light"])) > 3


def test_a_load_whose_commands_all_come_from_light_bots(project, tmp_path):
    project.configure(
        load("e", ["s"], groups=2, client="light"),
        servers={"s": quick("by-players")},
        server_types={"by-players": {"extends": "minestom", "commands_from": "player"}},
    )
    with mock.patch.dict(project.environment, TICKBENCH_CACHE=str(tmp_path / "empty")):
        to_install = project.run("-n")
    assert "setup/light-client-" in to_install and "setup/bots-" not in to_install
    run_jobs(project)
    (row,) = project.table()
    assert (row["status"], row["reason"], row["mobs_at_end"]) == ("ok", "", "10.0")
    assert float(row["client_tps"]) > 0
