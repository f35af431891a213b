"""Native Pumpkin against a stand-in, and both types' settings. Pumpkin itself is not run."""

import json
import sys

import pytest

from tests.in_process import run_jobs
from tests.project import QUICK_JVM, load
from tests.stand_ins.pumpkin import pumpkin_binary
from tickbench.base.errors import AttemptFailed, UserError

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins need POSIX")

SEED = 1789195700909824175
PROPERTIES = {"level-seed": SEED, "view-distance": 4, "simulation-distance": 3, "max-players": 5}
IMAGE = {"runtime": "docker", "docker": {"image": "pumpkin@sha256:00"}}


@pytest.fixture
def native(tmp_path):
    return {"type": "pumpkin", "binary": pumpkin_binary(tmp_path / "my pumpkin"), "console": False}


def test_native_pumpkin_is_on_loopback_with_telemetry_off(session_of, native, tmp_path):
    wishes = {"networking.java": {"address": "0.0.0.0:1", "online_mode": True}, "tps": 10.0}
    with session_of(native | {"files": {"pumpkin.toml": wishes}}) as session:
        session.start_server(
            PROPERTIES | {"network-compression-threshold": 512, "network-compression-level": 1}
        )
        session.stop_server()
    settings, _, *rest = (tmp_path / "console.log").read_text().splitlines()
    settings = json.loads(settings.partition("Settings: ")[2])
    java = settings["networking"].pop("java")
    assert java.pop("address").startswith("127.0.0.1:")
    assert java == {
        **{"online_mode": False, "encryption": False, "max_players": 5},
        **{"view_distance": 4, "simulation_distance": 3},
        "compression": {"enabled": True, "threshold": 512, "level": 1},
    }
    assert settings["networking"] == {"bedrock": {"enabled": False}, "query": {"enabled": False}}
    assert settings["telemetry"] == {"enabled": False}
    assert settings["spawn_protection"] == 0
    assert (settings["seed"], settings["tps"]) == (str(SEED), 10)
    assert [line.partition("INFO ")[2] for line in rest] == [
        "Command: stop",
        "The server has stopped.",
    ]


@pytest.mark.slow
def test_a_load_runs_through_its_console(project, java, minestom_jar, tmp_path):
    host = [str(java), *QUICK_JVM, "-Xmx512M", "-jar", str(minestom_jar)]
    server = {"type": "pumpkin", "minecraft": "26.1.2"}
    server["binary"] = pumpkin_binary(tmp_path / "pumpkin", host)
    experiment = load("e", ["s"], client="light", groups=2, mob="zombie", mobs=3, window_seconds=2)
    project.configure(experiment, servers={"s": server})
    run_jobs(project)
    (row,) = project.table()
    assert (row["status"], row["reason"], row["mobs_at_end"]) == ("ok", "", "3.0")
    assert float(row["own_mspt"]) > 0


def test_a_pumpkin_that_dropped_its_settings_is_ended(session_of, native):
    session = session_of(native | {"files": {"pumpkin.toml": {"tps": "fast"}}})
    with pytest.raises(AttemptFailed, match=r"0\.0\.0\.0:25565.*wrong type"), session:
        session.start_server(PROPERTIES)
    assert session.console.child.exit_code() is not None


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"type": "pumpkin"}, "needs 'binary', or"),
        ({"type": "pumpkin", "runtime": "docker"}, "with 'docker.image'"),
        ({"type": "pumpkin", "binary": "absent"}, "there is no file"),
        ({"type": "pumpkin", "binary": "my.yaml"}, "is not executable"),
        ({"type": "pumpkin", "binary": "my.yaml"} | IMAGE, "has no effect"),
        ({"type": "pumpkin-workers"}, "needs 'checkout'"),
        ({"type": "pumpkin-workers", "checkout": "absent"}, "there is no folder"),
        ({"type": "pumpkin-workers", "checkout": "."}, "no wrangler.jsonc"),
        ({"type": "pumpkin-workers", "checkout": ".", "from": "."}, "has no 'from'"),
        ({"type": "minestom", "checkout": "."}, "has no 'checkout'"),
        ({"type": "minestom", "status": {"url": "http://example.org:80/"}}, "on loopback"),
        ({"type": "minestom", "status": {"url": "http://localhost:80@example.org"}}, "on loopback"),
        ({"type": "minestom", "status": {"url": "http://localhost:99999/"}}, "on loopback"),
    ],
)
def test_mistakes_in_the_config(server_of, settings, message):
    with pytest.raises(UserError, match=message):
        server_of(settings)
