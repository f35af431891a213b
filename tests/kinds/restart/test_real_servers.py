import sys
from pathlib import Path

import pytest

from tests.project import Project, quick
from tickbench.servers.tools import node_environment, node_program

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="Windows has no signal to save on"),
]
PARTS = ("edit_seen", "block_kept", "position_kept")


def restart(name, *servers, **params):
    return {"name": name, "kind": "restart", "servers": [*servers], "repeats": 1, "params": params}


@pytest.fixture(scope="module")
def project(tmp_path_factory, installed):
    host = installed("flying-squid-host")
    node, launcher = str(node_program()), str(host.source / "launcher.js")
    environment = node_environment(host)

    def without_console(losing):
        wrapper = [sys.executable, str(Path(__file__).with_name("no_console.py"))]
        command = [*wrapper, losing, node, environment["NODE_PATH"], launcher]
        return {"type": "command", "minecraft": "1.21.4", "command": command}

    project = Project(tmp_path_factory.mktemp("restart"))
    project.configure(
        restart("minestom", "minestom"),
        restart("squid", "squid", client="mineflayer"),
        restart("faults", "sound", "loses-blocks", "loses-players"),
        servers={
            "minestom": quick(
                properties={"gamemode": "survival", "network-compression-threshold": -1}
            ),
            "squid": {"type": "flying-squid"},
            "sound": without_console("nothing"),
            "loses-blocks": without_console("region"),
            "loses-players": without_console("playerdata"),
        },
        server_types={"command": {"view_shape": "even_square"}},
    )
    project.run()
    return project


@pytest.mark.parametrize(
    ("server", "held"),
    [
        *((server, [1, 1, 1]) for server in ("minestom", "squid", "sound")),
        ("loses-blocks", [1, 0, 1]),
        ("loses-players", [1, 1, 0]),
    ],
)
def test_what_outlasts_a_restart(project, server, held):
    row = project.by("server")[server]
    assert (row["status"], row["reason"]) == ("ok", "")
    assert [float(row[part]) for part in PARTS] == held


def test_a_loss_is_a_broken_verdict_that_names_it(project):
    verdicts = project.by("server", "verdicts")
    assert {row["verdict"] for row in verdicts.values()} == {"broken"}
    assert "loses-blocks is **broken**: the edited block was not kept" in project.summary
    assert "not back where it left" in verdicts["loses-players"]["objection"]
    assert project.processes() == []
