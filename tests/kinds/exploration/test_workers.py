"""Workers, under the real Wrangler. A small Worker of ours stands in for Pumpkin."""

import json
import os
import re
import socket
import sys
from pathlib import Path

import psutil
import pytest

from tests.in_process import run_jobs
from tests.stand_ins.workers import BASE_HEAP_MIB, WASM_MIB, checkout_maker, make_checkout
from tickbench.base.errors import AttemptFailed
from tickbench.servers.identity import settings_of
from tickbench.servers.status import StatusPage
from tickbench.system.ports import free_port

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the checkouts need links")

BUILD = {"main": "build/index.js", "build": {"command": "touch built-again", "watch_dir": "src"}}
PROPERTIES = {"level-seed": 1789195700909824175, "view-distance": 4, "simulation-distance": 3}
SECRET = "hunter2-0f-the-checkout"
# Through two terraces, the second of them higher than a bot looks at once.
WALK = {"players": 2, "steps": 12, "step_seconds": 0.1, "view_distance": 3}
WALK |= {"stand_seconds": 1, "settle_seconds": 2}
# To a terrace beyond the first view, whose chunks come only once the bots stand in it.
OUTRUN = {"steps": 8, "step_blocks": 8, "view_distance": 2, "settle_seconds": 4}
# Notes each host that a Node process tries to look up or reach, and lets only loopback through.
WATCH = """
const net = require('node:net')
const { connect } = net.Socket.prototype
net.Socket.prototype.connect = function (...words) {
  const { host = 'localhost' } = [words].flat(2)[0]
  console.log(`connecting to ${host}`)
  return ['localhost', '127.0.0.1'].includes(host) ? connect.apply(this, words) : this
}
"""


@pytest.fixture(scope="module")
def workers_server():
    return checkout_maker()


@pytest.fixture
def checkout(tmp_path):
    return tmp_path / "my checkout"


def build(checkout):
    for file in (checkout / "worker").iterdir():
        os.utime(file, (0, 0))
    for age, name in enumerate(("build/index.js", "src/deep/main.rs", "Cargo.lock")):
        (checkout / name).parent.mkdir(parents=True, exist_ok=True)
        (checkout / name).write_text("export * from '../worker'\nexport {default} from '../worker'")
        os.utime(checkout / name, (1e9 - age, 1e9 - age))


def files_in(*folders):
    """With their times. Those of folders tell of files that came and went."""
    return {
        Path(parent, name): Path(parent, name).lstat().st_mtime_ns
        for folder in folders
        for parent, _, names in os.walk(folder, followlinks=True)
        for name in (".", *names)
    }


def start_and_stop(session):
    """The variables that the Worker had, and the addresses that Wrangler listened on."""
    with session:
        session.start_server(PROPERTIES)
        with StatusPage(session.server.status.url) as page:
            variables = page.read().value("variables")
        addresses = {
            tuple(each.laddr)
            for process in session.console.child.process.children(recursive=True)
            for each in process.net_connections()
            if each.status == psutil.CONN_LISTEN
        }
        session.stop_server()
    return variables, addresses


@pytest.mark.slow
def test_explorers_climb_hills_and_a_restart_keeps_the_world(project, workers_server, tmp_path):
    servers = {
        "sound": workers_server(tmp_path / "sound"),
        "forgets": workers_server(tmp_path / "forgets", FAULT="forgets", SAVE_TIME="saved_at"),
        "lags": workers_server(tmp_path / "lags", FAULT="lags"),
        "keeps": workers_server(tmp_path / "keeps", FAULT="keeps memory"),
    }
    servers["buried"] = servers["sound"] | {"type": "never-climbs"}
    (tmp_path / "sound/.dev.vars").write_text(f"TOKEN={SECRET}\n")
    project.configure(
        {
            "name": "e",
            "kind": "exploration",
            "servers": ["sound", "buried", "keeps"],
            "params": WALK,
        },
        {"name": "outrun", "kind": "exploration", "servers": ["lags"], "params": WALK | OUTRUN},
        {"name": "kept", "kind": "restart", "servers": ["sound", "forgets"]},
        repeats=1,
        servers=servers,
        server_types={"never-climbs": {"extends": "pumpkin-workers", "always_survival": False}},
    )
    run_jobs(project)
    rows = {(row["experiment"], row["server"]): row for row in project.table()}
    walk = rows["e", "sound"]
    assert (walk["status"], walk["reason"]) == ("ok", "")
    assert float(walk["heap_settled_mib"]) == float(walk["heap_peak_mib"]) == BASE_HEAP_MIB + 2 * 3
    assert float(walk["capacity_peak_mib"]) == WASM_MIB
    # Each player crosses three chunk borders, with a view that is nine chunks wide.
    assert float(walk["chunks"]) == 2 * 9 * (9 + 3)
    assert (rows["outrun", "lags"]["status"], rows["outrun", "lags"]["reason"]) == ("ok", "")
    assert re.search(r"e, sound, heap:.*Wasm memory of 8.0\d MiB was released", project.summary)
    assert re.search(r"e, keeps, heap:.*8.0\d MiB stayed after the world stopped", project.summary)
    assert rows["e", "buried"]["status"] == "invalid"
    assert "died (death.attack.inWall)" in rows["e", "buried"]["reason"]
    assert [rows["kept", name]["parts_held"] for name in ("sound", "forgets")] == ["3.0", "1.0"]
    for attempt in project.attempts():
        assert "checkpoint written" in (attempt / "console.log").read_text()
    for file in filter(Path.is_file, project.folder.rglob("*")):
        assert SECRET.encode() not in file.read_bytes(), file
    assert project.processes() == []


@pytest.mark.slow
@pytest.mark.parametrize("secrets", [".dev.vars", ".env"])
def test_wrangler_gets_the_secrets_and_touches_nothing_of_the_users(
    session_of, workers_server, checkout, tmp_path, monkeypatch, secrets
):
    """With no sandbox, as on a system that has none. An unknown key asks for an update check."""
    config = BUILD | {"unknown": 1, "dev": {"ip": "0.0.0.0"}} if secrets == ".env" else {}
    settings = workers_server(checkout, config) | {"sandbox": False}
    build(checkout)
    (checkout / secrets).write_text(f"TOKEN={SECRET}\nVIEW_DISTANCE=31\n")
    rest = (checkout / "wrangler.jsonc").read_text()[1:-1]
    text = f'\ufeff{{ // mine\r\n"$schema": "a//b /* c", /* "main": 1, */\r\n{rest},\r\n}}'
    (checkout / "wrangler.jsonc").write_bytes(text.encode())
    (watch := tmp_path / "watch.cjs").write_text(WATCH)
    node, *arguments = settings["command"]
    settings["command"] = ["node", "--require", str(watch), *arguments]
    monkeypatch.setenv("PATH", str(Path(node).parent), prepend=os.pathsep)
    for name in ("HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"):
        monkeypatch.delenv(name, raising=False)
    (home := tmp_path / "home").joinpath(".wrangler").mkdir(parents=True)
    for name in ("HOME", "XDG_CONFIG_HOME", "TMPDIR"):
        monkeypatch.setenv(name, str(home))
    before = files_in(checkout, home)

    variables, addresses = start_and_stop(session_of(settings))

    assert files_in(checkout, home) == before
    assert (variables["TOKEN"], variables["WORLD_SEED"]) == (SECRET, "1789195700909824175")
    assert (variables["VIEW_DISTANCE"], variables["SIMULATION_DISTANCE"]) == ("4", "3")
    assert {host for host, _ in addresses} == {"127.0.0.1"}
    assert {port for _, port in addresses}.isdisjoint({25565, 8787, 9229})
    log = (tmp_path / "console.log").read_text()
    assert SECRET not in log
    hosts = {line.split()[-1] for line in log.splitlines() if line.startswith("connecting to")}
    assert hosts == {"127.0.0.1"}


@pytest.mark.slow
def test_a_command_with_its_own_config_keeps_it(session_of, workers_server, checkout):
    settings, game_port, status_port = workers_server(checkout), free_port(), free_port()
    config = json.loads((checkout / "wrangler.jsonc").read_text())
    config["connect"][0]["port"] = game_port
    config["dev"] = {"port": status_port, "ip": "127.0.0.1", "inspector_port": 0}
    config["vars"]["MOTD"] = "mine"
    (checkout / "mine.json").write_text(json.dumps(config))
    settings["command"].append("--config=mine.json")
    settings |= {"port": game_port, "status": {"url": f"http://127.0.0.1:{status_port}/"}}
    before = files_in(checkout)
    variables, _ = start_and_stop(session_of(settings))
    assert variables["MOTD"] == "mine"
    assert files_in(checkout) == before


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("failed", "the server failed: VIEW_DISTANCE must be"),
        ("panics", "RUST PANIC: out of memory"),
        ("never saves", r"no checkpoint 2 s after the bots had left; its phase is idle"),
    ],
)
def test_faults_are_named(session_of, workers_server, checkout, fault, message):
    with pytest.raises(AttemptFailed, match=message):
        start_and_stop(session_of(workers_server(checkout, FAULT=fault), stop=2))


@pytest.mark.slow
def test_what_wrangler_refuses_is_named(session_of, workers_server, checkout):
    with pytest.raises(AttemptFailed, match=r"The cause: .*entry-point file .*absent\.js"):
        start_and_stop(session_of(workers_server(checkout, {"main": "absent.js"})))


@pytest.mark.parametrize(
    ("change", "name", "message"),
    [
        (os.unlink, "build/index.js", "there is no build/index.js. Build it first: run 'touch"),
        (os.utime, "src/deep/main.rs", "build/index.js is older than src/deep/main.rs. Build it"),
        (os.utime, "Cargo.lock", "build/index.js is older than Cargo.lock"),
        (lambda file: file.write_text('{"main": '), "wrangler.jsonc", "jsonc is not JSON with"),
        (lambda file: file.write_text("[1]"), "wrangler.jsonc", "jsonc is not JSON with"),
        (lambda file: file.write_bytes(b"\xff\xfe{"), "wrangler.jsonc", "jsonc is not JSON with"),
    ],
)
def test_a_checkout_that_is_not_ready_is_not_started(
    session_of, checkout, tmp_path, change, name, message
):
    settings = make_checkout(checkout, BUILD)
    build(checkout)
    change(checkout / name)
    with pytest.raises(AttemptFailed, match=message):
        start_and_stop(session_of(settings))
    assert not (tmp_path / "console.log").exists()


@pytest.mark.parametrize("key", ["port", "status"])
def test_a_fixed_port_in_use_is_refused_before_anything_starts(session_of, checkout, tmp_path, key):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        fixed = {"port": port, "status": {"url": f"http://127.0.0.1:{port}/"}}[key]
        with pytest.raises(AttemptFailed, match=f"port {port} is in use"):
            start_and_stop(session_of(make_checkout(checkout) | {key: fixed}))
    assert not (tmp_path / "console.log").exists()


def test_a_checkout_counts_by_its_sources_and_not_by_its_build_output(server_of, checkout):
    settings = make_checkout(checkout)
    for name in ("target/file", ".work/pumpkin/crates/file", ".dev.vars", ".env.local"):
        before = settings_of(server_of(settings), has_bots=True)
        (checkout / name).parent.mkdir(parents=True, exist_ok=True)
        (checkout / name).write_text("new")
        has_changed = settings_of(server_of(settings), has_bots=True) != before
        assert has_changed == (name != "target/file")


def test_nothing_stored_is_derived_from_a_secret(server_of, checkout):
    settings, stored = make_checkout(checkout), set()
    for secret in ("one", "another"):
        (checkout / ".dev.vars").write_text(f"TOKEN={secret}")
        os.utime(checkout / ".dev.vars", (1e9, 1e9))
        stored.add(server_of(settings).model_dump_json())
    assert len(stored) == 1
